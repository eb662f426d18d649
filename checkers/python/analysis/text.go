package analysis

import (
	"slices"
	"strconv"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/python/syntax"
	"cchost/pdk"
)

// maxTextLength bounds a text that is put together.
const maxTextLength = 8192

func concat(s, t string) string {
	if len(s)+len(t) > maxTextLength {
		return pdk.Any
	}
	return s + t
}

// ownText keeps what the code or its arguments spell from passing for a mark or a wildcard.
func ownText(s string) string {
	if !acts.Known(s) && strings.ContainsFunc(s, func(r rune) bool { return isMark(r) || acts.IsWildcard(r) }) {
		return pdk.Any
	}
	return s
}

func texts(all []string) value {
	v := make(value, len(all))
	for i, s := range all {
		v[i] = atom{sort: textSort, text: s}
	}
	return v
}

// spelling returns the str of an atom.
func (a *analyzer) spelling(x atom) string {
	switch {
	case x.sort == pathSort && hasShellPath(x.text): // pathlib respells it
		return pdk.Any
	case x.isPlain() && x.sort != dataSort:
		return x.text
	}
	a.look(value{x})
	return pdk.Any
}

func (a *analyzer) spellings(v value) []string {
	all := make([]string, len(v))
	for i, x := range v {
		all[i] = a.spelling(x)
	}
	return all
}

// extend returns each start followed by each ending.
func extend(starts, endings []string) []string {
	if len(starts)*len(endings) > maxAtoms {
		return []string{pdk.Any}
	}
	all := make([]string, 0, len(starts)*len(endings))
	for _, start := range starts {
		for _, ending := range endings {
			all = append(all, concat(start, ending))
		}
	}
	return all
}

func (a *analyzer) formatted(n *syntax.Node) value {
	all := []string{""}
	for _, part := range n.Kids {
		endings := []string{ownText(part.Text)}
		if part.Kind == syntax.Field {
			endings = a.spellings(a.eval(part.Kids[0]))
			if spec := part.Kids[1]; spec != nil || part.Text != "" {
				a.eval(spec)
				endings = []string{pdk.Any}
			}
		}
		all = extend(all, endings)
	}
	return texts(all)
}

// interpolate is the operator %. It follows templates that have only %s.
func (a *analyzer) interpolate(left, right value) value {
	a.look(left)
	a.look(right)
	template, isKnown := left.known(textSort)
	pieces := strings.Split(template, "%s")
	if !isKnown || strings.Count(template, "%") != len(pieces)-1 {
		return data
	}
	return a.each(right, func(x atom) value {
		fillers := []value{{x}}
		if !x.isPlain() || x.sort == dataSort {
			// Only a tuple fills several places, and for one place a list is no tuple.
			if x.sort != boxSort || x.box.mixed || len(pieces) < 3 {
				return text(strings.Join(pieces, pdk.Any))
			}
			fillers = x.box.slots
		}
		return a.interleave(pieces, fillers)
	})
}

// interleave puts the str of each filler between two pieces.
func (a *analyzer) interleave(pieces []string, fillers []value) value {
	if len(fillers) != len(pieces)-1 {
		return data
	}
	all := pieces[:1]
	for i, filler := range fillers {
		all = extend(extend(all, a.spellings(filler)), pieces[i+1:i+2])
	}
	return texts(all)
}

// textMethod follows the methods of str that commonly make paths and commands. It reports false for any other call.
func (a *analyzer) textMethod(s, method string, c *call) (value, bool) {
	switch {
	case method == "format" && pdk.Known(s) && !looksUp(s):
		c.forAll(a.look)
		return a.format(s, c), true
	case method == "join" && c.fits("iterable"):
		return a.joinWith(s, c.first()), true
	case !pdk.Known(s) || len(s) > maxTextLength || !c.fits("first second"):
		return nil, false
	}
	first, hasFirst := c.at(0).known(textSort)
	second, hasSecond := c.at(1).known(textSort)
	isBare := len(c.positional) == 0 && len(c.keywords) == 0 && isCommonASCII(s)
	switch {
	case method == "replace" && hasFirst && hasSecond && len(s)*len(second) <= maxTextLength:
		return text(strings.ReplaceAll(s, first, second)), true
	case method == "lower" && isBare:
		return text(strings.ToLower(s)), true
	case method == "upper" && isBare:
		return text(strings.ToUpper(s)), true
	case method == "strip" && isBare:
		return text(strings.TrimSpace(s)), true
	case method == "split" && isBare:
		return a.words(c.node, strings.Fields(s)), true
	case method == "split" && hasFirst && first != "" && len(c.positional) == 1 && len(c.keywords) == 0:
		return a.words(c.node, strings.Split(s, first)), true
	}
	return nil, false
}

// joinWith is str.join. It follows sequences whose order is known.
func (a *analyzer) joinWith(separator string, sequences value) value {
	a.look(sequences)
	return a.each(sequences, func(x atom) value {
		if x.sort != boxSort || x.box.mixed || x.box.isDict || len(x.box.slots) == 0 {
			return data
		}
		between := slices.Repeat([]string{separator}, len(x.box.slots)-1)
		return a.interleave(slices.Concat([]string{""}, between, []string{""}), x.box.slots)
	})
}

// isCommonASCII reports whether Python and Go surely agree on a text's white space and letter case.
func isCommonASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' })
}

// splitCommand is shlex.split. It follows a text without quotes.
func (a *analyzer) splitCommand(c *call) value {
	if s, isKnown := c.first().known(textSort); isKnown && isCommonASCII(s) && !strings.ContainsAny(s, `'"\`) {
		return a.words(c.node, strings.Fields(s))
	}
	return c.forAll(a.escape)
}

// words makes a list of texts.
func (a *analyzer) words(n *syntax.Node, words []string) value {
	elements := make([]value, len(words))
	for i, word := range words {
		elements[i] = text(word)
	}
	return a.row(n, elements...)
}

// looksUp reports whether a template for str.format may read an attribute or an item, as {0.__class__} does.
func looksUp(template string) bool {
	for _, field := range strings.Split(template, "{")[1:] {
		if end := strings.IndexAny(field, ".[}:!"); end >= 0 && (field[end] == '.' || field[end] == '[') {
			return true
		}
	}
	return false
}

// format follows templates that have only {}, {0} and {name}.
func (a *analyzer) format(template string, c *call) value {
	pieces := strings.Split(template, "{")
	var fillers []value
	unnamed := 0
	for i, piece := range pieces[1:] {
		field, rest, isClosed := strings.Cut(piece, "}")
		at, err := strconv.Atoi(field)
		switch {
		case !isClosed:
			return data
		case field == "":
			fillers = append(fillers, c.atOr(unnamed, data))
			unnamed++
		case err == nil && isDecimal(field):
			fillers = append(fillers, c.atOr(at, data))
		case c.hasKeyword(field):
			fillers = append(fillers, c.keyword(field))
		default:
			return data
		}
		pieces[i+1] = rest
	}
	if strings.Contains(strings.Join(pieces, ""), "}") {
		return data
	}
	return a.interleave(pieces, fillers)
}

func isDecimal(s string) bool {
	return s == "0" || s != "" && s[0] != '0' && strings.Trim(s, "0123456789") == ""
}
