// As much JSON as the wire format has. An object reads itself with `read(json, key)`, and
// writes itself with `write(json)`.

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const BLANK = 0x20;

/** An object that takes the value of each of its keys from a reader. */
export interface Readable {
  read(json: Reader, key: string): void;
}

/** An object that gives its fields to a writer. */
export interface Writable {
  write(json: Writer): void;
}

/** Reads values of the types that the caller expects, and throws at any other. */
export class Reader {
  private at: i32 = 0;

  constructor(private text: string) {}

  object<T extends Readable>(): T {
    const value = instantiate<T>();
    this.expect("{");
    for (let first = true; this.more("}", first); first = false) {
      const key = this.string();
      this.expect(":");
      value.read(this, key);
    }
    return value;
  }

  objects<T extends Readable>(): T[] {
    const values: T[] = [];
    this.expect("[");
    while (this.more("]", values.length == 0)) values.push(this.object<T>());
    return values;
  }

  strings(): string[] {
    const values: string[] = [];
    this.expect("[");
    while (this.more("]", values.length == 0)) values.push(this.string());
    return values;
  }

  string(): string {
    const parts: string[] = [];
    this.expect('"');
    for (let start = this.at; this.at < this.text.length;) {
      const unit = this.text.charCodeAt(this.at++);
      if (unit != QUOTE && unit != BACKSLASH) continue;
      parts.push(this.text.substring(start, this.at - 1));
      if (unit == QUOTE) return parts.join("");
      parts.push(this.escaped());
      start = this.at;
    }
    throw new Error("the request ends inside a string");
  }

  number(): i32 {
    this.skipBlanks();
    const start = this.at;
    while (u32(this.text.charCodeAt(this.at) - 0x30) < 10) this.at++;
    if (this.at == start) throw new Error("the request lacks a number");
    return i32(parseInt(this.text.substring(start, this.at), 10));
  }

  boolean(): bool {
    if (this.accept("true")) return true;
    this.expect("false");
    return false;
  }

  refuse(key: string): void {
    throw new Error("the request has the unknown field " + key);
  }

  private escaped(): string {
    const letter = this.text.charAt(this.at++);
    if (letter != "u") {
      const control = "bfnrt".indexOf(letter);
      return control < 0 ? letter : "\b\f\n\r\t".charAt(control);
    }
    this.at += 4;
    return String.fromCharCode(i32(parseInt(this.text.substring(this.at - 4, this.at), 16)));
  }

  private more(end: string, first: bool): bool {
    if (this.accept(end)) return false;
    if (!first) this.expect(",");
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) throw new Error("the request lacks a " + token);
  }

  private accept(token: string): bool {
    this.skipBlanks();
    if (this.text.substr(this.at, token.length) != token) return false;
    this.at += token.length;
    return true;
  }

  private skipBlanks(): void {
    while (this.at < this.text.length && this.text.charCodeAt(this.at) <= BLANK) this.at++;
  }
}

/** Collects the fields of one object, and leaves out those that are empty. */
export class Writer {
  fields: string[] = [];

  object<T extends Writable>(key: string, value: T | null): void {
    if (value) this.add(key, encode<T>(value));
  }

  objects<T extends Writable>(key: string, values: T[]): void {
    const items: string[] = [];
    for (let i = 0; i < values.length; i++) items.push(encode<T>(values[i]));
    this.list(key, items);
  }

  strings(key: string, values: string[]): void {
    const items = values.map<string>((value) => quote(value));
    this.list(key, items);
  }

  lists(key: string, values: string[][]): void {
    const items: string[] = [];
    for (let i = 0; i < values.length; i++) {
      items.push(`[${values[i].map<string>((value) => quote(value)).join(",")}]`);
    }
    this.list(key, items);
  }

  string(key: string, value: string): void {
    if (value != "") this.add(key, quote(value));
  }

  number(key: string, value: i32): void {
    if (value != 0) this.add(key, value.toString());
  }

  boolean(key: string, value: bool): void {
    if (value) this.add(key, "true");
  }

  private list(key: string, items: string[]): void {
    if (items.length > 0) this.add(key, `[${items.join(",")}]`);
  }

  private add(key: string, json: string): void {
    this.fields.push(`"${key}":${json}`);
  }
}

/** Returns an object's JSON. */
export function encode<T extends Writable>(value: T): string {
  const json = new Writer();
  value.write(json);
  return `{${json.fields.join(",")}}`;
}

function quote(text: string): string {
  const parts = ['"'];
  let start = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= BLANK && unit != QUOTE && unit != BACKSLASH) continue;
    parts.push(text.substring(start, i) + "\\u" + unit.toString(16).padStart(4, "0"));
    start = i + 1;
  }
  parts.push(text.substring(start) + '"');
  return parts.join("");
}
