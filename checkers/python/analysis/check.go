// Package analysis says what Python code does.
//
// It walks the whole program again and again, with a set of values for each expression, until the sets stop
// growing. Code that keeps to the syntax, names and attributes that are listed here, and whose paths are all
// known, is proved to have just the effects that were met. Any other code is a task besides.
package analysis

import (
	"cmp"
	"strconv"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/python/syntax"
	"cchost/pdk"
)

// Past a limit a person has to decide.
const (
	maxSize    = 1 << 20
	maxWork    = 3_000_000
	maxCalls   = 200
	maxEffects = 1000
)

type analyzer struct {
	code *pdk.Code
	// isScript says that the text earns no allow, so that only what is fairly sure to be beyond a task is of interest.
	isScript bool
	argv     value

	// These last from one pass to the next, and only grow.
	module     *scope
	scopes     map[*syntax.Node]*scope
	boxes      map[site]*box
	given      map[*syntax.Node]value          // what each Target has been given
	targets    map[*syntax.Node][]*syntax.Node // the Targets of each region
	escaped    []*function
	listings   []listing
	starred    []string         // the modules of which all is imported
	options    map[string]value // what argparse makes of the arguments
	attributes map[string]value // what attributes are given, by their names
	variables  []string         // those of the environment that are read
	log        acts.Log
	// fetches and evaluates say that the code gets a page, and that it runs code which it computes.
	fetches, evaluates bool
	// obstacle is the first thing that has stood in the way of a proof.
	obstacle string

	pass, work int
	changed    bool

	// These belong to the place that is being walked.
	scope        *scope
	line         int
	loops, calls int
	narrowed     []narrowing
	dir          string
	isPrinting   bool
}

// Check is the handler of the language. It takes the standard library to be Python's own:
// whether a file of the working folder can stand in for a module is for the interpreter's checker to say.
func Check(c *pdk.Call) {
	code := c.Request.Code
	a := &analyzer{code: code, isScript: code.OnlyTightens || code.File != ""}
	if code.Dialect != "" {
		c.Doubt(pdk.UnknownSyntax, "the dialect "+code.Dialect)
	}
	for _, option := range code.Options {
		c.DoubtFlag(option)
	}
	if len(code.Text) > maxSize {
		c.Add(acts.OverLimit)
		return
	}
	program, err := syntax.Parse(code.Text)
	if program != nil {
		a.analyze(program)
	}
	for _, e := range a.log.Effects {
		c.Add(e)
	}
	switch {
	case a.work >= maxWork, err != nil && err.TooDeep:
		c.Add(acts.OverLimit)
	case a.isScript:
	case err != nil:
		c.Add(pdk.Effect{Kind: pdk.Exec, Data: []string{code.Text}, Phrase: "runs Python that cchost cannot read, for " + err.Error()})
	case a.obstacle != "":
		c.Add(pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Phrase: "runs Python that is not proved harmless, for " + a.obstacle})
	default:
		for _, name := range a.variables {
			c.ShowVariable(name)
		}
		c.Add(pdk.Effect{Kind: pdk.Read, AsData: true, Phrase: "runs Python that only computes with its input and the files that it names"})
	}
}

func (a *analyzer) analyze(program *syntax.Node) {
	a.scopes, a.boxes, a.options = map[*syntax.Node]*scope{}, map[site]*box{}, map[string]value{}
	a.given, a.targets = map[*syntax.Node]value{}, map[*syntax.Node][]*syntax.Node{}
	a.attributes = map[string]value{}
	a.log = acts.Log{Script: a.isScript, Line: func() int { return a.line }}
	a.module = a.newScope(nil, program)
	a.argv = a.commandLine(program)
	for a.changed = true; a.changed && a.work < maxWork; {
		a.pass++
		a.changed, a.scope, a.dir = false, a.module, ""
		for _, v := range a.module.variables {
			v.last = v.unbound
		}
		a.block(program)
		for i := 0; i < len(a.escaped); i++ { // the list grows meanwhile
			a.escape(a.invoke(a.escaped[i], &call{isOpen: true, more: data}))
		}
	}
	if a.fetches && a.evaluates {
		a.log.Add("download", pdk.Effect{Kind: pdk.Exec, Danger: pdk.High, Phrase: "may run code that it downloads", Hint: "Save it to a file and read it first."})
	}
}

// commandLine makes sys.argv.
func (a *analyzer) commandLine(program *syntax.Node) value {
	words := []value{text(cmp.Or(a.code.File, "-c"))}
	if a.code.FromStdin {
		words[0] = texts([]string{"-", ""})
	}
	for _, arg := range a.code.Args {
		words = append(words, text(ownText(arg)))
	}
	argv := a.row(program, words...)
	if !pdk.Known(strings.Join(a.code.Args, "")) { // a hole may stand for any number of words
		a.store(argv[0].box, nil, nil)
	}
	return argv
}

// step reports whether the walk may go on to a node.
func (a *analyzer) step(n *syntax.Node) bool {
	a.line = n.Line
	if a.work++; len(a.log.Effects) > maxEffects {
		a.work = maxWork
	}
	return a.work < maxWork
}

// unproved gives up the proof. The walk goes on, to find dangers.
func (a *analyzer) unproved(what string) {
	if a.obstacle == "" {
		a.obstacle = what + " in line " + strconv.Itoa(a.line)
	}
}
