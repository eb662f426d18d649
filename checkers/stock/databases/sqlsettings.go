package databases

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/scan"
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
func checkSQLSettings(c *pdk.Call, ts scan.Tokens, dialect sqlDialect) {
	shows := dialect == postgres && ts[0].Is("show") && postgresShowsSecrets(ts[1:]) || dialect == mysql && ts[0].Is("show") && mysqlShowsSecrets(ts[1:])
	for i, t := range ts {
		switch name := strings.ToLower(t.Text); {
		case t.Kind != scan.Word && t.Kind != scan.Quoted:
		case is.OneOf(name, settingTables):
			shows = shows || !picksPlainSettings(ts[i+1:])
		case is.OneOf(name, optionHolders), ts.At(i-1).Is("@ .") && is.OneOf(name, secretSettings):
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

func postgresShowsSecrets(name scan.Tokens) bool {
	return strings.EqualFold(name.At(0).Text, "all") || slices.ContainsFunc(name, func(t scan.Token) bool { return !isPlainSetting(t.Text) })
}

// isPlainSetting rules out the settings that may hold a password, and those of applications, which have a dot.
func isPlainSetting(name string) bool {
	name = strings.ToLower(name)
	return pdk.Known(name) && !strings.ContainsAny(name, `.\`) && !strings.HasSuffix(name, "conninfo") && !strings.HasSuffix(name, "command")
}

// mysqlShowsSecrets minds that the logs of replication hold each CREATE USER, and that a replica can report its password.
func mysqlShowsSecrets(ts scan.Tokens) bool {
	if ts.At(0).Is("global session local") {
		ts = ts[1:]
	}
	if ts.At(0).Is("variables") {
		return !picksPlainSettings(ts[1:])
	}
	return ts.At(0).Is("binlog relaylog") && ts.At(1).Is("events") || ts.At(0).Is("replicas") || ts.At(0).Is("slave replica") && ts.At(1).Is("hosts")
}

// picksPlainSettings reports whether ts is a whole filter, such as WHERE name IN ('a', 'b')
// or LIKE 'a%', that no secret setting passes.
func picksPlainSettings(ts scan.Tokens) bool {
	// In a condition, what stands in double quotes may be a column.
	isCondition := ts.At(0).Is("where") && ts.At(1).Is("name variable_name")
	if isCondition {
		ts = ts[2:]
	}
	if !ts.At(0).Is("= in like ilike") {
		return false
	}
	for i, t := range ts[1:] {
		isString := t.Kind == scan.Literal || t.Kind == scan.Quoted && !isCondition
		switch {
		case t.Is("order limit"):
			return true
		case t.Is("( , )"):
		case !isString, ts[i].Kind > scan.Word, mayMatchSecretSetting(t.Text): // two strings in a row are one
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
