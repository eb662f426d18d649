package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/pdk"
)

// Where scripts are followed, a test with known values is decided, so that only what the arguments can reach counts.

func truthOf(holds bool) truth {
	if holds {
		return surelyTrue
	}
	return surelyFalse
}

func both(a, b truth) truth {
	switch {
	case a == surelyFalse || b == surelyFalse:
		return surelyFalse
	case a == b:
		return a
	}
	return undecided
}

func either(a, b truth) truth { return both(a.negated(), b.negated()).negated() }

// forAll returns what a test says of each of the texts, if that is the same.
func forAll(texts []string, test func(string) truth) (result truth) {
	for i, text := range texts {
		if next := test(text); i == 0 {
			result = next
		} else if next != result {
			return undecided
		}
	}
	return result
}

// knownTest decides a use of test or [.
func (c *call) knownTest() truth {
	words := c.args.Texts()
	if c.name == "[" && len(words) > 0 {
		words = words[:len(words)-1]
	}
	if !c.args.Exact() || len(words) > value.MaxUnrolled {
		return undecided
	}
	return c.knownWords(words)
}

func (r *Runner) knownWords(words []string) truth {
	const longestPlain = 3
	if len(words) > longestPlain {
		if at := slices.Index(words, "-o"); at > 0 {
			return either(r.knownWords(words[:at]), r.knownWords(words[at+1:]))
		}
		if at := slices.Index(words, "-a"); at > 0 {
			return both(r.knownWords(words[:at]), r.knownWords(words[at+1:]))
		}
	}
	switch {
	case len(words) == 0:
		return surelyFalse
	case len(words) == 1:
		return r.knownUnary("-n", words[0])
	case len(words) == longestPlain && slices.Contains(binaryTests, words[1]):
		return knownBinary(words[0], words[1], words[2])
	case words[0] == "!":
		return r.knownWords(words[1:]).negated()
	case len(words) == 2:
		return r.knownUnary(words[0], words[1])
	}
	return undecided
}

// knownUnary takes a file that exists to stay. One that is absent may yet be made.
func (r *Runner) knownUnary(operator, operand string) truth {
	name := files.Join(r.State.Dir(), operand)
	switch {
	case operand == "":
		return ofEmpty(operator)
	case match.OneOf(operator, "-n", "-z") && !pdk.MayBeEmpty(operand):
		return truthOf(operator == "-n")
	case !match.OneOf(operator, "-e", "-f", "-x", "-d") || !pdk.Known(name) || r.Scope.Remote:
		return undecided
	}
	place := r.Files.Disk.Resolve(name)
	isRunnable := place.IsRegular() && place.Info.Mode()&0o100 != 0
	if map[string]bool{"-e": place.Info != nil, "-f": place.IsRegular(), "-x": isRunnable, "-d": place.IsDir()}[operator] {
		return surelyTrue
	}
	return undecided
}

func knownBinary(a, operator, b string) truth {
	if !pdk.Known(a + b) {
		return undecided
	}
	if match.OneOf(operator, "=", "==", "!=") {
		return truthOf((a == b) == (operator != "!="))
	}
	x, errX := strconv.Atoi(a)
	y, errY := strconv.Atoi(b)
	holds, compares := map[string]bool{"-eq": x == y, "-ne": x != y, "-lt": x < y, "-le": x <= y, "-gt": x > y, "-ge": x >= y}[operator]
	if cmp.Or(errX, errY) != nil || !compares {
		return undecided
	}
	return truthOf(holds)
}

// knownTestExpr decides [[ ... ]].
func (r *Runner) knownTestExpr(expr syntax.TestExpr) truth {
	unary := func(operator string, operand syntax.TestExpr) truth {
		return forAll(r.textsOf(operand), func(text string) truth { return r.knownUnary(operator, text) })
	}
	switch x := expr.(type) {
	case *syntax.Word:
		return unary("-n", x)
	case *syntax.ParenTest:
		return r.knownTestExpr(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return r.knownTestExpr(x.X).negated()
		}
		return unary(x.Op.String(), x.X)
	case *syntax.BinaryTest:
		return r.knownComparison(x)
	}
	return undecided
}

func (r *Runner) textsOf(operand syntax.TestExpr) []string {
	if w, isWord := operand.(*syntax.Word); isWord {
		return r.Expand.Text(w)
	}
	return nil
}

func (r *Runner) knownComparison(x *syntax.BinaryTest) truth {
	right, isWord := x.Y.(*syntax.Word)
	switch {
	case x.Op == syntax.AndTest:
		return both(r.knownTestExpr(x.X), r.knownTestExpr(x.Y))
	case x.Op == syntax.OrTest:
		return either(r.knownTestExpr(x.X), r.knownTestExpr(x.Y))
	case !isWord:
		return undecided
	}
	return forAll(r.textsOf(x.X), func(left string) truth {
		switch x.Op {
		case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
			if fits, isKnown := value.Fits(r.Expand.Pattern(right), left); isKnown {
				return truthOf(fits == (x.Op != syntax.TsNoMatch))
			}
			return undecided
		case syntax.TsReMatch:
			if expression, err := regexp.CompilePOSIX(right.Lit()); err == nil && right.Lit() != "" && pdk.Known(left) {
				return truthOf(expression.MatchString(left))
			}
			return undecided
		}
		return forAll(r.Expand.Text(right), func(text string) truth { return knownBinary(left, x.Op.String(), text) })
	})
}

// getopts takes a whole word of options at once, and gives its variable any of their letters.
func (c *call) getopts() state.Outcome {
	const nextWord = "OPTIND"
	given, index := c.State.Get(state.ArgsKey), 1
	if text, single := c.State.Get(nextWord).Single(); single && pdk.Known(text) {
		index, _ = strconv.Atoi(text)
	}
	if !c.State.Following || len(c.args) != 2 || !c.args.Known() || !isName(c.args[1]) {
		return c.notUnderstood("the builtin getopts")
	}
	letters, name := c.args[0].Text, c.args[1].Text
	if len(given) != 1 || !given[0].Known() || index < 1 {
		c.State.Set(name, value.Scalar(c.Holes.AnyText(c.site)))
		return c.State.Done()
	}
	words := given[0].Texts()[min(index-1, len(given[0])):]
	if len(words) == 0 || !strings.HasPrefix(words[0], "-") || match.OneOf(words[0], "-", "--") {
		if len(words) > 0 && words[0] == "--" {
			index++
		}
		c.State.Set(nextWord, value.Scalar(strconv.Itoa(index)))
		return c.fail()
	}
	var found []string
	for rest := words[0][1:]; rest != ""; {
		letter := rest[:1]
		if rest = rest[1:]; !strings.Contains(letters, letter) {
			letter = "?"
		} else if strings.Contains(letters, letter+":") {
			if rest == "" && len(words) > 1 {
				rest, index = words[1], index+1
			}
			c.State.Set("OPTARG", value.Scalar(rest))
			rest = ""
		}
		found = append(found, letter)
	}
	c.State.Set(name, value.Scalar(found...))
	c.State.Set(nextWord, value.Scalar(strconv.Itoa(index+1)))
	return c.succeed()
}
