// What a checker answers.

import { Code, Source } from "./code";
import { Writable, Writer } from "./json";
import { Answer, Question } from "./question";
import { ABI, Request, Variable } from "./request";

/** A sort of effect. Those with paths are judged by where the paths lead. */
export namespace Kind {
  /** Touches nothing, or shows harmless facts of this machine. */
  export const Compute = "compute";
  /** Shows names, sizes, line counts or digests of `paths`. */
  export const List = "list";
  /** Shows or uses the contents of `paths`. */
  export const Read = "read";
  /** Creates or changes `paths`. */
  export const Write = "write";
  /** Removes `paths`. */
  export const Delete = "delete";
  /** Runs `command`, which the host judges in turn. */
  export const Run = "run";
  /** Runs the project's own code: its build, tests or scripts. */
  export const Task = "task";
  /** Runs opaque code, from `paths`, `data` or standard input. */
  export const Exec = "exec";
  /** Changes the repository; recoverably if `danger` is at most low. */
  export const Repository = "repo";
  /** Asks a service, through the service's own client. */
  export const Query = "query";
  /** A query whose answer may hold credentials. */
  export const Inspect = "inspect";
  /** Gets the URLs in `data`. */
  export const Fetch = "fetch";
  /** Sends `data`, `paths` or standard input to a host that the command picks. */
  export const Send = "send";
  /** Changes something in a service. */
  export const Service = "service";
  /** Reveals a credential. */
  export const Secret = "secret";
  /** Changes this machine: processes, packages, settings. */
  export const System = "system";
  /** Something that the checker does not understand. */
  export const Unknown = "unknown";
}

/** How much harm an effect can do. */
export namespace Danger {
  export const None = "none";
  export const Low = "low";
  export const Medium = "medium";
  /** Always goes to a person. */
  export const High = "high";
}

/** The sort of thing that is not understood. */
export namespace Cause {
  /** A subcommand or a statement, which could do all that the program can. */
  export const Verb = "verb";
  /** An option. */
  export const Flag = "flag";
  /** An operand, or the value of an option. */
  export const Value = "value";
  /** What an environment variable does to the program. */
  export const Variable = "variable";
  /** The program itself. */
  export const Program = "program";
  /** Text that cannot be parsed or followed. */
  export const Syntax = "syntax";
}

/** Whether reviewed text may repeat an effect with nobody watching. */
export namespace Replay {
  export const Safe = "safe";
  export const Unsafe = "unsafe";
}

/** A sort of target. */
export namespace TargetKind {
  export const Branch = "branch";
  export const Host = "host";
  /** Of a cluster. */
  export const Context = "context";
  /** Of a cloud. */
  export const Profile = "profile";
  export const Database = "database";
}

/** A way of writing. To copy, move or link, a folder receives the sources under their own names. */
export namespace WriteMode {
  /** Makes a folder or an empty file, and keeps what exists. */
  export const Create = "create";
  /** The checker reports the read of the sources too. */
  export const Copy = "copy";
  /** The sources disappear. */
  export const Move = "move";
  /** Symbolic or hard. */
  export const Link = "link";
  /** Permissions or ownership. */
  export const Attributes = "attributes";
  /** Makes a folder with a work tree of the working folder's repository. */
  export const Checkout = "checkout";
}

/** The language of a script. */
export namespace Shell {
  export const Sh = "sh";
  export const Bash = "bash";
  export const Zsh = "zsh";
}

/** A sort of condition. */
export namespace Test {
  /** The path `arg` exists. */
  export const Exists = "exists";
  /** The path `arg` is there as anything but a plain file, such as a folder or a link. */
  export const Irregular = "irregular";
  /** A file named `arg` is in the working folder or one above it, other than the home folder. */
  export const Inherited = "inherited";
  /** `arg` is a name, a blank and a word, and an inherited JSON file of that name may hold the word. */
  export const Mentioned = "mentioned";
  /** A path beneath the working folder fits the glob `arg`. */
  export const Matched = "matched";
  /** The project has the tool `arg` in a node_modules/.bin. */
  export const Installed = "installed";
  /** Git, started in `arg`, would obey a repository that is not the project's and can run code. */
  export const ForeignRepository = "foreign-repository";
  /** Git, started in `arg`, would find a repository that is not the project's. */
  export const OtherRepository = "other-repository";
  /** A file that fits a line of `arg` may differ from git's HEAD by the time the program runs. */
  export const Uncommitted = "uncommitted";
  /** The program may be another than that of a Python virtual environment in the project. */
  export const SharedEnvironment = "shared-environment";
}

