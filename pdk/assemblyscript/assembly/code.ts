// Code in a language, which one checker finds and another judges.

import { Readable, Reader, Writable, Writer } from "./json";

/**
 * Text in a language. The effect that carries it stands as it is if the text cannot be had, or
 * if the language has no checker.
 */
export class Code implements Readable, Writable {
  /** A lower-case name, such as "sql". */
  language: string = "";
  /** Tells apart the interpreters of a language, such as "postgres". */
  dialect: string = "";
  /** Those of the interpreter that change what the text means. */
  options: string[] = [];
  /** The arguments that the code itself gets. */
  args: string[] = [];
  /** For a file or standard input, the host fills this in. */
  text: string = "";
  /** The file that holds the text. It implies that the code only tightens. */
  file: string = "";
  fromStdin: bool = false;
  /** There is no text: the language's checker asks for the files. It implies that the code only tightens. */
  inFiles: bool = false;
  /** The carrying effect stays, and the code's are added. */
  onlyTightens: bool = false;

  write(json: Writer): void {
    json.string("language", this.language);
    json.string("dialect", this.dialect);
    json.strings("options", this.options);
    json.strings("args", this.args);
    json.string("text", this.text);
    json.string("file", this.file);
    json.boolean("from_stdin", this.fromStdin);
    json.boolean("in_files", this.inFiles);
    json.boolean("only_tightens", this.onlyTightens);
  }

  read(json: Reader, key: string): void {
    if (key == "language") this.language = json.string();
    else if (key == "dialect") this.dialect = json.string();
    else if (key == "options") this.options = json.strings();
    else if (key == "args") this.args = json.strings();
    else if (key == "text") this.text = json.string();
    else if (key == "file") this.file = json.string();
    else if (key == "from_stdin") this.fromStdin = json.boolean();
    else if (key == "in_files") this.inFiles = json.boolean();
    else if (key == "only_tightens") this.onlyTightens = json.boolean();
    else json.refuse(key);
  }
}

/** A place in a file. */
export class Source implements Writable {
  /** If empty, the code's own file. */
  file: string = "";
  /** It is 0 if it is not known. */
  line: i32 = 0;

  write(json: Writer): void {
    json.string("file", this.file);
    json.number("line", this.line);
  }
}
