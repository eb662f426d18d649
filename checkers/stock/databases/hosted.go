package databases

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// BigQuery judges the SQL of bq.
func BigQuery(c *pdk.Call) {
	if c.Verb != "query" {
		return
	}
	script := strings.Join(c.Operands, " ")
	if script == "" {
		script = strings.Join(inputScript(c), "")
	}
	// Apart from these, BigQuery's text is taken apart as MySQL's is.
	if has.Part(script, "'''", `"""`) {
		c.NotUnderstood("where the SQL's strings and statements end")
	}
	hostedSQL(c, mysql, []string{script}, true)
}

// HostedPostgres judges SQL that a service's client sends. areAll says that the call does nothing else.
func HostedPostgres(c *pdk.Call, scripts []string, areAll bool) {
	hostedSQL(c, postgres, scripts, areAll)
}

// HostedSQLite is [HostedPostgres] for SQLite.
func HostedSQLite(c *pdk.Call, scripts []string, areAll bool) { hostedSQL(c, sqlite, scripts, areAll) }

// hostedSQL puts what the statements do in place of the verb's effect. Unless
// they are all that the call does, it only adds their changes.
func hostedSQL(c *pdk.Call, dialect sqlDialect, scripts []string, areAll bool) {
	var found sqlFindings
	for _, script := range scripts {
		for _, command := range found.checkSQL(c, script, dialect) {
			if dialect == postgres && !strings.Contains(script, "\n") {
				psqlCommand(c, command)
			} else {
				c.NotUnderstood(`the command \` + command)
			}
		}
	}
	if areAll && len(scripts) > 0 {
		c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Service && e.ID == c.ID() })
		c.Add(pdk.Effect{Kind: pdk.Query})
	}
	found.report(c)
}