/** A sort of output. */
export namespace OutputKind {
  /** `text`, which may have holes, and a line end. */
  export const Line = "line";
  /** `paths`, and what `filter` reaches beneath them. */
  export const PathList = "paths";
  /** Standard input, unchanged. */
  export const Input = "input";
  /** Some whole lines of standard input, in any order. */
  export const InputLines = "input-lines";
  /** A toolchain's folder of public files; `text` names its variable. */
  export const Toolchain = "toolchain";
  /** A new name in the folder `text`, or else in the temp folder. */
  export const TempPath = "temp";
  /** The top of the git work tree. */
  export const RepositoryRoot = "repository-root";
  /** What the nested command prints, and nothing else. */
  export const Nested = "nested";
}

/** What stands between items of output, other than line ends. */
export namespace Separator {
  export const Nul = "nul";
  /** With xargs's quoting. */
  export const Blanks = "blanks";
}

/** What an invocation would do. */
export class Reply implements Writable {
  abi: i32 = ABI;
  effects: Effect[] = [];
  /** Makes the host call again, with answers. Of this reply only `dir` then counts. */
  questions: Question[] = [];
  /** The folder that the program changes to first. Every relative path starts there. */
  dir: string = "";
  /** Standard output. Without it, anything. */
  prints: Output | null = null;
  /** No file around the program, or given to it, can make it do more than `effects` says. */
  obeysNothing: bool = false;
  /** The program surely leaves its standard input unread. */
  ignoresStdin: bool = false;
  /** The texts, from the arguments, variables or input, that the log must not keep. */
  credentials: string[] = [];
  /** Other command lines that do all or a part of this one, for ask and deny rules. */
  equivalents: string[][] = [];

  /** Adds an effect with no danger and no paths, and returns it to be filled in. */
  add(kind: string, id: string, phrase: string = ""): Effect {
    const effect = new Effect();
    effect.kind = kind;
    effect.id = id;
    effect.phrase = phrase;
    this.effects.push(effect);
    return effect;
  }

  /**
   * Returns the host's answer to a question. At first it has no status: go on as if the fact
   * could be anything. The checker then runs again, and gets the answer.
   */
  ask(request: Request, question: Question): Answer {
    for (let i = 0; i < request.answers.length; i++) {
      if (request.answers[i].question.equals(question)) return request.answers[i];
    }
    if (!question.isAmong(this.questions)) this.questions.push(question);
    const unanswered = new Answer();
    unanswered.question = question;
    return unanswered;
  }

  write(json: Writer): void {
    json.number("abi", this.abi);
    json.objects("effects", this.effects);
    json.objects("questions", this.questions);
    json.string("dir", this.dir);
    json.object<Output>("prints", this.prints);
    json.boolean("obeys_nothing", this.obeysNothing);
    json.boolean("ignores_stdin", this.ignoresStdin);
    json.strings("credentials", this.credentials);
    json.lists("equivalents", this.equivalents);
  }
}

/** One thing that an invocation would do. */
export class Effect implements Writable {
  /** One of {@link Kind}. */
  kind: string = Kind.Unknown;
  /** Stable, for rules. It starts with the program's name: git.push.force. */
  id: string = "";
  /** One of {@link Danger}. */
  danger: string = "";
  /** A person must always approve. */
  approval: bool = false;
  /** Completes a sentence whose subject is the command. The host appends `paths`. */
  phrase: string = "";
  /** Suggests a safer way. */
  hint: string = "";
  /** One of {@link Cause}. For an unknown effect: what is not understood. Without it, a verb. */
  cause: string = "";
  /** For an unknown effect: the arguments at fault. */
  blame: string[] = [];
  /** One of {@link Replay}. Without it, the kind decides. */
  replay: string = "";
  /** What the effect acts on, other than files. */
  targets: Target[] = [];
  paths: string[] = [];
  /** Extends the effect to what lies beneath `paths`. */
  tree: Filter | null = null;
  /** For a read: nothing of a file is shown unless a line matches one of these RE2 expressions. */
  match: string[] = [];
  /** With `match`: the lines around one that matches are not shown. */
  matchesOnly: bool = false;
  /** For a fetch: it only asks this machine's own web server to show something. */
  loopback: bool = false;
  /** For a read: no contents are shown, only which files match. */
  quiet: bool = false;
  /** For a read: the program does not obey what it reads. */
  asData: bool = false;
  /** For a plain write: a file loses what it held before the program reads anything. */
  truncates: bool = false;
  /** For a copy or move: no file that exists is replaced. */
  noClobber: bool = false;
  /** One of {@link WriteMode}. Refines a write. Without it, a file's contents are changed or created. */
  how: string = "";
  /** The sources of a copy, move or link. */
  from: string[] = [];
  /** The URLs, host names, bodies or inline code of a fetch, send or exec. */
  data: string[] = [];
  /** For a run, and only there. */
  command: Command | null = null;
  /** Text that the checker of its language judges, in the place of this effect. */
  code: Code | null = null;
  /** Ties the effect to the state of a repository. */
  git: Git | null = null;
  /** Limits the effect to a condition that the host resolves. */
  when: Condition | null = null;
  /** For a service or send: it most likely stays on this machine. */
  local: bool = false;
  /** For an effect of code in files: where that code stands. */
  source: Source | null = null;

