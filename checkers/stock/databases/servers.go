package databases

import (
	"cmp"
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

func psql(c *pdk.Call) {
	scripts := c.Values("-c")
	for _, file := range c.Values("-f") {
		if pdk.IsStdin(file) {
			scripts = append(scripts, inputScript(c)...)
		} else {
			runSQLFile(c, file, postgres)
		}
	}
	if !c.Has("-c", "-f", "-l") {
		scripts = inputScript(c)
	}
	for _, script := range scripts {
		runSQL(c, script, pdk.Code{Dialect: string(postgres)})
		// With -c, a command's arguments go on past the end of the line.
		if strings.HasPrefix(script, `\`) && strings.Contains(strings.TrimSpace(script), "\n") && slices.Contains(c.Values("-c"), script) {
			c.NotUnderstood("the lines after the command in -c")
		}
	}
	for _, output := range c.Values("-o") {
		psqlOutput(c, output)
	}
	connectToPostgres(c, scripts)
	if slices.ContainsFunc(scripts, psqlMaySwitch) {
		c.Target(pdk.DatabaseTarget, pdk.Any)
	}
}

func connectToPostgres(c *pdk.Call, said []string) {
	hosts := c.Values("-h")
	if host, ok := c.Getenv("PGHOST"); ok {
		hosts = append(hosts, host)
	}
	for _, database := range slices.Concat(c.Values("-d"), c.Operands[:min(1, len(c.Operands))]) {
		hosts = append(hosts, postgresHosts(c, database)...)
	}
	c.Target(pdk.DatabaseTarget, postgresDatabase(c, c.OperandsOr("")[0]))
	connect(c, hosts, said)
}

// postgresHosts returns the hosts in a database's name, which may be a connection string.
func postgresHosts(c *pdk.Call, database string) (hosts []string) {
	settings := strings.Fields(database)
	if address, query, _ := strings.Cut(database, "?"); has.Prefix(address, "postgres://", "postgresql://") {
		hosts, settings = []string{uriHost(c, address)}, strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	} else if !strings.Contains(database, "=") && pdk.Within(database, pdk.PlainWord) {
		return nil
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if key == "host" || key == "hostaddr" {
			hosts = append(hosts, cmp.Or(value, pdk.Any)) // blanks may stand around the "="
		}
		if !is.OneOf(key, "host port dbname user password sslmode connect_timeout application_name") ||
			value == "" || strings.ContainsAny(value, `'\%=`) || !pdk.Within(value, pdk.PlainWord) {
			c.NotUnderstood("the connection string " + database)
		}
	}
	return hosts
}

// uriHost returns the host of scheme://user:password@host:port/database.
func uriHost(c *pdk.Call, uri string) string {
	_, address, _ := strings.Cut(uri, "://")
	address, path, _ := strings.Cut(address, "/")
	if _, host, hasUser := strings.Cut(address, "@"); hasUser {
		address = host
	}
	if strings.ContainsAny(address+path, "@?%,") || !pdk.Within(uri, pdk.PlainWord) || !strings.Contains(uri, "://") {
		c.NotUnderstood("the connection string " + uri)
	}
	if host, hasPort := strings.CutSuffix(strings.TrimRightFunc(address, is.Digit), ":"); hasPort {
		return host
	}
	return address
}

const psqlDisplayCommands = "d dt di dv dm ds df dn du dg dx dp dT dD db dy dE ddp da dc dC dd do dF dL dP dRp dX det dti l list z sf sv " +
	"conninfo x a t timing pset echo q"

func psqlCommand(c *pdk.Call, command string) {
	l := scan.Cursor{Rest: command}
	name := l.While(func(r rune) bool { return r != ' ' && r != '\t' })
	arguments := strings.TrimSpace(l.Rest)
	// Backquotes run a shell, a backslash starts another command, a colon a variable.
	plain := !strings.ContainsAny(arguments, "`\\:") && pdk.Within(arguments, pdk.PlainWord)
	switch {
	case plain && is.OneOf(strings.TrimRight(name, "S+"), psqlDisplayCommands):
		return
	case is.OneOf(name, "g gx") && arguments == "", name == "set" && is.OneOf(strings.ReplaceAll(arguments, " ", "="), "ON_ERROR_STOP=on ON_ERROR_STOP=1"):
		return
	case is.OneOf(name, "c connect") && !strings.ContainsFunc(arguments, func(r rune) bool { return !scan.IsWordPart(r) }):
		return // another database on the same server
	}
	c.NotUnderstood(`the command \` + name)
	switch {
	case strings.HasPrefix(name, "!"):
		report.ScriptShell(c, command[1:])
	case name == "copy":
		for _, statement := range lexSQL(command, postgres).statements {
			checkCopy(c, statement, true)
		}
	case is.OneOf(name, "i include ir") && arguments != "":
		runSQLFile(c, pdk.Untilde(arguments), postgres)
	case is.OneOf(name, "o out g gx w") && arguments != "":
		psqlOutput(c, pdk.Untilde(arguments))
	}
}

func psqlOutput(c *pdk.Call, target string) {
	if script, isPipe := strings.CutPrefix(target, "|"); isPipe {
		report.ScriptShell(c, script)
		return
	}
	if pdk.Prefix(target) == "" {
		c.NotUnderstood("whether its output goes to a file or a command")
	}
	report.ScriptOutput(c, target)
}

func mysqldump(c *pdk.Call) {
	if c.Has("-A") || slices.Contains(c.Operands, "mysql") {
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("passwords"), Danger: pdk.High, Phrase: "prints the hashes of the users' passwords"})
	}
	databases := c.OperandsOr(pdk.Any)
	if !c.Has("--databases") { // the rest are tables
		databases = databases[:1]
	}
	for _, database := range databases {
		c.Target(pdk.DatabaseTarget, database)
	}
	connect(c, c.Values("-h"), c.Operands)
}

func mysqlClient(c *pdk.Call) {
	// Several -e make one text.
	scripts := []string{strings.Join(c.Values("-e"), " ")}
	if !c.Has("-e") {
		scripts = inputScript(c)
	}
	for _, script := range scripts {
		runSQL(c, script, pdk.Code{Dialect: string(mysql)})
	}
	for _, database := range slices.Concat(c.Values("-D"), c.Operands) {
		useMySQLDatabase(c, database)
		c.Target(pdk.DatabaseTarget, database)
	}
	if !c.Has("-D") && len(c.Operands) == 0 || slices.ContainsFunc(scripts, mysqlMaySwitch) {
		c.Target(pdk.DatabaseTarget, pdk.Any)
	}
	connect(c, c.Values("-h"), scripts)
}

// useMySQLDatabase minds that in the server's own database a bare `user` holds the passwords.
func useMySQLDatabase(c *pdk.Call, database string) {
	if prefix := strings.ToLower(pdk.Prefix(database)); prefix == "mysql" || !pdk.Known(database) && strings.HasPrefix("mysql", prefix) {
		c.Add(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "queries the database that holds the passwords"})
	}
}

// inputScript returns the script on standard input, if the command spells it out.
func inputScript(c *pdk.Call) []string {
	if c.Request.Stdin == nil {
		report.CommandsFromInput(c)
		return nil
	}
	return []string{*c.Request.Stdin}
}

// runSQLFile is never a task: the project's file is run against a database that is not the project.
func runSQLFile(c *pdk.Call, file string, dialect sqlDialect) {
	code := &pdk.Code{Language: "sql", Dialect: string(dialect), File: file}
	if dialect == sqlite || dialect == duckdb {
		code.Options = []string{byLines}
	}
	c.Add(pdk.Effect{Kind: pdk.Compute, Code: code})
	report.Inputs(c, []string{file})
	c.NotUnderstood("the SQL in " + file)
}

// connect reports each server on another machine. The command picks it, so it
// gets whatever the command says, and perhaps the user's password.
func connect(c *pdk.Call, hosts, said []string) {
	for _, host := range hosts {
		if host != "" {
			c.Target(pdk.HostTarget, host)
		}
		isSocket := strings.HasPrefix(host, "/") && pdk.Known(host) && !strings.Contains(host, ",")
		if host != "" && !isSocket && !is.OneOf(host, "localhost 127.0.0.1 ::1 [::1]") {
			c.Add(pdk.Effect{Kind: pdk.Fetch, ID: c.ID("remote"), Data: append([]string{host}, said...), Phrase: "connects to " + host})
		}
	}
}

func pgDump(c *pdk.Call) { connectToPostgres(c, c.Values("-t", "-n")) }

func pgIsReady(c *pdk.Call) { connectToPostgres(c, nil) }

func mysqladmin(c *pdk.Call) { connect(c, c.Values("-h"), nil) }
