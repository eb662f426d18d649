//! What a checker answers.

use serde::Serialize;

use crate::{ABI, Answer, Code, Question, Request, Variable, is_default};

/// What an invocation would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reply {
    pub abi: u32,
    pub effects: Vec<Effect>,
    /// Makes the host call again, with answers. Of this reply only `dir` then counts.
    #[serde(skip_serializing_if = "is_default")]
    pub questions: Vec<Question>,
    /// The folder that the program changes to first. Every relative path starts there.
    #[serde(skip_serializing_if = "is_default")]
    pub dir: String,
    /// Standard output. Without it, anything.
    #[serde(skip_serializing_if = "is_default")]
    pub prints: Option<Output>,
    /// No file around the program, or given to it, can make it do more than `effects` says.
    #[serde(skip_serializing_if = "is_default")]
    pub obeys_nothing: bool,
    /// The program surely leaves its standard input unread.
    #[serde(skip_serializing_if = "is_default")]
    pub ignores_stdin: bool,
    /// The texts, from the arguments, variables or input, that the log must not keep.
    #[serde(skip_serializing_if = "is_default")]
    pub credentials: Vec<String>,
    /// Other command lines that do all or a part of this one, for ask and deny rules.
    #[serde(skip_serializing_if = "is_default")]
    pub equivalents: Vec<Vec<String>>,
}

impl Default for Reply {
    fn default() -> Self {
        Self {
            abi: ABI,
            effects: Vec::new(),
            questions: Vec::new(),
            dir: String::new(),
            prints: None,
            obeys_nothing: false,
            ignores_stdin: false,
            credentials: Vec::new(),
            equivalents: Vec::new(),
        }
    }
}

impl Reply {
    /// Returns the host's answer to a question. At first it has no status: go on as if the fact
    /// could be anything. The checker then runs again, and gets the answer.
    pub fn ask(&mut self, request: &Request, question: Question) -> Answer {
        if let Some(answer) = request.answers.iter().find(|a| a.question == question) {
            return answer.clone();
        }
        if !self.questions.contains(&question) {
            self.questions.push(question.clone());
        }
        Answer {
            question,
            status: None,
            text: String::new(),
        }
    }
}

/// One thing that an invocation would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Effect {
    pub kind: Kind,
    /// Stable, for rules. It starts with the program's name: git.push.force.
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub danger: Danger,
    /// A person must always approve.
    #[serde(skip_serializing_if = "is_default")]
    pub approval: bool,
    /// Completes a sentence whose subject is the command. The host appends `paths`.
    #[serde(skip_serializing_if = "is_default")]
    pub phrase: String,
    /// Suggests a safer way.
    #[serde(skip_serializing_if = "is_default")]
    pub hint: String,
    /// For an unknown effect: what is not understood. Without it, a verb.
    #[serde(skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    /// For an unknown effect: the arguments at fault.
    #[serde(skip_serializing_if = "is_default")]
    pub blame: Vec<String>,
    /// Whether this may be repeated at the wrong moment. Without it, the kind decides.
    #[serde(skip_serializing_if = "is_default")]
    pub replay: Option<Replay>,
    /// What the effect acts on, other than files.
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
    /// Extends the effect to what lies beneath `paths`.
    #[serde(skip_serializing_if = "is_default")]
    pub tree: Option<Filter>,
    /// For a read: nothing of a file is shown unless a line matches one of these RE2 expressions.
    #[serde(skip_serializing_if = "is_default")]
    pub r#match: Vec<String>,
    /// With `match`: the lines around one that matches are not shown.
    #[serde(skip_serializing_if = "is_default")]
    pub matches_only: bool,
    /// For a fetch: it only asks this machine's own web server to show something.
    #[serde(skip_serializing_if = "is_default")]
    pub loopback: bool,
    /// For a read: no contents are shown, only which files match.
    #[serde(skip_serializing_if = "is_default")]
    pub quiet: bool,
    /// For a read: the program does not obey what it reads.
    #[serde(skip_serializing_if = "is_default")]
    pub as_data: bool,
    /// For a plain write: a file loses what it held before the program reads anything.
    #[serde(skip_serializing_if = "is_default")]
    pub truncates: bool,
    /// For a copy or move: no file that exists is replaced.
    #[serde(skip_serializing_if = "is_default")]
    pub no_clobber: bool,
    /// Refines a write. Without it, a file's contents are changed or created.
    #[serde(skip_serializing_if = "is_default")]
    pub how: Option<WriteMode>,
    /// The sources of a copy, move or link.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Vec<String>,
    /// The URLs, host names, bodies or inline code of a fetch, send or exec.
    #[serde(skip_serializing_if = "is_default")]
    pub data: Vec<String>,
    /// For a run, and only there.
    #[serde(skip_serializing_if = "is_default")]
    pub command: Option<Command>,
    /// Text that the checker of its language judges, in the place of this effect.
    #[serde(skip_serializing_if = "is_default")]
    pub code: Option<Code>,
    /// Ties the effect to the state of a repository.
    #[serde(skip_serializing_if = "is_default")]
    pub git: Option<Git>,
    /// Limits the effect to a condition that the host resolves.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Condition>,
    /// For a service or send: it most likely stays on this machine.
    #[serde(skip_serializing_if = "is_default")]
    pub local: bool,
    /// For an effect of code in files: where that code stands.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<crate::Source>,
}

