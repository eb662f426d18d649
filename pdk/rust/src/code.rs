//! Code in a language, which one checker finds and another judges.

use serde::{Deserialize, Serialize};

use crate::is_default;

/// Text in a language. The effect that carries it stands as it is if the text cannot be had, or if
/// the language has no checker.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Code {
    /// A lower-case name, such as "sql".
    pub language: String,
    /// Tells apart the interpreters of a language, such as "postgres".
    #[serde(skip_serializing_if = "is_default")]
    pub dialect: String,
    /// Those of the interpreter that change what the text means.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<String>,
    /// The arguments that the code itself gets.
    #[serde(skip_serializing_if = "is_default")]
    pub args: Vec<String>,
    /// For a file or standard input, the host fills this in.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// The file that holds the text. It implies that the code only tightens.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    #[serde(skip_serializing_if = "is_default")]
    pub from_stdin: bool,
    /// There is no text: the language's checker asks for the files. It implies that the code only tightens.
    #[serde(skip_serializing_if = "is_default")]
    pub in_files: bool,
    /// The carrying effect stays, and the code's are added.
    #[serde(skip_serializing_if = "is_default")]
    pub only_tightens: bool,
}

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Source {
    /// If empty, the code's own file.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// It is 0 if it is not known.
    #[serde(skip_serializing_if = "is_default")]
    pub line: u32,
}
