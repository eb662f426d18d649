package pdk

// ABI is the version of the wire format. Requests and replies both carry it.
const ABI = 2

// OldestABI is the first version that the host still speaks.
const OldestABI = 1

// Request is one invocation of a program. Its strings may contain holes.
//
//easyjson:json
type Request struct {
	ABI     int
	Program string
	Args    []string
	// Env holds the variables that the command sets for this program.
	Env []Variable
	// Stdin is the text that the command supplies, such as a heredoc. It is
	// sent only to programs whose spec asks for it.
	Stdin *string
	// Spec identifies the program's compiled spec, whose verbs a module reads
	// from its Extism configuration. It is empty for a program without one.
	Spec string
	// Parsed is Args as the spec reads them. It is sent only to modules that
	// have no spec engine of their own.
	Parsed *Parsed

	// Code makes this a request to the checker of a language. Program, Args and Env are
	// then the interpreter's, and Stdin is its input, unless that is the code itself.
	Code *Code
	// Carrier is the id of the effect that carries Code.
	Carrier string
	// Answers holds one for each question that the checker has asked about this invocation.
	Answers []Answer
}

// Variable is one environment variable.
type Variable struct {
	Name  string
	Value string
}

// Parsed is an argument list, taken apart by a spec.
type Parsed struct {
	// Verb is the path of subcommands, such as "remote add", with aliases resolved.
	Verb string
	// Flags belong to Verb. Outer are those that only an enclosing verb knows,
	// such as the -C of `git -C src branch`.
	Flags    []Flag
	Outer    []Flag
	Operands []string
	// Separated reports a "--"; AfterDashes counts the operands that follow it.
	Separated   bool
	AfterDashes int
}

// Flag is one use of an option.
type Flag struct {
	// Names are all the spellings that the spec gives the option.
	Names  []string
	Values []string
}

// Reply says what an invocation would do.
//
//easyjson:json
type Reply struct {
	ABI int
	// Effects is empty only beside Questions: a program that touches nothing has [Compute].
	Effects []Effect
	// Questions makes the host call again, with answers. Of this reply only Dir then counts.
	Questions []Question
	// Dir is the folder that the program changes to first, as in `git -C`.
	// Every relative path of the reply starts there.
	Dir string
	// Prints describes standard output. Nil means anything.
	Prints *Output
	// ObeysNothing says that no file of the working folder, or of one above it, and
	// no file that the program is given can make it do more than Effects says.
	ObeysNothing bool
	// IgnoresStdin says that the program surely leaves its standard input unread.
	IgnoresStdin bool
	// Credentials holds the texts, from the arguments, variables or input, that the log must not keep.
	Credentials []string
	// Equivalents holds other command lines that do all or a part of what this
	// one does. Ask and deny rules match them too, and allow rules do not.
	Equivalents [][]string
	// Readings is set by the "parse" export only: each way in which some
	// implementation of the program reads the arguments.
	Readings []Parsed
}

// Kind is a sort of effect.
type Kind string

// The kinds of effect. Those with paths are judged by where the paths lead.
const (
	Compute    Kind = "compute" // touches nothing, or shows harmless facts of this machine
	List       Kind = "list"    // shows names, sizes, line counts or digests of Paths
	Read       Kind = "read"    // shows or uses the contents of Paths
	Write      Kind = "write"   // creates or changes Paths
	Delete     Kind = "delete"  // removes Paths
	Run        Kind = "run"     // runs Command, which the host judges in turn
	Task       Kind = "task"    // runs the project's own code: its build, tests or scripts
	Exec       Kind = "exec"    // runs opaque code, from Paths, Data or standard input
	Repository Kind = "repo"    // changes the repository; recoverably if Danger is at most Low
	Query      Kind = "query"   // asks a service, through the service's own client
	Inspect    Kind = "inspect" // a query whose answer may hold credentials
	Fetch      Kind = "fetch"   // gets the URLs in Data
	Send       Kind = "send"    // sends Data, Paths or standard input to a host that the command picks
	Service    Kind = "service" // changes something in a service
	Secret     Kind = "secret"  // reveals a credential
	System     Kind = "system"  // changes this machine: processes, packages, settings
	Unknown    Kind = "unknown" // something that the checker does not understand
)