impl Effect {
    /// Returns an effect with no danger and no paths.
    pub fn new(kind: Kind, id: impl Into<String>, phrase: impl Into<String>) -> Self {
        Self {
            kind,
            id: id.into(),
            phrase: phrase.into(),
            ..Self::default()
        }
    }
}

/// Something that an effect acts on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Target {
    pub kind: TargetKind,
    /// It is [`ANY`](crate::hole::ANY) if it cannot be told.
    pub name: String,
}

/// Which files beneath a folder are reached: by default, all. Patterns match base names.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Filter {
    /// If set, the names reached, in any letter case.
    #[serde(skip_serializing_if = "is_default")]
    pub include: Vec<String>,
    /// Files not reached.
    #[serde(skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,
    /// Folders not entered.
    #[serde(skip_serializing_if = "is_default")]
    pub prune: Vec<String>,
    /// If not 0, the most levels gone down.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: u32,
    /// Dot files are skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub skip_hidden: bool,
    /// What .gitignore files name is skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub skip_ignored: bool,
    /// The files in git's index are reached even if they are ignored.
    #[serde(skip_serializing_if = "is_default")]
    pub tracked: bool,
    /// Symbolic links met on the way are followed.
    #[serde(skip_serializing_if = "is_default")]
    pub follow: bool,
    /// Folders and links are not among the results.
    #[serde(skip_serializing_if = "is_default")]
    pub files_only: bool,
    /// Only empty files and folders are among the results.
    #[serde(skip_serializing_if = "is_default")]
    pub only_empty: bool,
    /// Further tests, such as age, leave some files out.
    #[serde(skip_serializing_if = "is_default")]
    pub partial: bool,
}

/// A nested command: an argument list, or shell text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Command {
    /// Starts with the program. With `shell`, it holds $0, $1 and so on.
    #[serde(skip_serializing_if = "is_default")]
    pub args: Vec<String>,
    /// Set when `script` is the text to run.
    #[serde(skip_serializing_if = "is_default")]
    pub shell: Option<Shell>,
    #[serde(skip_serializing_if = "is_default")]
    pub script: String,
    #[serde(skip_serializing_if = "is_default")]
    pub env: Vec<Variable>,
    #[serde(skip_serializing_if = "is_default")]
    pub dir: String,
    /// It runs on another machine or in a container.
    #[serde(skip_serializing_if = "is_default")]
    pub remote: bool,
    /// The values that stand in for each item hole in `args`: find's paths, or xargs's input.
    #[serde(skip_serializing_if = "is_default")]
    pub items: Option<Output>,
    /// An argument that is just the item hole becomes any number of items.
    #[serde(skip_serializing_if = "is_default")]
    pub batch: bool,
    /// A folder such as node_modules/.bin, in the working folder or above it, where the program is looked for first.
    #[serde(skip_serializing_if = "is_default")]
    pub tools: String,
}

