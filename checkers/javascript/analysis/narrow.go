package analysis

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
)

// A narrowing says that a variable ends in one of some endings, in the code that is being evaluated.
// So a loop that reads only the "*.json" of a folder is not taken to read its ".env".
type narrowing struct {
	variable *variable
	endings  []string
}

// assuming evaluates code that runs only if a test has the given outcome.
func (in *interpreter) assuming(test js.IExpr, outcome bool, evaluate func()) {
	before := len(in.narrowings)
	in.narrow(test, outcome)
	evaluate()
	in.narrowings = in.narrowings[:before]
}

func (in *interpreter) narrow(test js.IExpr, outcome bool) {
	name, endings := testedEndings(test, outcome)
	if v := in.scope.lookup(name); v != nil && !v.reassigned {
		in.narrowings = append(in.narrowings, narrowing{v, endings})
	}
}

func (in *interpreter) narrowed(v *variable) value {
	result := v.value
	for _, n := range in.narrowings {
		if n.variable == v {
			result = withEndings(result, n.endings)
		}
	}
	return result
}

func withEndings(v value, endings []string) (result value) {
	for _, a := range v {
		if !isText(a) || a.text[strings.LastIndexByte(a.text, '/')+1:] != acts.AnyName {
			result = union(result, value{a})
			continue
		}
		for _, ending := range endings {
			result = union(result, text(a.text+ending))
		}
	}
	return result
}

// kept narrows the items that filter keeps, given its callback.
func kept(items, callback value) value {
	if len(callback) != 1 || callback[0].kind != functionKind {
		return items
	}
	f := callback[0].function
	if f.async || len(f.parameters.List) != 1 || len(f.body.List) != 1 {
		return items
	}
	parameter, isName := f.parameters.List[0].Binding.(*js.Var)
	result, returns := f.body.List[0].(*js.ReturnStmt)
	if !isName || !returns {
		return items
	}
	name, endings := testedEndings(result.Value, true)
	if name != string(parameter.Data) || f.parameterScope == nil || f.parameterScope.variables[name].reassigned {
		return items
	}
	return withEndings(items, endings)
}

// testedEndings returns a variable and its possible endings, if a test's outcome tells them.
func testedEndings(test js.IExpr, outcome bool) (name string, endings []string) {
	switch e := test.(type) {
	case *js.GroupExpr:
		return testedEndings(e.X, outcome)
	case *js.UnaryExpr:
		if e.Op == js.NotToken {
			return testedEndings(e.X, !outcome)
		}
	case *js.BinaryExpr:
		if e.Op != js.AndToken && e.Op != js.OrToken {
			break
		}
		name, endings = testedEndings(e.X, outcome)
		otherName, others := testedEndings(e.Y, outcome)
		switch bothHold := outcome == (e.Op == js.AndToken); {
		case bothHold && name != "":
			return name, endings
		case bothHold:
			return otherName, others
		case name == otherName:
			return name, append(endings, others...)
		}
	case *js.CallExpr:
		if method, ok := e.X.(*js.DotExpr); ok && outcome && len(e.Args.List) == 1 && !e.Args.List[0].Rest {
			return endingTest(method, e.Args.List[0].Value)
		}
	}
	return "", nil
}

// endingTest knows `name.endsWith(".ts")` and `/\.(ts|js)$/.test(name)`.
func endingTest(method *js.DotExpr, argument js.IExpr) (name string, endings []string) {
	subject, pattern := method.X, argument
	selector, _ := method.Y.(js.LiteralExpr)
	if string(selector.Data) == "test" {
		subject, pattern = pattern, subject
	}
	variable, isVariable := subject.(*js.Var)
	literal, isLiteral := pattern.(*js.LiteralExpr)
	switch {
	case !isVariable || !isLiteral:
	case string(selector.Data) == "endsWith" && literal.TokenType == js.StringToken:
		endings = []string{unquote(literal.Data[1 : len(literal.Data)-1])}
	case string(selector.Data) == "test":
		endings = extensions(string(literal.Data))
	}
	for _, ending := range endings {
		if !acts.Known(ending) || !is.MadeOf(ending, "._-") {
			return "", nil
		}
	}
	if endings == nil {
		return "", nil
	}
	return string(variable.Data), endings
}

// extensions reads the likes of /\.(tsx?|js)$/. What else an expression holds stays in the result.
func extensions(expression string) (endings []string) {
	choices, starts := strings.CutPrefix(expression, `/\.`)
	choices, ends := strings.CutSuffix(choices, "$/")
	if strings.HasPrefix(choices, "(") && strings.HasSuffix(choices, ")") {
		choices = strings.TrimPrefix(choices[1:len(choices)-1], "?:")
	} else if strings.Contains(choices, "|") {
		return nil
	}
	if !starts || !ends || strings.Contains(choices, ".") {
		return nil
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if whole, optional := strings.CutSuffix(choice, "?"); optional && whole != "" {
			endings = append(endings, "."+whole[:len(whole)-1], "."+whole)
		} else {
			endings = append(endings, "."+choice)
		}
	}
	return endings
}
