//! What the host sends. A field that is not known here is an error, since ignoring one could turn
//! a danger into a read.

use serde::{Deserialize, Serialize};

use crate::{Answer, Code};

/// One invocation of a program. Its strings may contain [holes](crate::hole).
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    pub abi: u32,
    /// The program's main name, whichever alias was typed.
    pub program: String,
    pub args: Vec<String>,
    /// The variables that the command sets for this program.
    pub env: Vec<Variable>,
    /// The text that the command supplies, such as a heredoc, if the spec asks for it.
    pub stdin: Option<String>,
    /// The digest of the program's spec. It is empty for a program without one.
    pub spec: String,
    /// The arguments as the spec reads them.
    pub parsed: Option<Parsed>,
    /// Makes this a request to the checker of a language. The rest is then the interpreter's.
    pub code: Option<Code>,
    /// The id of the effect that carries `code`.
    pub carrier: String,
    /// One for each question that the checker has asked about this invocation.
    pub answers: Vec<Answer>,
}

impl Request {
    /// Returns the arguments as the spec reads them; for a program without a spec, nothing.
    pub fn parsed(&self) -> &Parsed {
        static NOTHING: std::sync::LazyLock<Parsed> = std::sync::LazyLock::new(Parsed::default);
        self.parsed.as_ref().unwrap_or(&NOTHING)
    }

    /// Returns an effect id: the program and the verb, or the carrier, and `last`, which may be empty.
    pub fn id(&self, last: &str) -> String {
        let mut parts = vec![match self.code {
            Some(_) => self.carrier.as_str(),
            None => self.program.as_str(),
        }];
        parts.extend(
            self.parsed()
                .verb
                .split(' ')
                .chain([last])
                .filter(|part| !part.is_empty()),
        );
        parts.join(".")
    }
}

/// One environment variable.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

/// An argument list, taken apart by a spec.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parsed {
    /// The path of subcommands, such as "remote add", with aliases resolved.
    pub verb: String,
    /// The verb's flags.
    pub flags: Vec<Flag>,
    /// The flags that only an enclosing verb knows, such as the `-C` of `git -C src branch`.
    pub outer: Vec<Flag>,
    pub operands: Vec<String>,
    /// There is a `--`.
    pub separated: bool,
    /// How many operands follow the `--`.
    pub after_dashes: usize,
}

impl Parsed {
    /// Returns each use of one of the verb's flags, by any of its spellings.
    pub fn uses(&self, name: &str) -> impl Iterator<Item = &Flag> {
        self.flags
            .iter()
            .filter(move |flag| flag.names.iter().any(|spelling| spelling == name))
    }

    /// Reports whether the verb has the flag.
    pub fn has(&self, name: &str) -> bool {
        self.uses(name).next().is_some()
    }

    /// Returns the last value that the flag was given.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.uses(name)
            .flat_map(|flag| &flag.values)
            .last()
            .map(String::as_str)
    }
}

/// One use of an option.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flag {
    /// All the spellings that the spec gives the option.
    pub names: Vec<String>,
    pub values: Vec<String>,
}
