package expand

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// mapFields applies a string operation to each field. Without one, or for text
// that depends on the locale or is not known, the result is any text.
func (ex *Expander) mapFields(site syntax.Node, v value.Set, operands []string, apply func(string) string) value.Set {
	var result value.Set
	for _, l := range v {
		mapped := slices.Clone(l)
		for i, f := range l {
			if results := ex.applyToMembers(f.Text, apply); results != nil {
				mapped[i].Text = ex.Holes.OneOf(site, results)
			} else {
				mapped[i].Text = ex.Holes.AnyText(site, append(operands, f.Text)...)
			}
		}
		if len(l) == 0 && (apply == nil || apply("") != "") {
			result = result.Add(value.List{{Text: ex.Holes.AnyText(site, operands...)}})
		}
		result = result.Add(mapped)
	}
	return result
}

func (ex *Expander) applyToMembers(text string, apply func(string) string) (results []string) {
	if apply == nil {
		return nil
	}
	for _, member := range ex.Files.Members(text) {
		if len(member) > value.MaxFolded || !value.IsASCII(member) {
			return nil
		}
		ex.Budget.Spend(len(member))
		results = append(results, apply(member))
	}
	return results
}

// pattern returns the regular expression of a pattern that all shells read alike, or "".
func (ex *Expander) pattern(w *syntax.Word, at place) (expr string, texts []string) {
	if w == nil {
		return "", nil
	}
	if at.quoted && strings.Contains(ex.Scope.Script.Source(w), "'") && strings.ContainsAny(ex.Scope.Script.Source(w), "$`}\"") {
		ex.Record.Unknown(w, "single quotes inside a quoted ${...}")
	}
	ways := ex.expand(w, w.Parts, place{})
	ex.Record.Disclosure(w, ways.texts()...) // zsh quotes a bad pattern in its error
	if strings.ContainsAny(parse.Skeleton(w.Parts), "{}") {
		ex.Record.Unknown(w, "braces inside ${...}")
	}
	if len(ways) != 1 || at.heredoc || strings.ContainsAny(parse.Skeleton(w.Parts), `~\`) {
		return "", ways.texts()
	}
	glob := ""
	for _, p := range ways[0] {
		oddWildcard := p.globs && strings.ContainsAny(p.Text, `[\()|<^#%`)
		if !value.IsASCII(p.Text) || p.isListPart() || oddWildcard {
			return "", ways.texts()
		}
		if p.globs {
			glob += p.Text
		} else {
			glob += disk.Escape(p.Text)
		}
	}
	if expr, err := pattern.Regexp(glob, 0); err == nil && glob != "" && len(glob) <= value.MaxFolded {
		return "(?s:" + expr + ")", nil
	}
	return "", ways.texts()
}

// transform handles trimming, letter case and ${name@op}.
func (ex *Expander) transform(p *syntax.ParamExp, v value.Set, at place) value.Set {
	expr, operands := ex.pattern(p.Exp.Word, at)
	var apply func(string) string
	switch op := p.Exp.Op; op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if expr != "" {
			whole := regexp.MustCompile("^" + expr + "$")
			apply = func(text string) string { return trim(text, whole, op) }
		}
	case syntax.UpperAll, syntax.LowerAll, syntax.UpperFirst, syntax.LowerFirst:
		ex.Record.NotPOSIX(p)
		if ex.Scope.IsZsh() {
			ex.State.Jump(state.Abort)
		} else if p.Exp.Word == nil && op == syntax.UpperAll {
			apply = strings.ToUpper
		} else if p.Exp.Word == nil && op == syntax.LowerAll {
			apply = strings.ToLower
		}
	default:
		quotesOrRecases := op == syntax.OtherParamOps && p.Exp.Word != nil && match.OneOf(p.Exp.Word.Lit(), "Q", "U", "u", "L")
		if quotesOrRecases && ex.Scope.IsBash() {
			ex.State.Jump(state.Abort) // old versions lack them
		} else {
			ex.Reevaluation(p, "this expansion, which can evaluate a value", v.Texts()...)
		}
	}
	return ex.mapFields(p, v, operands, apply)
}

