package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// readOptions is how read was asked to work.
type readOptions struct {
	raw, array bool
	// partial says that it may stop within a line, or read from elsewhere.
	partial   bool
	separator string
}

func (in *interp) readOptions(c *builtinCall) (o readOptions, names []string, ok bool) {
	o.separator = "\n"
	args := c.args.texts()
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]
		flags := strings.TrimLeft(option[1:], "r")
		o.raw = o.raw || len(flags) < len(option)-1
		switch {
		case flags == "" && option != "-":
		case in.dialect == posix:
			return o, nil, false
		case flags == "a" && in.dialect == bash && len(args) == 1, flags == "A" && in.dialect == zsh:
			o.array = true
		case len(args) == 0:
			return o, nil, false
		case flags == "d" && args[0] == "":
			o.separator, args = "\x00", args[1:]
		case flags == "d", flags == "p" && in.dialect == bash,
			in.dialect == bash && len(flags) == 1 && strings.Contains("nNtu", flags) && isDigits(args[0]):
			o.partial, args = true, args[1:]
		default:
			return o, nil, false
		}
	}
	return o, args, c.args.exact() && !slices.ContainsFunc(args, func(name string) bool { return !syntax.ValidName(name) })
}

func (in *interp) read(c *builtinCall) outcome {
	o, names, ok := in.readOptions(c)
	if !ok {
		in.consume(usedBytes)
		return c.mayEvaluate("this use of read")
	}
	separators, known := in.ifs()
	if len(names) == 0 {
		if names = []string{"REPLY"}; in.dialect == bash {
			separators = ""
		}
	}
	if o.partial || !o.raw && slices.ContainsFunc(in.stdin.texts, func(text string) bool { return strings.Contains(text, `\`) }) {
		in.consume(usedBytes)
	}
	finished, unfinished := in.inputRecords(c.site, o.separator, true)
	entry := in.st
	assign := func(lines []string) *state {
		in.st = entry
		values := make([]value, len(names))
		for _, line := range lines {
			words, exact := in.readWords(line, separators, len(names), o)
			for i := range names {
				if exact && known {
					values[i] = values[i].add(list{{text: words[i]}})
				} else {
					values[i] = values[i].add(list{{text: in.opaque(c.site, line)}})
				}
			}
		}
		for i, name := range names {
			if o.array {
				in.store(c.site, name, value{{{in.opaque(c.site, lines...), anyNumber}}}, true)
			} else {
				in.assign(c.site, name, values[i])
			}
		}
		return in.st
	}
	if len(finished) == 0 {
		finished = unfinished
	}
	result := outcome{ok: assign(finished), fail: assign(unfinished)}
	// From a folder or a closed descriptor it assigns nothing.
	if o.partial || in.stdin.mayFail {
		result.fail = in.join(result.fail, entry)
	}
	return result
}

// readWords splits a line among n variables, where all shells do that alike.
func (in *interp) readWords(line, separators string, n int, o readOptions) (words []string, exact bool) {
	special := separators
	if !o.raw {
		special += `\`
	}
	if !in.lacks(line, special) || strings.ContainsAny(line, "\x00") || !o.raw && strings.Contains(line, `\`) {
		if !o.raw {
			in.consume(usedBytes) // a backslash joins lines
		}
		return nil, false
	}
	blanks := strings.Map(func(r rune) rune {
		if strings.ContainsRune(defaultIFS, r) {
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

func (in *interp) mapfile(c *builtinCall) outcome {
	options, ok := c.options("t")
	if in.dialect != bash || !ok || len(c.args) != 1 || !c.args.known() {
		c.mayCallBack()
		return c.notUnderstood("this use of " + c.name)
	}
	finished, unfinished := in.inputRecords(c.site, "\n", false)
	lines := slices.Concat(finished, slices.DeleteFunc(slices.Clone(unfinished), func(text string) bool { return text == "" }))
	item := in.oneOf(c.site, lines)
	if options == "" {
		item = in.opaque(c.site, lines...)
	}
	in.store(c.site, c.args[0].text, value{{{item, anyNumber}}}, true)
	return in.done()
}
