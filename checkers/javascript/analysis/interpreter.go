package analysis

import (
	"bytes"
	"errors"
	"slices"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

// The limits of one program.
const (
	maxSource = 256 << 10
	maxDepth  = 400
	maxWork   = 1_000_000
	maxActs   = 256
)

var errLimit = errors.New("the code is too large to follow")

// An interpreter works out all that each variable and member of a program may hold, and what the program does with that.
// It evaluates the program again and again until nothing more is learnt. The last pass then has all the acts and doubts.
type interpreter struct {
	acts.Log
	code   *pdk.Code
	env    []pdk.Variable
	source []byte
	// bare is the source without the text of its literals.
	bare []byte
	// position is the offset of the last name or literal that was evaluated.
	position int
	// unproved names the first thing that keeps the program from being proved harmless.
	unproved string

	frame
	top       *scope
	scopes    map[any]*scope
	functions map[any]*function
	written   []*function
	objects   map[site]*object
	data      object
	thrown    cell
	// outermost takes what is returned outside functions.
	outermost cell
	// last is the value of the last expression statement outside functions, and completions those of them all.
	last, completions value
	// lent is the process.env that the call in hand gives to a command.
	lent *js.DotExpr

	// marked says that some value holds a variable or a file's contents.
	marked bool
	// hasQueries says that some data may be the parameters of a URL, whose keys are no numbers.
	hasQueries bool
	// callsAll says that any function may be called, by code that is not followed.
	callsAll                   bool
	hasTypes                   bool
	opensAngle, closesAngle    bool
	pass, changes, depth, work int
}

// A frame is the place of the code that is being evaluated.
type frame struct {
	scope      *scope
	result     *cell
	narrowings []narrowing
}

// interpret returns the acts that were found so far even with an error.
func interpret(code *pdk.Code, env []pdk.Variable) (in *interpreter, err error) {
	in = &interpreter{
		code: code, env: env, source: append(make([]byte, 0, len(code.Text)+1), code.Text...), data: object{class: dataClass},
		scopes: map[any]*scope{}, functions: map[any]*function{}, objects: map[site]*object{},
	}
	if len(code.Text) > maxSource {
		return in, errLimit
	}
	program, err := in.parse()
	if err != nil {
		return in, err
	}
	defer func() {
		if failure := recover(); failure == errLimit {
			err = errLimit
		} else if failure != nil {
			panic(failure)
		}
	}()
	in.enter(program)
	in.top, in.result = in.scope, &in.outermost
	for before := -1; in.changes != before; {
		before, in.unproved = in.changes, ""
		in.pass++
		in.Log = acts.Log{Script: code.OnlyTightens || code.File != "", Line: in.line, Moved: in.Moved}
		if in.program(program.List); in.changes == before && in.unproved != "" && !in.Script {
			in.raise(&in.callsAll)
		}
	}
	return in, nil
}

func (in *interpreter) parse() (*js.AST, error) {
	isInline := in.code.File == ""
	in.hasTypes = isInline && in.code.Dialect != "node" && eraseTypeArguments(in.source)
	program, err := js.Parse(parse.NewInputBytes(in.source), js.Options{})
	if err != nil { // a CommonJS file may return at its top
		program, err = js.Parse(parse.NewInputBytes(in.source), js.Options{Inline: true})
	}
	if err != nil && isInline {
		in.hasTypes = true
		eraseTypeArguments(in.source)
		program, err = parseWithoutTypes(in.source)
	}
	in.bare = slices.Clone(in.source)
	return program, err
}

func (in *interpreter) program(list []js.IStmt) {
	if in.hasTypes {
		in.doubt("its types")
	}
	in.hoist(list...)
	in.declareBlock(list)
	in.run(list)
	if slices.Contains(in.code.Options, printOption) && len(list) > 0 {
		printed := in.completions
		if _, ok := list[len(list)-1].(*js.ExprStmt); ok {
			printed = in.last
		}
		in.show(printed)
		in.release(printed)
	}
	if in.Script {
		return
	}
	in.callTheRest()
	if what := ambiguity(string(in.bare)); what != "" {
		in.lose("runs JavaScript that can be read in two ways, for " + what)
	}
	if in.opensAngle && in.closesAngle && mayCloseTypeArguments(string(in.bare)) {
		in.doubt("comparisons that TypeScript may take for a call")
	}
}

// doubt notes something that the proof does not accept. The search for dangers goes on.
func (in *interpreter) doubt(what string) {
	if in.unproved == "" {
		in.unproved = what
	}
}

func (in *interpreter) spend(work int) {
	if in.work += work; in.work > maxWork || in.depth > maxDepth || len(in.Effects) > maxActs {
		panic(errLimit)
	}
}

func (in *interpreter) descend() {
	in.depth++
	in.spend(1)
}

func (in *interpreter) ascend() { in.depth-- }

// at moves to a token.
func (in *interpreter) at(token []byte) {
	if offset, ok := in.offsetOf(token); ok {
		in.position = offset
	}
}

// offsetOf finds a token. The parser keeps no positions, but its tokens are slices of the source.
func (in *interpreter) offsetOf(token []byte) (int, bool) {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(token))) - uintptr(unsafe.Pointer(unsafe.SliceData(in.source)))
	return int(offset), offset < uintptr(len(in.source))
}

func (in *interpreter) line() int { return 1 + bytes.Count(in.source[:in.position], []byte("\n")) }
