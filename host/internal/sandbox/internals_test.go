package sandbox

import (
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
)

// The sandbox relies on what wazero and Extism do not promise. These tests say when that has changed.

func TestLibrariesAreTheReviewedOnes(t *testing.T) {
	for _, library := range []struct{ path, reviewed, review string }{
		{"github.com/tetratelabs/wazero", "v1.12.0", "its cache files and what it reads from a module's code (precompiled.go, cache.go), and how it decodes instructions (wasm/reader.go)"},
		{"github.com/extism/go-sdk", "v1.7.1", "the private fields of Plugin, and that no function is entered twice at once (reuse.go)"},
	} {
		version, err := exec.Command("go", "list", "-m", "-f", "{{.Version}}{{.Replace}}", library.path).Output()
		fixture.Must(t, err)
		if got := strings.TrimSuffix(string(version), "<nil>\n"); got != library.reviewed {
			t.Errorf("%s is now %s. Review %s. Then note the version here.", library.path, got, library.review)
		}
	}
}

// loaded returns the bundled checkers, with the stock module loaded through the tests' cache.
func loaded(t *testing.T) (*Set, *compiled) {
	s, err := Open(fixture.Root()+"/bin/test-cache", embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(s.Close)
	c, err := s.stock.load()
	fixture.Must(t, err)
	if got := answer(s, "true"); strings.HasPrefix(got, "failure") {
		t.Fatal(got)
	}
	return s, c
}

// If the trick stopped working, modules would be compiled at each start, and nothing else would tell.
func TestBundledModuleIsLoadedHollow(t *testing.T) {
	s, c := loaded(t)
	if c.data == nil {
		t.Fatal("wazero did not take the machine code for that of the hollow module")
	}
	hollow, err := os.ReadFile(s.stock.cachedIn() + "/" + hollowFile)
	fixture.Must(t, err)
	traps, err := s.stock.compile(hollow, nil)
	fixture.Must(t, err)
	defer traps.close()
	if i, err := newInstance(traps); err == nil {
		i.close()
		t.Error("a hollow module starts without the real machine code")
	}
}

func TestExtismLooksFunctionsUpThroughTheWrappers(t *testing.T) {
	s, _ := loaded(t)
	i, giveBack, err := s.stock.take()
	fixture.Must(t, err)
	defer giveBack(i)
	for field, function := range map[string]string{"extism": "alloc", "mainModule": "check"} {
		wrapper := reflect.ValueOf(i.Plugin).Elem().FieldByName(field).Elem().Elem()
		if !wrapper.FieldByName("functions").MapIndex(reflect.ValueOf(function)).IsValid() {
			t.Errorf("%s was not looked up through the field %s", function, field)
		}
	}
}
