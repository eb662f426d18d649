// What a checker answers.

import { Writable, Writer } from "./json";
import { ABI, Variable } from "./request";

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
  /** A file named `arg` is in the working folder or one above it, other than the home folder. */
  export const Inherited = "inherited";
  /** `arg` is a name, a blank and a word, and an inherited JSON file of that name may hold the word. */
  export const Mentioned = "mentioned";
  /** The project has the tool `arg` in a node_modules/.bin. */
  export const Installed = "installed";
  /** Git, started in `arg`, would obey a repository that is not the project's and can run code. */
  export const ForeignRepository = "foreign-repository";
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
  /** The folder that the program changes to first. Every relative path starts there. */
  dir: string = "";
  /** Standard output. Without it, anything. */
  prints: Output | null = null;

  /** Adds an effect with no danger and no paths, and returns it to be filled in. */
  add(kind: string, id: string, phrase: string = ""): Effect {
    const effect = new Effect();
    effect.kind = kind;
    effect.id = id;
    effect.phrase = phrase;
    this.effects.push(effect);
    return effect;
  }

  write(json: Writer): void {
    json.number("abi", this.abi);
    json.objects("effects", this.effects);
    json.string("dir", this.dir);
    json.object<Output>("prints", this.prints);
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
  paths: string[] = [];
  /** Extends the effect to what lies beneath `paths`. */
  tree: Filter | null = null;
  /** For a read: nothing of a file is shown unless a line matches one of these RE2 expressions. */
  match: string[] = [];
  /** For a read: no contents are shown, only which files match. */
  quiet: bool = false;
  /** One of {@link WriteMode}. Refines a write. Without it, a file's contents are changed or created. */
  how: string = "";
  /** The sources of a copy, move or link. */
  from: string[] = [];
  /** The URLs, host names, bodies or inline code of a fetch, send or exec. */
  data: string[] = [];
  /** For a run, and only there. */
  command: Command | null = null;
  /** Limits the effect to a condition that the host resolves. */
  when: Condition | null = null;

  write(json: Writer): void {
    json.string("kind", this.kind);
    json.string("id", this.id);
    json.string("danger", this.danger);
    json.boolean("approval", this.approval);
    json.string("phrase", this.phrase);
    json.string("hint", this.hint);
    json.strings("paths", this.paths);
    json.object<Filter>("tree", this.tree);
    json.strings("match", this.match);
    json.boolean("quiet", this.quiet);
    json.string("how", this.how);
    json.strings("from", this.from);
    json.strings("data", this.data);
    json.object<Command>("command", this.command);
    json.object<Condition>("when", this.when);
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
  /** Symbolic links met on the way are followed. */
  follow: bool = false;
  /** Folders and links are not among the results. */
  filesOnly: bool = false;
  /** Further tests, such as age, leave some files out. */
  partial: bool = false;

  write(json: Writer): void {
    json.strings("include", this.include);
    json.strings("exclude", this.exclude);
    json.strings("prune", this.prune);
    json.number("depth", this.depth);
    json.boolean("skip_hidden", this.skipHidden);
    json.boolean("skip_ignored", this.skipIgnored);
    json.boolean("follow", this.follow);
    json.boolean("files_only", this.filesOnly);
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

  write(json: Writer): void {
    json.strings("args", this.args);
    json.string("shell", this.shell);
    json.string("script", this.script);
    json.objects("env", this.env);
    json.string("dir", this.dir);
    json.boolean("remote", this.remote);
    json.object<Output>("items", this.items);
    json.boolean("batch", this.batch);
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
    json.strings("paths", this.paths);
    json.object<Filter>("filter", this.filter);
    json.boolean("bare", this.bare);
    json.string("split", this.split);
  }
}
