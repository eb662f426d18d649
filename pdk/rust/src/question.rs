//! What a checker may ask the host, with [`Reply::ask`](crate::Reply::ask).

use serde::{Deserialize, Serialize};

use crate::is_default;

/// Asks the host for a fact. The checker's manifest must declare it, in `asks`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub topic: Topic,
    /// The file, or a folder of the repository. It starts in the reply's `dir`, or with "~/".
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: String,
    /// For a setting: the file's syntax.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<Format>,
    /// For a setting: the names that lead to the value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Vec<String>,
}

impl Question {
    /// Returns a question about a file's text, or about the repository at `path`, which may be empty.
    pub fn new(topic: Topic, path: impl Into<String>) -> Self {
        Self {
            topic,
            path: path.into(),
            format: None,
            key: Vec::new(),
        }
    }

    /// Returns a question for one value of a settings file.
    pub fn setting(path: impl Into<String>, format: Format, key: &[&str]) -> Self {
        Self {
            format: Some(format),
            key: key.iter().map(ToString::to_string).collect(),
            ..Self::new(Topic::Setting, path)
        }
    }
}

/// What the host says to a question.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub question: Question,
    /// Without it the fact is not known, and could be anything.
    pub status: Option<Status>,
    #[serde(default)]
    pub text: String,
}

/// A sort of question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// The text of a file. It only tightens: the effects that were found without it stay.
    File,
    /// One string, whole number or boolean of a settings file, as text.
    Setting,
    /// The paths that fit a glob, one on each line. Only bundled checkers are told.
    Matches,
    /// The branch that is checked out.
    Branch,
    /// The ref that it follows, such as refs/remotes/origin/main.
    Upstream,
    /// The names of the remotes, one on each line.
    Remotes,
}

/// The syntax of a settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Json,
    Toml,
    Yaml,
}

/// What the host has found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// `text` holds the fact.
    Found,
    /// There is no such file, key, branch or upstream.
    Absent,
}
