// Package databases judges the clients of databases, and the SQL that they are given.
package databases

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/databases.toml
	"createdb":   namePostgres,
	"dropdb":     namePostgres,
	"pg_restore": pgRestore,
	"duckdb":     duckDB,
	"mongosh":    mongo,
	"mysql":      mysqlClient,
	"mysqladmin": mysqladmin,
	"mysqldump":  mysqldump,
	"pg_dump":    pgDump,
	"pg_isready": pgIsReady,
	"psql":       psql,
	"redis-cli":  redis,
	"sqlite3":    sqlite3,
}
