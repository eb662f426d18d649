package pdk

import (
	"slices"
	"strings"
)

// StdinPath is the usual name of standard input as a file.
const StdinPath = "/dev/stdin"

// IsStdinPath reports whether a path leads to the standard input of whoever opens it.
func IsStdinPath(path string) bool {
	return path == StdinPath || path == "/dev/fd/0" || path == "/proc/self/fd/0"
}

// IsStdin reports whether a file argument means standard input, for a program that takes "-" for it.
func IsStdin(arg string) bool { return arg == "-" || IsStdinPath(arg) }

// ignoresStdin reports whether the call has a subject of its own, and no effect that could use standard input.
func (c *Call) ignoresStdin() bool {
	hasSubject := c.OwnSubject || c.Prints != nil && c.Prints.Kind == Line
	for _, e := range c.Effects {
		looks := e.Kind == Read || e.Kind == List
		switch {
		case e.Kind == Compute:
		case e.Code != nil && !e.Code.FromStdin: // that is for the language's checker to say
		case e.Kind == Query, looks && (len(e.Paths) > 0 || c.OwnSubject):
			hasSubject = true
		case e.When == nil:
			return false
		}
	}
	return hasSubject && c.Understood() && !slices.ContainsFunc(c.Request.Args, MayBeStdin)
}

// MayBeStdin reports whether an argument could stand for standard input. It errs towards yes.
func MayBeStdin(arg string) bool {
	switch {
	case MayBeOption(arg), strings.HasPrefix(arg, "--batch"), strings.Contains(arg, "stdin"), strings.Contains(arg, "fd/0"):
		return true
	case strings.HasSuffix(arg, "=-"), strings.HasSuffix(arg, "@-"):
		return true
	}
	return arg != "--" && strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "-")
}
