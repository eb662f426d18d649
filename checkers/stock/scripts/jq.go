package scripts

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() { pdk.Handle("jq", jq) }

func jq(c *pdk.Call) {
	if len(c.Operands) == 0 {
		readInputs(c, nil)
		return
	}
	if filter := c.Operands[0]; c.Has("-f") {
		runScriptFile(c, filter)
	} else {
		checkJQ(c, filter)
	}
	files := c.Operands[1:]
	files = files[:max(0, len(files)-countJQArguments(c))]
	if len(files) > 0 || !c.Has("-n") {
		readInputs(c, files)
	}
}

// countJQArguments returns how many operands surely are data because they follow --args.
func countJQArguments(c *pdk.Call) int {
	if !c.Has("--args", "--jsonargs") || c.Separated {
		return 0
	}
	for i, arg := range slices.Backward(c.Request.Args) {
		if oneOf(arg, "--args --jsonargs") {
			return len(c.Request.Args) - i - 1
		}
		if strings.HasPrefix(arg, "-") {
			break
		}
	}
	return 0
}

// checkJQ judges a filter. jq cannot write or run anything: beyond its input it
// reaches only the environment and modules, and both need a name in the code.
func checkJQ(c *pdk.Call, filter string) {
	ts, sure := lexJQ(filter)
	if !sure {
		c.NotUnderstood("the filter " + filter)
	}
	// open holds the enclosing brackets. Once a keyword is met in an object, a
	// comma there need not start a key, and the brace no longer counts as one.
	var open tokens
	for i, t := range ts {
		top, before, after := len(open)-1, ts.at(i-1), ts.at(i+1)
		isKey := before.is("{ ,") && (open.at(top).is("{") && after.is(", }") || !open.at(top).is("[") && after.is(":"))
		switch {
		case t.is("( [ {"):
			open = append(open, t)
		case t.is(") ] }") && top >= 0:
			open = open[:top]
		case isKey:
		case t.is("if def try reduce foreach label as") && open.at(top).is("{"):
			open[top] = token{}
		case t.is("ENV") && before.is("$"), t.is("env") && !before.is("$") && !after.is("("):
			readVariable(c, jqField(ts[i+1:]))
		case t.is("import include modulemeta") && !before.is("$"):
			c.NotUnderstood("the modules that the filter loads")
		}
	}
}

// jqField returns the name in a leading .NAME or ["NAME"], or "".
func jqField(ts tokens) string {
	if name, ok := strings.CutPrefix(ts.at(0).text, "."); ok && ts[0].kind == word {
		return name
	}
	if ts.at(0).is("[") && isPlainString(ts.at(1)) && ts.at(2).is("]") {
		return ts[1].text
	}
	return ""
}

// lexJQ splits a filter into tokens. A field keeps its dot, and an
// interpolation appears in parentheses between the parts of its string.
func lexJQ(filter string) (ts tokens, sure bool) {
	l := cursor{filter}
	sure = pdk.Within(filter, pdk.PlainWord)
	var interpolations []bool // of each open parenthesis, whether it is one
	readString := func() {
		start := l.rest
		for !l.done() && !l.at(`"`) && !l.at(`\(`) {
			if l.next() == '\\' {
				l.next()
			}
		}
		ts = append(ts, token{literal, l.since(start)})
		if l.accept(`\(`) {
			ts, interpolations = append(ts, token{symbol, "("}), append(interpolations, true)
		} else if !l.accept(`"`) {
			sure = false
		}
	}
	for l.skip(" \t\n"); !l.done(); l.skip(" \t\n") {
		start := l.rest
		switch r := l.next(); {
		case r == '"':
			readString()
		case r == '#':
			// Versions differ on whether these two end or continue a comment.
			sure = !strings.ContainsAny(l.line(), "\\\r") && sure
		case r == '.' && l.accept("."):
			ts = append(ts, token{symbol, ".."})
		case isLetter(r) || r == '.':
			l.while(isWordPart)
			ts = append(ts, token{word, l.since(start)})
		case isDigit(r):
			l.while(isDigit)
			ts = append(ts, token{number, l.since(start)})
		default:
			sure = sure && ' ' < r && r <= '~'
			ts = append(ts, token{symbol, l.since(start)})
			if top := len(interpolations) - 1; r == '(' {
				interpolations = append(interpolations, false)
			} else if r == ')' && top >= 0 {
				resumes := interpolations[top]
				if interpolations = interpolations[:top]; resumes {
					readString()
				}
			}
		}
	}
	return ts, sure
}
