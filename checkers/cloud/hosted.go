package cloud

import (
	"strings"

	"cchost/checkers/internal/settings"
	"cchost/checkers/stock/databases"
	"cchost/pdk"
)

// These clients of hosted databases each have one verb that runs SQL.

func heroku(c *pdk.Call) {
	if c.Verb == "pg:psql" {
		databases.HostedPostgres(c, c.Values("--command"), true)
	}
}

func supabase(c *pdk.Call) {
	if c.Verb == "db query" {
		databases.HostedPostgres(c, c.Operands, !c.Has("--file"))
	}
	if asksService(c) {
		// SUPABASE_PROFILE names the API, and the last file the linked database.
		settings.Here(c, settings.PicksServer, strings.Fields("bunfig.toml "+settings.BunEnvFiles)...)
		settings.Above(c, settings.PicksServer, "supabase/.env", "supabase/.temp/pooler-url")
	}
}

func asksService(c *pdk.Call) bool {
	return c.Does(pdk.Query) || c.Does(pdk.Inspect)
}

// wranglerSQL judges the SQL of wrangler, which also loads the project's variables
// into its own environment, CLOUDFLARE_API_BASE_URL too.
func wranglerSQL(c *pdk.Call) {
	if c.Verb == "d1 execute" {
		databases.HostedSQLite(c, c.Values("--command"), c.Has("--remote"))
	}
	if asksService(c) {
		files := []string{".env", ".env.local"}
		for _, name := range c.Values("--env") {
			files = append(files, ".env."+name, ".env."+name+".local")
		}
		settings.Here(c, settings.PicksServer, files...)
	}
}