  write(json: Writer): void {
    json.string("kind", this.kind);
    json.string("id", this.id);
    json.string("danger", this.danger);
    json.boolean("approval", this.approval);
    json.string("phrase", this.phrase);
    json.string("hint", this.hint);
    json.string("cause", this.cause);
    json.strings("blame", this.blame);
    json.string("replay", this.replay);
    json.objects("targets", this.targets);
    json.strings("paths", this.paths);
    json.object<Filter>("tree", this.tree);
    json.strings("match", this.match);
    json.boolean("matches_only", this.matchesOnly);
    json.boolean("loopback", this.loopback);
    json.boolean("quiet", this.quiet);
    json.boolean("as_data", this.asData);
    json.boolean("truncates", this.truncates);
    json.boolean("no_clobber", this.noClobber);
    json.string("how", this.how);
    json.strings("from", this.from);
    json.strings("data", this.data);
    json.object<Command>("command", this.command);
    json.object<Code>("code", this.code);
    json.object<Git>("git", this.git);
    json.object<Condition>("when", this.when);
    json.boolean("local", this.local);
    json.object<Source>("source", this.source);
  }
}

/** Something that an effect acts on. */
export class Target implements Writable {
  /** One of {@link TargetKind}. */
  kind: string = "";
  /** It is the hole `ANY` if it cannot be told. */
  name: string = "";

  write(json: Writer): void {
    json.string("kind", this.kind);
    json.string("name", this.name);
  }
}

/** Which files beneath a folder are reached: by default, all. Patterns match base names. */
export class Filter implements Writable {
  /** If set, the names reached, in any letter case. */
  include: string[] = [];
  /** Files not reached. */
  exclude: string[] = [];
  /** Folders not entered. */
  prune: string[] = [];
  /** If not 0, the most levels gone down. */
  depth: i32 = 0;
  /** Dot files are skipped. */
  skipHidden: bool = false;
  /** What .gitignore files name is skipped. */
  skipIgnored: bool = false;
  /** The files in git's index are reached even if they are ignored. */
  tracked: bool = false;
  /** Symbolic links met on the way are followed. */
  follow: bool = false;
  /** Folders and links are not among the results. */
  filesOnly: bool = false;
  /** Only empty files and folders are among the results. */
  onlyEmpty: bool = false;
  /** Further tests, such as age, leave some files out. */
  partial: bool = false;

  write(json: Writer): void {
    json.strings("include", this.include);
    json.strings("exclude", this.exclude);
    json.strings("prune", this.prune);
    json.number("depth", this.depth);
    json.boolean("skip_hidden", this.skipHidden);
    json.boolean("skip_ignored", this.skipIgnored);
    json.boolean("tracked", this.tracked);
    json.boolean("follow", this.follow);
    json.boolean("files_only", this.filesOnly);
    json.boolean("only_empty", this.onlyEmpty);
    json.boolean("partial", this.partial);
  }
}

/** A nested command: an argument list, or shell text. */
export class Command implements Writable {
  /** Starts with the program. With `shell`, it holds $0, $1 and so on. */
  args: string[] = [];
  /** One of {@link Shell}. Set when `script` is the text to run. */
  shell: string = "";
  script: string = "";
  env: Variable[] = [];
  dir: string = "";
  /** It runs on another machine or in a container. */
  remote: bool = false;
  /** The values that stand in for each item hole in `args`: find's paths, or xargs's input. */
  items: Output | null = null;
  /** An argument that is just the item hole becomes any number of items. */
  batch: bool = false;
  /** A folder such as node_modules/.bin, in the working folder or above it, where the program is looked for first. */
  tools: string = "";

  write(json: Writer): void {
    json.strings("args", this.args);
    json.string("shell", this.shell);
    json.string("script", this.script);
    json.objects("env", this.env);
    json.string("dir", this.dir);
    json.boolean("remote", this.remote);
    json.object<Output>("items", this.items);
    json.boolean("batch", this.batch);
    json.string("tools", this.tools);
  }
}

