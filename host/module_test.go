package host_test

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/store"
)

func output(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func TestProgramOutsideTheModule(t *testing.T) {
	dir, home := t.TempDir(), fixture.Home(t)
	fixture.Must(t, os.CopyFS(dir, os.DirFS("testdata/embedder")))
	git, err := fs.Sub(embedded.Checkers(), "git")
	fixture.Must(t, err)
	fixture.Must(t, os.CopyFS(dir+"/checkers/git", git))
	// With the same requirements, nothing has to be downloaded.
	for _, name := range []string{"/go.mod", "/go.sum"} {
		data, err := os.ReadFile(fixture.Root() + name)
		fixture.Must(t, err)
		fixture.Write(t, dir+name, string(data))
	}
	output(t, dir, nil, "go", "mod", "edit", "-module=example.com/agent", "-require=cchost@v0.0.0", "-replace=cchost="+fixture.Root())
	output(t, dir, nil, "go", "build", "-buildvcs=false", "-o", "agent")

	expect := func(source, want string) {
		t.Helper()
		if got := output(t, home+"/project", fixture.Env(home), dir+"/agent", source); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
	expect("embedded", "allow pass") // it has no checker for cat
	expect("store", "run `cchost init`")
	fixture.Must(t, store.SaveBundled(config.DirsOf(home, "").Data, embedded.Checkers()))
	expect("store", "allow ask")
}
