//! The checker for rclone. The same verb reads files, uploads them or destroys remote data,
//! depending on which of its operands have a colon: more than a table can say.

use cchost_pdk::{Cause, Danger, Effect, Filter, Kind, Reply, Request, hole};

cchost_pdk::checker!(check);

fn check(request: &Request, reply: &mut Reply) {
    let parsed = request.parsed();
    let mut call = Call { request, reply };
    let places: Vec<_> = parsed
        .operands
        .iter()
        .map(|operand| call.place(operand))
        .collect();
    // The spec doubts surplus operands, such as an unknown flag's value. They must not hide a danger.
    match (parsed.verb.as_str(), places.as_slice()) {
        ("ls" | "lsl" | "lsd" | "lsf" | "lsjson" | "size", &[place]) => call.list(place),
        ("cat", &[place, ..]) => call.read(place),
        ("copy" | "copyto" | "move" | "moveto" | "sync" | "delete" | "deletefile" | "purge", _)
            if is_dry_run(request) =>
        {
            places.iter().for_each(|&place| call.list(place));
        }
        ("copy" | "copyto", &[from, to, ..]) => call.copy(from, to),
        ("move" | "moveto", &[from, to, ..]) => {
            call.copy(from, to);
            call.remove(from, "removes what it has moved");
        }
        ("sync", &[from, to, ..]) => {
            call.copy(from, to);
            call.remove(to, "deletes whatever the source lacks");
        }
        ("delete" | "deletefile" | "purge", &[place, ..]) => call.remove(place, "deletes"),
        (_, []) => {} // a verb that takes no location, or a usage message
        _ => call.doubt("this number of locations"),
    }
}

/// A dry run counts only if nothing can undo it: `--dry-run=false`, or a flag before it that
/// the spec does not know and that takes it as a value.
fn is_dry_run(request: &Request) -> bool {
    let parsed = request.parsed();
    let stands_alone = |pair: &[String]| {
        matches!(pair[1].as_str(), "-n" | "--dry-run") && !pair[0].starts_with('-')
    };
    parsed.has("--dry-run")
        && parsed.uses("--dry-run").all(|flag| flag.values.is_empty())
        && !request.args.iter().any(|arg| hole::may_be_option(arg))
        && (request.args[0] == "--dry-run" || request.args.windows(2).any(stands_alone))
}

/// What a location may be. One that is not known may be both.
#[derive(Clone, Copy)]
struct Place<'a> {
    path: Option<&'a str>,
    remote: bool,
}

struct Call<'a> {
    request: &'a Request,
    reply: &'a mut Reply,
}

impl Call<'_> {
    /// A colon before any slash ends the name of a remote.
    fn place<'t>(&mut self, text: &'t str) -> Place<'t> {
        let start = hole::prefix(text);
        let (path, remote) = match start.find([':', '/', ',']).map(|at| &start[at..=at]) {
            Some("/") => (Some(text), false),
            Some(":") if !start.starts_with(':') => (None, true),
            _ if hole::known(text) && !text.contains(':') => (Some(text), false),
            _ => {
                // ":sftp,host=h:" and "name,option=x:" set a backend's options, and some run commands.
                self.doubt(&format!("the location {text}"));
                (Some(text.strip_prefix(":local:").unwrap_or(text)), true)
            }
        };
        Place { path, remote }
    }

    fn list(&mut self, place: Place) {
        self.local(Kind::List, place, "lists");
        if place.remote {
            self.add(Kind::Query, "", "lists a remote");
        }
    }

    fn read(&mut self, place: Place) {
        self.local(Kind::Read, place, "reads");
        if place.remote {
            self.add(Kind::Inspect, "", "reads a remote's files");
        }
    }

    fn copy(&mut self, from: Place, to: Place) {
        self.read(from);
        self.local(Kind::Write, to, "writes into");
        if to.path.is_some() {
            // The source picks the names, and one could be that of a protected file.
            self.add(Kind::Write, "", "writes files whose names are not known");
        }
        if to.remote {
            let upload = self.add(Kind::Send, "upload", "uploads");
            upload.paths.extend(from.path.map(String::from));
            upload.tree = Some(Filter::default());
        }
    }

    fn remove(&mut self, place: Place, phrase: &str) {
        self.local(Kind::Delete, place, "deletes files in");
        if place.remote {
            let removal = self.add(Kind::Service, "remove", &format!("{phrase}, on a remote"));
            removal.danger = Danger::High;
            removal.hint = "Try it with --dry-run first.".into();
        }
    }

    fn local(&mut self, kind: Kind, place: Place, phrase: &str) {
        if let Some(path) = place.path {
            let effect = self.add(kind, "", phrase);
            effect.paths.push(path.into());
            effect.tree = Some(Filter::default());
        }
    }

    fn doubt(&mut self, what: &str) {
        self.add(Kind::Unknown, "", what).cause = Some(Cause::Value);
    }

    fn add(&mut self, kind: Kind, id: &str, phrase: &str) -> &mut Effect {
        self.reply
            .effects
            .push(Effect::new(kind, self.request.id(id), phrase));
        self.reply.effects.last_mut().expect("one was just added")
    }
}