// Danger is how much harm an effect can do.
type Danger string

// The levels of danger. An empty level is None; High always goes to a person.
const (
	None   Danger = "none"
	Low    Danger = "low"
	Medium Danger = "medium"
	High   Danger = "high"
)

// Effect is one thing that an invocation would do.
type Effect struct {
	Kind Kind
	// ID is stable, for rules. It starts with the program's name: "git.push.force".
	ID     string
	Danger Danger
	// Approval says that a person must always approve.
	Approval bool
	// Phrase completes a sentence whose subject is the command: "overwrites
	// remote history". The host appends Paths. Hint suggests a safer way.
	Phrase string
	Hint   string
	// Cause, for Unknown, is the sort of thing that is not understood, and Blame holds the arguments at fault.
	Cause Cause
	Blame []string
	// Replay says whether reviewed text may do this again with nobody watching.
	Replay Replay
	// Targets names what the effect acts on, other than files.
	Targets []Target
	// Local, for Service and Send, says that it most likely stays on this machine, as a container does. In a script that is a part of the task.
	Local bool

	Paths []string
	// Tree extends the effect to what lies beneath Paths.
	Tree *Filter
	// Match, for Read, says that nothing of a file is shown unless a line of it
	// matches one of these RE2 expressions. Quiet says that no contents are shown at all,
	// only which files match. Both matter for files reached through Tree.
	Match []string
	Quiet bool
	// MatchesOnly says that the lines around one that matches are not shown.
	MatchesOnly bool
	// AsData, for Read, says that the program does not obey what it reads.
	AsData bool
	// How refines Write. From lists the sources of Copy, Move and Link.
	How  WriteMode
	From []string
	// Truncates, for a plain Write, says that a file loses what it held before the program reads anything.
	// NoClobber, for Copy and Move, says that no file that exists is replaced.
	Truncates bool
	NoClobber bool
	// Data holds the URLs, host names, bodies or inline code of Fetch, Send and Exec.
	Data []string
	// Loopback, for Fetch, says that it only asks this machine's own web server to show something.
	Loopback bool

	Command *Command
	// Code is text that the checker of its language judges, in the place of this effect.
	Code *Code
	// Git ties the effect to the state of a repository.
	Git *Git
	// When limits the effect to a condition that the host resolves.
	When *Condition
	// Source, for an effect of code in files, says where that code stands.
	Source *Source
}

// A Source is a place in a file. An empty File is that of [Code.File], and a Line of 0 is not known.
type Source struct {
	File string
	Line int
}

// Cause is the sort of thing that is not understood. The empty one counts as [UnknownVerb].
type Cause string

// The causes.
const (
	UnknownVerb     Cause = "verb"     // a subcommand or a statement, which could do all that the program can
	UnknownFlag     Cause = "flag"     // an option
	UnknownValue    Cause = "value"    // an operand, or the value of an option
	UnknownVariable Cause = "variable" // what an environment variable does to the program
	UnknownProgram  Cause = "program"  // the program itself
	UnknownSyntax   Cause = "syntax"   // text that cannot be parsed or followed
)

// Replay says whether an effect may be repeated at the wrong moment. The empty one goes by kind. Unsafe then are
// Delete, Send, Service, System, a Write of Attributes, a Repository effect above Low, and an unknown verb.
type Replay string

// The values of Replay.
const (
	Safe   Replay = "safe"
	Unsafe Replay = "unsafe"
)

// A Target is something that an effect acts on. Its Name is [Any] if it cannot be told.
type Target struct {
	Kind TargetKind
	Name string
}

// TargetKind is a sort of target.
type TargetKind string

// The sorts of target.
const (
	BranchTarget   TargetKind = "branch"
	HostTarget     TargetKind = "host"
	ContextTarget  TargetKind = "context" // of a cluster
	ProfileTarget  TargetKind = "profile" // of a cloud
	DatabaseTarget TargetKind = "database"
)

