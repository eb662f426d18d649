// Data moves eight bytes at a time, padded, because the host's one-byte calls are far slower.

import { alloc, blockStore, errorSet, inputLength, inputLoad, outputSet } from "./kernel";

export function input(): string {
  const size = i32(inputLength());
  const words = new Uint64Array((size + 7) >> 3);
  for (let i = 0; i < words.length; i++) words[i] = inputLoad(i * 8);
  return String.UTF8.decode(words.buffer.slice(0, size));
}

export function output(text: string): void {
  const words = padded(text);
  outputSet(newBlock(words), words.byteLength);
}

/** Tells the host why the module stops. asconfig.json makes it the `abort` that `throw` calls. */
export function abort(message: string | null, file: string | null, line: u32, column: u32): void {
  const place = `${file ? file : ""}:${line}:${column}`;
  errorSet(newBlock(padded(`${message ? message : "abort"}, at ${place}`)));
}

function padded(text: string): Uint64Array {
  const blanks = " ".repeat(-String.UTF8.byteLength(text) & 7);
  // A hole is two UTF-16 units. Half of one is an error, and not a known character.
  return Uint64Array.wrap(String.UTF8.encode(text + blanks, false, String.UTF8.ErrorMode.ERROR));
}

function newBlock(words: Uint64Array): u64 {
  const block = alloc(words.byteLength);
  for (let i = 0; i < words.length; i++) blockStore(block + i * 8, words[i]);
  return block;
}