/** A fact about files that only the host can check. Where it cannot tell, the effect counts. */
export class Condition implements Writable {
  /** One of {@link Test}. */
  test: string = "";
  arg: string = "";
  not: bool = false;

  write(json: Writer): void {
    json.string("test", this.test);
    json.string("arg", this.arg);
    json.boolean("not", this.not);
  }
}

/** What a program prints when it succeeds. */
export class Output implements Writable {
  /** One of {@link OutputKind}. */
  kind: string = "";
  text: string = "";
  /** For a line: there may be any number of such lines. */
  many: bool = false;
  /** For input lines: no more than one is chosen. */
  atMostOne: bool = false;
  /** For paths: a folder is shown as the visible names in it, as by ls. */
  namesInFolders: bool = false;
  paths: string[] = [];
  filter: Filter | null = null;
  /** Paths under "." are printed without "./", and so could look like options. */
  bare: bool = false;
  /** One of {@link Separator}. Without it, line ends separate the items. */
  split: string = "";

  write(json: Writer): void {
    json.string("kind", this.kind);
    json.string("text", this.text);
    json.boolean("many", this.many);
    json.boolean("at_most_one", this.atMostOne);
    json.boolean("names_in_folders", this.namesInFolders);
    json.strings("paths", this.paths);
    json.object<Filter>("filter", this.filter);
    json.boolean("bare", this.bare);
    json.string("split", this.split);
  }
}

/** What an effect has to do with a git repository. The host looks up the rest there. */
export class Git implements Writable {
  /** The repository, if it is not the one that git finds from the working folder. */
  gitDir: string = "";
  /** The work tree, if it is not the repository's own. */
  workTree: string = "";
  /** For a read: the stored files that are shown. */
  contents: Contents | null = null;
  /** For a read or query: the settings that are shown. */
  settings: Settings | null = null;
  /** For a change to a service: the branches that are updated. */
  push: Push | null = null;
  /** For a change to the repository: all that it throws away. */
  discard: Discard | null = null;
  /** For a change to the repository: all that the invocation does to it. Without it, anything. */
  update: Update | null = null;

  write(json: Writer): void {
    json.string("git_dir", this.gitDir);
    json.string("work_tree", this.workTree);
    json.object<Contents>("contents", this.contents);
    json.object<Settings>("settings", this.settings);
    json.object<Push>("push", this.push);
    json.object<Discard>("discard", this.discard);
    json.object<Update>("update", this.update);
  }
}

/** A selection of stored files. Whatever the view, a revision that names a file shows all of it. */
export class Contents implements Writable {
  /** One of {@link View}. How revisions lead to files. */
  view: string = "";
  /** Revisions and ranges, in git's syntax. One with a hole stands for all that is stored. */
  revisions: string[] = [];
  /** Revisions, and then pathspecs from the first that is no revision. */
  operands: string[] = [];
  /** If set, the files that can be shown, in git's syntax. */
  pathspecs: string[] = [];
  /** The index takes the place of the work tree. */
  staged: bool = false;
  /** The work tree includes the new files that are not ignored. */
  untracked: bool = false;
  /** The first revision stands for its merge base with the second, or with HEAD. */
  mergeBase: bool = false;
  /** Every ref is among the revisions. */
  allRefs: bool = false;
  /** No ancestors are shown, unless there is a range. */
  noWalk: bool = false;
  /** If not 0, the most commits shown. */
  limit: i32 = 0;
  /** One of {@link Merges}. What is shown of a merge. Without it, the files that differ from every parent. */
  merges: string = "";
  /** The files of submodules are shown too. */
  submodules: bool = false;
  /** Further tests, such as an author, leave some of this out. */
  partial: bool = false;

  write(json: Writer): void {
    json.string("view", this.view);
    json.strings("revisions", this.revisions);
    json.strings("operands", this.operands);
    json.strings("pathspecs", this.pathspecs);
    json.boolean("staged", this.staged);
    json.boolean("untracked", this.untracked);
    json.boolean("merge_base", this.mergeBase);
    json.boolean("all_refs", this.allRefs);
    json.boolean("no_walk", this.noWalk);
    json.number("limit", this.limit);
    json.string("merges", this.merges);
    json.boolean("submodules", this.submodules);
    json.boolean("partial", this.partial);
  }
}

/** A selection of git's settings. */
export class Settings implements Writable {
  /** If set, RE2 expressions for the keys, which are in lower case but for the subsection. */
  keys: string[] = [];
  /** No values are shown. */
  namesOnly: bool = false;
  /** Only the addresses of remotes are shown, after any rewriting. */
  addresses: bool = false;
  /** If set, the remotes whose addresses are shown. */
  remotes: string[] = [];
  /** One of {@link Scope}. The files that are read. Without it, all. */
  scope: string = "";
  /** The one file that is read. */
  file: string = "";
  /** Included files are read too. */
  includes: bool = false;

