package kits

import (
	"os"
	"path/filepath"
	"testing"

	"cchost/host/internal/author"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/pdk/pack"
)

const testdata = "host/internal/dev/proof/kits/testdata/"

// onEachKit starts a checker on each thin kit, with the module of that name in testdata and more keys in its manifest.
func onEachKit(t *testing.T, name, keys string, test func(t *testing.T, dir string)) {
	for _, kit := range []struct{ language, tool, extension, file string }{
		{"rust", "cargo", ".rs", "src/lib.rs"},
		{"assemblyscript", "npm", ".ts", "assembly/index.ts"},
	} {
		t.Run(kit.language, func(t *testing.T) {
			if os.Getenv("CCHOST_TEST_ALL") == "" {
				fixture.Skip(t, "downloads packages with "+kit.tool+"; set CCHOST_TEST_ALL=1")
			}
			fixture.Need(t, kit.tool)
			dir := filepath.Join(t.TempDir(), name)
			fixture.Must(t, author.New(dir, kit.language, ""))
			manifest, err := os.ReadFile(filepath.Join(dir, "checker.toml"))
			fixture.Must(t, err)
			fixture.Write(t, filepath.Join(dir, "checker.toml"), keys+"\n"+string(manifest))
			fixture.Write(t, filepath.Join(dir, kit.file), source(t, testdata+name+kit.extension))
			test(t, dir)
		})
	}
}

// passesItsCases runs `cchost checker test` on a checker's folder.
func passesItsCases(t *testing.T, dir string, src *pack.Source, archive *pack.Archive) {
	report, err := author.Test(dir, src, archive, embedded.Checkers(), cacheDir(t))
	fixture.Must(t, err)
	for _, p := range report.Problems {
		t.Errorf("%s: %s: got %s, want %s", p.Where, p.Command, p.Got, p.Want)
	}
}

func TestKitsAskAndCarryCode(t *testing.T) {
	const keys = `languages = ["toy"]
asks = ["branch", "setting **/package.json *", "file *.toy"]`
	onEachKit(t, "teller", keys, func(t *testing.T, dir string) {
		fixture.Must(t, os.RemoveAll(filepath.Join(dir, "cases")))
		for _, name := range []string{"specs/teller.toml", "cases/teller.txt"} {
			fixture.Write(t, filepath.Join(dir, name), source(t, testdata+"teller/"+name))
		}
		src, archive := build(t, dir)
		passesItsCases(t, dir, src, archive)
	})
}
