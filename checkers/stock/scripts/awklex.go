package scripts

import (
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

// An awkLexer splits a program into tokens. Whether a slash divides or starts
// a regular expression decides what is code, so wherever gawk, mawk and the
// BSD awk could disagree, it is unsure.
type awkLexer struct {
	cursor
	tokens tokens
	unsure bool
	// conditions says of each open parenthesis whether it follows if, while or for.
	conditions      []bool
	closedCondition bool
}

func lexAwk(program string) (ts tokens, sure bool) {
	l := awkLexer{cursor: cursor{program}, unsure: !pdk.Within(program, pdk.PlainWord)}
	for l.skip(blanks); !l.done(); l.skip(blanks) {
		l.token()
	}
	return l.tokens, !l.unsure
}

func (l *awkLexer) emit(kind tokenKind, text string) { l.tokens = append(l.tokens, token{kind, text}) }

func (l *awkLexer) last(n int) token { return l.tokens.at(len(l.tokens) - n) }

func (l *awkLexer) token() {
	start := l.rest
	switch r := l.next(); {
	case r == '#':
		l.line()
	case r == '\\' && l.accept("\n"):
		// Some awks join the two halves of a name.
		l.unsure = l.unsure || l.last(1).kind == word && !l.done() && isWordPart(rune(l.peek()))
	case r == '"':
		l.string()
	case r == '/' && l.startsRegex():
		l.regex()
	case is.Digit(r) || r == '.':
		l.number()
		l.emit(number, l.since(start))
	case isLetter(r):
		l.while(isWordPart)
		l.emit(word, l.since(start))
	default:
		l.unsure = l.unsure || !strings.ContainsRune("\n{}()[];,+-*/%^!<>=|&?:~$", r)
		if len(start) > 1 && is.OneOf(start[:2], "&& || |& >> >= <= == != ++ --") {
			l.next()
		}
		l.symbol(l.since(start))
	}
}

func (l *awkLexer) symbol(text string) {
	switch open := len(l.conditions); {
	case text == "(":
		l.conditions = append(l.conditions, l.last(1).is("if while for"))
	case text == ")" && open > 0:
		l.closedCondition, l.conditions = l.conditions[open-1], l.conditions[:open-1]
	}
	l.emit(symbol, text)
}

// number leaves the name of `$1OFS` alone. In `0xfsystem`, awks differ on where the name starts.
func (l *awkLexer) number() {
	l.while(func(r rune) bool { return is.Digit(r) || r == '.' })
	if l.accept("e") || l.accept("E") {
		l.skip("+-")
		l.unsure = l.while(is.Digit) == "" || l.unsure
	}
	if l.atAny("xX") {
		tail := cursor{l.rest[1:]}
		l.unsure = l.unsure || strings.Trim(tail.while(isWordPart), "0123456789abcdefABCDEF") != ""
	}
}

func (l *awkLexer) string() {
	start := l.rest
	for !l.done() && !l.atAny("\"\n") {
		if l.next() == '\\' {
			l.next()
		}
	}
	l.emit(literal, l.since(start))
	l.unsure = !l.accept(`"`) || l.unsure
}

// startsRegex decides about the slash that was just read.
func (l *awkLexer) startsRegex() bool {
	last := l.last(1)
	switch {
	case last.is("print printf return else do exit"):
		return true
	case last.kind == symbol && !last.is(") ] ++ -- $"):
		return true
	case l.at("="), last.is("++ -- $ length getline case"), last.is(")") && l.closedCondition, l.last(2).is("in"):
		// It cannot start a regular expression that nothing would end.
		line, _, _ := strings.Cut(l.rest, "\n")
		l.unsure = l.unsure || strings.ContainsAny(line, `/\`)
	}
	return false
}

// regex takes a slash inside brackets as part of the expression. An awk that
// does not is left with an open bracket, and rejects the program.
func (l *awkLexer) regex() {
	start := l.rest
	odd := false
	for !l.done() && !l.atAny("/\n") {
		switch l.next() {
		case '\\':
			l.next()
		case '[':
			odd = l.bracket(odd)
		}
	}
	l.emit(quoted, l.since(start))
	l.unsure = !l.accept("/") || l.unsure
	if _, after, closes := strings.Cut(l.rest, "]"); odd && closes {
		line, _, _ := strings.Cut(after, "\n")
		l.unsure = l.unsure || strings.Contains(line, "/")
	}
}

// bracket reads the rest of a bracket expression. It reports whether this or an
// earlier one is odd: it holds a bracket, so awks may end it in different places.
func (l *awkLexer) bracket(odd bool) bool {
	l.accept("^")
	odd = l.accept("]") || odd
	for !l.done() && !l.atAny("]\n") {
		switch r := l.next(); {
		case r == '\\':
			odd = l.next() == ']' || odd
		case r == '/':
			l.unsure = l.unsure || odd
		case r == '[' && l.accept(":"):
			l.while(isLetter)
			l.unsure = !l.accept(":]") || l.unsure
		case r == '[':
			odd = true
		}
	}
	l.unsure = !l.accept("]") || l.unsure
	return odd
}
