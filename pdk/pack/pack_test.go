package pack_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"cchost/pdk/pack"
)

const (
	head  = "format = 1\n[program.x]\nsource = 'made up'\n"
	reads = "does = 'read'\ndanger = 'none'\n"
	rule  = "[[program.x.rules]]\n" + reads
)

func checker(t *testing.T, spec string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"checker.toml": {Data: []byte("format = 1\nname = 'x'\nversion = '1.0.0'\n")},
		"specs/x.toml": {Data: []byte(spec)},
	}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestRefusals(t *testing.T) {
	for spec, want := range map[string]string{
		head:                                              `"x" must declare what it does`,
		head + "verbs.a = {}":                             `"x a" must declare what it does`,
		head + "verbs.a.danger = 'none'":                  `"x a" must declare what it does`,
		head + "verbs.a.does = 'read'":                    "danger must be declared",
		head + "does = 'read'\ndanger = 'mild'":           "danger must be declared",
		head + "does = 'peek'\ndanger = 'none'":           `no kind of effect "peek"`,
		head + reads + "flag.-f.does = 'delete'":          "danger must be declared",
		head + reads + "flag.-f.danger = 'high'":          "no kind of effect",
		head + reads + "flag.-n.instead = true":           "instead needs does",
		head + reads + "flag.'-o='.value = 'wirte'":       `no role "wirte"`,
		head + reads + "flag.-o.value = 'write'":          "-o takes no value",
		head + reads + "operand = 'read'":                 "unknown key program.x.operand",
		head + reads + "operands = 'read... write...'":    "only one role can repeat",
		head + reads + "operands = 'read... command'":     "only one role can repeat",
		head + reads + "flags = 'v'":                      "is not an option",
		head + reads + "flags = '-o='\nflag.'-o=' = {}":   "-o is listed twice",
		head + reads + "use = 'common'":                   `no set "common"`,
		head + reads + "env = 'A @common'":                `no list "common"`,
		head + reads + "aliases = 'x'":                    "x is defined twice",
		head + reads + "aliases = '../y'":                 "is not a command name",
		head + "rules = [{verbs = 'a'}]":                  "rule 1: it must declare",
		head + reads + "variants.y.a.does = 'read'":       "not among the aliases",
		head + "verbs.a.like = 'x b'":                     `verb "a": like: this checker has no table for "x b"`,
		head + "like = 'x a'\nverbs.a.like = 'x'":         "leads back to itself",
		head + rule + "verbs = 'a'\nlike = 'x'":           "like is not for a rule",
		head + rule + "verbs = 'a ** b'":                  "is not a pattern",
		head + rule + "verbs = 'a| b'":                    "is not a pattern",
		head + rule + "verbs = '** list'":                 "cannot be harmless",
		head + "verbs.'a|c' = {}\nverbs.'b|c' = {}":       `"c" already means "a"`,
		"format = 1\n[program.x]\n" + reads:               "source is missing",
		"format = 3\n[program.x]\nsource = 'y'\n" + reads: "needs a newer cchost",
	} {
		if _, err := pack.Read(checker(t, spec)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "x.toml") {
			t.Errorf("got %v, want %q and the file's name, for\n%s", err, want, spec)
		}
	}
}

func TestFormat1HasNothingOfVersion2(t *testing.T) {
	for keys, feature := range map[string]string{
		"handler = true":              "handler",
		"target.host.from = '--host'": "target",
		"obeys = 'nothing'":           "obeys",
		"obeys = '.xrc'":              "obeys",
		"replay = 'safe'":             "replay",
		"flag.'-f' = {does = 'repo', danger = 'low', replay = 'safe'}":                      "replay",
		"aliases = 'y'\nvariants.y.a = {does = 'read', danger = 'none', obeys = 'nothing'}": "obeys",
		"operands = 'data...'":                "the role data",
		"flag.'-p=' = {value = 'credential'}": "the role credential",
		"rules = [{verbs = 'a', does = 'read', danger = 'none', operands = 'data'}]": "the role data",
	} {
		if _, err := pack.Read(checker(t, head+reads+keys)); err == nil || !strings.Contains(err.Error(), feature+" needs format = 2") {
			t.Errorf("%s: got %v", keys, err)
		}
	}
}

func TestBuild(t *testing.T) {
	dir := checker(t, head+"aliases = 'y'\nids = 'own VERB.host a.VERB.in'\n[program.x.verbs.'a b|c']\n"+reads+"[program.x.verbs.d]\n"+reads)
	build := func() (p pack.Program) {
		out := t.TempDir()
		if err := pack.Build(dir, out); err != nil {
			t.Fatal(err)
		}
		var built pack.Package
		index, _ := os.ReadFile(filepath.Join(out, pack.IndexFile))
		if err := json.Unmarshal(index, &built); err != nil {
			t.Fatal(err)
		}
		p = built.Programs["y"]
		if spec, _ := os.ReadFile(filepath.Join(out, p.SpecFile())); p.Name != "x" || p.Spec != pack.Digest(spec) {
			t.Errorf("the alias leads to %+v, whose spec is %s", p, spec)
		}
		return p
	}
	first := build()
	if want := []string{"own", "host", "a.host", "a.b.host", "d.host", "a.in", "a.b.in"}; !slices.Equal(first.IDs, want) {
		t.Errorf("got the ids %q, want %q", first.IDs, want)
	}
	for range 10 {
		if build().Spec != first.Spec {
			t.Fatal("the same source gave another digest")
		}
	}
}

// A spec with like compiles to the same bytes as one with every key written out, so each verb has its own id.
func TestLike(t *testing.T) {
	const model = head + "[program.x.verbs.'a b|c']\n" + reads + "inert = true\nflags = '-q'\nflag.'-i='.value = 'read'\nflag.'-o='.value = 'write'\n"
	digests := func(verbs string) (x, y string) {
		src, err := pack.Compile(map[string][]byte{
			"checker.toml": []byte("format = 1\nname = 'x'\nversion = '1.0.0'\n"),
			"specs/a.toml": []byte("format = 1\n[program.y]\nsource = 'made up'\n" + verbs),
			"specs/x.toml": []byte(model),
		})
		if err != nil {
			t.Fatal(err)
		}
		return src.Programs["x"].Spec, src.Programs["y"].Spec
	}
	const files = "flag.'-i='.value = 'read'\nflag.'-o='.value = 'write'\n"
	for short, long := range map[string]string{
		"like = 'x a b'": reads + "inert = true\nflags = '-q'\n" + files,
		"like = 'x a b'\ninert = false\nflags = ''":                                    reads + files,
		"like = 'y d'\n[program.y.verbs.d]\nlike = 'x a b'\ninert = false\nflags = ''": reads + files + "[program.y.verbs.d]\n" + reads + files,
		"like = 'x a b'\nflag.'-o=' = {}\nflag.-n = {}":                                reads + "inert = true\nflags = '-q'\nflag.'-i='.value = 'read'\nflag.'-o=' = {}\nflag.-n = {}",
	} {
		gotModel, got := digests(short)
		if wantModel, want := digests(long); got != want || gotModel != wantModel {
			t.Errorf("this:\n%s\ndiffers from:\n%s", short, long)
		}
	}
}
