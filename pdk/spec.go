package pdk

// VerbSpec is the compiled form of one verb of a spec; the program itself is
// the verb "". Package pack compiles it from TOML. It stands alone, so that a
// guest decodes only the verbs that are used.
//
//easyjson:json
type VerbSpec struct {
	Syntax Syntax
	// Verbs maps each spelling of a subcommand to its full path.
	Verbs map[string]string
	// Rules, which only the program has, stand for the verbs that Verbs lacks.
	Rules []Rule
	// Flags lists the options that do nothing of note, as in the spec.
	Flags string
	// Special lists the options that do.
	Special []FlagSpec
	// Info lists options such as --help that, given alone, only print.
	Info []string
	// Env lists harmless variables, as NAME, NAME=VALUE, *ENDING or "*".
	Env []string
	// ObeysNothing is as in [Reply]. Otherwise Obeys lists the files of a project that make the verb a task.
	ObeysNothing bool
	Obeys        []string
	// Handler, which only the program has, says that the spec is not whole without its [Handler].
	Handler bool
	// Targets, which only the program has, say what it acts on.
	Targets []TargetSpec

	// Does is nil for a verb that only groups others.
	Does     *Effect
	Operands []Operand
	// Implied is the operand that the repeating role, or the only one, gets if it has no other.
	Implied string
	// Prints holds while every option given is in PrintsWith.
	Prints     *Output
	PrintsWith []string

	options map[string]*option
}

// A TargetSpec says where the name of a [Target] comes from.
type TargetSpec struct {
	Kind TargetKind
	// From lists options and variables. The first that is given has the name.
	From []string
	// Setting has it otherwise. With neither, the handler names the target.
	Setting *Question
	// Unless lists the options and variables that can send the call elsewhere, whatever the name.
	Unless []string
}

// A Rule gives one meaning to many verbs, each of which keeps an id of its own.
type Rule struct {
	// Verbs has one pattern a line, such as "ec2|iam describe-*" or "** delete".
	Verbs string
	// The ids in Spec lack their start, which is the id of the verb that matched.
	Spec VerbSpec
}

// Syntax is how a program reads its arguments.
type Syntax struct {
	Style Style
	Order Order
	// Inherit says that a verb accepts the options of the verbs above it.
	Inherit bool
	// Inert says that no option of the program, listed or not, does harm, so
	// an unknown value is fine where an option could stand.
	Inert bool
}

// Style is a convention for options.
type Style string

// The styles. The empty one is getopt's: -abc, -ofile, --name=value.
const (
	Cobra    Style = "cobra"    // getopt's, and -o=file; implies Inherit
	Words    Style = "words"    // -name, -name=value and --name are one option; no clusters
	Dashless Style = "dashless" // getopt's, and a first argument such as tar's "xzf"
	Raw      Style = "raw"      // every argument is an operand, for a Handler to read
)

// Order says where options may stand.
type Order string

// The orders.
const (
	Anywhere Order = "anywhere"
	First    Order = "first"  // the first operand ends the options
	Either   Order = "either" // GNU's Anywhere or BSD's First: both readings count
)

// FlagSpec is an option that does something.
type FlagSpec struct {
	// Flags lists the options, as in VerbSpec.Flags.
	Flags string
	// Value is the role of the option's last value.
	Value Role
	// Values, if set, lists the values that are understood.
	Values []string
	// Does is added to the verb's effect, or with Instead replaces it.
	Does    *Effect
	Instead bool
	// Operands and Prints, if set, replace the verb's.
	Operands []Operand
	Prints   *Output
}

// Operand is a position in a verb's operands.
type Operand struct {
	Role    Role
	Repeats bool
}

// Role is what a program does with an argument.
type Role string
