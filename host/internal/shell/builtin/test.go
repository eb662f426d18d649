package builtin

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/pdk"
)

// evaluatingTests take a variable's name, or in zsh a sum, and evaluate its subscript.
var evaluatingTests = []string{"-v", "-R", "-t"}

var binaryTests = strings.Fields("= == != < > -eq -ne -lt -le -gt -ge -nt -ot -ef -a -o )")

func isPlainOperand(text string) bool {
	return syntax.ValidName(text) || value.IsDigits(text) || text == "]"
}

func (c *call) test() state.Outcome {
	for i, arg := range c.args {
		mayBeOperator := !pdk.Within(arg.Text, pdk.Digits) && (arg.Count != value.One || i > 0)
		if arg.Text == "=~" || mayBeOperator {
			c.forgetMatches()
		}
		mayEvaluate := slices.Contains(evaluatingTests, arg.Text) || !pdk.Known(arg.Text) && value.IsOptionLike(arg.Text)
		if !mayEvaluate {
			continue
		}
		// Fields that may vanish let a later one follow.
		operands := c.args[i+1:]
		if arg.Count != value.One {
			operands = c.args[i:]
		}
		for _, operand := range operands {
			mayHaveSubscript := strings.Contains(operand.Text, "[") || !pdk.Within(operand.Text, pdk.Digits)
			if mayHaveSubscript || c.Scope.IsZsh() && mayBeSum(arg.Text, operand.Text) {
				return c.mayEvaluate("a test that may evaluate " + c.Holes.Show(operand.Text) + "; quote the values")
			}
			if operand.Count != value.AnyNumber {
				break
			}
		}
	}
	if c.State.Following {
		return c.afterTest(c.knownTest())
	}
	return c.afterTest(emptyTest(c.name, c.args))
}

// mayBeSum reports whether zsh may take the operand of a test for arithmetic.
func mayBeSum(operator, operand string) bool {
	if syntax.ValidName(operand) {
		return operator != "-v"
	}
	return !isPlainOperand(operand) && !slices.Contains(binaryTests, operand)
}

// shownByTest returns the arguments whose value a test may give away, in its result or in an error.
func (c *call) shownByTest() []string {
	args := c.args
	if last := len(args) - 1; c.name == "[" && last >= 0 && args[last] == (value.Field{Text: "]"}) {
		args = args[:last]
	}
	comparisons := []string{"=", "!=", "=="}
	if c.Scope.IsPOSIX() { // there "==" is an error that quotes its operand
		comparisons = comparisons[:2]
	}
	var shown []string
	for i, arg := range args {
		near := func(offset int, operators ...string) bool {
			return 0 <= i+offset && i+offset < len(args) && slices.Contains(operators, args[i+offset].Text)
		}
		harmless := len(args) == 1 || len(args) == 2 && near(-1, "-n", "-z", "!")
		if len(args) == 3 {
			compared := i != 1 && (near(-1, comparisons...) || near(1, comparisons...))
			harmless = compared || args[0].Text == "!" && near(-1, "-n", "-z")
		}
		if !harmless || !args.Exact() || !c.Holes.OriginOfText(arg.Text).Inherited {
			shown = append(shown, arg.Text)
		}
	}
	return shown
}

// TestClause runs [[ ... ]].
func (r *Runner) TestClause(c *syntax.TestClause) state.Outcome {
	r.Record.NotPOSIX(c)
	r.testExpr(c, c.X)
	if r.State.Following {
		return r.afterTest(r.knownTestExpr(c.X))
	}
	return r.afterTest(r.emptyTestExpr(c.X))
}

func (r *Runner) testExpr(site syntax.Node, expr syntax.TestExpr) {
	defer r.Budget.Descend().Ascend()
	switch x := expr.(type) {
	case *syntax.Word:
		r.Record.Disclosure(site, r.Holes.WithoutInherited(r.Expand.Text(x))...)
	case *syntax.ParenTest:
		r.testExpr(site, x.X)
	case *syntax.UnaryTest:
		w, isWord := x.X.(*syntax.Word)
		if !isWord || match.OneOf(x.Op, syntax.TsNot, syntax.TsEmpStr, syntax.TsNempStr) {
			r.testExpr(site, x.X)
			return
		}
		texts := r.Expand.Text(w)
		r.Record.Disclosure(site, texts...)
		for _, text := range texts {
			oddName := match.OneOf(x.Op, syntax.TsVarSet, syntax.TsRefVar) && !isPlainOperand(text)
			if oddName || x.Op == syntax.TsFdTerm && !value.IsDigits(text) {
				r.Expand.Reevaluation(site, "a test that may evaluate "+r.Holes.Show(text), text)
			}
		}
	case *syntax.BinaryTest:
		r.binaryTest(site, x)
	default:
		r.Record.Unknown(site, "this test")
	}
}

