// What the host sends. A field that is not known here is an error, since ignoring one could
// turn a danger into a read.

import { Code } from "./code";
import { Readable, Reader, Writable, Writer } from "./json";
import { Answer } from "./question";

/** The newest version of the wire format. A reply has that of its request. */
export const ABI = 2;

/** One invocation of a program. Its strings may contain holes. */
export class Request implements Readable {
  abi: i32 = 0;
  /** The program's main name, whichever alias was typed. */
  program: string = "";
  args: string[] = [];
  /** The variables that the command sets for this program. */
  env: Variable[] = [];
  /** The text that the command supplies, such as a heredoc. Absent is not the same as empty. */
  stdin: string | null = null;
  /** The digest of the program's spec, if it has one. */
  spec: string = "";
  /** The arguments as the spec reads them. */
  parsed: Parsed | null = null;
  /** Makes this a request to the checker of a language. The rest is then the interpreter's. */
  code: Code | null = null;
  /** The id of the effect that carries `code`. */
  carrier: string = "";
  /** One for each question that the checker has asked about this invocation. */
  answers: Answer[] = [];

  /** Returns an effect id: the program and the verb, or the carrier, and `last`. */
  id(last: string = ""): string {
    const parsed = this.parsed;
    const verb = parsed ? parsed.verb : "";
    const start = this.code ? this.carrier : this.program;
    const parts = [start].concat(verb.split(" ")).concat([last]);
    return parts.filter((part) => part != "").join(".");
  }

  read(json: Reader, key: string): void {
    if (key == "abi") this.abi = json.number();
    else if (key == "program") this.program = json.string();
    else if (key == "args") this.args = json.strings();
    else if (key == "env") this.env = json.objects<Variable>();
    else if (key == "stdin") this.stdin = json.string();
    else if (key == "spec") this.spec = json.string();
    else if (key == "parsed") this.parsed = json.object<Parsed>();
    else if (key == "code") this.code = json.object<Code>();
    else if (key == "carrier") this.carrier = json.string();
    else if (key == "answers") this.answers = json.objects<Answer>();
    else json.refuse(key);
  }
}

/** One environment variable. */
export class Variable implements Readable, Writable {
  name: string = "";
  value: string = "";

  write(json: Writer): void {
    json.string("name", this.name);
    json.string("value", this.value);
  }

  read(json: Reader, key: string): void {
    if (key == "name") this.name = json.string();
    else if (key == "value") this.value = json.string();
    else json.refuse(key);
  }
}

/** An argument list, taken apart by a spec. */
export class Parsed implements Readable {
  /** The path of subcommands, such as "remote add", with aliases resolved. */
  verb: string = "";
  /** The verb's flags. */
  flags: Flag[] = [];
  /** The flags that only an enclosing verb knows. */
  outer: Flag[] = [];
  operands: string[] = [];
  /** There is a "--". */
  separated: bool = false;
  /** How many operands follow the "--". */
  afterDashes: i32 = 0;

  /** Reports whether the verb has the flag, by any of its spellings. */
  has(name: string): bool {
    for (let i = 0; i < this.flags.length; i++) {
      if (this.flags[i].names.includes(name)) return true;
    }
    return false;
  }

  /** Returns the values of every use of the flag. */
  values(name: string): string[] {
    let values: string[] = [];
    for (let i = 0; i < this.flags.length; i++) {
      if (this.flags[i].names.includes(name)) values = values.concat(this.flags[i].values);
    }
    return values;
  }

  read(json: Reader, key: string): void {
    if (key == "verb") this.verb = json.string();
    else if (key == "flags") this.flags = json.objects<Flag>();
    else if (key == "outer") this.outer = json.objects<Flag>();
    else if (key == "operands") this.operands = json.strings();
    else if (key == "separated") this.separated = json.boolean();
    else if (key == "after_dashes") this.afterDashes = json.number();
    else json.refuse(key);
  }
}

/** One use of an option. */
export class Flag implements Readable {
  /** All the spellings that the spec gives the option. */
  names: string[] = [];
  values: string[] = [];

  read(json: Reader, key: string): void {
    if (key == "names") this.names = json.strings();
    else if (key == "values") this.values = json.strings();
    else json.refuse(key);
  }
}
