package databases

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// embeddedDatabase judges SQLite's shell, or DuckDB's, which descends from it.
// Commands come from options; with none, and unless quits, it reads its input.
func embeddedDatabase(c *pdk.Call, dialect sqlDialect, commands []string, quits bool) {
	database := ":memory:"
	if len(c.Operands) > 0 {
		database, commands = c.Operands[0], slices.Concat(commands, c.Operands[1:])
	}
	for _, file := range c.Values("-init") {
		runSQLFile(c, file, dialect)
	}
	code := pdk.Code{Dialect: string(dialect)}
	path, readOnly := sqlitePath(c, database)
	isFile := path != "" && path != ":memory:"
	if isFile {
		code.Args = []string{path}
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: code.Args})
	}
	for _, command := range slices.Concat(c.Values("-cmd"), commands) {
		runSQL(c, command, code)
	}
	if len(commands) == 0 && !quits {
		code.Options = []string{byLines}
		runSQL(c, strings.Join(inputScript(c), ""), code)
	}
	if isFile && !readOnly {
		c.Add(pdk.Effect{
			Kind: pdk.Write, How: pdk.Create, ID: c.ID("create"), Paths: code.Args, Phrase: "creates the missing database",
			Hint: "Add -readonly.", When: &pdk.Condition{Test: pdk.Exists, Arg: path, Not: true},
		})
	}
}

// sqlitePath returns the file behind a database's name, which may be a URI.
func sqlitePath(c *pdk.Call, database string) (path string, readOnly bool) {
	uri, isURI := strings.CutPrefix(database, "file:")
	if !isURI {
		return database, c.Has("-readonly")
	}
	path, query, _ := strings.Cut(uri, "?")
	if strings.ContainsAny(path, "%#") || strings.HasPrefix(path, "//") && !strings.HasPrefix(path, "///") || !pdk.Within(path, pdk.PlainWord) ||
		query != "" && !is.OneOf(query, "mode=ro immutable=1 mode=ro&immutable=1") {
		c.NotUnderstood("the database " + database)
	}
	return path, c.Has("-readonly") || strings.HasPrefix(query, "mode=ro")
}

type embeddedFindings struct {
	sqlFindings
	dialect sqlDialect
	// imports is a change too, but harmless to a database in memory.
	imports bool
}

func (f *embeddedFindings) checkText(c *pdk.Call, text string) {
	if len(f.checkSQL(c, text, f.dialect)) > 0 {
		c.NotUnderstood("a backslash in the SQL")
	}
}

// checkInput judges a script, in which a line that starts with a dot is a
// command of the client unless a statement is unfinished.
func (f *embeddedFindings) checkInput(c *pdk.Call, script string) {
	var pending strings.Builder
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(line, ".") {
			pending.WriteString(line)
			// These end a statement as a semicolon does.
			if is.OneOf(strings.ToLower(strings.TrimSpace(line)), "go /") {
				c.NotUnderstood("where the SQL's strings and statements end")
			}
			continue
		}
		sql := strings.TrimSpace(pending.String())
		if last := sql[strings.LastIndexByte(sql, '\n')+1:]; sql != "" && !strings.HasSuffix(sql, ";") || strings.Contains(last, "--") {
			c.NotUnderstood("where the SQL's strings and statements end")
		}
		f.checkText(c, sql)
		pending.Reset()
		f.dotCommand(c, line)
	}
	f.checkText(c, pending.String())
}

const sqliteDisplayCommands = "tables table schema fullschema indexes indices databases dbinfo dump show help version " +
	"headers header mode width separator nullvalue timer timeout echo eqp bail print quit exit q tab sch head " +
	"stats changes explain maxrows maxwidth"

func (f *embeddedFindings) dotCommand(c *pdk.Call, line string) {
	l := scan.Cursor{Rest: line[1:]}
	l.Skip(scan.Blanks)
	name := l.While(scan.IsWordPart)
	separated := l.Done() || l.AtAny(" \t\n")
	rest := strings.TrimSpace(l.Rest)
	if is.OneOf(name, sqliteDisplayCommands) && separated && pdk.Within(rest, pdk.PlainWord) && !strings.Contains(rest, "\n") {
		return
	}
	words := strings.Fields(rest)
	if plain := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--csv" || word == "-csv" }); name == "import" &&
		f.dialect == sqlite && separated && len(plain) == 2 && pdk.Known(rest) && !strings.ContainsAny(rest, "\"'\\|<~\n") && plain[0][0] != '-' {
		f.imports = true
		report.Inputs(c, plain[:1])
		return
	}
	c.NotUnderstood("the command ." + name)
	if len(words) == 0 {
		return
	}
	unquote := func(s string) string { return pdk.Untilde(strings.Trim(s, `"'`)) }
	switch {
	case len(name) > 1 && (strings.HasPrefix("shell", name) || strings.HasPrefix("system", name)):
		report.ScriptShell(c, rest)
	case strings.HasPrefix(unquote(rest), "|"):
		report.ScriptShell(c, unquote(rest)[1:])
	case is.OneOf(name, "output once backup save clone log"):
		report.ScriptOutput(c, unquote(words[len(words)-1]))
	case is.OneOf(name, "read import open restore"):
		words = slices.DeleteFunc(words, func(word string) bool { return word[0] == '-' })
		if len(words) > 0 {
			report.Inputs(c, []string{unquote(words[0])})
		}
	}
}

func sqlite3(c *pdk.Call) { embeddedDatabase(c, sqlite, nil, false) }
