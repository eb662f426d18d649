package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// A program that names a folder, as mktemp does, hardly ever fails. When it does, `rm -rf "$T"/*` is
// `rm -rf /*`. So the script is run once more for each such program, supposing that it has failed. Values
// are exact in that run, which lets a guard such as `|| exit` or `[ -d "$T" ]` cut off what it protects.

// failures is the state of those runs.
type failures struct {
	// fallible holds the programs whose output was taken for a folder, and failing those that fail in this run.
	fallible, failing []fallible
	// substitutionFailed says that the last $(...) has surely failed.
	substitutionFailed bool
}

type fallible struct {
	site syntax.Node
	step *Step
}

func (f *failures) supposing() bool { return f.failing != nil }

// fails reports whether a program is supposed to fail in this run, and otherwise notes that it could.
func (in *interp) fails(site syntax.Node, step *Step, prints *pdk.Output) bool {
	if in.stdout == nil || prints == nil || prints.Kind != pdk.TempPath && prints.Kind != pdk.RepositoryRoot {
		return false
	}
	isHere := func(f fallible) bool { return f.site == site }
	if !in.supposing() && !slices.ContainsFunc(in.fallible, isHere) {
		in.fallible = append(in.fallible, fallible{site, step})
	}
	return slices.ContainsFunc(in.failing, isHere)
}

// tryFailures lets each fallible program fail alone, and then all together.
func (in *interp) tryFailures(shell string) {
	for i := range in.fallible {
		in.suppose(shell, in.fallible[i:i+1])
	}
	if len(in.fallible) > 1 {
		in.suppose(shell, in.fallible)
	}
}

// suppose runs the script again, and keeps nothing of that but the new steps.
func (in *interp) suppose(shell string, failing []fallible) {
	before, usedNames := *in.Analysis, in.usedNames
	defer func() {
		blamed := failing[0].step
		blamed.OnFailure = append(blamed.OnFailure, in.Steps[len(before.Steps):]...)
		before.HoleTable, before.Err = in.HoleTable, in.Err
		*in.Analysis, in.usedNames = before, usedNames
	}()
	in.failing, in.learned, in.openFiles = failing, learned{}, nil
	in.runShell(in.Analysis.command, shell)
}

// guarded is the value of ${name:?} where name is empty. The shell would end, so whatever follows has a folder after all.
func (in *interp) guarded(p *syntax.ParamExp) value {
	name, _ := in.hole(holeKey{p, pdk.PlainWord, "temp"}, Origin{Fresh: true, Label: "tmp.XXXXXX"})
	folder := scalar("/tmp/" + name)
	if syntax.ValidName(p.Param.Value) {
		in.set(p.Param.Value, folder)
	}
	return folder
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

func (in *interp) afterTest(result truth) outcome {
	switch {
	case result == undecided || !in.supposing():
		return in.done()
	case result == surelyTrue:
		return outcome{ok: in.st}
	}
	return outcome{fail: in.st}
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
func emptyTest(name string, args list) truth {
	if name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	switch words := args.texts(); {
	case !args.exact() || len(words) == 0 || words[len(words)-1] != "":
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
func (in *interp) emptyTestExpr(expr syntax.TestExpr) truth {
	if !in.supposing() {
		return undecided
	}
	isEmpty := func(expr syntax.TestExpr) bool {
		w, isWord := expr.(*syntax.Word)
		return isWord && slices.Equal(in.text(w), []string{""})
	}
	switch x := expr.(type) {
	case *syntax.Word:
		if isEmpty(x) {
			return surelyFalse
		}
	case *syntax.ParenTest:
		return in.emptyTestExpr(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return in.emptyTestExpr(x.X).negated()
		} else if isEmpty(x.X) {
			return ofEmpty(x.Op.String())
		}
	case *syntax.BinaryTest:
		// One side decides && if it is false, and || if it is true.
		deciding := map[syntax.BinTestOperator]truth{syntax.AndTest: surelyFalse, syntax.OrTest: surelyTrue}[x.Op]
		if deciding != undecided && (in.emptyTestExpr(x.X) == deciding || in.emptyTestExpr(x.Y) == deciding) {
			return deciding
		}
	}
	return undecided
}
