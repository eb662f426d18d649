package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// maxFolded is the longest text that string operations are carried out on.
const maxFolded = 512

// mapFields applies a string operation to each field. Without one, or for text
// that depends on the locale or is not known, the result is any text.
func (in *interp) mapFields(site syntax.Node, v value, operands []string, apply func(string) string) value {
	var result value
	for _, l := range v {
		mapped := slices.Clone(l)
		for i, f := range l {
			if results := in.applyToMembers(f.text, apply); results != nil {
				mapped[i].text = in.oneOf(site, results)
			} else {
				mapped[i].text = in.opaque(site, append(operands, f.text)...)
			}
		}
		if len(l) == 0 && (apply == nil || apply("") != "") {
			result = result.add(list{{text: in.opaque(site, operands...)}})
		}
		result = result.add(mapped)
	}
	return result
}

func (in *interp) applyToMembers(text string, apply func(string) string) (results []string) {
	if apply == nil {
		return nil
	}
	for _, member := range in.members(text) {
		if len(member) > maxFolded || !isASCII(member) {
			return nil
		}
		in.spend(len(member))
		results = append(results, apply(member))
	}
	return results
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// pattern returns the regular expression of a pattern that all shells read alike, or "".
func (in *interp) pattern(w *syntax.Word, at place) (expr string, texts []string) {
	if w == nil {
		return "", nil
	}
	if at.quoted && strings.Contains(in.script.source(w), "'") && strings.ContainsAny(in.script.source(w), "$`}\"") {
		in.unknown(w, "single quotes inside a quoted ${...}")
	}
	ways := in.expand(w, w.Parts, place{})
	in.show(w, ways.texts()...) // zsh quotes a bad pattern in its error
	if strings.ContainsAny(outlineOf(w.Parts), "{}") {
		in.unknown(w, "braces inside ${...}")
	}
	if len(ways) != 1 || at.heredoc || strings.ContainsAny(outlineOf(w.Parts), `~\`) {
		return "", ways.texts()
	}
	glob := ""
	for _, p := range ways[0] {
		if !isASCII(p.text) || p.starts || p.count != one || p.globs && strings.ContainsAny(p.text, `[\()|<^#%`) {
			return "", ways.texts()
		}
		if p.globs {
			glob += p.text
		} else {
			glob += disk.Escape(p.text)
		}
	}
	if expr, err := pattern.Regexp(glob, 0); err == nil && glob != "" && len(glob) <= maxFolded {
		return "(?s:" + expr + ")", nil
	}
	return "", ways.texts()
}

// transform handles trimming, letter case and ${name@op}.
func (in *interp) transform(p *syntax.ParamExp, v value, at place) value {
	expr, operands := in.pattern(p.Exp.Word, at)
	var apply func(string) string
	switch op := p.Exp.Op; op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if expr != "" {
			whole := regexp.MustCompile("^" + expr + "$")
			apply = func(text string) string { return trim(text, whole, op) }
		}
	case syntax.UpperAll, syntax.LowerAll, syntax.UpperFirst, syntax.LowerFirst:
		in.notPOSIX(p)
		if in.dialect == zsh {
			in.jump(aborts)
		} else if p.Exp.Word == nil && op == syntax.UpperAll {
			apply = strings.ToUpper
		} else if p.Exp.Word == nil && op == syntax.LowerAll {
			apply = strings.ToLower
		}
	default:
		if op == syntax.OtherParamOps && in.dialect == bash && p.Exp.Word != nil && slices.Contains([]string{"Q", "U", "u", "L"}, p.Exp.Word.Lit()) {
			in.jump(aborts) // old versions lack them
		} else {
			in.evaluates(p, "this expansion, which can evaluate a value", v.texts()...)
		}
	}
	return in.mapFields(p, v, operands, apply)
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
func (in *interp) replace(p *syntax.ParamExp, v value, at place) value {
	in.notPOSIX(p)
	expr, operands := in.pattern(p.Repl.Orig, at)
	_, unknownParts := in.pattern(p.Repl.With, at)
	with := ""
	if p.Repl.With != nil {
		with = p.Repl.With.Lit()
		operands = slices.Concat(operands, unknownParts, in.text(p.Repl.With))
	}
	var apply func(string) string
	// Versions of bash differ on quotes and "&" in the replacement.
	if expr != "" && (p.Repl.With == nil || with != "") && !strings.ContainsAny(with, `&\~`) && !strings.Contains(in.script.source(p), "///") {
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
	return in.mapFields(p, v, operands, apply)
}

// slice handles ${name:offset:length}.
func (in *interp) slice(p *syntax.ParamExp, v value, elements bool) value {
	in.notPOSIX(p)
	if after := strings.SplitN(in.script.source(p), ":", 3)[1:]; in.dialect == zsh && slices.ContainsFunc(after, startsLikeModifier) {
		in.unknown(p, "a modifier of zsh")
	}
	bound := func(expr syntax.ArithmExpr, absent int) int {
		if expr == nil {
			return absent
		}
		if texts := in.arithmetic(p, expr); len(texts) == 1 {
			if n, err := strconv.Atoi(texts[0]); err == nil {
				return min(n, MaxScript)
			}
		}
		return -1
	}
	offset, length := bound(p.Slice.Offset, -1), bound(p.Slice.Length, MaxScript)
	if offset < 0 || length < 0 || strings.HasSuffix(in.script.source(p), ":}") {
		in.jump(aborts)
		offset = -1
	}
	if elements {
		return in.sliceElements(p, v, offset, length)
	}
	if offset < 0 {
		return in.mapFields(p, v, nil, nil)
	}
	if offset == 0 && length > 0 && !slices.ContainsFunc(v.texts(), func(text string) bool { return text != "" && !isPlainWordHole(text) }) {
		return scalar(in.derive(p, pdk.PlainWord, v.texts()...), "")
	}
	return in.mapFields(p, v, nil, func(text string) string {
		text = text[min(offset, len(text)):]
		return text[:min(length, len(text))]
	})
}

func startsLikeModifier(text string) bool {
	return text != "" && (text[0] == '&' || syntax.ValidName(text[:1]))
}

func isPlainWordHole(text string) bool {
	before, h, after, found := steps.CutHole(text)
	return found && before+after == "" && h.Shape() == pdk.PlainWord
}

func (in *interp) sliceElements(p *syntax.ParamExp, v value, offset, length int) value {
	if p.Index != nil || p.Param.Value != "@" && p.Param.Value != "*" {
		offset = -1 // arrays can be sparse, and a plain variable is cut by characters
	}
	var result value
	for _, l := range v {
		if offset < 1 || !l.exact() {
			return value{{{in.opaque(p, v.union(in.get(scriptName)).texts()...), anyNumber}}}
		}
		l = l[min(offset-1, len(l)):]
		result = result.add(l[:min(length, len(l))])
	}
	return result
}
