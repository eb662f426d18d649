package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

func TestGenerate(t *testing.T) {
	dir := t.TempDir()
	fixture.Must(t, os.MkdirAll(filepath.Join(dir, "a", "specs"), 0o755))
	fixture.Write(t, filepath.Join(dir, "a", "checker.toml"), "format = 1\nname = \"sample\"\nversion = \"1.0.0\"\nsummary = \"Sample\"\n")
	fixture.Write(t, filepath.Join(dir, "a", "specs", "a.toml"), `format = 1
program.tally = { source = "1", aliases = "gtally tl", does = "compute", danger = "none" }
[program.deploy]
source = "1"
ids = "VERB.host push.upload"
verbs.status = { does = "query", danger = "none" }
verbs.logs = { does = "query", danger = "none" }
verbs.push = { does = "service", danger = "low", flag."-f" = { does = "service", danger = "high", id = "force" } }
`)
	doc, err := generate(dir)
	fixture.Must(t, err)
	for _, want := range []string{
		"**2 programs**, not counting their 2 aliases",
		"- **tally** (also gtally, tl), compute: `tally`\n",
		"- **deploy**\n  - by code: `deploy.VERB.host` `deploy.push.upload`\n  - danger: `deploy.push.force`\n" +
			"  - query: `deploy.logs` `deploy.status`\n  - service: `deploy.push`\n",
	} {
		if !strings.Contains(doc, want) {
			t.Errorf("%q is missing from:\n%s", want, doc)
		}
	}
}

func TestDocIsCurrent(t *testing.T) {
	want, err := generate(checkersDir)
	fixture.Must(t, err)
	got, err := os.ReadFile(docFile)
	fixture.Must(t, err)
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/programs.md is stale: run `go generate ./host/internal/dev/programdoc`")
	}
}
