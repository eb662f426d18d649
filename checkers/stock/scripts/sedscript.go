package scripts

import (
	"strings"
	"unicode/utf8"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

// A sedScript is what parsing found, up to the first error.
type sedScript struct {
	reads, writes, commands []string
	runsInput               bool
	// rewrites says that the output is more than a choice of input lines.
	rewrites bool
	// invalid says that sed rejects the script. It has opened the writes by then.
	invalid bool
	// unsure says that some sed may read the script in another way.
	unsure bool
}

type sedParser struct {
	cursor
	sedScript
	bsd bool
}

// parseSed reads a script as GNU sed does, or as BSD's. Braces need not
// balance: they change where commands apply, not what the commands are.
func parseSed(text string, bsd bool) sedScript {
	p := sedParser{cursor: cursor{text}, bsd: bsd}
	p.unsure = !pdk.Within(text, pdk.PlainWord)
	for p.skip(" \t\n;"); !p.done() && !p.invalid; p.skip(" \t\n;") {
		p.address()
		if p.accept(",") {
			p.address()
		}
		p.skip(" \t!")
		if !p.invalid {
			p.command()
		}
	}
	return p.sedScript
}

func (p *sedParser) address() {
	p.skip(blanks)
	if p.at("/") || p.accept(`\`) {
		p.delimited(p.delimiter(), true)
		p.skip(" \tIM")
		return
	}
	p.while(func(r rune) bool { return is.Digit(r) || strings.ContainsRune("$+~ \t", r) })
}

func (p *sedParser) command() {
	name := p.next()
	if p.bsd && strings.ContainsRune("eFLQRTvWz", name) {
		p.invalid = true
		return
	}
	p.rewrites = p.rewrites || !strings.ContainsRune("{}#dpqQ", name)
	switch name {
	case '{', '}':
	case '#':
		p.line()
	case '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
		p.end()
	case 'l', 'L', 'q', 'Q': // L fails only when it runs, after w has made its file
		p.skip(blanks)
		p.while(is.Digit)
		p.end()
	case ':', 'b', 't', 'T', 'v':
		p.label()
	case 'a', 'i', 'c':
		p.skip(blanks)
		if p.invalid = p.bsd && !p.at(`\`); !p.invalid {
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
	p.unsure = p.unsure || r >= utf8.RuneSelf || 0 < r && r < ' '
}

func (p *sedParser) end() {
	p.skip(blanks)
	if !p.invalid && !p.done() && !p.atAny("\n;}#") {
		p.reject(p.next())
	}
}

// label reads a label. BSD's is the rest of the line, and GNU's versions differ
// on what ends one, so only a plain name before a plain end is certain.
func (p *sedParser) label() {
	if p.bsd {
		p.line()
		return
	}
	p.skip(blanks)
	p.while(func(r rune) bool { return isWordPart(r) || r == '-' || r == '.' })
	p.skip(" \t}")
	p.unsure = p.unsure || !p.done() && !p.atAny(";\n")
}

// text reads up to a line end that no backslash escapes.
func (p *sedParser) text() string {
	start := p.rest
	for !p.done() && !p.at("\n") {
		if p.next() == '\\' {
			// BSD lets blanks follow the backslash of `a\`.
			if p.bsd && p.since(start) == `\` {
				p.skip(blanks)
			}
			p.next()
		}
	}
	return p.since(start)
}

func (p *sedParser) fileName() string {
	p.skip(blanks)
	name := p.line()
	p.unsure = p.unsure || name == ""
	return name
}

func (p *sedParser) substitute() {
	delimiter := p.delimiter()
	p.delimited(delimiter, true)
	p.delimited(delimiter, false)
	for !p.invalid {
		p.while(func(r rune) bool { return is.Digit(r) || strings.ContainsRune("gpiImM \t", r) })
		switch {
		case !p.bsd && p.accept("e"):
			p.runsInput = true
		case p.accept("w"):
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
		start := p.rest
		p.delimited(delimiter, false)
		// Older BSDs look for bracket expressions here too.
		part := p.since(start)
		p.unsure = p.unsure || p.bsd && strings.LastIndex(part, "[") > strings.LastIndex(part, "]")
	}
	p.end()
}

func (p *sedParser) delimiter() rune {
	r := p.next()
	p.unsure = p.unsure || r >= utf8.RuneSelf || strings.ContainsRune("[]\\\n", r)
	return r
}

// delimited reads a regular expression or a replacement, and its closing delimiter.
func (p *sedParser) delimited(delimiter rune, regex bool) {
	start := p.rest
	for !p.invalid {
		switch r := p.next(); {
		case r == 0 || r == '\n':
			p.invalid = true
		case r == '\\':
			p.next()
		case r == '[' && regex:
			p.bracket()
		case r == delimiter:
			if isWordPart(delimiter) || strings.ContainsRune(".+-", delimiter) {
				p.unsure = p.unsure || !pdk.Known(p.since(start))
			}
			return
		}
	}
}

// bracket reads the rest of a bracket expression, in which neither a
// backslash nor the delimiter is special.
func (p *sedParser) bracket() {
	p.accept("^")
	p.accept("]")
	for !p.invalid && !p.accept("]") {
		switch r := p.next(); {
		case r == 0 || r == '\n':
			p.invalid = true
		case r == '[' && p.atAny(":.="):
			mark := string(p.next())
			name := p.while(isLetter)
			p.unsure = !p.accept(mark+"]") || name == "" || p.unsure
		}
	}
}
