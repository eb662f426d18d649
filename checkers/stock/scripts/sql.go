package scripts

import (
	"slices"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

// sqlFindings is what some SQL would do beyond reading the database.
type sqlFindings struct {
	// changes and destroys hold the first keyword that does so.
	changes, destroys string
}

// checkSQL judges every statement, and returns the client's commands unjudged.
func (f *sqlFindings) checkSQL(c *pdk.Call, text string, dialect sqlDialect) (commands []string) {
	sql := lexSQL(text, dialect)
	if sql.unsure {
		c.NotUnderstood("where the SQL's strings and statements end")
	}
	for _, statement := range sql.statements {
		f.statement(c, statement, dialect)
		checkSQLNames(c, statement, dialect)
		if dialect != sqlite {
			checkSQLSettings(c, statement, dialect)
		}
		checkCopy(c, statement, dialect == duckdb)
		if dialect == duckdb {
			checkDuckFiles(c, statement, text)
		}
	}
	return sql.commands
}

// report adds the effect of the changes that were found.
func (f *sqlFindings) report(c *pdk.Call) {
	switch {
	case f.destroys != "":
		c.Add(pdk.Effect{
			Kind: pdk.Service, ID: c.ID("destroy"), Danger: pdk.High,
			Phrase: "destroys data with " + strings.ToUpper(f.destroys), Hint: "Look first with a SELECT, and let the user run the change.",
		})
	case f.changes != "":
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("change"), Danger: pdk.Medium, Phrase: "changes the database with " + strings.ToUpper(f.changes)})
	}
}

func (f *sqlFindings) statement(c *pdk.Call, ts tokens, dialect sqlDialect) {
	for i, t := range ts {
		before, after := ts.at(i-1), ts.at(i+1)
		switch {
		case t.is("next") && after.is("value"): // MariaDB's NEXT VALUE FOR
			f.changes = "next value"
		case !t.is(sqlChanges), t.is("replace truncate") && after.is("("), t.is("create") && before.is("show"):
		case t.is("drop truncate"), t.is("delete") && !before.is("on before after of or grant revoke ,"):
			f.changes, f.destroys = t.text, t.text
		case t.is("update") && (i == 0 || before.is("( ) analyze")) && !slices.Contains(ts[i:], token{word, "where"}):
			f.changes, f.destroys = t.text, "update of every row"
		case f.changes == "":
			f.changes = t.text
		}
	}
	ts = withoutExplain(ts)
	first := ts.at(0)
	switch {
	case first.is("select with values table show ("), first.is(sqlChanges):
	case first.is("begin start commit rollback end") && !slices.ContainsFunc(ts[1:], func(t token) bool { return !t.is("transaction read only") }):
	case dialect == duckdb && first.is("from describe desc summarize"):
	case dialect == duckdb && first.is("pragma") && ts.at(1).is("table_info show show_tables show_tables_expanded database_list database_size version"):
	case dialect == postgres && first.is("set") && isHarmlessSetting(ts[1:]):
	case dialect == mysql && first.is("describe desc use") && len(ts) == 2:
		useMySQLDatabase(c, ts[1].text)
	case dialect == mysql && first.is("describe desc") && len(ts) == 4 && ts[2].is("."):
	case dialect == sqlite && first.is("pragma") && isReadingPragma(ts[1:]):
	default:
		c.NotUnderstood("the SQL statement " + strings.ToUpper(first.text))
	}
}

// withoutExplain returns the statement that is explained, since ANALYZE runs it.
func withoutExplain(ts tokens) tokens {
	if !ts.at(0).is("explain") {
		return ts
	}
	ts = ts[1:]
	if end := slices.Index(ts, token{symbol, ")"}); ts.at(0).is("(") && end > 0 {
		ts = ts[end+1:]
	}
	for ts.at(0).is("analyze verbose query plan format = json tree") {
		ts = ts[1:]
	}
	return ts
}

func isHarmlessSetting(ts tokens) bool {
	if ts.at(0).is("local session") {
		ts = ts[1:]
	}
	// In quotes, a path could name pg_catalog last and so replace its functions.
	return ts.at(0).is("statement_timeout lock_timeout timezone time work_mem enable_seqscan") ||
		ts.at(0).is("search_path") && !slices.ContainsFunc(ts, func(t token) bool { return t.kind > word })
}

// checkCopy finds the dangers of COPY, which is never understood. Its files and
// programs are the server's, unless the client itself copies.
func checkCopy(c *pdk.Call, ts tokens, local bool) {
	if !ts.at(0).is("copy") {
		return
	}
	for i, t := range ts {
		switch before := ts.at(i - 1); {
		case t.kind != literal:
		case before.is("program") && local:
			runShell(c, t.text)
		case before.is("program"):
			c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("program"), Danger: pdk.High, Data: []string{t.text}, Phrase: "makes the database server run a program"})
		case before.is("to"):
			writeOutput(c, pdk.Untilde(t.text))
		case before.is("from"):
			readInputs(c, []string{pdk.Untilde(t.text)})
		}
	}
}

