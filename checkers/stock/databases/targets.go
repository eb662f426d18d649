package databases

import (
	"cmp"
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// postgresDatabase returns the name of the database, or "" if the command does not tell.
func postgresDatabase(c *pdk.Call, operand string) string {
	inherited, _ := c.Getenv("PGDATABASE")
	database := cmp.Or(c.Value("-d"), operand, inherited)
	name, settings := "", strings.Fields(database)
	if address, query, _ := strings.Cut(database, "?"); strings.Contains(address, "://") {
		_, address, _ = strings.Cut(address, "://")
		_, name, _ = strings.Cut(address, "/")
		settings = strings.Split(query, "&")
	} else if !strings.Contains(database, "=") {
		return database
	}
	for _, setting := range settings {
		if value, isName := strings.CutPrefix(setting, "dbname="); isName {
			name = value
		}
	}
	if strings.ContainsAny(name, `@%'\`) { // escaped, or a part of a password
		return ""
	}
	return name
}

// namePostgres is for the tools whose operand is a database's plain name.
func namePostgres(c *pdk.Call) { nameServer(c, postgresDatabase(c, c.OperandsOr("")[0])) }

func pgRestore(c *pdk.Call) { nameServer(c, postgresDatabase(c, "")) }

func nameServer(c *pdk.Call, database string) {
	c.Target(pdk.DatabaseTarget, database)
	inherited, _ := c.Getenv("PGHOST")
	if host := cmp.Or(c.Value("-h"), inherited); host != "" {
		c.Target(pdk.HostTarget, host)
	}
}

// psqlMaySwitch reports whether a script could connect to another database.
func psqlMaySwitch(script string) bool {
	isConnect := func(command string) bool {
		l := scan.Cursor{Rest: command}
		return is.OneOf(l.While(scan.IsWordPart), "c connect")
	}
	return !pdk.Known(script) || slices.ContainsFunc(strings.Split(script, `\`)[1:], isConnect) || hasWord(script, "database")
}

// mysqlMaySwitch reports whether a script could name another database. Any dot may qualify a table.
func mysqlMaySwitch(script string) bool {
	return !pdk.Known(script) || has.Part(script, ".", `\`) || hasWord(script, "use connect source database schema prepare execute")
}

func hasWord(script, words string) bool {
	all := strings.FieldsFunc(strings.ToLower(script), func(r rune) bool { return !scan.IsWordPart(r) })
	return slices.ContainsFunc(all, func(word string) bool { return is.OneOf(word, words) })
}
