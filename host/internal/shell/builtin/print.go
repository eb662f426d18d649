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

func (c *call) echo() state.Outcome {
	if c.Scope.Stdout == nil && !c.args.Known() { // known text may be what a file gets
		return c.State.Done()
	}
	args, end := c.args, "\n"
	if decodes := args.StartsWith("-e") && args.Known() && (c.Scope.Stdout == nil || c.State.Following); decodes {
		if text, ok := parse.Decode(strings.Join(args[1:].Texts(), " "), printfEscape); ok {
			c.State.Print(text + end)
			return c.State.Done()
		}
	}
	if args.StartsWith("-n") && c.Scope.Parent == nil {
		args, end = args[1:], ""
	}
	text := strings.Join(args.Texts(), " ")
	// Shells differ on options and on backslashes. A hole that may be any text covers both.
	mayEscape := !c.Scope.IsBash() || c.Scope.Parent != nil
	item := c.Holes.OriginOfText(text).Item
	isList := len(args) == 1 && item != ""
	switch {
	case isList && c.Files.HolesLack(item, `\`) && args.Exact():
	case !args.Exact(), value.IsOptionLike(text), mayEscape && c.Files.MayContain(text, `\`):
		return c.printsAnything()
	}
	c.State.Print(text + end)
	return c.State.Done()
}

func (c *call) printf() state.Outcome {
	target := ""
	if assigns := len(c.args) > 2 && c.args.StartsWith("-v") && !c.Scope.IsPOSIX(); assigns && isName(c.args[1]) {
		target, c.args = c.args[1].Text, c.args[2:]
	}
	args := c.operands()
	if len(args) == 0 {
		return c.State.Done()
	}
	format, values := args[0].Text, args[1:]
	// A format can assign with %n, and in zsh it evaluates the arguments of %d.
	verbs, plain := directives(format)
	plain = plain && pdk.Within(format, pdk.Digits) && args[0].Count == value.One
	isOption := len(args) == len(c.args) && strings.HasPrefix(format, "-")
	hasValues := len(values) > 0 || args[0].Count != value.One
	switch {
	case hasValues && (isOption || !plain):
		return c.mayEvaluate("this format of printf")
	case c.Scope.IsZsh() && hasValues && reshapesFormat(format):
		return c.notUnderstood("an escape that changes this format of printf in zsh")
	case c.Scope.IsZsh() && !numbersAreNumbers(verbs, values):
		return c.mayEvaluate("a value for printf that zsh would evaluate")
	}
	texts := c.formatted(format, values)
	if target == "" {
		c.State.Print(texts...)
		return c.State.Done()
	}
	if c.Scope.IsZsh() && c.State.Lookup(target).Array || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\x00") }) {
		texts = []string{c.Holes.AnyText(c.site, texts...)}
	}
	entry := c.State.Current
	c.Expand.Assign(c.site, target, value.Scalar(texts...))
	return state.Outcome{OK: c.State.Current, Fail: c.State.Join(c.State.Current, entry)}
}

func isName(f value.Field) bool { return f.Count == value.One && syntax.ValidName(f.Text) }

// directives returns the conversion letters of a format, and whether they only print.
func directives(format string) (verbs string, plain bool) {
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return verbs, true
		}
		flags := rest
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return strings.ContainsRune("-+ #'.*0123456789", r) || value.IsDigits(string(r)) })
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
	mayBePercent := match.AnySubstring(format, `\u`, `\U`) && (strings.Contains(format, "25") || !pdk.Known(format))
	return mayBePercent || strings.Contains(format, `\c`)
}

func numbersAreNumbers(verbs string, values value.List) bool {
	const textVerbs = "sbqc"
	for i, v := range values {
		numeric := strings.Trim(verbs, textVerbs) != ""
		if numeric && values.Exact() {
			numeric = !strings.Contains(textVerbs, string(verbs[i%len(verbs)]))
		}
		if digits := strings.Replace(strings.TrimLeft(v.Text, "- "), ".", "", 1); numeric && digits != "" && !value.IsDigits(digits) {
			return false
		}
	}
	return true
}

// formatted works out the output of a format that has only %s.
func (c *call) formatted(format string, values value.List) []string {
	parts := strings.Split(format, "%s")
	simple := pdk.Known(format) && !strings.HasPrefix(format, "-")
	for i, part := range parts {
		decoded, ok := parse.Decode(part, printfEscape)
		parts[i], simple = decoded, simple && ok && !strings.Contains(part, "%")
	}
	onePerLine := len(parts) == 2 && parts[0] == "" && match.OneOf(parts[1], "\n", "\x00")
	isList := len(values) == 1 && !values.Exact() && !pdk.MayBeEmpty(values[0].Text)
	if simple && onePerLine && isList {
		return []string{c.Holes.ListOf(c.site, values[0].Text, parts[1]) + parts[1], parts[1]}
	}
	if !simple || !values.Exact() {
		return []string{c.Holes.AnyText(c.site, c.args.Texts()...)}
	}
	var b strings.Builder
	for first := true; first || len(values) > 0 && len(parts) > 1; first = false {
		c.Budget.Spend(len(format) / 8)
		b.WriteString(parts[0])
		for _, part := range parts[1:] {
			if len(values) > 0 {
				b.WriteString(values[0].Text)
				values = values[1:]
			}
			b.WriteString(part)
		}
	}
	return []string{b.String()}
}

// printfEscape decodes the escapes that all shells agree on.
func printfEscape(after string) (char byte, size int) {
	if i := strings.IndexByte(`abfnrtv\`, after[0]); i >= 0 {
		return "\a\b\f\n\r\t\v\\"[i], 1
	}
	if after[0] == '0' && strings.IndexAny(after[1:], "01234567") != 0 {
		return 0, 1
	}
	return 0, 0
}
