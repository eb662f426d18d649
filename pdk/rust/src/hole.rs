//! A hole is a character that stands, inside a string, for text that is not known until the
//! command runs. A checker can cut and join arguments as plain strings, and the host still
//! recognises the holes that come back in a path or a nested command.

/// What is known of a hole's text. Only `AnyText` may be empty, or an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Anything at all.
    AnyText,
    /// A number with no sign.
    Digits,
    /// Letters, digits and `._+-`, starting with a letter or digit.
    PlainWord,
    /// No blank, no `..`, no leading dash, no glob; it may hold slashes and punctuation.
    RefName,
    /// A path under a folder that the host knows.
    FilePath,
    /// The place of a nested command's items.
    Item,
}

/// Text of which nothing is known.
pub const ANY: &str = "\u{100000}";
/// Some number with no sign.
pub const NUMBER: &str = "\u{102000}";
/// Some plain word, such as a hash or an id.
pub const TOKEN: &str = "\u{104000}";
/// Some name that may hold slashes, such as a branch.
pub const NAME: &str = "\u{106000}";
/// Marks where a nested command gets its [items](crate::Command::items).
pub const ITEM: &str = "\u{10A000}";

const FIRST: u32 = 0x10_0000;
const PER_SHAPE: u32 = 0x2000;

/// Returns the shape of a hole, or `None` for any other character.
pub fn shape(c: char) -> Option<Shape> {
    Some(match u32::from(c).checked_sub(FIRST)? / PER_SHAPE {
        1 => Shape::Digits,
        2 => Shape::PlainWord,
        3 => Shape::RefName,
        4 => Shape::FilePath,
        5 => Shape::Item,
        _ => Shape::AnyText,
    })
}

/// Reports whether `s` has no holes.
pub fn known(s: &str) -> bool {
    prefix(s).len() == s.len()
}

/// Reports whether every hole has at most that shape's freedom: `Digits` allows only numbers,
/// `PlainWord` words too.
pub fn within(s: &str, widest: Shape) -> bool {
    s.chars()
        .filter_map(shape)
        .all(|shape| shape != Shape::AnyText && shape <= widest)
}

/// Reports whether `s` starts with a hole that could hold a dash.
pub fn may_be_option(s: &str) -> bool {
    s.starts_with(is_any_text)
}

/// Reports whether `s` could turn out to be the empty string.
pub fn may_be_empty(s: &str) -> bool {
    s.chars().all(is_any_text)
}

/// Returns the text before the first hole.
pub fn prefix(s: &str) -> &str {
    &s[..s.find(|c| shape(c).is_some()).unwrap_or(s.len())]
}

fn is_any_text(c: char) -> bool {
    shape(c) == Some(Shape::AnyText)
}
