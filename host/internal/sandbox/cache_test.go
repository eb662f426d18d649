package sandbox

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
	"cchost/pdk/pack"
)

func TestInstalledModulesCacheIsMended(t *testing.T) {
	dir := t.TempDir()
	warm := func() (code []string) {
		s, err := Open(dir, packaged(t, assembled(nil, nil), nil))
		fixture.Must(t, err)
		defer s.Close()
		fixture.Must(t, s.Warm(func(*Checker) {}))
		return codeFiles(s.checkers[0].module.cachedIn())
	}
	files := warm()
	if len(files) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, name := range files {
		whole, err := os.ReadFile(name)
		fixture.Must(t, err)
		for _, at := range []int{0, 30, len(whole) - 10} {
			damaged := bytes.Clone(whole)
			damaged[at] ^= 1
			fixture.Must(t, os.WriteFile(name, damaged, 0o600))
			warm()
			if now, err := os.ReadFile(name); err != nil || bytes.Equal(now, damaged) {
				t.Errorf("damage at byte %d stayed: %v", at, err)
			}
		}
	}

	kept := map[string]bool{"wazero-v1": false, modulesFolder + "/unused": false, "other": true}
	for name := range kept {
		fixture.Write(t, dir+"/"+name+"/file", "")
		fixture.Must(t, os.Chtimes(dir+"/"+name, time.Time{}, time.Now().Add(-2*keptUnused)))
	}
	warm()
	for name, want := range kept {
		if _, err := os.Stat(dir + "/" + name); (err == nil) != want {
			t.Errorf("%s: kept is %t", name, !want)
		}
	}
}

func TestNothingIsLoadedAfterClose(t *testing.T) {
	dir := t.TempDir()
	s, err := Open(dir, packaged(t, assembled(nil, nil), nil))
	fixture.Must(t, err)
	s.Close()
	if got := answer(s, "evil"); !strings.Contains(got, "closed") || len(codeFiles(dir)) > 0 {
		t.Errorf("got %q, and the files %q", got, codeFiles(dir))
	}
}

func TestALanguageIsLoadedOnlyForItsCode(t *testing.T) {
	s, _ := loaded(t)
	isLoaded := func(language string) bool {
		return s.program(pack.LanguageKey(language)).checker.module.compiled.Load() != nil
	}
	run := func(args ...string) {
		_, _, err := s.Check(pdk.Request{Program: "node", Args: args})
		fixture.Must(t, err)
	}
	if run("--version"); isLoaded("javascript") {
		t.Error("it is loaded without code")
	}
	if run("-p", "1"); !isLoaded("javascript") || isLoaded("perl") {
		t.Error("code does not load just its own language")
	}
}
