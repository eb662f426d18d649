// What a checker may ask the host, with Reply.ask.

import { encode, Readable, Reader, Writable, Writer } from "./json";

/** A sort of question. */
export namespace Topic {
  /** The text of a file. It only tightens: the effects that were found without it stay. */
  export const File = "file";
  /** One string, whole number or boolean of a settings file, as text. */
  export const Setting = "setting";
  /** The paths that fit a glob, one on each line. Only bundled checkers are told. */
  export const Matches = "matches";
  /** The branch that is checked out. */
  export const Branch = "branch";
  /** The ref that it follows, such as refs/remotes/origin/main. */
  export const Upstream = "upstream";
  /** The names of the remotes, one on each line. */
  export const Remotes = "remotes";
}

/** The syntax of a settings file. */
export namespace Format {
  export const Json = "json";
  export const Toml = "toml";
  export const Yaml = "yaml";
}

/** What the host has found out. */
export namespace Status {
  /** `text` holds the fact. */
  export const Found = "found";
  /** There is no such file, key, branch or upstream. */
  export const Absent = "absent";
}

/** Asks the host for a fact. The checker's manifest must declare it, in `asks`. */
export class Question implements Readable, Writable {
  /** One of {@link Topic}. */
  topic: string = "";
  /** The file, or a folder of the repository. It starts in the reply's `dir`, or with "~/". */
  path: string = "";
  /** One of {@link Format}. For a setting: the file's syntax. */
  format: string = "";
  /** For a setting: the names that lead to the value. */
  key: string[] = [];

  equals(other: Question): bool {
    return encode<Question>(this) == encode<Question>(other);
  }

  isAmong(others: Question[]): bool {
    for (let i = 0; i < others.length; i++) {
      if (this.equals(others[i])) return true;
    }
    return false;
  }

  write(json: Writer): void {
    json.string("topic", this.topic);
    json.string("path", this.path);
    json.string("format", this.format);
    json.strings("key", this.key);
  }

  read(json: Reader, key: string): void {
    if (key == "topic") this.topic = json.string();
    else if (key == "path") this.path = json.string();
    else if (key == "format") this.format = json.string();
    else if (key == "key") this.key = json.strings();
    else json.refuse(key);
  }
}

/** What the host says to a question. */
export class Answer implements Readable {
  question: Question = new Question();
  /** One of {@link Status}. Without it the fact is not known, and could be anything. */
  status: string = "";
  text: string = "";

  read(json: Reader, key: string): void {
    if (key == "question") this.question = json.object<Question>();
    else if (key == "status") this.status = json.string();
    else if (key == "text") this.text = json.string();
    else json.refuse(key);
  }
}
