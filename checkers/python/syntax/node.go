// Package syntax parses Python 3.13.
//
// A text that both it and CPython accept has the same tree in both. It declines a few rare
// forms that CPython takes, and takes some that CPython refuses, of which nothing would run.
package syntax

import "strconv"

// A Node is a statement, an expression or a part of one. Its Kind says what Text and Kids hold.
type Node struct {
	Kind Kind
	Line int
	Text string
	Kids []*Node
}

// Kind is a sort of node.
type Kind uint8

// Each comment gives the Text in quotes, and then the Kids. One with a question mark may be nil.
// An expression can stand for a statement.
const (
	Block     Kind = iota // statements
	Assign                // targets, value
	AugAssign             // "+": target, value
	AnnAssign             // target, annotation, value?
	Delete                // targets
	Return                // value?
	Raise                 // exception?, cause?
	Assert                // test, message?
	Jump                  // "pass", "break" or "continue"
	Declare               // "global" or "nonlocal": Names
	Import                // Aliases and Packages
	From                  // "..module": Aliases
	Alias                 // "a.b" or "*": Target?
	Package               // "a.b", imported without "as": the Target a
	If                    // test, Block, Block
	While                 // test, Block, Block
	For                   // target, iterable, Block, Block
	With                  // Items, Block
	Item                  // value, target?
	Try                   // Block, else Block, finally Block, Handlers
	Handler               // "" or "*": type?, Target?, Block
	Def                   // Target, List of decorators, List of Params, annotation?, Block
	Param                 // "", "/" (by position only), "=" (by name only), "*" or "**": Target, annotation?, default?
	Class                 // Target, List of decorators, List of arguments, Block
	Async                 // Def, For, With or Clause
	Generic               // Def, Class or TypeAlias, whose type parameters are left out
	TypeAlias             // Target, value
	Match                 // subject, Cases
	Case                  // List of the Targets that the pattern captures, guard?, Block

	Name      // "x", which is read
	Target    // "x", which is bound or deleted
	Constant  // "None", "True", "False" or "..."
	Number    // "0x1f", as written
	String    // "the value". A character that a Go string cannot hold, or that is given by name, is pdk.Any
	Bytes     // no value is kept
	FString   // Strings and Fields
	Field     // "", "r", "s" or "a": value, FString?
	Tuple     // elements
	List      // elements
	Set       // elements
	Dict      // Pairs, and Stars with "**"
	Pair      // key, value
	Star      // "*" or "**": value
	Comp      // "list", "set", "dict" or "generator": element or Pair, Clauses
	Clause    // target, iterable, tests
	Attribute // "name": value
	Subscript // value, index
	Slice     // lower?, upper?, step?
	Call      // function, arguments
	Keyword   // "name": value
	Unary     // "-" or "not": operand
	Binary    // "+": left, right
	Logic     // "and" or "or": operands
	Compare   // "<,not in": operands
	IfElse    // test, value, value
	Lambda    // List of Params, value
	Walrus    // Target, value
	Yield     // "" or "from": value?
	Await     // value
)

// Last returns the last of the node's kids.
func (n *Node) Last() *Node { return n.Kids[len(n.Kids)-1] }

// Leading returns all of the node's kids but the last.
func (n *Node) Leading() []*Node { return n.Kids[:len(n.Kids)-1] }

// An Error says why a text has no tree, or why its tree may not be CPython's.
type Error struct {
	Line int
	What string
	// TooDeep says that the text may be valid, but nests beyond the parser's limit.
	TooDeep bool
}

func (e *Error) Error() string { return e.What + " in line " + strconv.Itoa(e.Line) }