/// A fact about files that only the host can check. Where it cannot tell, the effect counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Condition {
    pub test: Test,
    #[serde(skip_serializing_if = "is_default")]
    pub arg: String,
    #[serde(skip_serializing_if = "is_default")]
    pub not: bool,
}

/// What a program prints when it succeeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Output {
    pub kind: OutputKind,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// For a line: there may be any number of such lines.
    #[serde(skip_serializing_if = "is_default")]
    pub many: bool,
    /// For input lines: no more than one is chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub at_most_one: bool,
    /// For paths: a folder is shown as the visible names in it, as by ls.
    #[serde(skip_serializing_if = "is_default")]
    pub names_in_folders: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<Filter>,
    /// Paths under "." are printed without "./", and so could look like options.
    #[serde(skip_serializing_if = "is_default")]
    pub bare: bool,
    /// Without it, line ends separate the items.
    #[serde(skip_serializing_if = "is_default")]
    pub split: Option<Separator>,
}

impl Output {
    /// Returns output of that kind, with nothing else set.
    pub fn new(kind: OutputKind) -> Self {
        Self {
            kind,
            text: String::new(),
            many: false,
            at_most_one: false,
            names_in_folders: false,
            paths: Vec::new(),
            filter: None,
            bare: false,
            split: None,
        }
    }
}

/// A sort of effect. Those with paths are judged by where the paths lead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Touches nothing, or shows harmless facts of this machine.
    Compute,
    /// Shows names, sizes, line counts or digests of `paths`.
    List,
    /// Shows or uses the contents of `paths`.
    Read,
    /// Creates or changes `paths`.
    Write,
    /// Removes `paths`.
    Delete,
    /// Runs `command`, which the host judges in turn.
    Run,
    /// Runs the project's own code: its build, tests or scripts.
    Task,
    /// Runs opaque code, from `paths`, `data` or standard input.
    Exec,
    /// Changes the repository; recoverably if `danger` is at most low.
    #[serde(rename = "repo")]
    Repository,
    /// Asks a service, through the service's own client.
    Query,
    /// A query whose answer may hold credentials.
    Inspect,
    /// Gets the URLs in `data`.
    Fetch,
    /// Sends `data`, `paths` or standard input to a host that the command picks.
    Send,
    /// Changes something in a service.
    Service,
    /// Reveals a credential.
    Secret,
    /// Changes this machine: processes, packages, settings.
    System,
    /// Something that the checker does not understand.
    #[default]
    Unknown,
}

/// How much harm an effect can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Danger {
    #[default]
    None,
    Low,
    Medium,
    /// Always goes to a person.
    High,
}

/// The sort of thing that is not understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A subcommand or a statement, which could do all that the program can.
    Verb,
    /// An option.
    Flag,
    /// An operand, or the value of an option.
    Value,
    /// What an environment variable does to the program.
    Variable,
    /// The program itself.
    Program,
    /// Text that cannot be parsed or followed.
    Syntax,
}

/// Whether reviewed text may repeat an effect with nobody watching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Replay {
    Safe,
    Unsafe,
}

/// A sort of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TargetKind {
    Branch,
    Host,
    /// Of a cluster.
    Context,
    /// Of a cloud.
    Profile,
    Database,
}

/// A way of writing. To copy, move or link, a folder receives the sources under their own names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WriteMode {
    /// Makes a folder or an empty file, and keeps what exists.
    Create,
    /// The checker reports the read of the sources too.
    Copy,
    /// The sources disappear.
    Move,
    /// Symbolic or hard.
    Link,
    /// Permissions or ownership.
    Attributes,
    /// Makes a folder with a work tree of the working folder's repository.
    Checkout,
}

/// The language of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shell {
    Sh,
    Bash,
    Zsh,
}

/// A sort of condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// The path `arg` exists.
    Exists,
    /// The path `arg` is there as anything but a plain file, such as a folder or a link.
    Irregular,
    /// A file named `arg` is in the working folder or one above it, other than the home folder.
    Inherited,
    /// `arg` is a name, a blank and a word, and an inherited JSON file of that name may hold the word.
    Mentioned,
    /// A path beneath the working folder fits the glob `arg`.
    Matched,
    /// The project has the tool `arg` in a node_modules/.bin.
    Installed,
    /// Git, started in `arg`, would obey a repository that is not the project's and can run code.
    ForeignRepository,
    /// Git, started in `arg`, would find a repository that is not the project's.
    OtherRepository,
    /// A file that fits a line of `arg` may differ from git's HEAD by the time the program runs.
    Uncommitted,
    /// The program may be another than that of a Python virtual environment in the project.
    SharedEnvironment,
}

