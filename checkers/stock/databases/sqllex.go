package databases

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// An sqlDialect is the name of one in [pdk.Code].
type sqlDialect string

const (
	sqlite   sqlDialect = "sqlite"
	postgres sqlDialect = "postgres"
	mysql    sqlDialect = "mysql"
	duckdb   sqlDialect = "duckdb"
)

// sqlText is SQL, taken apart. Words are in lower case.
type sqlText struct {
	statements []scan.Tokens
	// commands are the client's backslash commands, without the backslash.
	commands []string
	// unsure says that the client or the server may split the text otherwise.
	unsure bool
}

type sqlLexer struct {
	scan.Cursor
	sqlText
	dialect sqlDialect
	current scan.Tokens
}

func lexSQL(text string, dialect sqlDialect) sqlText {
	l := sqlLexer{Cursor: scan.Cursor{Rest: text}, dialect: dialect}
	l.unsure = !pdk.Within(text, pdk.PlainWord) || strings.Contains(text, "\r")
	for !l.Done() {
		start, inUse := l.Rest, l.current.At(0).Is("use")
		if l.Skip(" \t\n"); !l.Done() && !l.comment() {
			l.token()
		}
		// MySQL's client ends a USE at the end of the line, even in a comment.
		l.unsure = l.unsure || inUse && strings.Contains(l.Since(start), "\n")
	}
	l.endStatement()
	return l.sqlText
}

func (l *sqlLexer) emit(kind scan.Kind, text string) {
	if kind == scan.Word {
		text = strings.ToLower(text)
	}
	l.current = append(l.current, scan.Token{Kind: kind, Text: text})
}

func (l *sqlLexer) endStatement() {
	if len(l.current) > 0 {
		l.statements, l.current = append(l.statements, l.current), nil
	}
}

func (l *sqlLexer) comment() bool {
	switch {
	case l.At("-- "), l.At("--") && l.dialect != mysql, l.At("#") && l.dialect == mysql:
		l.Line()
	case l.Accept("/*"):
		// PostgreSQL's comments nest, and MySQL runs those that start with a mark.
		marked := l.AtAny("!+M")
		body, after, closed := strings.Cut(l.Rest, "*/")
		l.unsure = l.unsure || marked || !closed || strings.Contains(body+"*", "/*") || strings.Contains(body, `\`)
		if !marked {
			l.Rest = after
		}
	default:
		return false
	}
	return true
}

func (l *sqlLexer) token() {
	start := l.Rest
	switch r := l.Next(); {
	case r == ';':
		l.endStatement()
	case r == '\'':
		l.quote(scan.Literal, "'")
	case r == '"', r == '`' && (l.dialect == sqlite || l.dialect == mysql):
		l.quote(scan.Quoted, string(r))
	case r == '[' && l.dialect == sqlite:
		l.quote(scan.Quoted, "]")
	case r == '\\' && l.dialect == mysql && (l.Accept("G") || l.Accept("g")):
		l.endStatement()
	case r == '\\':
		// psql's \g ends a statement. Its other commands may or may not keep an unfinished one.
		if l.At("g") {
			l.endStatement()
		}
		l.unsure = l.unsure || len(l.current) > 0
		l.commands = append(l.commands, l.Line())
	case is.Digit(r):
		// In 1into and 1e1into a keyword follows the number.
		l.While(func(r rune) bool { return is.Digit(r) || r == '.' })
		l.emit(scan.Number, l.Since(start))
		l.unsure = l.unsure || scan.IsLetter(rune(l.Peek()))
	case scan.IsLetter(r):
		l.While(scan.IsWordPart)
		l.emit(scan.Word, l.Since(start))
		// U&"..." can spell any name with escapes, and E'...' any file's.
		l.unsure = l.unsure || l.dialect == duckdb && strings.EqualFold(l.Since(start), "e") && l.At("'")
		l.unsure = l.unsure || strings.EqualFold(l.Since(start), "u") && l.At("&")
	case r == ':' && l.dialect == postgres && l.Accept(":"):
		l.emit(scan.Symbol, "::")
	default:
		// What is left starts a variable, a dollar quote or a name with odd letters.
		known := map[sqlDialect]string{sqlite: "", postgres: "[]@#?^", mysql: "@^", duckdb: "[]{}:@^"}[l.dialect]
		l.unsure = l.unsure || !strings.ContainsRune("(),.*+-/%<>=!|&~"+known, r) || r == '-' && l.At("-")
		l.emit(scan.Symbol, l.Since(start))
	}
}

func (l *sqlLexer) quote(kind scan.Kind, closer string) {
	start := l.Rest
	for {
		body, after, closed := strings.Cut(l.Rest, closer)
		// Whether a backslash escapes a quote depends on the server's settings.
		l.unsure = l.unsure || !closed || l.dialect != sqlite && strings.HasSuffix(body, `\`)
		l.Rest = after
		if closer == "]" || !l.Accept(closer) {
			break
		}
	}
	text := strings.TrimSuffix(l.Since(start), closer)
	l.emit(kind, text)
	// Strings on two lines are one, and so may name a file that neither does.
	l.unsure = l.unsure || l.dialect == duckdb && kind == scan.Literal && l.current.At(len(l.current)-2).Kind == scan.Literal
	// A quoted name must be known. SQLite takes a string for a table's name, too.
	if before := l.current.At(len(l.current) - 2); kind == scan.Quoted || l.dialect == sqlite && before.Is("from join , . (") {
		l.unsure = l.unsure || !pdk.Within(text, pdk.Digits)
	}
}
