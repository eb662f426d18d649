package databases

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/scan"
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

func (f *sqlFindings) statement(c *pdk.Call, ts scan.Tokens, dialect sqlDialect) {
	for i, t := range ts {
		before, after := ts.At(i-1), ts.At(i+1)
		switch {
		case t.Is("next") && after.Is("value"): // MariaDB's NEXT VALUE FOR
			f.changes = "next value"
		case !t.Is(sqlChanges), t.Is("replace truncate") && after.Is("("), t.Is("create") && before.Is("show"):
		case t.Is("drop truncate"), t.Is("delete") && !before.Is("on before after of or grant revoke ,"):
			f.changes, f.destroys = t.Text, t.Text
		case t.Is("update") && (i == 0 || before.Is("( ) analyze")) && !slices.Contains(ts[i:], scan.Token{Kind: scan.Word, Text: "where"}):
			f.changes, f.destroys = t.Text, "update of every row"
		case f.changes == "":
			f.changes = t.Text
		}
	}
	ts = withoutExplain(ts)
	first := ts.At(0)
	switch {
	case first.Is("select with values table show ("), first.Is(sqlChanges):
	case first.Is("begin start commit rollback end") && !slices.ContainsFunc(ts[1:], func(t scan.Token) bool { return !t.Is("transaction read only") }):
	case dialect == duckdb && first.Is("from describe desc summarize"):
	case dialect == duckdb && first.Is("pragma") && ts.At(1).Is("table_info show show_tables show_tables_expanded database_list database_size version"):
	case dialect == postgres && first.Is("set") && isHarmlessSetting(ts[1:]):
	case dialect == mysql && first.Is("describe desc use") && len(ts) == 2:
		useMySQLDatabase(c, ts[1].Text)
	case dialect == mysql && first.Is("describe desc") && len(ts) == 4 && ts[2].Is("."):
	case dialect == sqlite && first.Is("pragma") && isReadingPragma(ts[1:]):
	default:
		c.Doubt(pdk.UnknownVerb, "the SQL statement "+strings.ToUpper(first.Text))
	}
}

// withoutExplain returns the statement that is explained, since ANALYZE runs it.
func withoutExplain(ts scan.Tokens) scan.Tokens {
	if !ts.At(0).Is("explain") {
		return ts
	}
	ts = ts[1:]
	if end := slices.Index(ts, scan.Token{Kind: scan.Symbol, Text: ")"}); ts.At(0).Is("(") && end > 0 {
		ts = ts[end+1:]
	}
	for ts.At(0).Is("analyze verbose query plan format = json tree") {
		ts = ts[1:]
	}
	return ts
}

func isHarmlessSetting(ts scan.Tokens) bool {
	if ts.At(0).Is("local session") {
		ts = ts[1:]
	}
	// In quotes, a path could name pg_catalog last and so replace its functions.
	return ts.At(0).Is("statement_timeout lock_timeout timezone time work_mem enable_seqscan") ||
		ts.At(0).Is("search_path") && !slices.ContainsFunc(ts, func(t scan.Token) bool { return t.Kind > scan.Word })
}

// checkCopy finds the dangers of COPY, which is never understood. Its files and
// programs are the server's, unless the client itself copies.
func checkCopy(c *pdk.Call, ts scan.Tokens, local bool) {
	if !ts.At(0).Is("copy") {
		return
	}
	for i, t := range ts {
		switch before := ts.At(i - 1); {
		case t.Kind != scan.Literal:
		case before.Is("program") && local:
			report.ScriptShell(c, t.Text)
		case before.Is("program"):
			c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("program"), Danger: pdk.High, Data: []string{t.Text}, Phrase: "makes the database server run a program"})
		case before.Is("to"):
			report.ScriptOutput(c, pdk.Untilde(t.Text))
		case before.Is("from"):
			report.Inputs(c, []string{pdk.Untilde(t.Text)})
		}
	}
}

func isReadingPragma(ts scan.Tokens) bool {
	if ts.At(1).Is(".") {
		ts = ts[2:]
	}
	return ts.At(0).Is(sqliteReports) || ts.At(0).Is(sqliteSettings) && len(ts) == 1
}

