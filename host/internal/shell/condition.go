package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// evaluatingTests take a variable's name, or in zsh a sum, and evaluate its subscript.
var evaluatingTests = []string{"-v", "-R", "-t"}

func isPlainOperand(text string) bool {
	return syntax.ValidName(text) || isDigits(text) || text == "]"
}

func (in *interp) test(c *builtinCall) outcome {
	for i, arg := range c.args {
		if arg.text == "=~" || !pdk.Within(arg.text, pdk.Digits) && (arg.count != one || i > 0) {
			in.mayMatch()
		}
		mayEvaluate := slices.Contains(evaluatingTests, arg.text) || !pdk.Known(arg.text) && (pdk.MayBeOption(arg.text) || arg.text[0] == '-')
		if !mayEvaluate {
			continue
		}
		// Fields that may vanish let a later one follow.
		operands := c.args[i+1:]
		if arg.count != one {
			operands = c.args[i:]
		}
		for _, operand := range operands {
			named := in.dialect == zsh && syntax.ValidName(operand.text) && arg.text != "-v"
			if named || strings.Contains(operand.text, "[") || !pdk.Within(operand.text, pdk.Digits) || in.dialect == zsh && !isPlainOperand(operand.text) && !isOperator(operand.text) {
				return c.mayEvaluate("a test that may evaluate " + in.Show(operand.text) + "; quote the values")
			}
			if operand.count != anyNumber {
				break
			}
		}
	}
	return in.afterTest(emptyTest(c.name, c.args))
}

func isOperator(text string) bool {
	return slices.Contains([]string{"=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef", "-a", "-o", ")"}, text)
}

// shownByTest returns the arguments whose value a test may give away, in its result or in an error.
func (in *interp) shownByTest(name string, args list) []string {
	if last := len(args) - 1; name == "[" && last >= 0 && args[last] == (field{text: "]"}) {
		args = args[:last]
	}
	comparisons := []string{"=", "!=", "=="}
	if in.dialect == posix { // there "==" is an error that quotes its operand
		comparisons = comparisons[:2]
	}
	var shown []string
	for i, arg := range args {
		near := func(offset int, operators ...string) bool {
			return 0 <= i+offset && i+offset < len(args) && slices.Contains(operators, args[i+offset].text)
		}
		length := len(args)
		harmless := length == 1 || length == 2 && near(-1, "-n", "-z", "!") || length == 3 && args[0].text == "!" && near(-1, "-n", "-z") ||
			length == 3 && i != 1 && (near(-1, comparisons...) || near(1, comparisons...))
		if !harmless || !args.exact() || !in.OriginOfText(arg.text).Inherited {
			shown = append(shown, arg.text)
		}
	}
	return shown
}

// testExpr goes through [[ ... ]].
func (in *interp) testExpr(site syntax.Node, expr syntax.TestExpr) {
	defer in.descend().ascend()
	switch x := expr.(type) {
	case *syntax.Word:
		in.show(site, in.notPlainSecrets(in.text(x))...)
	case *syntax.ParenTest:
		in.testExpr(site, x.X)
	case *syntax.UnaryTest:
		w, isWord := x.X.(*syntax.Word)
		if !isWord || x.Op == syntax.TsNot || x.Op == syntax.TsEmpStr || x.Op == syntax.TsNempStr {
			in.testExpr(site, x.X)
			return
		}
		texts := in.text(w)
		in.show(site, texts...)
		for _, text := range texts {
			if (x.Op == syntax.TsVarSet || x.Op == syntax.TsRefVar) && !isPlainOperand(text) || x.Op == syntax.TsFdTerm && !isDigits(text) {
				in.evaluates(site, "a test that may evaluate "+in.Show(text), text)
			}
		}
	case *syntax.BinaryTest:
		in.binaryTest(site, x)
	default:
		in.unknown(site, "this test")
	}
}

func (in *interp) binaryTest(site syntax.Node, x *syntax.BinaryTest) {
	left, leftIsWord := x.X.(*syntax.Word)
	right, rightIsWord := x.Y.(*syntax.Word)
	if !leftIsWord || !rightIsWord || x.Op == syntax.AndTest || x.Op == syntax.OrTest {
		in.testExpr(site, x.X)
		in.testExpr(site, x.Y)
		return
	}
	a, b := in.text(left), in.text(right)
	switch x.Op {
	case syntax.TsEql, syntax.TsNeq, syntax.TsLss, syntax.TsGtr, syntax.TsLeq, syntax.TsGeq:
		e := evaluation{interp: in, site: site}
		e.numberOf(a)
		e.numberOf(b)
	case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
		// Comparing with fixed text does not give a secret away; a pattern can, letter by letter.
		if !slices.ContainsFunc(b, func(text string) bool { return !pdk.Known(text) || strings.ContainsAny(text, "*?[(<") }) {
			a = in.notPlainSecrets(a)
		}
	case syntax.TsReMatch:
		// The parser takes the inside of parentheses for plain text.
		if source := outlineOf(right.Parts); hasProcessSubstitution(source) || strings.Contains(source, "=(") || strings.ContainsAny(source, ";&") {
			in.unknown(site, "this regular expression")
		}
		in.mayMatch()
	}
	in.show(site, slices.Concat(a, b)...)
}

// mayMatch records that zsh may have stored what a regular expression matched.
func (in *interp) mayMatch() {
	if in.dialect != zsh {
		return
	}
	for _, name := range []string{"MATCH", "MBEGIN", "MEND", "match", "mbegin", "mend"} {
		v := in.lookup(name)
		v.value, v.array = v.value.union(in.initial(name).value), true
		in.st = in.st.with(name, v)
	}
}
