package scripts

import (
	"slices"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

func FuzzDatabases(f *testing.F) {
	for _, seed := range []string{
		`FROM read_csv(['a*/b', 'c']), "d".json; COPY t TO 'e'`, ".import --csv a b", "SET LOCAL search_path TO a \\g\n\\copy t from 'a'",
		"config get a*", "postgres://a:b@c:1/d?host=e", "SHOW CREATE USER mysql.user", "show variables like 'a%'; from pg_settings where name in ('a') limit 1",
	} {
		f.Add(seed)
	}
	src := packtest.Read(f, "..")
	f.Fuzz(func(t *testing.T, text string) {
		for _, start := range [][]string{{"duckdb", "-c"}, {"sqlite3", "a"}, {"psql", "-c"}, {"psql"}, {"mysql", "-e"}, {"redis-cli", "-u"}} {
			reply := src.Check(pdk.Request{Program: start[0], Args: slices.Concat(start[1:], []string{text}), Stdin: &text})
			if err := reply.Validate(); err != nil {
				t.Fatal(start, err)
			}
		}
	})
}
