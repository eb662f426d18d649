package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

func (in *interp) echo(c *builtinCall) outcome {
	if in.stdout == nil {
		return in.done()
	}
	args, end := c.args, "\n"
	if len(args) > 0 && args[0] == (field{text: "-n"}) && in.parent == nil {
		args, end = args[1:], ""
	}
	text := strings.Join(args.texts(), " ")
	// Shells differ on options and on backslashes. A hole that may be any text covers both.
	mayEscape := in.dialect != bash || in.parent != nil
	switch {
	case len(args) == 1 && in.OriginOfText(text).Item != "" && in.lacks(in.OriginOfText(text).Item, `\`) && args.exact():
	case !args.exact(), strings.HasPrefix(text, "-"), pdk.MayBeOption(text),
		mayEscape && (strings.Contains(text, `\`) || !in.lacks(text, `\`)):
		return c.printsAnything()
	}
	in.print(text + end)
	return in.done()
}

func (in *interp) printf(c *builtinCall) outcome {
	target := ""
	if len(c.args) > 2 && c.args[0].text == "-v" && c.args[:2].known() && syntax.ValidName(c.args[1].text) && in.dialect != posix {
		target, c.args = c.args[1].text, c.args[2:]
	}
	args := c.operands()
	if len(args) == 0 {
		return in.done()
	}
	format, values := args[0].text, args[1:]
	// A format can assign with %n, and in zsh it evaluates the arguments of %d.
	verbs, plain := directives(format)
	hasValues := len(values) > 0 || args[0].count != one
	switch {
	case len(args) == len(c.args) && strings.HasPrefix(format, "-") && hasValues,
		hasValues && (!plain || !pdk.Within(format, pdk.Digits) || args[0].count != one):
		return c.mayEvaluate("this format of printf")
	case in.dialect == zsh && hasValues && reshapesFormat(format):
		return c.notUnderstood("an escape that changes this format of printf in zsh")
	case in.dialect == zsh && !numbersAreNumbers(verbs, values):
		return c.mayEvaluate("a value for printf that zsh would evaluate")
	}
	texts := in.formatted(c, format, values)
	if target == "" {
		in.print(texts...)
		return in.done()
	}
	if in.dialect == zsh && in.lookup(target).array || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\x00") }) {
		texts = []string{in.opaque(c.site, texts...)}
	}
	entry := in.st
	in.assign(c.site, target, scalar(texts...))
	return outcome{in.st, in.join(in.st, entry)}
}

// directives returns the conversion letters of a format, and whether they only print.
func directives(format string) (verbs string, plain bool) {
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return verbs, true
		}
		flags := rest
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return strings.ContainsRune("-+ #'.*0123456789", r) || isDigits(string(r)) })
		verbs += strings.Repeat("d", strings.Count(flags[:len(flags)-len(rest)], "*")) // a width that is an argument
		if rest == "" || !strings.Contains("%sbqcdiouxXeEfgG", rest[:1]) {
			return verbs, false
		}
		if format = rest[1:]; rest[0] != '%' {
			verbs += rest[:1]
		}
	}
}

// reshapesFormat reports whether an escape cuts a format short, or may be a "%": zsh decodes escapes first.
func reshapesFormat(format string) bool {
	return strings.Contains(format, `\c`) || strings.Contains(strings.ToLower(format), `\u`) && (strings.Contains(format, "25") || !pdk.Known(format))
}

func numbersAreNumbers(verbs string, values list) bool {
	const textVerbs = "sbqc"
	for i, v := range values {
		numeric := strings.Trim(verbs, textVerbs) != ""
		if numeric && values.exact() {
			numeric = !strings.Contains(textVerbs, string(verbs[i%len(verbs)]))
		}
		if digits := strings.Replace(strings.TrimLeft(v.text, "- "), ".", "", 1); numeric && digits != "" && !isDigits(digits) {
			return false
		}
	}
	return true
}

// formatted works out the output of a format that has only %s.
func (in *interp) formatted(c *builtinCall, format string, values list) []string {
	parts := strings.Split(format, "%s")
	simple := pdk.Known(format) && !strings.HasPrefix(format, "-")
	for i, part := range parts {
		decoded, ok := decodeEscapes(part)
		parts[i], simple = decoded, simple && ok && !strings.Contains(part, "%")
	}
	if simple && len(parts) == 2 && parts[0] == "" && len(values) == 1 && (parts[1] == "\n" || parts[1] == "\x00") && !pdk.MayBeEmpty(values[0].text) && !values.exact() {
		return []string{in.listOf(c.site, values[0].text, parts[1]) + parts[1], parts[1]}
	}
	if !simple || !values.exact() {
		return []string{in.opaque(c.site, c.args.texts()...)}
	}
	var b strings.Builder
	for first := true; first || len(values) > 0 && len(parts) > 1; first = false {
		in.spend(len(format) / 8)
		b.WriteString(parts[0])
		for _, part := range parts[1:] {
			if len(values) > 0 {
				b.WriteString(values[0].text)
				values = values[1:]
			}
			b.WriteString(part)
		}
	}
	return []string{b.String()}
}