  write(json: Writer): void {
    json.strings("keys", this.keys);
    json.boolean("names_only", this.namesOnly);
    json.boolean("addresses", this.addresses);
    json.strings("remotes", this.remotes);
    json.string("scope", this.scope);
    json.string("file", this.file);
    json.boolean("includes", this.includes);
  }
}

/** A push as it was typed, for ask and deny rules. */
export class Push implements Writable {
  /** The program, verb and flags of an equivalent command. The host appends each remote and branch. */
  words: string[] = [];
  /** A name or an address. Without it, the settings decide. */
  remote: string = "";
  /** In git's syntax. Without any, the settings decide. */
  refspecs: string[] = [];

  write(json: Writer): void {
    json.strings("words", this.words);
    json.string("remote", this.remote);
    json.strings("refspecs", this.refspecs);
  }
}

/** A change to a repository. The empty one leaves its files, index, settings and existing refs alone. */
export class Update implements Writable {
  /** Pathspecs of the files that are stored as they are on disk. */
  stages: string[] = [];
  /** Those include the new files that are not ignored. */
  stagesNew: bool = false;
  /** A commit is made of what is staged. */
  commits: bool = false;
  /** Refs, the index or files may get any stored version. */
  moves: bool = false;
  /** Files on disk may get contents that git then no longer has, or git may forget what is staged. */
  unstores: bool = false;
  /** If set, the branch that becomes the current one. */
  branch: string = "";

  write(json: Writer): void {
    json.strings("stages", this.stages);
    json.boolean("stages_new", this.stagesNew);
    json.boolean("commits", this.commits);
    json.boolean("moves", this.moves);
    json.boolean("unstores", this.unstores);
    json.string("branch", this.branch);
  }
}

/** What a change to a repository throws away. */
export class Discard implements Writable {
  /** One of {@link Discardable}. */
  what: string = Discardable.Edits;
  /** Pathspecs, branches, a stash or a work tree's folder. Without any, all. */
  names: string[] = [];
  /** For edits: the revision whose files take their place. Without it, or if it is among the names and no revision, the index. */
  source: string = "";
  /** For edits: the index is replaced too. */
  staged: bool = false;
  /** For edits: the files are deleted instead. */
  removes: bool = false;
  /** For edits: the current branch moves to the source. */
  resets: bool = false;
  /** For new files: ignored files go too. */
  ignored: bool = false;

  write(json: Writer): void {
    json.string("what", this.what);
    json.strings("names", this.names);
    json.string("source", this.source);
    json.boolean("staged", this.staged);
    json.boolean("removes", this.removes);
    json.boolean("resets", this.resets);
    json.boolean("ignored", this.ignored);
  }
}

/** A sort of thing that git can throw away. */
export namespace Discardable {
  /** Uncommitted changes, as in git restore. */
  export const Edits = "edits";
  /** The changes that a diff on standard input shows, as in git apply -R. */
  export const PipedDiff = "piped-diff";
  /** Untracked files, as in git clean. Without names, those of the working folder. */
  export const NewFiles = "new-files";
  /** Branches, with the commits that only they have. */
  export const Branches = "branches";
  /** Stashed changes. */
  export const Stashes = "stashes";
  /** Ignored files that the named revisions track, as in git switch. */
  export const IgnoredFiles = "ignored-files";
  /** Conflicts that were resolved by hand, as in git merge --abort. */
  export const Resolutions = "resolutions";
  /** A linked work tree. */
  export const WorkTree = "work-tree";
}

/** A way from revisions to stored files. */
export namespace View {
  /** Every file of each revision, or with none of the work tree, as in git grep. */
  export const Files = "files";
  /** The files that differ, as in git diff. */
  export const Changes = "changes";
  /** The files that each commit changes, as in git log -p. */
  export const Patches = "patches";
  /** Nothing of a commit or a folder, as in git cat-file. */
  export const Blobs = "blobs";
}

/** What is shown of a merge. */
export namespace Merges {
  /** Nothing, and it does not count towards the limit. */
  export const Skip = "skip";
  /** The files that differ from any parent. */
  export const EachParent = "each-parent";
}

/** A part of git's configuration. */
export namespace Scope {
  /** The repository's. */
  export const Local = "local";
  /** The user's. */
  export const Global = "global";
  /** The machine's. */
  export const System = "system";
}
