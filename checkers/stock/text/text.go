package text

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func bat(c *pdk.Call) {
	if len(c.Operands) > 0 && c.Operands[0] == "cache" {
		c.DoubtVerb("cache")
	}
}

// inputLine returns the input of a filter, if that is one line in which only numbers are unknown.
// Of no input, these filters print nothing.
func inputLine(c *pdk.Call) (line string, ok bool) {
	if c.Request.Stdin == nil {
		return "", false
	}
	if *c.Request.Stdin == "" {
		c.Prints = &pdk.Output{Kind: pdk.Input}
	}
	line, ok = strings.CutSuffix(*c.Request.Stdin, "\n")
	return line, ok && !strings.ContainsAny(line, "\n\x00") && pdk.Within(line, pdk.Digits)
}

func cut(c *pdk.Call) {
	delimiter, field := c.Value("-d"), c.Value("-f")
	isPlainDelimiter := len(delimiter) == 1 && strings.Contains(" :,|=/.", delimiter)
	picksOneField := len(c.Flags) == 2 && is.OneOf(field, "1 2 3 4 5 6 7 8 9")
	if len(c.Operands) > 0 || !isPlainDelimiter || !picksOneField {
		return
	}
	// BSD pads a count with blanks, so the fields after one are in doubt.
	if line, ok := inputLine(c); ok && (field == "1" || pdk.Known(line)) {
		fields := strings.Split(line, delimiter)
		if n := int(field[0] - '1'); n < len(fields) {
			report.Line(c, fields[n])
		}
	}
}

func headOrTail(c *pdk.Call) {
	takesOneLine := len(c.Flags) == 1 && c.Flags[0].Is("-NUM", "-n") && c.Flags[0].Value() == "1"
	if takesOneLine && c.Prints != nil && len(c.Operands) == 0 {
		c.Prints.AtMostOne = true
	}
}

// tr is followed where it strips the blanks around a count.
func tr(c *pdk.Call) {
	namesBlanks := len(c.Operands) == 1 && (c.Operands[0] == " " || c.Operands[0] == "[:blank:]")
	if len(c.Flags) == 1 && c.Has("-d") && namesBlanks {
		if line, ok := inputLine(c); ok && is.Number(line) {
			report.Line(c, line)
		}
	}
}

// diff compares the files directly in a folder even without -r.
func diff(c *pdk.Call) {
	filter := report.Excluding(c.Values("-x"))
	filter.Follow = !c.Has("--no-dereference")
	if !c.Has("-r") {
		filter.Depth = 1
	}
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Tree != nil {
			e.Tree, e.Quiet = filter, c.Has("-q")
		}
	}
}

// less runs an argument that starts with a plus as a command.
func less(c *pdk.Call) {
	for _, arg := range c.Operands {
		if command, ok := strings.CutPrefix(arg, "+"); ok && !is.OneOf(command, "G F") && !is.Number(command) {
			c.NotUnderstood("the command " + arg)
		}
	}
}

func sort(c *pdk.Call) {
	if c.Prints != nil && c.Has("-z") {
		c.Prints.Split = pdk.Nul
	}
}

func wc(c *pdk.Call) {
	switch {
	case len(c.Flags) != 1 || !c.Only("-l", "-w", "-c", "-m", "-L"):
	case len(c.Operands) == 0:
		report.Line(c, pdk.Number)
	case len(c.Operands) == 1:
		report.Line(c, pdk.Number+" "+c.Operands[0])
	}
}
