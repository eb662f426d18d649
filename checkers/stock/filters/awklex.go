package filters

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// An awkLexer splits a program into tokens. Whether a slash divides or starts
// a regular expression decides what is code, so wherever gawk, mawk and the
// BSD awk could disagree, it is unsure.
type awkLexer struct {
	scan.Cursor
	tokens scan.Tokens
	unsure bool
	// conditions says of each open parenthesis whether it follows if, while or for.
	conditions      []bool
	closedCondition bool
}

func lexAwk(program string) (ts scan.Tokens, sure bool) {
	l := awkLexer{Cursor: scan.Cursor{Rest: program}, unsure: !pdk.Within(program, pdk.PlainWord)}
	for l.Skip(scan.Blanks); !l.Done(); l.Skip(scan.Blanks) {
		l.token()
	}
	return l.tokens, !l.unsure
}

func (l *awkLexer) emit(kind scan.Kind, text string) {
	l.tokens = append(l.tokens, scan.Token{Kind: kind, Text: text})
}

func (l *awkLexer) last(n int) scan.Token { return l.tokens.At(len(l.tokens) - n) }

func (l *awkLexer) token() {
	start := l.Rest
	switch r := l.Next(); {
	case r == '#':
		l.Line()
	case r == '\\' && l.Accept("\n"):
		// Some awks join the two halves of a name.
		l.unsure = l.unsure || l.last(1).Kind == scan.Word && !l.Done() && scan.IsWordPart(rune(l.Peek()))
	case r == '"':
		l.string()
	case r == '/' && l.startsRegex():
		l.regex()
	case is.Digit(r) || r == '.':
		l.number()
		l.emit(scan.Number, l.Since(start))
	case scan.IsLetter(r):
		l.While(scan.IsWordPart)
		l.emit(scan.Word, l.Since(start))
	default:
		l.unsure = l.unsure || !strings.ContainsRune("\n{}()[];,+-*/%^!<>=|&?:~$", r)
		if len(start) > 1 && is.OneOf(start[:2], "&& || |& >> >= <= == != ++ --") {
			l.Next()
		}
		l.symbol(l.Since(start))
	}
}

func (l *awkLexer) symbol(text string) {
	switch open := len(l.conditions); {
	case text == "(":
		l.conditions = append(l.conditions, l.last(1).Is("if while for"))
	case text == ")" && open > 0:
		l.closedCondition, l.conditions = l.conditions[open-1], l.conditions[:open-1]
	}
	l.emit(scan.Symbol, text)
}

// number leaves the name of `$1OFS` alone. In `0xfsystem`, awks differ on where the name starts.
func (l *awkLexer) number() {
	l.While(func(r rune) bool { return is.Digit(r) || r == '.' })
	if l.Accept("e") || l.Accept("E") {
		l.Skip("+-")
		l.unsure = l.While(is.Digit) == "" || l.unsure
	}
	if l.AtAny("xX") {
		tail := scan.Cursor{Rest: l.Rest[1:]}
		l.unsure = l.unsure || strings.Trim(tail.While(scan.IsWordPart), "0123456789abcdefABCDEF") != ""
	}
}

func (l *awkLexer) string() {
	start := l.Rest
	for !l.Done() && !l.AtAny("\"\n") {
		if l.Next() == '\\' {
			l.Next()
		}
	}
	l.emit(scan.Literal, l.Since(start))
	l.unsure = !l.Accept(`"`) || l.unsure
}

// startsRegex decides about the slash that was just read.
func (l *awkLexer) startsRegex() bool {
	last := l.last(1)
	switch {
	case last.Is("print printf return else do exit"):
		return true
	case last.Kind == scan.Symbol && !last.Is(") ] ++ -- $"):
		return true
	case l.At("="), last.Is("++ -- $ length getline case"), last.Is(")") && l.closedCondition, l.last(2).Is("in"):
		// It cannot start a regular expression that nothing would end.
		line, _, _ := strings.Cut(l.Rest, "\n")
		l.unsure = l.unsure || strings.ContainsAny(line, `/\`)
	}
	return false
}

// regex takes a slash inside brackets as part of the expression. An awk that
// does not is left with an open bracket, and rejects the program.
func (l *awkLexer) regex() {
	start := l.Rest
	odd := false
	for !l.Done() && !l.AtAny("/\n") {
		switch l.Next() {
		case '\\':
			l.Next()
		case '[':
			odd = l.bracket(odd)
		}
	}
	l.emit(scan.Quoted, l.Since(start))
	l.unsure = !l.Accept("/") || l.unsure
	if _, after, closes := strings.Cut(l.Rest, "]"); odd && closes {
		line, _, _ := strings.Cut(after, "\n")
		l.unsure = l.unsure || strings.Contains(line, "/")
	}
}

// bracket reads the rest of a bracket expression. It reports whether this or an
// earlier one is odd: it holds a bracket, so awks may end it in different places.
func (l *awkLexer) bracket(odd bool) bool {
	l.Accept("^")
	odd = l.Accept("]") || odd
	for !l.Done() && !l.AtAny("]\n") {
		switch r := l.Next(); {
		case r == '\\':
			odd = l.Next() == ']' || odd
		case r == '/':
			l.unsure = l.unsure || odd
		case r == '[' && l.Accept(":"):
			l.While(scan.IsLetter)
			l.unsure = !l.Accept(":]") || l.unsure
		case r == '[':
			odd = true
		}
	}
	l.unsure = !l.Accept("]") || l.unsure
	return odd
}
