package pdk

import (
	"cmp"
	"slices"
	"strings"
)

// A Spec returns the compiled verbs of one program, by path.
type Spec func(verb string) *VerbSpec

// maxDoubts bounds the unknown effects of one reading; one is enough to decide.
const maxDoubts = 3

// Check runs a request through the program's spec and handler. Guests call it
// by themselves; it is exported for tests.
func Check(req *Request, spec Spec) Reply {
	if req.Code != nil {
		return checkCode(req)
	}
	readings := read(req, spec)
	reply := judged(readings, handlers[req.Program])
	reply.Readings = parsed(readings)
	return reply
}

// checkCode runs the handler of the request's language.
func checkCode(req *Request) Reply {
	handler := languages[req.Code.Language]
	if handler == nil {
		panic("pdk: no handler for the language " + req.Code.Language)
	}
	// The interpreter's own checker has judged its arguments and variables.
	verb := &VerbSpec{Env: []string{"*"}, Does: &Effect{Kind: Run}}
	return judged([]*Call{{Request: req, verb: verb}}, handler)
}

// read returns each way in which some implementation of the program reads the arguments.
func read(req *Request, spec Spec) []*Call {
	root := spec("")
	first := parser{Call: &Call{Request: req, verb: root, targetSpecs: root.Targets}, spec: spec, rest: req.Args, rules: root.Rules}
	first.parse()
	if !first.permuted || first.verb.Syntax.Order != Either {
		return []*Call{first.Call}
	}
	second := parser{Call: &Call{Request: req, verb: root, targetSpecs: root.Targets}, spec: spec, rest: req.Args, rules: root.Rules, optionsFirst: true}
	second.parse()
	return []*Call{first.Call, second.Call}
}

func parsed(readings []*Call) (all []Parsed) {
	for _, c := range readings {
		all = append(all, c.Parsed)
	}
	return all
}

// judged takes no handler for the spec's word alone.
func judged(readings []*Call, handler Handler) Reply {
	first, reply := readings[0], Reply{ABI: ABI, ObeysNothing: true, IgnoresStdin: true}
	for _, c := range readings {
		c.judge(handler)
		if c.Dir != first.Dir {
			c.NotUnderstood("which folder it works in")
		}
		reply.Effects = append(reply.Effects, c.allEffects()...)
		reply.Questions = append(reply.Questions, c.questions...)
		reply.ObeysNothing = reply.ObeysNothing && c.ObeysNothing
		reply.IgnoresStdin = reply.IgnoresStdin && c.ignoresStdin()
		reply.Credentials = append(reply.Credentials, c.Credentials...)
		reply.Equivalents = append(reply.Equivalents, c.Equivalents...)
	}
	reply.Dir = first.Dir
	if len(readings) == 1 && first.Understood() {
		reply.Prints = first.Prints
	}
	// Rules need an effect with the verb's id, even where no condition holds.
	if !slices.ContainsFunc(reply.Effects, func(e Effect) bool { return e.When == nil }) {
		reply.Effects = append(reply.Effects, Effect{Kind: Compute, ID: first.ID()})
	}
	return reply
}

// allEffects returns the call's effects, and then its doubts.
func (c *Call) allEffects() []Effect {
	effects := slices.Clip(c.Effects)
	for _, doubt := range c.doubts[:min(maxDoubts, len(c.doubts))] {
		doubt.ID = c.ID()
		effects = append(effects, doubt)
	}
	for i := range effects {
		effects[i].Replay = cmp.Or(c.Replay, effects[i].Replay)
	}
	return effects
}

func (c *Call) judge(handler Handler) {
	for _, v := range c.Request.Env {
		if !harmless(v, c.verb.Env) {
			c.DoubtVariable(v.Name)
		}
	}
	c.ObeysNothing = c.verb.ObeysNothing
	if !c.onlyAsksForInfo() {
		c.applySpec()
		if handler != nil {
			handler(c)
		}
	}
	c.nameTargets()
	c.Obey(c.verb.Obeys...)
}

// onlyAsksForInfo wants the option alone: BSD's `rm -rf ~ --help` deletes.
func (c *Call) onlyAsksForInfo() bool {
	return len(c.Flags) == 1 && len(c.Outer)+len(c.Operands)+len(c.special) == 0 && c.Flags[0].Is(c.verb.Info...)
}

