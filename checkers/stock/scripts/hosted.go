package scripts

import (
	"slices"
	"strings"

	"cchost/checkers/stock/settings"
	"cchost/pdk"
)

// These clients of hosted databases each have one verb that runs SQL.
func init() {
	pdk.Handle("heroku", func(c *pdk.Call) {
		if c.Verb == "pg:psql" {
			hostedSQL(c, postgres, c.Values("--command"), true)
		}
	})
	pdk.Handle("supabase", supabase)
}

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
	if strings.Contains(script, "'''") || strings.Contains(script, `"""`) {
		c.NotUnderstood("where the SQL's strings and statements end")
	}
	hostedSQL(c, mysql, []string{script}, true)
}

func supabase(c *pdk.Call) {
	if c.Verb == "db query" {
		hostedSQL(c, postgres, c.Operands, !c.Has("--file"))
	}
	if asksService(c) {
		// SUPABASE_PROFILE names the API, and the last file the linked database.
		settings.Here(c, settings.PicksServer, strings.Fields("bunfig.toml "+settings.BunEnvFiles)...)
		settings.Above(c, settings.PicksServer, "supabase/.env", "supabase/.temp/pooler-url")
	}
}

// Wrangler judges the SQL of wrangler, which also loads the project's variables
// into its own environment, CLOUDFLARE_API_BASE_URL too.
func Wrangler(c *pdk.Call) {
	if c.Verb == "d1 execute" {
		hostedSQL(c, sqlite, c.Values("--command"), c.Has("--remote"))
	}
	if asksService(c) {
		files := []string{".env", ".env.local"}
		for _, name := range c.Values("--env") {
			files = append(files, ".env."+name, ".env."+name+".local")
		}
		settings.Here(c, settings.PicksServer, files...)
	}
}

func asksService(c *pdk.Call) bool {
	return c.Does(pdk.Query) || c.Does(pdk.Inspect)
}

// AddSQLChanges adds what SQL of no known dialect would change or destroy.
func AddSQLChanges(c *pdk.Call, text string) { hostedSQL(c, postgres, []string{text}, false) }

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
