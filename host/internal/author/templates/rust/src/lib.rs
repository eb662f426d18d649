//! The checker for __PROGRAM__. The spec runs first; this says what a table cannot.

use cchost_pdk::{Danger, Effect, Kind, Reply, Request, hole};

cchost_pdk::checker!(check);

fn check(request: &Request, reply: &mut Reply) {
    let parsed = request.parsed();
    if parsed.verb != "deploy" {
        return;
    }
    for target in &parsed.operands {
        // A target that is not known until the command runs could be any.
        if target.starts_with("prod") || !hole::known(target) {
            let id = request.id("production");
            reply.effects.push(Effect {
                danger: Danger::High,
                ..Effect::new(Kind::Service, id, "may deploy to production")
            });
        }
    }
}
