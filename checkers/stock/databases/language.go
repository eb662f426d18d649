package databases

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// The options of SQL code. Without any, the text is for the dialect's own client, with that client's commands.
const (
	// hosted says that another client sends the text to a service.
	hosted = "hosted"
	// bigQuery adds that service's functions.
	bigQuery = "bigquery"
	// byLines says that SQLite's or DuckDB's shell reads the text line by line, as it does its input.
	byLines = "lines"
)

// runSQL has the host send a text to the checker of SQL.
func runSQL(c *pdk.Call, text string, code pdk.Code) {
	code.Language, code.Text = "sql", text
	c.Add(pdk.Effect{Kind: pdk.Exec, Phrase: "runs SQL", Data: []string{text}, Code: &code})
}

// SQL is the checker of that language. For an embedded database, the code's one argument is its file, if it has one.
func SQL(c *pdk.Call) {
	code := c.Request.Code
	c.ObeysNothing, c.OwnSubject = true, true
	for _, option := range code.Options {
		if option != hosted && option != bigQuery && option != byLines {
			c.DoubtFlag(option)
		}
	}
	switch dialect := sqlDialect(code.Dialect); {
	case !slices.Contains([]sqlDialect{sqlite, postgres, mysql, duckdb}, dialect):
		c.Doubt(pdk.UnknownVerb, "the SQL of "+code.Dialect)
	case hasOption(c, hosted):
		checkHosted(c, code.Text, dialect)
	case dialect == postgres:
		checkPostgres(c, code.Text)
	case dialect == mysql:
		checkMySQL(c, code.Text)
	default:
		checkEmbedded(c, code.Text, dialect)
	}
}

func hasOption(c *pdk.Call, option string) bool {
	return slices.Contains(c.Request.Code.Options, option)
}

func checkPostgres(c *pdk.Call, text string) {
	var found sqlFindings
	for _, command := range found.checkSQL(c, text, postgres) {
		psqlCommand(c, command)
	}
	found.report(c)
}

func checkMySQL(c *pdk.Call, text string) {
	var found sqlFindings
	for _, command := range found.checkSQL(c, text, mysql) {
		c.NotUnderstood(`the command \` + command)
		if shell, ok := strings.CutPrefix(command, "!"); ok {
			report.ScriptShell(c, shell)
		}
	}
	if shell, ok := strings.CutPrefix(text, "system "); ok {
		report.ScriptShell(c, shell)
	} else if file, ok := strings.CutPrefix(text, "source "); ok {
		runSQLFile(c, pdk.Untilde(strings.TrimRight(file, "; \n")), mysql)
	}
	found.report(c)
}

func checkHosted(c *pdk.Call, text string, dialect sqlDialect) {
	var found sqlFindings
	for _, command := range found.checkSQL(c, text, dialect) {
		if dialect == postgres && !strings.Contains(text, "\n") {
			psqlCommand(c, command)
		} else {
			c.NotUnderstood(`the command \` + command)
		}
	}
	// Apart from these, BigQuery's text is taken apart as MySQL's is.
	if hasOption(c, bigQuery) && has.Part(text, "'''", `"""`) {
		c.NotUnderstood("where the SQL's strings and statements end")
	}
	found.report(c)
}

func checkEmbedded(c *pdk.Call, text string, dialect sqlDialect) {
	found := embeddedFindings{dialect: dialect}
	switch {
	case hasOption(c, byLines):
		found.checkInput(c, text)
	case strings.HasPrefix(text, "."):
		found.dotCommand(c, text)
	default:
		found.checkText(c, text)
	}
	file := c.Request.Code.Args
	if len(file) == 0 {
		if found.changes != "" {
			c.Doubt(pdk.UnknownVerb, "the SQL statement "+strings.ToUpper(found.changes))
		}
		return
	}
	if found.imports && found.changes == "" {
		found.changes = ".import"
	}
	found.report(c)
	if found.changes != "" {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("change"), Paths: file})
	}
}