// Code is text in a language. It comes from Text, from File or from standard input; for the last
// two the host fills in Text. The effect that carries it stands as it is if the text cannot be had,
// or if the language has no checker.
//
// Code in files only tightens: of its effects the host keeps the dangers, and those that reach beyond the project.
type Code struct {
	// Language is a lower-case name, such as "sql", "python" or "javascript". The host itself reads a File in [ShellLanguage].
	Language string
	// Dialect tells apart the interpreters of a language, such as "postgres" or "deno".
	Dialect string
	// Options holds those of the interpreter that change what the text means, such as python's "-I".
	// A language's checker must not understand a dialect or an option that it does not know.
	Options []string
	// Args holds the arguments that the code itself gets.
	Args []string

	Text      string
	File      string
	FromStdin bool
	// InFiles says that there is no text: the language's checker asks for the files, as that of Makefiles does.
	InFiles bool

	// OnlyTightens keeps the carrying effect, and adds the code's. File and InFiles imply it, since a file can change before it is run.
	OnlyTightens bool
}

// ShellLanguage is that of sh, bash and zsh, which are its dialects.
const ShellLanguage = "shell"

// IsStored reports whether there is code, and it is in files.
func (c *Code) IsStored() bool { return c != nil && (c.File != "" || c.InFiles) }

// A Question asks the host for a fact. An installed checker may ask only what its manifest declares.
type Question struct {
	Topic Topic
	// Path is the file, or a folder of the repository. It starts in [Reply.Dir], or with "~/" in the home folder.
	Path string
	// Format and Key, for a Setting, are the file's syntax and the names that lead to the value.
	Format Format
	Key    []string
}

// Topic is a sort of question.
type Topic string

// The topics.
const (
	FileText      Topic = "file"     // the text of a file. It only tightens: the effects that were found without it stay
	Setting       Topic = "setting"  // one string, whole number or boolean of a settings file, as text
	Matches       Topic = "matches"  // the paths that fit the glob Path, one on each line. Only bundled checkers of code in files are told
	CurrentBranch Topic = "branch"   // the branch that is checked out
	Upstream      Topic = "upstream" // the ref that it follows, such as refs/remotes/origin/main
	RemoteNames   Topic = "remotes"  // the names of the remotes, one on each line
)

// Format is the syntax of a settings file.
type Format string

// The formats.
const (
	JSON Format = "json"
	TOML Format = "toml"
	YAML Format = "yaml"
)

// An Answer is what the host says to a question. With no Status the fact is not known, and could be anything.
type Answer struct {
	Question Question
	Status   Status
	Text     string
}

// Status is what the host has found out.
type Status string

// The values of Status.
const (
	Found  Status = "found"  // Text holds the fact
	Absent Status = "absent" // there is no such file, key, branch or upstream
)

// WriteMode is a way of writing.
type WriteMode string

// The ways of writing. The empty one changes a file's contents, creating it if
// need be. For Copy, Move and Link, a target that is a folder receives the
// sources under their own names.
const (
	Create     WriteMode = "create"     // makes a folder or an empty file, and keeps what exists
	Copy       WriteMode = "copy"       // the checker reports the Read of the sources too
	Move       WriteMode = "move"       // the sources disappear
	Link       WriteMode = "link"       // symbolic or hard
	Attributes WriteMode = "attributes" // permissions or ownership
	Checkout   WriteMode = "checkout"   // makes a folder with a work tree of the working folder's repository
)

// Filter says which files beneath a folder are reached. The zero value reaches
// all. Patterns match base names, with * and ?; the host errs towards "reached"
// for a pattern with a bracket, a backslash or a hole.
type Filter struct {
	// Include, if set, lists the names reached. Letter case is ignored.
	Include []string
	// Exclude lists files not reached, and Prune folders not entered.
	Exclude []string
	Prune   []string
	// Depth, if set, is the most levels gone down.
	Depth int
	// SkipHidden skips dot files, and SkipIgnored what .gitignore files name.
	SkipHidden  bool
	SkipIgnored bool
	// Tracked says that the files in git's index are reached even if they are ignored.
	Tracked bool
	// Follow says that symbolic links met on the way are followed.
	Follow bool
	// FilesOnly says that folders and links are not among the results.
	FilesOnly bool
	// Partial says that further tests, such as age, leave some files out.
	Partial bool
	// OnlyEmpty says that only empty files and folders are among the results.
	OnlyEmpty bool
}