// Obey makes the call a task where the project has one of these files, in the working folder or above it.
// A name with a * is a pattern, for the working folder alone.
func (c *Call) Obey(files ...string) {
	for _, file := range files {
		when := &Condition{Test: Inherited, Arg: file}
		if strings.Contains(file, "*") {
			when.Test = Matched
		}
		c.Add(Effect{Kind: Task, Paths: []string{"."}, Phrase: "obeys the project's " + file, When: when})
	}
}

func (c *Call) applySpec() {
	does, operands, prints := c.verb.Does, c.verb.Operands, c.verb.Prints
	printsWith, cause := c.verb.PrintsWith, UnknownValue
	for _, f := range c.special {
		if len(f.Values) > 0 {
			c.use(f.spec.Value, f.Value())
		}
		// An option that is not understood may undo a dry run.
		if f.spec.Instead && !c.Understood() {
			continue
		}
		if f.spec.Instead {
			does, cause = f.spec.Does, UnknownFlag
		} else if f.spec.Does != nil {
			c.Add(withCause(*f.spec.Does, UnknownFlag))
		}
		if f.spec.Operands != nil {
			operands = f.spec.Operands
		}
		if f.spec.Prints != nil {
			prints, printsWith = f.spec.Prints, slices.Concat(c.verb.PrintsWith, f.Names)
		}
	}
	if does == nil {
		if len(c.Operands) > 0 {
			c.DoubtVerb(c.Operands[0])
		} else {
			c.Doubt(UnknownVerb, "it without a subcommand")
		}
		return
	}
	before := len(c.Effects)
	c.useOperands(operands, c.verb.Implied)
	c.declare(withCause(*does, cause), c.Effects[before:])

	if prints != nil && c.Only(printsWith...) && (prints.Kind != Input && prints.Kind != InputLines || !c.readsFiles()) {
		output := *prints
		c.Prints = &output
	}
}

// withCause completes an effect that a spec declares as unknown.
func withCause(e Effect, cause Cause) Effect {
	if e.Kind == Unknown {
		e.Cause = cause
	}
	return e
}

// declare adds the verb's own effect. Operands' effects of the same kind are
// that effect, with its paths filled in.
func (c *Call) declare(does Effect, fromOperands []Effect) {
	does.ID = c.completeID(does.ID)
	merged := false
	for i := range fromOperands {
		e := &fromOperands[i]
		e.Replay = does.Replay
		if e.Kind == does.Kind {
			e.ID, e.Danger, e.Approval, e.Phrase, e.Hint = does.ID, does.Danger, does.Approval, does.Phrase, does.Hint
			merged = true
		}
	}
	if !merged && does.Kind != Run {
		c.Add(does)
	}
}

func (c *Call) readsFiles() bool {
	return slices.ContainsFunc(c.Effects, func(e Effect) bool { return e.Kind == Read && len(e.Paths) > 0 })
}

// harmlessEverywhere lists variables that only change how output looks, or that no program reads.
var harmlessEverywhere = []string{
	"LANG", "LANGUAGE", "TZ", "TERM", "COLUMNS", "LINES", "CI",
	"NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE",
	"PAGER=", "PAGER=cat", "GIT_PAGER=", "GIT_PAGER=cat", "GH_PAGER=", "GH_PAGER=cat", "AWS_PAGER=",
	"GIT_TERMINAL_PROMPT=0",
	"CSID", "SID", "SESSION_ID", "RUN_ID", // by which scripts name their scratch files
}

func harmless(v Variable, listed []string) bool {
	matches := func(entry string) bool {
		// The loader's variables are for no spec to vouch for by their ending.
		if end, isPattern := strings.CutPrefix(entry, "*"); isPattern {
			return end == "" || strings.HasSuffix(v.Name, end) && !strings.HasPrefix(strings.TrimPrefix(v.Name, "DY"), "LD_")
		}
		return entry == v.Name || entry == v.Name+"="+v.Value
	}
	return strings.HasPrefix(v.Name, "LC_") || slices.ContainsFunc(harmlessEverywhere, matches) || slices.ContainsFunc(listed, matches)
}
