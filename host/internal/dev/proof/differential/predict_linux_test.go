package differential

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A prediction is an analysis, held to the narrowest reading of each hole.
type prediction struct {
	*shell.Analysis
	files disk.Resolver
}

// understood reports whether the analysis claims to know all that the script does.
func (p *prediction) understood() bool {
	return p.Err == nil && !slices.ContainsFunc(p.Steps, func(step *steps.Step) bool {
		return step.Err != nil || slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
			missingProgram := step.Checker == "" && step.Args != nil && !step.Builtin && !shellKnows[step.Args[0]]
			return e.Kind == pdk.Exec || e.Kind == pdk.Unknown && !missingProgram
		})
	})
}

// shellKnows holds words that are commands to a shell, though no program. Nothing allows them.
var shellKnows = map[string]bool{"-": true, "[[": true, "]]": true, "!": true, "{": true, "}": true}

func (p *prediction) expression(text string) string {
	var b strings.Builder
	for {
		before, h, after, found := steps.CutHole(text)
		b.WriteString(regexp.QuoteMeta(strings.ToValidUTF8(before, "?")))
		if !found {
			return b.String()
		}
		b.WriteString("(?:" + p.holeExpression(h) + ")")
		text = after
	}
}

func (p *prediction) holeExpression(h pdk.Hole) string {
	origin := p.Origin(h)
	switch {
	case origin.OneOf != nil:
		var members []string
		for _, member := range origin.OneOf {
			members = append(members, regexp.QuoteMeta(member))
		}
		return strings.Join(members, "|")
	case origin.Inherited && origin.Label == "$USERS":
		return inherited
	case origin.Inherited && slices.Contains([]string{"$a", "$b", "$c", "$e", "$i"}, origin.Label):
		return ""
	case origin.Glob != "":
		return "[^/]+"
	}
	return map[pdk.Shape]string{
		pdk.AnyText: ".*", pdk.Digits: `\d+`, pdk.PlainWord: `[[:alnum:]][\w.+-]*`, pdk.RefName: `[^-\s]\S*`, pdk.FilePath: `[^-].*`,
	}[h.Shape()]
}

func (p *prediction) fits(text, actual string) bool {
	if pdk.Known(text) {
		return text == actual
	}
	if !regexp.MustCompile("(?s)^" + p.expression(text) + "$").MatchString(actual) {
		return false
	}
	before, h, after, _ := steps.CutHole(text)
	tree := p.Origin(h).Tree
	if tree == nil || !pdk.Known(after) {
		return true
	}
	// A listed path lies under a root, and passes the filter.
	listed := actual[len(before) : len(actual)-len(after)]
	return slices.ContainsFunc(tree.Roots, func(root string) bool {
		within := !pdk.Known(root) || disk.Within(path.Join(tree.Dir, listed), path.Join(tree.Dir, root))
		return within && disk.Selects(tree.Filter, path.Base(listed))
	})
}

// fitsArgs knows that the analysis shows any number of an argument as three of it.
func (p *prediction) fitsArgs(predicted, actual []string) bool {
	if len(predicted) == 0 || len(actual) == 0 {
		return len(predicted) == len(actual)
	}
	if !p.fits(predicted[0], actual[0]) {
		return false
	}
	repeats := len(predicted) >= 3 && predicted[0] == predicted[1] && predicted[0] == predicted[2]
	return repeats && (p.fitsArgs(predicted[3:], actual[1:]) || p.fitsArgs(predicted, actual[1:])) || p.fitsArgs(predicted[1:], actual[1:])
}

// leadsTo reports whether an absolute path with holes can lead to the place.
func (p *prediction) leadsTo(name, place string, tree bool) bool {
	before, h, after, found := steps.CutHole(name)
	if !found {
		resolved := p.files.Resolve(name).Path
		return resolved == place || tree && disk.Within(place, resolved)
	}
	if members := p.Origin(h).OneOf; members != nil {
		return slices.ContainsFunc(members, func(member string) bool { return p.leadsTo(before+member+after, place, tree) })
	}
	return true // policy treats the rest as unknown, or looks at every file that fits
}

func (p *prediction) covers(e event) bool {
	return slices.ContainsFunc(p.Steps, func(step *steps.Step) bool {
		if e.args != nil {
			return !step.Builtin && p.fitsArgs(step.Args, e.args) && p.leadsTo(step.Dir, p.files.Resolve(e.dir).Path, false)
		}
		return slices.ContainsFunc(step.Effects, func(effect pdk.Effect) bool {
			opens := effect.Kind == pdk.Write || !e.written && (effect.Kind == pdk.Read || effect.Kind == pdk.List)
			return opens && slices.ContainsFunc(effect.Paths, func(name string) bool {
				return p.leadsTo(disk.Join(step.Dir, name), e.file, effect.Tree != nil)
			})
		})
	})
}