// Command is a nested command: an argument list, or shell text.
type Command struct {
	// Args starts with the program. With Shell, it holds $0, $1 and so on.
	Args []string
	// Shell is "sh", "bash" or "zsh" when Script is the text to run.
	Shell  string
	Script string
	Env    []Variable
	Dir    string
	// Remote says that it runs on another machine or in a container.
	Remote bool
	// Items are the values that stand in for each [Item] in Args: of kind
	// [PathList] for find, of kind [Input] for xargs. With Batch, an argument
	// that is just Item becomes any number of them.
	Items *Output
	Batch bool
	// Tools is a folder such as node_modules/.bin, in the working folder or above it, where the program is looked for first.
	Tools string
}

// Condition is a fact about files that only the host can check. Where the host
// cannot tell, the effect counts.
type Condition struct {
	Test Test
	Arg  string
	Not  bool
}

// Test is a sort of condition.
type Test string

// The conditions.
const (
	// Exists holds if the path Arg exists.
	Exists Test = "exists"
	// Irregular holds if the path Arg is there as anything but a plain file, such as a folder or a link.
	Irregular Test = "irregular"
	// Inherited holds if a file named Arg is in the working folder or one above
	// it. The home folder, whose settings are the user's own, does not count.
	Inherited Test = "inherited"
	// Mentioned is Inherited for a JSON file that may hold a word. Arg is the file's name, a blank and the word.
	Mentioned Test = "mentioned"
	// Matched holds if a path beneath the working folder fits the glob Arg, which may have {alternatives} without slashes.
	Matched Test = "matched"
	// Installed holds if the project has the tool Arg in a node_modules/.bin.
	Installed Test = "installed"
	// ForeignRepository holds if git, started in the folder Arg, would obey a
	// repository that is not the project's and that can make it run code.
	ForeignRepository Test = "foreign-repository"
	// OtherRepository holds if git, started in the folder Arg, would find a repository that is not the project's.
	OtherRepository Test = "other-repository"
	// Uncommitted holds if a file of the working folder's repository may differ from HEAD by the time the program runs.
	// Arg has one pattern for file names on each line. A line with a slash is the path of one file, and the files that it names count too.
	Uncommitted Test = "uncommitted"
	// SharedEnvironment holds unless the program is that of a Python virtual environment in the project.
	SharedEnvironment Test = "shared-environment"
)

// Output describes what a program prints when it succeeds.
type Output struct {
	Kind OutputKind
	Text string
	// Many, for Line, says that there may be any number of such lines.
	Many bool
	// AtMostOne, for InputLines, says that no more than one is chosen.
	AtMostOne bool
	// NamesInFolders, for PathList, says that a folder is shown as the visible names in it, as by ls.
	NamesInFolders bool
	// Paths and Filter describe a PathList. Bare says that paths under "."
	// are printed without "./", and so could look like options.
	Paths  []string
	Filter *Filter
	Bare   bool
	// Split is what separates the items. Empty means line ends.
	Split Separator
}

// OutputKind is a sort of output.
type OutputKind string

// The sorts of output.
const (
	Line           OutputKind = "line"            // Text, which may have holes, and a line end
	PathList       OutputKind = "paths"           // Paths and what Filter reaches beneath them
	Input          OutputKind = "input"           // standard input, unchanged
	InputLines     OutputKind = "input-lines"     // some whole lines of standard input, in any order
	Toolchain      OutputKind = "toolchain"       // a toolchain's folder of public files; Text names its variable
	TempPath       OutputKind = "temp"            // a new name in the folder Text, or else in the temp folder
	RepositoryRoot OutputKind = "repository-root" // the top of the git work tree
	Nested         OutputKind = "nested"          // what the nested command prints, and nothing else
)

// Separator is what stands between items of output.
type Separator string

// Separators other than line ends.
const (
	Nul    Separator = "nul"
	Blanks Separator = "blanks" // with xargs's quoting
)
