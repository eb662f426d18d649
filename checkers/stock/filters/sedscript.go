package filters

import (
	"strings"
	"unicode/utf8"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// A sedScript is what parsing found, up to the first error.
type sedScript struct {
	reads, writes, commands []string
	runsInput               bool
	// rewrites says that the output is more than a choice of input lines.
	rewrites bool
	// prints says that there may be output in spite of -n.
	prints bool
	// invalid says that sed rejects the script. It has opened the writes by then.
	invalid bool
	// unsure says that some sed may read the script in another way.
	unsure bool
}

type sedParser struct {
	scan.Cursor
	sedScript
	bsd bool
}

// parseSed reads a script as GNU sed does, or as BSD's. Braces need not
// balance: they change where commands apply, not what the commands are.
func parseSed(text string, bsd bool) sedScript {
	p := sedParser{Cursor: scan.Cursor{Rest: text}, bsd: bsd}
	p.unsure = !pdk.Within(text, pdk.PlainWord)
	for p.Skip(" \t\n;"); !p.Done() && !p.invalid; p.Skip(" \t\n;") {
		p.address()
		if p.Accept(",") {
			p.address()
		}
		p.Skip(" \t!")
		if !p.invalid {
			p.command()
		}
	}
	return p.sedScript
}

func (p *sedParser) address() {
	p.Skip(scan.Blanks)
	if p.At("/") || p.Accept(`\`) {
		p.delimited(p.delimiter(), true)
		p.Skip(" \tIM")
		return
	}
	p.While(func(r rune) bool { return is.Digit(r) || strings.ContainsRune("$+~ \t", r) })
}

func (p *sedParser) command() {
	name := p.Next()
	if p.bsd && strings.ContainsRune("eFLQRTvWz", name) {
		p.invalid = true
		return
	}
	p.rewrites = p.rewrites || !strings.ContainsRune("{}#dpqQ", name)
	p.prints = p.prints || !strings.ContainsRune("{}#dsy", name)
	switch name {
	case '{', '}':
	case '#':
		p.Line()
	case '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
		p.end()
	case 'l', 'L', 'q', 'Q': // L fails only when it runs, after w has made its file
		p.Skip(scan.Blanks)
		p.While(is.Digit)
		p.end()
	case ':', 'b', 't', 'T', 'v':
		p.label()
	case 'a', 'i', 'c':
		p.Skip(scan.Blanks)
		if p.invalid = p.bsd && !p.At(`\`); !p.invalid {
			p.text()
		}
	case 'r', 'R':
		p.reads = append(p.reads, p.fileName())
	case 'w', 'W':
		p.writes = append(p.writes, p.fileName())
	case 'e':
		if command := strings.TrimSpace(p.text()); command != "" {
			p.commands = append(p.commands, command)
		} else {
			p.runsInput = true
		}
	case 's':
		p.substitute()
	case 'y':
		p.transliterate()
	default:
		p.reject(name)
	}
}

// reject ends the parse at r. A hole or a rare blank there may yet be valid.
func (p *sedParser) reject(r rune) {
	p.invalid = true
	isControl := 0 < r && r < ' '
	p.unsure = p.unsure || r >= utf8.RuneSelf || isControl
}

func (p *sedParser) end() {
	p.Skip(scan.Blanks)
	if !p.invalid && !p.Done() && !p.AtAny("\n;}#") {
		p.reject(p.Next())
	}
}

// label reads a label. BSD's is the rest of the line, and GNU's versions differ
// on what ends one, so only a plain name before a plain end is certain.
func (p *sedParser) label() {
	if p.bsd {
		p.Line()
		return
	}
	p.Skip(scan.Blanks)
	p.While(func(r rune) bool { return scan.IsWordPart(r) || r == '-' || r == '.' })
	p.Skip(" \t}")
	p.unsure = p.unsure || !p.Done() && !p.AtAny(";\n")
}

// text reads up to a line end that no backslash escapes.
func (p *sedParser) text() string {
	start := p.Rest
	for !p.Done() && !p.At("\n") {
		if p.Next() == '\\' {
			// BSD lets blanks follow the backslash of `a\`.
			if p.bsd && p.Since(start) == `\` {
				p.Skip(scan.Blanks)
			}
			p.Next()
		}
	}
	return p.Since(start)
}

func (p *sedParser) fileName() string {
	p.Skip(scan.Blanks)
	name := p.Line()
	p.unsure = p.unsure || name == ""
	return name
}

func (p *sedParser) substitute() {
	delimiter := p.delimiter()
	p.delimited(delimiter, true)
	p.delimited(delimiter, false)
	for !p.invalid {
		p.While(func(r rune) bool { return is.Digit(r) || strings.ContainsRune("giImM \t", r) })
		switch {
		case p.Accept("p"):
			p.prints = true
		case !p.bsd && p.Accept("e"):
			p.runsInput = true
		case p.Accept("w"):
			p.writes = append(p.writes, p.fileName())
			return
		default:
			p.end()
			return
		}
	}
}

func (p *sedParser) transliterate() {
	delimiter := p.delimiter()
	for range 2 {
		start := p.Rest
		p.delimited(delimiter, false)
		// Older BSDs look for bracket expressions here too.
		part := p.Since(start)
		p.unsure = p.unsure || p.bsd && strings.LastIndex(part, "[") > strings.LastIndex(part, "]")
	}
	p.end()
}

func (p *sedParser) delimiter() rune {
	r := p.Next()
	p.unsure = p.unsure || r >= utf8.RuneSelf || strings.ContainsRune("[]\\\n", r)
	return r
}

// delimited reads a regular expression or a replacement, and its closing delimiter.
func (p *sedParser) delimited(delimiter rune, regex bool) {
	start := p.Rest
	for !p.invalid {
		switch r := p.Next(); {
		case r == 0 || r == '\n':
			p.invalid = true
		case r == '\\':
			p.Next()
		case r == '[' && regex:
			p.bracket()
		case r == delimiter:
			if scan.IsWordPart(delimiter) || strings.ContainsRune(".+-", delimiter) {
				p.unsure = p.unsure || !pdk.Known(p.Since(start))
			}
			return
		}
	}
}

// bracket reads the rest of a bracket expression, in which neither a
// backslash nor the delimiter is special.
func (p *sedParser) bracket() {
	p.Accept("^")
	p.Accept("]")
	for !p.invalid && !p.Accept("]") {
		switch r := p.Next(); {
		case r == 0 || r == '\n':
			p.invalid = true
		case r == '[' && p.AtAny(":.="):
			mark := string(p.Next())
			name := p.While(scan.IsLetter)
			p.unsure = !p.Accept(mark+"]") || name == "" || p.unsure
		}
	}
}
