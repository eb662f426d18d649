package toolchains

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// carryCode hands the code that a call has in its arguments or its input to the checker of a language.
func carryCode(c *pdk.Call, language pdk.Code) {
	for i := range c.Effects {
		e, code := &c.Effects[i], language
		switch {
		case e.Kind != pdk.Exec || e.When != nil || len(e.Paths) > 0:
			continue
		case len(e.Data) == 1:
			code.Text = e.Data[0]
		case strings.HasSuffix(e.ID, ".input"):
			code.FromStdin = true
		default:
			continue
		}
		e.Code = &code
	}
}

// withJavaScript is for Bun, Deno and tsx, which obey the project whatever the code is.
func withJavaScript(dialect string, handler pdk.Handler) pdk.Handler {
	return func(c *pdk.Call) {
		handler(c)
		if is.OneOf(c.Verb, "run eval") || c.Verb == "" {
			code := javaScript(c, dialect)
			code.OnlyTightens = c.Has("--watch", "--hot", "--test", "--filter", "--workspaces")
			carryCode(c, code)
		}
	}
}

// withDangers is for the languages in which nothing is proved.
func withDangers(language string, handler pdk.Handler) pdk.Handler {
	return func(c *pdk.Call) {
		handler(c)
		carryCode(c, pdk.Code{Language: language, OnlyTightens: true})
	}
}

func javaScript(c *pdk.Call, dialect string) pdk.Code {
	code := pdk.Code{Language: "javascript", Dialect: dialect}
	if c.Has("--print", "-pe") {
		code.Options = []string{"--print"}
	}
	return code
}

// nodeWithCode adds what the proof needs to know of the command line.
func nodeWithCode(c *pdk.Call) {
	node(c)
	code := javaScript(c, "node")
	for _, flag := range c.Flags {
		changesNothing := flag.Is("--eval", "--print", "-pe", "--no-warnings", "--no-deprecation", "--max-old-space-size")
		if !changesNothing && (!flag.Is("--input-type") || !is.OneOf(flag.Value(), "module commonjs")) {
			code.Options = append(code.Options, flag.Names[0])
		}
	}
	// The first operand may be the code of --print, or the name under which the input is run.
	switch code.Args = c.Operands; {
	case printsOperand(c):
		code.Args = c.Operands[1:]
		separated := len(code.Args) > 0 && code.Args[0] == "--"
		if separated {
			code.Args = code.Args[1:]
		}
		code.OnlyTightens = !areSurelyArguments(code.Args, separated)
	case c.Has("--eval", "-pe") || len(c.Operands) == 0:
		code.OnlyTightens = !areSurelyArguments(c.Operands, c.Separated)
	default:
		code.Args, code.OnlyTightens = c.Operands[1:], c.Operands[0] != "-" || c.Has("--print")
	}
	code.OnlyTightens = code.OnlyTightens || c.Has("--run", "--test", "--check", "--watch", "--interactive")
	carryCode(c, code)
}

// printsOperand reports whether the first operand directly follows --print. Node then runs it, even after --eval.
func printsOperand(c *pdk.Call) bool {
	before := len(c.Request.Args) - len(c.Operands) - 1
	if !c.Has("--print") || len(c.Operands) == 0 || before < 0 {
		return false
	}
	return is.OneOf(c.Request.Args[before], "-p --print") && c.Operands[0] != "" && c.Operands[0][0] != '-'
}

// areSurelyArguments is false if Node may take the first of some words for an option, or for "inspect", which starts the debugger.
func areSurelyArguments(args []string, separated bool) bool {
	if len(args) == 0 {
		return true
	}
	mayInspect := args[0] == "inspect" || len(args) > 1 && !pdk.Known(args[0]) && !strings.Contains(args[0], "/")
	mayBeOption := (strings.HasPrefix(args[0], "-") || pdk.MayBeOption(args[0])) && !separated
	return !mayInspect && !mayBeOption
}
