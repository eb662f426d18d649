// The checker for HTTPie. Whether a call only fetches, and which files it sends, is hidden in
// the punctuation of its request items: name=value, name==value, Name:value, name@file.

import {
  Cause,
  ANY,
  Danger,
  Kind,
  known,
  prefix,
  Reply,
  Request,
  serve,
} from "../../../pdk/assemblyscript/assembly";

// At one place in an item, the longest separator wins.
const SEPARATORS = [":=@", "==@", ":=", "==", "=@", ":@", ":", "=", "@", ";"];
// Headers and query parameters. All else makes a body.
const BODILESS = [":", ";", "=="];

export function check(): i32 {
  return serve(describe);
}

function describe(request: Request, reply: Reply): void {
  const parsed = request.parsed!;
  const words = parsed.operands.slice();
  if (words.length == 0) return;
  const method = words.length > 1 && isLetters(words[0]) ? words.shift().toUpperCase() : "GET";
  const url = words.shift();

  // Redirected standard input becomes the body.
  let sends = !parsed.has("--ignore-stdin") || parsed.has("--raw");
  const files: string[] = [];
  for (let i = 0; i < words.length; i++) {
    const item = split(words[i]);
    if (!item) {
      doubt(request, reply, "the request item " + words[i], words[i]);
      continue;
    }
    if (item.separator.endsWith("@")) files.push(fileOf(item));
    if (!BODILESS.includes(item.separator)) sends = true;
  }

  if (files.length > 0) reply.add(Kind.Read, request.id("send"), "reads").paths = files;
  if (method == "DELETE") {
    reply.add(Kind.Service, request.id("delete"), "deletes remote data").danger = Danger.High;
  }
  const fetches = !sends && (method == "GET" || method == "HEAD");
  const effect = fetches
    ? reply.add(Kind.Fetch, request.id("fetch"), "fetches a URL")
    : reply.add(Kind.Send, request.id("send"), "sends data");
  effect.paths = files;
  effect.data = [url].concat(words).concat(parsed.values("--raw")).concat(parsed.values("--auth"));
  if (!known(url) && words.length > 0 && isLetters(prefix(url) + "x")) {
    doubt(request, reply, "whether " + url + " is a method or a URL", url);
  }
}

function doubt(request: Request, reply: Reply, what: string, argument: string): void {
  const effect = reply.add(Kind.Unknown, request.id(), what);
  effect.cause = Cause.Value;
  effect.blame = [argument];
}

class Item {
  constructor(
    public separator: string,
    public value: string,
  ) {}
}

/** Returns null if there is no separator, or if unknown text could make it another. */
function split(word: string): Item | null {
  const start = prefix(word);
  for (let at = 0; at < start.length; at++) {
    if (start.charAt(at) == "\\") {
      at++;
      continue;
    }
    for (let i = 0; i < SEPARATORS.length; i++) {
      const separator = SEPARATORS[i];
      if (start.substr(at, separator.length) != separator) continue;
      const end = at + separator.length;
      // In name=$VALUE, a value that starts with @ names a file.
      if (end == start.length && !known(word) && !separator.endsWith("@")) return null;
      return new Item(separator, word.substring(end));
    }
  }
  return null;
}

/** HTTPie drops the backslashes before separators and an upload's media type, and expands "~". */
function fileOf(item: Item): string {
  let name = item.value;
  for (let i = 0; i < 4; i++) name = name.replaceAll("\\" + ":=@;".charAt(i), ":=@;".charAt(i));
  if (item.separator == "@") name = name.split(";type=")[0];
  // A checker is not told where the home folder is.
  return name.startsWith("~") ? ANY + name.substring(1) : name;
}

function isLetters(word: string): bool {
  for (let i = 0; i < word.length; i++) {
    const letter = word.charCodeAt(i) | 0x20;
    if (letter < 0x61 || letter > 0x7a) return false;
  }
  return word != "";
}