// checkSQLNames accepts only functions that are known to be pure.
func checkSQLNames(c *pdk.Call, ts scan.Tokens, dialect sqlDialect) {
	for i, t := range ts {
		before, after := ts.At(i-1), ts.At(i+1)
		if t.Kind == scan.Symbol || t.Kind == scan.Number || t.Kind == scan.Literal && dialect != sqlite {
			continue
		}
		t.Text = strings.ToLower(t.Text)
		pragma, isPragma := strings.CutPrefix(t.Text, "pragma_")
		switch {
		case t.Kind != scan.Literal && is.OneOf(t.Text, sqlSecrets), dialect == mysql && showsMySQLPasswords(ts, i):
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("passwords"), Danger: pdk.High, Phrase: "can show the database's passwords"})
		case dialect == sqlite && isPragma && is.OneOf(pragma, sqliteReports):
		case dialect == sqlite && (isPragma || is.OneOf(t.Text, "fsdir zipfile")):
			c.NotUnderstood("the table " + t.Text)
		case dialect == sqlite && t.Is("pragma") && i > 0: // after a line that says "go"
			c.NotUnderstood("where the SQL's strings and statements end")
		case after.Is("("):
			checkSQLCall(c, ts, i, dialect)
		case dialect == postgres && mayCallAsField(t, before, ts.At(i-2), after):
			c.NotUnderstood("whether " + t.Text + " is a column or a function")
		}
	}
}

// showsMySQLPasswords minds that MariaDB's grants hold the hash of a user's password.
func showsMySQLPasswords(ts scan.Tokens, i int) bool {
	names := func(t scan.Token, list string) bool {
		return t.Kind != scan.Literal && is.OneOf(strings.ToLower(t.Text), list)
	}
	if names(ts[i], "mysql") && ts.At(i+1).Is(".") && names(ts.At(i+2), "user") {
		return slices.ContainsFunc(ts, func(t scan.Token) bool { return names(t, "* table password") })
	}
	return names(ts[i], "global_priv") || names(ts[i], "mysql") && names(ts.At(i+2), "servers") ||
		ts[i].Is("show") && (ts.At(i+1).Is("grants") || ts.At(i+1).Is("create") && ts.At(i+2).Is("user server"))
}

func checkSQLCall(c *pdk.Call, ts scan.Tokens, i int, dialect sqlDialect) {
	name, before := ts[i], ts.At(i-1)
	ownSchema := before.Is(".") && !ts.At(i-2).Is("pg_catalog")
	switch {
	case before.Is("as with pragma"), before.Is("recursive") && ts.At(i-2).Is("with"): // a list of columns
	case name.Is(sqlKeywords) && !before.Is("."), name.Is(sqlFunctions) && !ownSchema && (dialect != duckdb || !before.Is(".")):
	case dialect == postgres && name.Is(postgresFunctions) && !ownSchema:
	// An alias, as in f(1) g(n). Only DISTINCT ON (a) and OPERATOR(+) can have a call right after them.
	case dialect == postgres && before.Is(")") && !slices.ContainsFunc(ts, func(t scan.Token) bool { return t.Is("distinct operator") }):
	case dialect == postgres && name.Is("current_setting") && !ownSchema && ts.At(i+2).Kind == scan.Literal && isPlainSetting(ts[i+2].Text) && ts.At(i+3).Is(", )"):
	case dialect == mysql && name.Is("index key partition match against") && !ownSchema:
	case hasOption(c, bigQuery) && name.Is(bigQueryFunctions) && !ownSchema:
	case dialect == duckdb && (name.Is(duckFunctions) || name.Is(duckReaders)) && !before.Is("."):
	default:
		c.NotUnderstood("the SQL function " + name.Text)
		if file := ts.At(i + 2); file.Kind == scan.Literal && name.Is("readfile load_file pg_read_file pg_read_binary_file") {
			report.Inputs(c, []string{file.Text})
		} else if file.Kind == scan.Literal && name.Is("writefile") {
			report.ScriptOutput(c, file.Text)
		}
	}
}

// mayCallAsField recognises PostgreSQL's x.f, which means f(x) if x has no such column.
func mayCallAsField(name, before, owner, after scan.Token) bool {
	switch {
	case name.Text == "pg_catalog" && name.Kind != scan.Literal:
		return !after.Is(".") // an alias could pose as the schema
	case !before.Is(".") || owner.Is("pg_catalog"):
		return false
	}
	return owner.Kind == scan.Symbol || slices.ContainsFunc(postgresImpurePrefixes, func(prefix string) bool {
		return strings.HasPrefix(name.Text, prefix)
	})
}