func (r *Runner) binaryTest(site syntax.Node, x *syntax.BinaryTest) {
	left, leftIsWord := x.X.(*syntax.Word)
	right, rightIsWord := x.Y.(*syntax.Word)
	if !leftIsWord || !rightIsWord || match.OneOf(x.Op, syntax.AndTest, syntax.OrTest) {
		r.testExpr(site, x.X)
		r.testExpr(site, x.Y)
		return
	}
	a, b := r.Expand.Text(left), r.Expand.Text(right)
	switch x.Op {
	case syntax.TsEql, syntax.TsNeq, syntax.TsLss, syntax.TsGtr, syntax.TsLeq, syntax.TsGeq:
		r.Expand.CheckNumbers(site, slices.Concat(a, b))
	case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
		// Comparing with fixed text does not give a secret away; a pattern can, letter by letter.
		if !slices.ContainsFunc(b, func(text string) bool { return !pdk.Known(text) || strings.ContainsAny(text, "*?[(<") }) {
			a = r.Holes.WithoutInherited(a)
		}
	case syntax.TsReMatch:
		// The parser takes the inside of parentheses for plain text.
		if source := parse.Skeleton(right.Parts); match.AnySubstring(source, "<(", ">(", "=(", ";", "&") {
			r.Record.Unknown(site, "this regular expression")
		}
		r.forgetMatches()
	}
	r.Record.Disclosure(site, slices.Concat(a, b)...)
}

// forgetMatches records that zsh may have stored what a regular expression matched.
func (r *Runner) forgetMatches() {
	if !r.Scope.IsZsh() {
		return
	}
	for _, name := range []string{"MATCH", "MBEGIN", "MEND", "match", "mbegin", "mend"} {
		v := r.State.Lookup(name)
		v.Value, v.Array = v.Value.Union(r.State.Initial(name).Value), true
		r.State.Bind(name, v)
	}
}

// A truth is the result of a test.
type truth int

const (
	undecided truth = iota
	surelyTrue
	surelyFalse
)

func (t truth) negated() truth {
	return [...]truth{undecided: undecided, surelyTrue: surelyFalse, surelyFalse: surelyTrue}[t]
}

func (r *Runner) afterTest(result truth) state.Outcome {
	switch {
	case result == undecided || !r.State.Decides():
		return r.State.Done()
	case result == surelyTrue:
		return state.Outcome{OK: r.State.Current}
	}
	return state.Outcome{Fail: r.State.Current}
}

// ofEmpty returns what a test with one operand says of the empty string.
func ofEmpty(operator string) truth {
	switch operator {
	case "-z":
		return surelyTrue
	case "-n", "-d", "-e", "-f", "-r", "-w", "-x", "-s", "-O":
		return surelyFalse
	}
	return undecided
}

// emptyTest decides a use of test or [ whose operand is empty.
func emptyTest(name string, args value.List) truth {
	if name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	switch words := args.Texts(); {
	case !args.Exact() || len(words) == 0 || words[len(words)-1] != "":
		return undecided
	case len(words) == 1:
		return surelyFalse
	case words[0] == "!":
		return emptyTest("test", args[1:]).negated()
	case len(words) == 2:
		return ofEmpty(words[0])
	}
	return undecided
}

// emptyTestExpr is emptyTest for [[ ... ]].
func (r *Runner) emptyTestExpr(expr syntax.TestExpr) truth {
	if !r.State.Supposing {
		return undecided
	}
	isEmpty := func(expr syntax.TestExpr) bool {
		w, isWord := expr.(*syntax.Word)
		return isWord && slices.Equal(r.Expand.Text(w), []string{""})
	}
	switch x := expr.(type) {
	case *syntax.Word:
		if isEmpty(x) {
			return surelyFalse
		}
	case *syntax.ParenTest:
		return r.emptyTestExpr(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return r.emptyTestExpr(x.X).negated()
		} else if isEmpty(x.X) {
			return ofEmpty(x.Op.String())
		}
	case *syntax.BinaryTest:
		// One side decides && if it is false, and || if it is true.
		deciding := map[syntax.BinTestOperator]truth{syntax.AndTest: surelyFalse, syntax.OrTest: surelyTrue}[x.Op]
		if deciding != undecided && (r.emptyTestExpr(x.X) == deciding || r.emptyTestExpr(x.Y) == deciding) {
			return deciding
		}
	}
	return undecided
}