func trim(text string, whole *regexp.Regexp, op syntax.ParExpOperator) string {
	prefix := op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
	for i := range len(text) + 1 {
		cut := i
		if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
			cut = len(text) - i
		}
		if prefix && whole.MatchString(text[:cut]) {
			return text[cut:]
		} else if !prefix && whole.MatchString(text[cut:]) {
			return text[:cut]
		}
	}
	return text
}

// replace handles ${name/pattern/text}.
func (ex *Expander) replace(p *syntax.ParamExp, v value.Set, at place) value.Set {
	ex.Record.NotPOSIX(p)
	expr, operands := ex.pattern(p.Repl.Orig, at)
	_, unknownParts := ex.pattern(p.Repl.With, at)
	with := ""
	if p.Repl.With != nil {
		with = p.Repl.With.Lit()
		operands = slices.Concat(operands, unknownParts, ex.Text(p.Repl.With))
	}
	var apply func(string) string
	// Versions of bash differ on quotes and "&" in the replacement.
	plainWith := (p.Repl.With == nil || with != "") && !strings.ContainsAny(with, `&\~`)
	if expr != "" && plainWith && !strings.Contains(ex.Scope.Script.Source(p), "///") {
		if re := regexp.MustCompile(expr); !re.MatchString("") {
			re.Longest()
			apply = func(text string) string {
				if p.Repl.All {
					return re.ReplaceAllLiteralString(text, with)
				}
				if match := re.FindStringIndex(text); match != nil {
					return text[:match[0]] + with + text[match[1]:]
				}
				return text
			}
		}
	}
	return ex.mapFields(p, v, operands, apply)
}

// slice handles ${name:offset:length}.
func (ex *Expander) slice(p *syntax.ParamExp, v value.Set, elements bool) value.Set {
	ex.Record.NotPOSIX(p)
	if after := strings.SplitN(ex.Scope.Script.Source(p), ":", 3)[1:]; ex.Scope.IsZsh() && slices.ContainsFunc(after, startsLikeModifier) {
		ex.Record.Unknown(p, "a modifier of zsh")
	}
	bound := func(expr syntax.ArithmExpr, absent int) int {
		if expr == nil {
			return absent
		}
		if n, known := onlyNumber(ex.arithmetic(p, expr)); known {
			return min(n, budget.MaxScript)
		}
		return -1
	}
	offset, length := bound(p.Slice.Offset, -1), bound(p.Slice.Length, budget.MaxScript)
	if offset < 0 || length < 0 || strings.HasSuffix(ex.Scope.Script.Source(p), ":}") {
		ex.State.Jump(state.Abort)
		offset = -1
	}
	if elements {
		return ex.sliceElements(p, v, offset, length)
	}
	if offset < 0 {
		return ex.mapFields(p, v, nil, nil)
	}
	if offset == 0 && length > 0 && match.All(v.Texts(), isPlainWordOrEmpty) {
		return value.Scalar(ex.Holes.Derive(p, pdk.PlainWord, v.Texts()...), "")
	}
	return ex.mapFields(p, v, nil, func(text string) string {
		text = text[min(offset, len(text)):]
		return text[:min(length, len(text))]
	})
}

func startsLikeModifier(text string) bool {
	return text != "" && (text[0] == '&' || syntax.ValidName(text[:1]))
}

func isPlainWordOrEmpty(text string) bool {
	before, h, after, found := steps.CutHole(text)
	return before+after == "" && (!found || h.Shape() == pdk.PlainWord)
}

func (ex *Expander) sliceElements(p *syntax.ParamExp, v value.Set, offset, length int) value.Set {
	if p.Index != nil || p.Param.Value != "@" && p.Param.Value != "*" {
		offset = -1 // arrays can be sparse, and a plain variable is cut by characters
	}
	var result value.Set
	for _, l := range v {
		if offset < 1 || !l.Exact() {
			return value.AnyNumberOf(ex.Holes.AnyText(p, v.Union(ex.State.Get(state.ScriptNameKey)).Texts()...))
		}
		l = l[min(offset-1, len(l)):]
		result = result.Add(l[:min(length, len(l))])
	}
	return result
}
