package scripts

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

const (
	// settingTables list the server's settings, and can be asked for some by name.
	settingTables = "pg_settings global_variables session_variables system_variables persisted_variables variables_by_thread"
	// optionHolders are the other tables and columns in which a credential is one option or statement among many.
	optionHolders = "pg_db_role_setting rolconfig useconfig pg_foreign_server foreign_server_options _pg_foreign_servers " +
		"pg_foreign_data_wrapper foreign_data_wrapper_options _pg_foreign_data_wrappers general_log"
	// secretSettings are those of PostgreSQL, DuckDB, MySQL and MariaDB that hold a credential, or a command with one.
	secretSettings = "primary_conninfo archive_command restore_command archive_cleanup_command recovery_end_command ssl_passphrase_command " +
		"s3_secret_access_key s3_session_token http_proxy_password azure_storage_connection_string motherduck_token " +
		"report_password wsrep_sst_auth file_key_management_filekey"
)

// checkSQLSettings finds the statements that show settings which may hold credentials.
func checkSQLSettings(c *pdk.Call, ts tokens, dialect sqlDialect) {
	shows := dialect == postgres && ts[0].is("show") && postgresShowsSecrets(ts[1:]) || dialect == mysql && ts[0].is("show") && mysqlShowsSecrets(ts[1:])
	for i, t := range ts {
		switch name := strings.ToLower(t.text); {
		case t.kind != word && t.kind != quoted:
		case is.OneOf(name, settingTables):
			shows = shows || !picksPlainSettings(ts[i+1:])
		case is.OneOf(name, optionHolders), ts.at(i-1).is("@ .") && is.OneOf(name, secretSettings):
			shows = true
		}
	}
	if shows {
		c.Add(pdk.Effect{
			Kind: pdk.Inspect, ID: c.ID("settings"), Danger: pdk.Low,
			Phrase: "shows settings of the database that may hold credentials", Hint: "Ask for each setting by its name.",
		})
	}
}

func postgresShowsSecrets(name tokens) bool {
	return strings.EqualFold(name.at(0).text, "all") || slices.ContainsFunc(name, func(t token) bool { return !isPlainSetting(t.text) })
}

// isPlainSetting rules out the settings that may hold a password, and those of applications, which have a dot.
func isPlainSetting(name string) bool {
	name = strings.ToLower(name)
	return pdk.Known(name) && !strings.ContainsAny(name, `.\`) && !strings.HasSuffix(name, "conninfo") && !strings.HasSuffix(name, "command")
}

// mysqlShowsSecrets minds that the logs of replication hold each CREATE USER, and that a replica can report its password.
func mysqlShowsSecrets(ts tokens) bool {
	if ts.at(0).is("global session local") {
		ts = ts[1:]
	}
	if ts.at(0).is("variables") {
		return !picksPlainSettings(ts[1:])
	}
	return ts.at(0).is("binlog relaylog") && ts.at(1).is("events") || ts.at(0).is("replicas") || ts.at(0).is("slave replica") && ts.at(1).is("hosts")
}

// picksPlainSettings reports whether ts is a whole filter, such as WHERE name IN ('a', 'b')
// or LIKE 'a%', that no secret setting passes.
func picksPlainSettings(ts tokens) bool {
	// In a condition, what stands in double quotes may be a column.
	isCondition := ts.at(0).is("where") && ts.at(1).is("name variable_name")
	if isCondition {
		ts = ts[2:]
	}
	if !ts.at(0).is("= in like ilike") {
		return false
	}
	for i, t := range ts[1:] {
		isString := t.kind == literal || t.kind == quoted && !isCondition
		switch {
		case t.is("order limit"):
			return true
		case t.is("( , )"):
		case !isString, ts[i].kind > word, mayMatchSecretSetting(t.text): // two strings in a row are one
			return false
		}
	}
	return true
}

func mayMatchSecretSetting(pattern string) bool {
	if !pdk.Known(pattern) || !is.MadeOf(pattern, "%_") {
		return true
	}
	glob := strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(pattern), "%", "*"), "_", "?")
	for name := range strings.FieldsSeq(secretSettings) {
		if matches, _ := path.Match(glob, name); matches {
			return true
		}
	}
	return false
}
