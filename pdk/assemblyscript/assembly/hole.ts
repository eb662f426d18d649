// A hole is a character that stands, inside a string, for text that is not known until the
// command runs. A checker can cut and join arguments as plain strings, and the host still
// recognises the holes that come back. Each is two UTF-16 units: do not cut between them.

/** What is known of a hole's text. Only AnyText may be empty, or an option. */
export enum Shape {
  /** Not a hole. */
  None = -1,
  /** Anything at all. */
  AnyText,
  /** A number with no sign. */
  Digits,
  /** Letters, digits and ._+-, starting with a letter or digit. */
  PlainWord,
  /** No blank, no "..", no leading dash, no glob; it may hold slashes and punctuation. */
  RefName,
  /** A path under a folder that the host knows. */
  FilePath,
  /** The place of a nested command's items. */
  Item,
}

/** Text of which nothing is known. */
export const ANY = "\u{100000}";
/** Some number with no sign. */
export const NUMBER = "\u{102000}";
/** Some plain word, such as a hash or an id. */
export const TOKEN = "\u{104000}";
/** Some name that may hold slashes, such as a branch. */
export const NAME = "\u{106000}";
/** Marks where a nested command gets its items. */
export const ITEM = "\u{10A000}";

const FIRST = 0x100000;
const PER_SHAPE = 0x2000;

/** Returns the shape of the hole that starts at an index of the text. */
export function shapeAt(text: string, index: i32): Shape {
  const point = text.codePointAt(index) as i32;
  return point < FIRST ? Shape.None : (point - FIRST) / PER_SHAPE;
}

/** Reports whether the text has no holes. */
export function known(text: string): bool {
  return prefix(text).length == text.length;
}

/** Reports whether every hole has at most that shape's freedom: Digits allows only numbers. */
export function within(text: string, widest: Shape): bool {
  for (let i = 0; i < text.length; i++) {
    const shape = shapeAt(text, i);
    if (shape == Shape.AnyText || shape > widest) return false;
  }
  return true;
}

/** Reports whether the text starts with a hole that could hold a dash. */
export function mayBeOption(text: string): bool {
  return shapeAt(text, 0) == Shape.AnyText;
}

/** Reports whether the text could turn out to be empty. */
export function mayBeEmpty(text: string): bool {
  for (let i = 0; i < text.length; i += 2) {
    if (shapeAt(text, i) != Shape.AnyText) return false;
  }
  return true;
}

/** Returns the text before the first hole. */
export function prefix(text: string): string {
  let end = 0;
  while (end < text.length && shapeAt(text, end) == Shape.None) end++;
  return text.substring(0, end);
}
