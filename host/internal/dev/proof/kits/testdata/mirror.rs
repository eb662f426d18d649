//! Answers with all that it was sent, and with every field that a reply can have.

use cchost_pdk::hole::{self, Shape};
use cchost_pdk::*;

checker!(check);

fn check(request: &Request, reply: &mut Reply) {
    let list = |text: &str| vec![text.to_string()];
    let carrying = |id: &str, code: Code| Effect {
        code: Some(code),
        ..Effect::new(Kind::Exec, request.id(id), "")
    };
    if let Some(mut code) = request.code.clone() {
        code.language = "none".into();
        reply.effects.push(carrying("echo", code));
        return;
    }
    if request.args.is_empty() {
        reply.obeys_nothing = true;
        reply.ignores_stdin = true;
        return;
    }
    if request.program == "bare" {
        let code = Code {
            language: "echo".into(),
            dialect: "d".into(),
            options: list("o"),
            args: list("a"),
            text: request.args[0].clone(),
            only_tightens: true,
            ..Code::default()
        };
        reply.effects.push(carrying("code", code));
        return;
    }
    let parsed = request.parsed();
    let mut seen = vec![
        request.id("x"),
        request.spec.clone(),
        request.stdin.clone().unwrap(),
    ];
    for flag in parsed.outer.iter().chain(&parsed.flags) {
        seen.extend([flag.names.join("|"), flag.values.join("|")]);
    }
    seen.push(format!("{} {}", parsed.separated, parsed.after_dashes));
    seen.push(format!(
        "{} {} {}",
        parsed.has("-t"),
        parsed.has("-v"),
        parsed.value("--tag").unwrap()
    ));
    for s in &parsed.operands {
        let within = hole::within(s, Shape::PlainWord);
        let (option, empty) = (hole::may_be_option(s), hole::may_be_empty(s));
        seen.push(format!(
            "{} {within} {option} {empty} {}",
            hole::known(s),
            hole::prefix(s)
        ));
    }
    let filter = Filter {
        include: list("i"),
        exclude: list("e"),
        prune: list("p"),
        depth: 2,
        skip_hidden: true,
        skip_ignored: true,
        tracked: true,
        follow: true,
        files_only: true,
        only_empty: true,
        partial: true,
    };
    let git = Git {
        git_dir: "g".into(),
        work_tree: "w".into(),
        contents: Some(Contents {
            view: View::Patches,
            revisions: list("r"),
            operands: list("o"),
            pathspecs: list("p"),
            staged: true,
            untracked: true,
            merge_base: true,
            all_refs: true,
            no_walk: true,
            limit: 3,
            merges: Some(Merges::EachParent),
            submodules: true,
            partial: true,
        }),
        settings: Some(Settings {
            keys: list("k"),
            names_only: true,
            addresses: true,
            remotes: list("r"),
            scope: Some(Scope::Global),
            file: "f".into(),
            includes: true,
        }),
        push: Some(Push {
            words: list("w"),
            remote: "r".into(),
            refspecs: list("s"),
        }),
        discard: Some(Discard {
            what: Discardable::NewFiles,
            names: list("n"),
            source: "s".into(),
            staged: true,
            removes: true,
            resets: true,
            ignored: true,
        }),
        update: Some(Update {
            stages: list("s"),
            stages_new: true,
            commits: true,
            moves: true,
            unstores: true,
            branch: "b".into(),
        }),
    };
    reply.credentials = list("c");
    reply.equivalents = vec![vec!["a".into(), "b".into()], list("c")];
    reply.dir = "d".into();
    reply.prints = Some(Output::new(OutputKind::RepositoryRoot));
    reply.effects.push(Effect {
        kind: Kind::Run,
        id: request.id(""),
        danger: Danger::Low,
        approval: true,
        phrase: "p".into(),
        hint: "h".into(),
        cause: Some(Cause::Flag),
        blame: list("b"),
        replay: Some(Replay::Unsafe),
        targets: vec![Target {
            kind: TargetKind::Context,
            name: "n".into(),
        }],
        code: None,
        paths: [hole::ANY, hole::NUMBER, hole::TOKEN, hole::NAME, hole::ITEM]
            .map(String::from)
            .into(),
        tree: Some(filter),
        r#match: list("m"),
        matches_only: true,
        loopback: true,
        quiet: true,
        as_data: true,
        truncates: true,
        no_clobber: true,
        git: Some(git),
        how: Some(WriteMode::Move),
        from: list("f"),
        data: seen,
        command: Some(Command {
            args: request.args.clone(),
            shell: Some(Shell::Zsh),
            script: "s".into(),
            env: request.env.clone(),
            dir: "d".into(),
            remote: true,
            items: Some(Output {
                kind: OutputKind::PathList,
                text: "t".into(),
                many: true,
                at_most_one: true,
                names_in_folders: true,
                paths: list("p"),
                filter: Some(Filter::default()),
                bare: true,
                split: Some(Separator::Nul),
            }),
            batch: true,
            tools: "t".into(),
        }),
        when: Some(Condition {
            test: Test::ForeignRepository,
            arg: "a".into(),
            not: true,
        }),
        local: true,
        source: Some(Source {
            file: "f".into(),
            line: 2,
        }),
    });
}
