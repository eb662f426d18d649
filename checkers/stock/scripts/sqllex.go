package scripts

import (
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

type sqlDialect int

const (
	sqlite sqlDialect = iota
	postgres
	mysql
	duckdb
)

// sqlText is SQL, taken apart. Words are in lower case.
type sqlText struct {
	statements []tokens
	// commands are the client's backslash commands, without the backslash.
	commands []string
	// unsure says that the client or the server may split the text otherwise.
	unsure bool
}

type sqlLexer struct {
	cursor
	sqlText
	dialect sqlDialect
	current tokens
}

func lexSQL(text string, dialect sqlDialect) sqlText {
	l := sqlLexer{cursor: cursor{text}, dialect: dialect}
	l.unsure = !pdk.Within(text, pdk.PlainWord) || strings.Contains(text, "\r")
	for !l.done() {
		start, inUse := l.rest, l.current.at(0).is("use")
		if l.skip(" \t\n"); !l.done() && !l.comment() {
			l.token()
		}
		// MySQL's client ends a USE at the end of the line, even in a comment.
		l.unsure = l.unsure || inUse && strings.Contains(l.since(start), "\n")
	}
	l.endStatement()
	return l.sqlText
}

func (l *sqlLexer) emit(kind tokenKind, text string) {
	if kind == word {
		text = strings.ToLower(text)
	}
	l.current = append(l.current, token{kind, text})
}

func (l *sqlLexer) endStatement() {
	if len(l.current) > 0 {
		l.statements, l.current = append(l.statements, l.current), nil
	}
}

func (l *sqlLexer) comment() bool {
	switch {
	case l.at("-- "), l.at("--") && l.dialect != mysql, l.at("#") && l.dialect == mysql:
		l.line()
	case l.accept("/*"):
		// PostgreSQL's comments nest, and MySQL runs those that start with a mark.
		marked := l.atAny("!+M")
		body, after, closed := strings.Cut(l.rest, "*/")
		l.unsure = l.unsure || marked || !closed || strings.Contains(body+"*", "/*") || strings.Contains(body, `\`)
		if !marked {
			l.rest = after
		}
	default:
		return false
	}
	return true
}

func (l *sqlLexer) token() {
	start := l.rest
	switch r := l.next(); {
	case r == ';':
		l.endStatement()
	case r == '\'':
		l.quote(literal, "'")
	case r == '"', r == '`' && (l.dialect == sqlite || l.dialect == mysql):
		l.quote(quoted, string(r))
	case r == '[' && l.dialect == sqlite:
		l.quote(quoted, "]")
	case r == '\\' && l.dialect == mysql && (l.accept("G") || l.accept("g")):
		l.endStatement()
	case r == '\\':
		// psql's \g ends a statement. Its other commands may or may not keep an unfinished one.
		if l.at("g") {
			l.endStatement()
		}
		l.unsure = l.unsure || len(l.current) > 0
		l.commands = append(l.commands, l.line())
	case is.Digit(r):
		// In 1into and 1e1into a keyword follows the number.
		l.while(func(r rune) bool { return is.Digit(r) || r == '.' })
		l.emit(number, l.since(start))
		l.unsure = l.unsure || isLetter(rune(l.peek()))
	case isLetter(r):
		l.while(isWordPart)
		l.emit(word, l.since(start))
		// U&"..." can spell any name with escapes, and E'...' any file's.
		l.unsure = l.unsure || l.dialect == duckdb && strings.EqualFold(l.since(start), "e") && l.at("'")
		l.unsure = l.unsure || strings.EqualFold(l.since(start), "u") && l.at("&")
	case r == ':' && l.dialect == postgres && l.accept(":"):
		l.emit(symbol, "::")
	default:
		// What is left starts a variable, a dollar quote or a name with odd letters.
		known := [...]string{sqlite: "", postgres: "[]@#?^", mysql: "@^", duckdb: "[]{}:@^"}[l.dialect]
		l.unsure = l.unsure || !strings.ContainsRune("(),.*+-/%<>=!|&~"+known, r) || r == '-' && l.at("-")
		l.emit(symbol, l.since(start))
	}
}

func (l *sqlLexer) quote(kind tokenKind, closer string) {
	start := l.rest
	for {
		body, after, closed := strings.Cut(l.rest, closer)
		// Whether a backslash escapes a quote depends on the server's settings.
		l.unsure = l.unsure || !closed || l.dialect != sqlite && strings.HasSuffix(body, `\`)
		l.rest = after
		if closer == "]" || !l.accept(closer) {
			break
		}
	}
	text := strings.TrimSuffix(l.since(start), closer)
	l.emit(kind, text)
	// Strings on two lines are one, and so may name a file that neither does.
	l.unsure = l.unsure || l.dialect == duckdb && kind == literal && l.current.at(len(l.current)-2).kind == literal
	// A quoted name must be known. SQLite takes a string for a table's name, too.
	if before := l.current.at(len(l.current) - 2); kind == quoted || l.dialect == sqlite && before.is("from join , . (") {
		l.unsure = l.unsure || !pdk.Within(text, pdk.Digits)
	}
}
