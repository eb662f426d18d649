package databases

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

func duckDB(c *pdk.Call) {
	for _, file := range c.Values("-f") {
		runSQLFile(c, file, duckdb)
	}
	// md:, s3:, ducklake: and others load an extension and connect somewhere.
	if len(c.Operands) > 0 && c.Operands[0] != ":memory:" && strings.ContainsAny(c.Operands[0], ":~*?[") {
		c.NotUnderstood("the database " + c.Operands[0])
	}
	embeddedDatabase(c, duckdb, c.Values("-c"), c.Has("-f", "-no-stdin"))
}

// duckReaders are the functions whose first argument names files.
const duckReaders = "read_csv read_csv_auto sniff_csv read_json read_json_auto read_json_objects read_ndjson read_ndjson_auto " +
	"read_parquet parquet_scan parquet_schema parquet_metadata parquet_file_metadata read_text read_blob glob"

// checkDuckFiles finds the files that a statement reads. Wherever a table can
// stand, so can a string or a dotted name that ends like a data file.
func checkDuckFiles(c *pdk.Call, ts scan.Tokens, text string) {
	for i := 0; i < len(ts); i++ {
		switch t := ts[i]; {
		case t.Kind != scan.Literal && is.OneOf(strings.ToLower(t.Text), duckReaders) && ts.At(i+1).Is("("):
			checkDuckReader(c, ts[i+2:])
		case t.Kind == scan.Word || t.Kind == scan.Quoted || t.Kind == scan.Literal:
			isTable := t.Kind != scan.Word && ts.At(i-1).Is("from join describe desc summarize show table")
			name := t.Text
			for ; ts.At(i+1).Is(".") && ts.At(i+2).Kind != scan.Symbol && !ts.At(i+3).Is("("); i += 2 {
				name += "." + ts[i+2].Text
			}
			if !isTable && pdk.Known(name) && !namesDataFile(name) {
				continue
			}
			// Words have lost their letter case.
			if t.Kind == scan.Word && !strings.Contains(text, name) {
				c.NotUnderstood("which file " + name + " is")
			}
			readDuckFile(c, name)
		}
	}
}

func namesDataFile(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(" "+name), func(r rune) bool { return r == '.' || r == '?' })
	return slices.ContainsFunc(parts[1:], func(part string) bool {
		return is.OneOf(part, "csv tsv json jsonl ndjson parquet db ddb duckdb "+duckDownloads)
	})
}

// duckDownloads are the endings for which DuckDB installs an extension.
const duckDownloads = "xlsx avro arrow arrows shp gpkg fgb vortex"

// checkDuckReader accepts a string or a list of strings, and nothing computed.
func checkDuckReader(c *pdk.Call, args scan.Tokens) {
	end := 1
	if args.At(0).Is("[") {
		end = slices.Index(args, scan.Token{Kind: scan.Symbol, Text: "]"}) + 1
	}
	plain := end > 0 && args.At(end).Is(", )")
	for _, t := range args[:min(end, len(args))] {
		if t.Kind == scan.Literal {
			readDuckFile(c, t.Text)
		} else {
			plain = plain && t.Is("[ , ]")
		}
	}
	if !plain {
		c.NotUnderstood("which files the SQL reads")
	}
}

func readDuckFile(c *pdk.Call, name string) {
	if strings.ContainsAny(name, `:'"\`) || is.OneOf(strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]), duckDownloads) {
		c.NotUnderstood("where " + name + " comes from")
	}
	if strings.Contains(name, "://") && !strings.HasPrefix(name, "file:") {
		c.Add(pdk.Effect{Kind: pdk.Fetch, ID: c.ID("remote"), Data: []string{name}})
		return
	}
	path := pdk.Untilde(strings.TrimPrefix(name, "file://"))
	read := pdk.Effect{Kind: pdk.Read, Paths: []string{path}}
	if wild := strings.IndexAny(path, "*?["); wild >= 0 {
		folder := path[:strings.LastIndexByte(path[:wild], '/')+1]
		if strings.Contains(path[wild:], "..") {
			c.NotUnderstood("which files " + name + " matches")
		}
		read.Paths, read.Tree = []string{folder + "."}, &pdk.Filter{Include: []string{path[strings.LastIndexByte(path, '/')+1:]}, Follow: true}
	}
	c.Add(read)
}
