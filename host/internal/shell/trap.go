package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// traps holds the handlers of one shell. They are judged when it ends, from
// every state that it was in since the first was set.
type traps struct {
	handlers []handler
	seen     *state
	// onError says that one is for ERR, which subshells can inherit from outer.
	onError bool
	outer   *traps
}

type handler struct {
	site       syntax.Node
	setIn      *script
	action     *script
	onlyAtExit bool
}

var endingSignals = []string{"EXIT", "0", "INT", "2", "TERM", "15", "HUP", "1", "QUIT", "3"}

func (t *traps) watch(in *interp) {
	if len(t.handlers) > 0 {
		t.seen = in.join(t.seen, in.st)
	}
}

func (t *traps) watchError(in *interp, failed *state) {
	for ; t != nil && in.trapsErrors; t = t.outer {
		if t.onError {
			t.seen = in.join(t.seen, in.st, failed)
		}
	}
}

// onlyReports tells whether a handler can neither read input nor change where the script goes on.
func onlyReports(action *script) bool {
	for _, stmt := range action.stmts {
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || !slices.Contains([]string{"echo", "printf", "exit", ":", "true"}, call.Args[0].Lit()) {
			return false
		}
		for node := range syntax.Preorder(stmt) {
			switch node.(type) {
			case *syntax.CmdSubst, *syntax.ProcSubst:
				return false
			}
		}
	}
	return true
}

func (in *interp) trap(c *builtinCall) outcome {
	args := c.operands()
	if len(args) < 2 || !args.exact() || strings.HasPrefix(args[0].text, "-") && args[0].text != "-" {
		if len(args) > 1 && pdk.Known(args[0].text) && !isOptionLike(args[0].text) {
			in.mayRun(args[0].text)
		}
		return c.notUnderstood("this use of trap")
	}
	h := handler{site: c.site, setIn: in.script, onlyAtExit: true}
	for _, signal := range args[1:].texts() {
		if signal == "ERR" && (args[0].text == "-" || onlyReports(in.parse(args[0].text, true))) {
			in.traps.onError = true
			in.learn(&in.trapsErrors)
		} else if !slices.Contains(endingSignals, strings.TrimPrefix(signal, "SIG")) {
			c.notUnderstood("a trap on " + signal)
		}
		h.onlyAtExit = h.onlyAtExit && (signal == "EXIT" || signal == "0")
	}
	if args[0].text == "-" {
		return in.done()
	}
	// zsh runs a function's exit trap when the function returns.
	h.action, h.onlyAtExit = in.parse(args[0].text, true), h.onlyAtExit && (in.dialect != zsh || in.frame == nil)
	if !slices.Contains(in.traps.handlers, h) {
		in.traps.handlers = append(in.traps.handlers, h)
		in.revision++
	}
	in.traps.watch(in)
	in.garble()
	return in.done()
}

func (in *interp) runTraps(end *state) {
	start := in.join(in.traps.seen, end)
	for _, h := range in.traps.handlers {
		in.st, in.script = start, h.setIn
		in.stdin = &stream{texts: []string{in.opaque(h.site, in.stdin.texts...)}}
		after := in.subshell(func() outcome { return in.runScript(h.action) })
		changes := slices.ContainsFunc(in.differences(start, after), func(name string) bool { return name != output })
		if changes && (!h.onlyAtExit || len(in.traps.handlers) > 1) {
			in.unknown(h.site, "a trap that changes variables or the folder")
		}
	}
}
