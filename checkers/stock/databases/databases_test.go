package databases

import (
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

func init() {
	pdk.Register(Handlers)
	pdk.HandleLanguage("sql", SQL)
}

func TestHoles(t *testing.T) {
	src := packtest.Read(t, "..")
	onlyQueries := func(sql string) bool {
		reply := src.Check(pdk.Request{Program: "psql", Code: &pdk.Code{Language: "sql", Dialect: "postgres", Text: sql}})
		return !slices.ContainsFunc(reply.Effects, func(e pdk.Effect) bool { return e.Kind != pdk.Compute && e.Kind != pdk.Query })
	}
	if !onlyQueries("SELECT '"+pdk.Token+"' LIMIT "+pdk.Number) || onlyQueries("SELECT "+pdk.Token) {
		t.Error("in SQL, a word belongs in a string and only there")
	}
}

func FuzzDatabases(f *testing.F) {
	for _, seed := range []string{
		`FROM read_csv(['a*/b', 'c']), "d".json; COPY t TO 'e'`, ".import --csv a b", "SET LOCAL search_path TO a \\g\n\\copy t from 'a'",
		"config get a*", "postgres://a:b@c:1/d?host=e", "SHOW CREATE USER mysql.user", "show variables like 'a%'; from pg_settings where name in ('a') limit 1",
		"file:a?b\x00.once |x\x00PRAGMA a.b(c)", "EXPLAIN (a) SELECT 'a''b', \"c\"::d /* e */;\n\\o x\n.read y",
	} {
		f.Add(seed)
	}
	src := packtest.Read(f, "..")
	f.Fuzz(func(t *testing.T, text string) {
		for _, start := range [][]string{{"duckdb", "-c"}, {"sqlite3", "a"}, {"psql", "-c"}, {"psql"}, {"mysql", "-e"}, {"redis-cli", "-u"}} {
			reply := src.Check(pdk.Request{Program: start[0], Args: slices.Concat(start[1:], strings.Split(text, "\x00")), Stdin: &text})
			if err := reply.Validate(); err != nil {
				t.Fatal(start, err)
			}
			for _, e := range reply.Effects {
				if e.Code == nil {
					continue
				}
				if reply := src.Check(pdk.Request{Program: start[0], Code: e.Code}); reply.Validate() != nil {
					t.Fatal(start, reply.Validate())
				}
			}
		}
	})
}