func isReadingPragma(ts tokens) bool {
	if ts.at(1).is(".") {
		ts = ts[2:]
	}
	return ts.at(0).is(sqliteReports) || ts.at(0).is(sqliteSettings) && len(ts) == 1
}

// checkSQLNames accepts only functions that are known to be pure.
func checkSQLNames(c *pdk.Call, ts tokens, dialect sqlDialect) {
	for i, t := range ts {
		before, after := ts.at(i-1), ts.at(i+1)
		if t.kind == symbol || t.kind == number || t.kind == literal && dialect != sqlite {
			continue
		}
		t.text = strings.ToLower(t.text)
		pragma, isPragma := strings.CutPrefix(t.text, "pragma_")
		switch {
		case t.kind != literal && is.OneOf(t.text, sqlSecrets), dialect == mysql && showsMySQLPasswords(ts, i):
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("passwords"), Danger: pdk.High, Phrase: "can show the database's passwords"})
		case dialect == sqlite && isPragma && is.OneOf(pragma, sqliteReports):
		case dialect == sqlite && (isPragma || is.OneOf(t.text, "fsdir zipfile")):
			c.NotUnderstood("the table " + t.text)
		case dialect == sqlite && t.is("pragma") && i > 0: // after a line that says "go"
			c.NotUnderstood("where the SQL's strings and statements end")
		case after.is("("):
			checkSQLCall(c, ts, i, dialect)
		case dialect == postgres && mayCallAsField(t, before, ts.at(i-2), after):
			c.NotUnderstood("whether " + t.text + " is a column or a function")
		}
	}
}

// showsMySQLPasswords minds that MariaDB's grants hold the hash of a user's password.
func showsMySQLPasswords(ts tokens, i int) bool {
	names := func(t token, list string) bool { return t.kind != literal && is.OneOf(strings.ToLower(t.text), list) }
	if names(ts[i], "mysql") && ts.at(i+1).is(".") && names(ts.at(i+2), "user") {
		return slices.ContainsFunc(ts, func(t token) bool { return names(t, "* table password") })
	}
	return names(ts[i], "global_priv") || names(ts[i], "mysql") && names(ts.at(i+2), "servers") ||
		ts[i].is("show") && (ts.at(i+1).is("grants") || ts.at(i+1).is("create") && ts.at(i+2).is("user server"))
}

func checkSQLCall(c *pdk.Call, ts tokens, i int, dialect sqlDialect) {
	name, before := ts[i], ts.at(i-1)
	ownSchema := before.is(".") && !ts.at(i-2).is("pg_catalog")
	switch {
	case before.is("as with pragma"), before.is("recursive") && ts.at(i-2).is("with"): // a list of columns
	case name.is(sqlKeywords) && !before.is("."), name.is(sqlFunctions) && !ownSchema && (dialect != duckdb || !before.is(".")):
	case dialect == postgres && name.is(postgresFunctions) && !ownSchema:
	// An alias, as in f(1) g(n). Only DISTINCT ON (a) and OPERATOR(+) can have a call right after them.
	case dialect == postgres && before.is(")") && !slices.ContainsFunc(ts, func(t token) bool { return t.is("distinct operator") }):
	case dialect == postgres && name.is("current_setting") && !ownSchema && ts.at(i+2).kind == literal && isPlainSetting(ts[i+2].text) && ts.at(i+3).is(", )"):
	case dialect == mysql && name.is("index key partition match against") && !ownSchema:
	case c.Request.Program == "bq" && name.is(bigQueryFunctions) && !ownSchema:
	case dialect == duckdb && (name.is(duckFunctions) || name.is(duckReaders)) && !before.is("."):
	default:
		c.NotUnderstood("the SQL function " + name.text)
		if file := ts.at(i + 2); file.kind == literal && name.is("readfile load_file pg_read_file pg_read_binary_file") {
			readInputs(c, []string{file.text})
		} else if file.kind == literal && name.is("writefile") {
			writeOutput(c, file.text)
		}
	}
}

// mayCallAsField recognises PostgreSQL's x.f, which means f(x) if x has no such column.
func mayCallAsField(name, before, owner, after token) bool {
	switch {
	case name.text == "pg_catalog" && name.kind != literal:
		return !after.is(".") // an alias could pose as the schema
	case !before.is(".") || owner.is("pg_catalog"):
		return false
	}
	return owner.kind == symbol || slices.ContainsFunc(postgresImpurePrefixes, func(prefix string) bool {
		return strings.HasPrefix(name.text, prefix)
	})
}
