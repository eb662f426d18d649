// Answers with all that it was sent, and with every field that a reply can have.

import * as kit from "../kit";
import { Filter, Reply, Request } from "../kit";

export function check(): i32 {
  return kit.serve(describe);
}

function describe(request: Request, reply: Reply): void {
  const code = request.code;
  if (code) {
    code.language = "none";
    reply.add(kit.Kind.Exec, request.id("echo")).code = code;
    return;
  }
  if (request.args.length == 0) {
    reply.obeysNothing = true;
    reply.ignoresStdin = true;
    return;
  }
  if (request.program == "bare") {
    reply.add(kit.Kind.Exec, request.id("code")).code = {
      language: "echo",
      dialect: "d",
      options: ["o"],
      args: ["a"],
      text: request.args[0],
      onlyTightens: true,
    };
    return;
  }
  const parsed = request.parsed!;
  const seen = [request.id("x"), request.spec, request.stdin!];
  const flags = parsed.outer.concat(parsed.flags);
  for (let i = 0; i < flags.length; i++) {
    seen.push(flags[i].names.join("|"));
    seen.push(flags[i].values.join("|"));
  }
  seen.push(`${parsed.separated} ${parsed.afterDashes}`);
  seen.push(`${parsed.has("-t")} ${parsed.has("-v")} ${parsed.values("--tag").pop()}`);
  for (let i = 0; i < parsed.operands.length; i++) {
    const s = parsed.operands[i];
    const within = kit.within(s, kit.Shape.PlainWord);
    seen.push(
      `${kit.known(s)} ${within} ${kit.mayBeOption(s)} ${kit.mayBeEmpty(s)} ${kit.prefix(s)}`,
    );
  }
  reply.credentials = ["c"];
  reply.equivalents = [["a", "b"], ["c"]];
  reply.dir = "d";
  reply.prints = { kind: kit.OutputKind.RepositoryRoot };
  reply.effects.push({
    kind: kit.Kind.Run,
    id: request.id(),
    danger: kit.Danger.Low,
    approval: true,
    phrase: "p",
    hint: "h",
    cause: kit.Cause.Flag,
    blame: ["b"],
    replay: kit.Replay.Unsafe,
    targets: [{ kind: kit.TargetKind.Context, name: "n" }],
    paths: [kit.ANY, kit.NUMBER, kit.TOKEN, kit.NAME, kit.ITEM],
    tree: {
      include: ["i"],
      exclude: ["e"],
      prune: ["p"],
      depth: 2,
      skipHidden: true,
      skipIgnored: true,
      tracked: true,
      follow: true,
      filesOnly: true,
      onlyEmpty: true,
      partial: true,
    },
    match: ["m"],
    matchesOnly: true,
    loopback: true,
    quiet: true,
    asData: true,
    truncates: true,
    noClobber: true,
    git: {
      gitDir: "g",
      workTree: "w",
      contents: {
        view: kit.View.Patches,
        revisions: ["r"],
        operands: ["o"],
        pathspecs: ["p"],
        staged: true,
        untracked: true,
        mergeBase: true,
        allRefs: true,
        noWalk: true,
        limit: 3,
        merges: kit.Merges.EachParent,
        submodules: true,
        partial: true,
      },
      settings: {
        keys: ["k"],
        namesOnly: true,
        addresses: true,
        remotes: ["r"],
        scope: kit.Scope.Global,
        file: "f",
        includes: true,
      },
      push: { words: ["w"], remote: "r", refspecs: ["s"] },
      discard: {
        what: kit.Discardable.NewFiles,
        names: ["n"],
        source: "s",
        staged: true,
        removes: true,
        resets: true,
        ignored: true,
      },
      update: { stages: ["s"], stagesNew: true, commits: true, moves: true, unstores: true, branch: "b" },
    },
    how: kit.WriteMode.Move,
    from: ["f"],
    data: seen,
    command: {
      args: request.args,
      shell: kit.Shell.Zsh,
      script: "s",
      env: request.env,
      dir: "d",
      remote: true,
      items: {
        kind: kit.OutputKind.PathList,
        text: "t",
        many: true,
        atMostOne: true,
        namesInFolders: true,
        paths: ["p"],
        filter: new Filter(),
        bare: true,
        split: kit.Separator.Nul,
      },
      batch: true,
      tools: "t",
    },
    when: { test: kit.Test.ForeignRepository, arg: "a", not: true },
    local: true,
    source: { file: "f", line: 2 },
  });
}
