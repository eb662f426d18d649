package builtin

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
)

// readOptions is how read was asked to work.
type readOptions struct {
	raw, array bool
	// partial says that it may stop within a line, or read from elsewhere.
	partial   bool
	separator string
}

func (c *call) parseReadOptions() (o readOptions, names []string, ok bool) {
	o.separator = "\n"
	args := c.args.Texts()
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]
		flags := strings.TrimLeft(option[1:], "r")
		o.raw = o.raw || len(flags) < len(option)-1
		inBash := c.Scope.IsBash()
		switch {
		case flags == "" && option != "-":
		case c.Scope.IsPOSIX():
			return o, nil, false
		case flags == "a" && inBash && len(args) == 1, flags == "A" && !inBash:
			o.array = true
		case len(args) == 0:
			return o, nil, false
		case flags == "d" && args[0] == "":
			o.separator, args = "\x00", args[1:]
		case flags == "d", inBash && flags == "p", inBash && match.OneOf(flags, "n", "N", "t", "u") && value.IsDigits(args[0]):
			o.partial, args = true, args[1:]
		default:
			return o, nil, false
		}
	}
	return o, args, c.args.Exact() && match.All(args, syntax.ValidName)
}

func (c *call) read() state.Outcome {
	o, names, ok := c.parseReadOptions()
	if !ok {
		c.Scope.Stdin.Consume(state.UsedBytes)
		return c.mayEvaluate("this use of read")
	}
	separators, known := c.State.IFS()
	if len(names) == 0 {
		if names = []string{"REPLY"}; c.Scope.IsBash() {
			separators = ""
		}
	}
	if o.partial || !o.raw && slices.ContainsFunc(c.Scope.Stdin.Texts, func(text string) bool { return strings.Contains(text, `\`) }) {
		c.Scope.Stdin.Consume(state.UsedBytes)
	}
	finished, unfinished := c.Input.Take(c.site, o.separator, true)
	entry := c.State.Current
	assign := func(lines []string) *state.Snapshot {
		c.State.Current = entry
		values := make([][]string, len(names))
		for _, line := range lines {
			words, exact := c.readWords(line, separators, len(names), o)
			for i := range names {
				if exact && known {
					values[i] = value.AddTexts(values[i], words[i])
				} else {
					values[i] = value.AddTexts(values[i], c.Holes.AnyText(c.site, line))
				}
			}
		}
		for i, name := range names {
			if o.array {
				c.Expand.Store(c.site, name, value.AnyNumberOf(c.Holes.AnyText(c.site, lines...)), true)
			} else {
				c.Expand.Assign(c.site, name, value.Scalar(values[i]...))
			}
		}
		return c.State.Current
	}
	if len(finished) == 0 {
		finished = unfinished
	}
	result := state.Outcome{OK: assign(finished), Fail: assign(unfinished)}
	// From a folder or a closed descriptor it assigns nothing.
	if o.partial || c.Scope.Stdin.MayFail {
		result.Fail = c.State.Join(result.Fail, entry)
	}
	return result
}

// readWords splits a line among n variables, where all shells do that alike.
func (r *Runner) readWords(line, separators string, n int, o readOptions) (words []string, exact bool) {
	special := separators
	if !o.raw {
		special += `\`
	}
	escapes := !o.raw && strings.Contains(line, `\`)
	if !r.Files.HolesLack(line, special) || strings.Contains(line, "\x00") || escapes {
		if !o.raw {
			r.Scope.Stdin.Consume(state.UsedBytes) // a backslash joins lines
		}
		return nil, false
	}
	blanks := strings.Map(func(r rune) rune {
		if strings.ContainsRune(state.DefaultIFS, r) {
			return r
		}
		return -1
	}, separators)
	if blanks != "" && blanks != separators && strings.ContainsAny(line, blanks) {
		return nil, false
	}
	line = strings.Trim(line, blanks)
	for range n - 1 {
		end := strings.IndexAny(line, separators)
		if end < 0 {
			words, line = append(words, line), ""
		} else {
			words, line = append(words, line[:end]), strings.TrimLeft(line[end+1:], blanks)
		}
	}
	// Shells differ on a separator at the very end.
	return append(words, line), strings.TrimRight(line, separators) == line
}

func (c *call) mapfile() state.Outcome {
	options, ok := c.options("t")
	if hasName := len(c.args) == 1 && c.args.Known(); !c.Scope.IsBash() || !ok || !hasName {
		c.judgeCallback()
		return c.notUnderstood("this use of " + c.name)
	}
	finished, unfinished := c.Input.Take(c.site, "\n", false)
	lines := slices.Concat(finished, slices.DeleteFunc(slices.Clone(unfinished), func(text string) bool { return text == "" }))
	item := c.Holes.OneOf(c.site, lines)
	if options == "" {
		item = c.Holes.AnyText(c.site, lines...)
	}
	c.Expand.Store(c.site, c.args[0].Text, value.AnyNumberOf(item), true)
	return c.State.Done()
}
