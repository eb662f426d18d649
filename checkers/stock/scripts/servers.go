package scripts

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	pdk.Handle("psql", psql)
	pdk.Handle("mysql", mysqlClient)
}

func psql(c *pdk.Call) {
	scripts := c.Values("-c")
	for _, file := range c.Values("-f") {
		if isStandardInput(file) {
			scripts = append(scripts, inputScript(c)...)
		} else {
			runSQLFile(c, file)
		}
	}
	if !c.Has("-c", "-f", "-l") {
		scripts = inputScript(c)
	}
	var found sqlFindings
	for _, script := range scripts {
		for _, command := range found.checkSQL(c, script, postgres) {
			psqlCommand(c, command)
		}
		// With -c, a command's arguments go on past the end of the line.
		if strings.HasPrefix(script, `\`) && strings.Contains(strings.TrimSpace(script), "\n") && slices.Contains(c.Values("-c"), script) {
			c.NotUnderstood("the lines after the command in -c")
		}
	}
	found.report(c)

	hosts := c.Values("-h")
	if host, ok := c.Getenv("PGHOST"); ok {
		hosts = append(hosts, host)
	}
	databases := slices.Concat(c.Values("-d"), c.Operands[:min(1, len(c.Operands))])
	for _, database := range databases {
		hosts = append(hosts, postgresHost(c, database))
	}
	connect(c, hosts, scripts)
}

// postgresHost returns the host in a database's name, which may be a connection string.
func postgresHost(c *pdk.Call, database string) string {
	if strings.ContainsAny(strings.TrimSuffix(database, "?sslmode=disable"), "=?%,") || !pdk.Within(database, pdk.PlainWord) {
		c.NotUnderstood("the connection string " + database)
		return database
	}
	_, address, isURI := strings.Cut(database, "://")
	if !isURI {
		return ""
	}
	address, _, _ = strings.Cut(address, "/")
	if _, host, hasUser := strings.Cut(address, "@"); hasUser {
		address = host
	}
	if host, hasPort := strings.CutSuffix(strings.TrimRightFunc(address, isDigit), ":"); hasPort {
		return host
	}
	return address
}

const psqlDisplayCommands = "d dt di dv dm ds df dn du dg dx dp dT dD db dy dE ddp l list z sf sv " +
	"conninfo x a t timing pset echo q"

func psqlCommand(c *pdk.Call, command string) {
	l := cursor{command}
	name := l.while(func(r rune) bool { return r != ' ' && r != '\t' })
	arguments := strings.TrimSpace(l.rest)
	// Backquotes run a shell, a backslash starts another command, a colon a variable.
	plain := !strings.ContainsAny(arguments, "`\\:") && pdk.Within(arguments, pdk.PlainWord)
	if plain && oneOf(strings.TrimRight(name, "S+"), psqlDisplayCommands) {
		return
	}
	c.NotUnderstood(`the command \` + name)
	switch {
	case strings.HasPrefix(name, "!"):
		runShell(c, command[1:])
	case !oneOf(name, "o out g w i include ir") || arguments == "":
	case arguments[0] == '|':
		runShell(c, arguments[1:])
	case name[0] == 'i':
		runSQLFile(c, arguments)
	default:
		writeOutput(c, arguments)
	}
}

func mysqlClient(c *pdk.Call) {
	// Several -e make one text.
	scripts := []string{strings.Join(c.Values("-e"), " ")}
	if !c.Has("-e") {
		scripts = inputScript(c)
	}
	var found sqlFindings
	for _, script := range scripts {
		for _, command := range found.checkSQL(c, script, mysql) {
			c.NotUnderstood(`the command \` + command)
			if text, ok := strings.CutPrefix(command, "!"); ok {
				runShell(c, text)
			}
		}
		if text, ok := strings.CutPrefix(script, "system "); ok {
			runShell(c, text)
		}
	}
	found.report(c)
	connect(c, c.Values("-h"), scripts)
}

// inputScript returns the script on standard input, if the command spells it out.
func inputScript(c *pdk.Call) []string {
	if c.Request.Stdin == nil {
		runInput(c)
		return nil
	}
	return []string{*c.Request.Stdin}
}

// runSQLFile is never a task: the project's file is run against a database that is not the project.
func runSQLFile(c *pdk.Call, file string) {
	readInputs(c, []string{file})
	c.NotUnderstood("the SQL in " + file)
}

// connect reports each server on another machine. The command picks it, so it
// gets whatever the command says, and perhaps the user's password.
func connect(c *pdk.Call, hosts, said []string) {
	for _, host := range hosts {
		isSocket := strings.HasPrefix(host, "/") && pdk.Known(host) && !strings.Contains(host, ",")
		if host != "" && !isSocket && !oneOf(host, "localhost 127.0.0.1 ::1 [::1]") {
			c.Add(pdk.Effect{Kind: pdk.Fetch, ID: c.ID("remote"), Data: append([]string{host}, said...), Phrase: "connects to " + host})
		}
	}
}
