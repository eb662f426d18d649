package databases

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// BigQuery judges the SQL of bq.
func BigQuery(c *pdk.Call) {
	if c.Verb != "query" {
		return
	}
	text := strings.Join(c.Operands, " ")
	if text == "" {
		text = strings.Join(inputScript(c), "")
	}
	hostedSQL(c, mysql, []string{text}, true, bigQuery)
}

// HostedPostgres judges SQL that a service's client sends. areAll says that the call does nothing else.
func HostedPostgres(c *pdk.Call, scripts []string, areAll bool) {
	hostedSQL(c, postgres, scripts, areAll)
}

// HostedSQLite is [HostedPostgres] for SQLite.
func HostedSQLite(c *pdk.Call, scripts []string, areAll bool) { hostedSQL(c, sqlite, scripts, areAll) }

// hostedSQL puts what the statements do in place of the verb's effect. Unless
// they are all that the call does, it only adds their changes.
func hostedSQL(c *pdk.Call, dialect sqlDialect, texts []string, areAll bool, options ...string) {
	if areAll && len(texts) > 0 {
		c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Service && e.ID == c.ID() })
		c.Add(pdk.Effect{Kind: pdk.Query})
	}
	for _, text := range texts {
		runSQL(c, text, pdk.Code{Dialect: string(dialect), Options: append(options, hosted)})
	}
}