/// A sort of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutputKind {
    /// `text`, which may have holes, and a line end.
    Line,
    /// `paths`, and what `filter` reaches beneath them.
    #[serde(rename = "paths")]
    PathList,
    /// Standard input, unchanged.
    Input,
    /// Some whole lines of standard input, in any order.
    InputLines,
    /// A toolchain's folder of public files; `text` names its variable.
    Toolchain,
    /// A new name in the folder `text`, or else in the temp folder.
    #[serde(rename = "temp")]
    TempPath,
    /// The top of the git work tree.
    RepositoryRoot,
    /// What the nested command prints, and nothing else.
    Nested,
}

/// What stands between items of output, other than line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Separator {
    Nul,
    /// With xargs's quoting.
    Blanks,
}

/// What an effect has to do with a git repository. The host looks up the rest there.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Git {
    /// The repository, if it is not the one that git finds from the working folder.
    #[serde(skip_serializing_if = "is_default")]
    pub git_dir: String,
    /// The work tree, if it is not the repository's own.
    #[serde(skip_serializing_if = "is_default")]
    pub work_tree: String,
    /// For a read: the stored files that are shown.
    #[serde(skip_serializing_if = "is_default")]
    pub contents: Option<Contents>,
    /// For a read or query: the settings that are shown.
    #[serde(skip_serializing_if = "is_default")]
    pub settings: Option<Settings>,
    /// For a change to a service: the branches that are updated.
    #[serde(skip_serializing_if = "is_default")]
    pub push: Option<Push>,
    /// For a change to the repository: all that it throws away.
    #[serde(skip_serializing_if = "is_default")]
    pub discard: Option<Discard>,
    /// For a change to the repository: all that the invocation does to it. Without it, anything.
    #[serde(skip_serializing_if = "is_default")]
    pub update: Option<Update>,
}

/// A selection of stored files. Whatever the view, a revision that names a file shows all of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Contents {
    /// How revisions lead to files.
    pub view: View,
    /// Revisions and ranges, in git's syntax. One with a hole stands for all that is stored.
    #[serde(skip_serializing_if = "is_default")]
    pub revisions: Vec<String>,
    /// Revisions, and then pathspecs from the first that is no revision.
    #[serde(skip_serializing_if = "is_default")]
    pub operands: Vec<String>,
    /// If set, the files that can be shown, in git's syntax.
    #[serde(skip_serializing_if = "is_default")]
    pub pathspecs: Vec<String>,
    /// The index takes the place of the work tree.
    #[serde(skip_serializing_if = "is_default")]
    pub staged: bool,
    /// The work tree includes the new files that are not ignored.
    #[serde(skip_serializing_if = "is_default")]
    pub untracked: bool,
    /// The first revision stands for its merge base with the second, or with HEAD.
    #[serde(skip_serializing_if = "is_default")]
    pub merge_base: bool,
    /// Every ref is among the revisions.
    #[serde(skip_serializing_if = "is_default")]
    pub all_refs: bool,
    /// No ancestors are shown, unless there is a range.
    #[serde(skip_serializing_if = "is_default")]
    pub no_walk: bool,
    /// If not 0, the most commits shown.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: u32,
    /// What is shown of a merge. Without it, the files that differ from every parent.
    #[serde(skip_serializing_if = "is_default")]
    pub merges: Option<Merges>,
    /// The files of submodules are shown too.
    #[serde(skip_serializing_if = "is_default")]
    pub submodules: bool,
    /// Further tests, such as an author, leave some of this out.
    #[serde(skip_serializing_if = "is_default")]
    pub partial: bool,
}

