package bundler

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"cchost"
	"cchost/host/internal/dev/fixture"
)

func TestSourcesHoldAllThatTheModulesNeed(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "-f",
		`{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`,
		"./checkers/...", "./host/internal/fuel")
	list.Dir, list.Env = fixture.Root(), append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	names, err := list.Output()
	if fixture.Must(t, err); !strings.Contains(string(names), "cchost/checkers/git/main.go") {
		t.Fatalf("go list printed %q", names)
	}
	for name := range strings.FieldsSeq(string(names)) {
		if _, err := fs.Stat(cchost.Sources, strings.TrimPrefix(name, "cchost/")); err != nil {
			t.Errorf("sources.go must embed %s", name)
		}
	}
}

func TestOnlyAWholeBuildIsKept(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // so that an attempt to build shows
	for name, damage := range map[string]func(module string) error{
		"":        func(string) error { return nil },
		"changed": func(module string) error { return os.WriteFile(module, []byte("wasn"), 0o600) },
		"renamed": func(module string) error { return os.Rename(module, module+"2") },
		"removed": os.Remove,
	} {
		local := LocalIn(t.TempDir())
		module := local.dir + "/checkers/git/module.wasm"
		fixture.Write(t, module, "wasm")
		sum, err := treeSum(local.Checkers())
		fixture.Must(t, err)
		fixture.Write(t, local.sumFile(), sum)
		fixture.Must(t, damage(module))
		if err := local.Ensure(func() {}); (err == nil) != (name == "") || err != nil && !strings.Contains(err.Error(), "needs Go") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestPruneKeepsTheLatest(t *testing.T) {
	builds := t.TempDir()
	for name, age := range []time.Duration{3, 5, 1, 4, 2} {
		dir, when := filepath.Join(builds, strconv.Itoa(name)), time.Now().Add(-age*time.Hour)
		fixture.Write(t, dir+"/checkers.sum", "")
		fixture.Must(t, os.Chtimes(dir, when, when))
	}
	fixture.Must(t, prune(builds))
	if left, _ := fs.Glob(os.DirFS(builds), "*"); strings.Join(left, " ") != "0 2 4" {
		t.Errorf("it left %v", left)
	}
}