/// A selection of git's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Settings {
    /// If set, RE2 expressions for the keys, which are in lower case but for the subsection.
    #[serde(skip_serializing_if = "is_default")]
    pub keys: Vec<String>,
    /// No values are shown.
    #[serde(skip_serializing_if = "is_default")]
    pub names_only: bool,
    /// Only the addresses of remotes are shown, after any rewriting.
    #[serde(skip_serializing_if = "is_default")]
    pub addresses: bool,
    /// If set, the remotes whose addresses are shown.
    #[serde(skip_serializing_if = "is_default")]
    pub remotes: Vec<String>,
    /// The files that are read. Without it, all.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Option<Scope>,
    /// The one file that is read.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// Included files are read too.
    #[serde(skip_serializing_if = "is_default")]
    pub includes: bool,
}

/// A push as it was typed, for ask and deny rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Push {
    /// The program, verb and flags of an equivalent command. The host appends each remote and branch.
    #[serde(skip_serializing_if = "is_default")]
    pub words: Vec<String>,
    /// A name or an address. Without it, the settings decide.
    #[serde(skip_serializing_if = "is_default")]
    pub remote: String,
    /// In git's syntax. Without any, the settings decide.
    #[serde(skip_serializing_if = "is_default")]
    pub refspecs: Vec<String>,
}

/// A change to a repository. The empty one leaves its files, index, settings and existing refs alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Update {
    /// Pathspecs of the files that are stored as they are on disk.
    #[serde(skip_serializing_if = "is_default")]
    pub stages: Vec<String>,
    /// Those include the new files that are not ignored.
    #[serde(skip_serializing_if = "is_default")]
    pub stages_new: bool,
    /// A commit is made of what is staged.
    #[serde(skip_serializing_if = "is_default")]
    pub commits: bool,
    /// Refs, the index or files may get any stored version.
    #[serde(skip_serializing_if = "is_default")]
    pub moves: bool,
    /// Files on disk may get contents that git then no longer has, or git may forget what is staged.
    #[serde(skip_serializing_if = "is_default")]
    pub unstores: bool,
    /// If set, the branch that becomes the current one.
    #[serde(skip_serializing_if = "is_default")]
    pub branch: String,
}

/// What a change to a repository throws away.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Discard {
    /// The sort of thing.
    pub what: Discardable,
    /// Pathspecs, branches, a stash or a work tree's folder. Without any, all.
    #[serde(skip_serializing_if = "is_default")]
    pub names: Vec<String>,
    /// For edits: the revision whose files take their place. Without it, or if it is among the names and no revision, the index.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    /// For edits: the index is replaced too.
    #[serde(skip_serializing_if = "is_default")]
    pub staged: bool,
    /// For edits: the files are deleted instead.
    #[serde(skip_serializing_if = "is_default")]
    pub removes: bool,
    /// For edits: the current branch moves to the source.
    #[serde(skip_serializing_if = "is_default")]
    pub resets: bool,
    /// For new files: ignored files go too.
    #[serde(skip_serializing_if = "is_default")]
    pub ignored: bool,
}

/// A sort of thing that git can throw away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Discardable {
    /// Uncommitted changes, as in git restore.
    #[default]
    Edits,
    /// The changes that a diff on standard input shows, as in git apply -R.
    PipedDiff,
    /// Untracked files, as in git clean. Without names, those of the working folder.
    NewFiles,
    /// Branches, with the commits that only they have.
    Branches,
    /// Stashed changes.
    Stashes,
    /// Ignored files that the named revisions track, as in git switch.
    IgnoredFiles,
    /// Conflicts that were resolved by hand, as in git merge --abort.
    Resolutions,
    /// A linked work tree.
    WorkTree,
}

/// A way from revisions to stored files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// Every file of each revision, or with none of the work tree, as in git grep.
    #[default]
    Files,
    /// The files that differ, as in git diff.
    Changes,
    /// The files that each commit changes, as in git log -p.
    Patches,
    /// Nothing of a commit or a folder, as in git cat-file.
    Blobs,
}

/// What is shown of a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Merges {
    /// Nothing, and it does not count towards the limit.
    Skip,
    /// The files that differ from any parent.
    EachParent,
}

/// A part of git's configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// The repository's.
    Local,
    /// The user's.
    Global,
    /// The machine's.
    System,
}
