package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	extism "github.com/extism/go-sdk"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// packaged returns a checker for the program "evil", and for "speced", which has the spec of head.
func packaged(t *testing.T, wasm []byte, change func(*pack.Package)) fs.FS {
	spec, err := fs.ReadFile(embedded.Checkers(), "stock/head.spec.json")
	fixture.Must(t, err)
	spec = bytes.ReplaceAll(spec, []byte(`"head`), []byte(`"speced`))
	p := pack.Package{
		Manifest: pack.Manifest{Format: pack.Format, Name: "hostile"}, ABI: pdk.ABI, Module: pack.Digest(wasm),
		Programs: map[string]pack.Program{"evil": {Name: "evil"}, "speced": {Name: "speced", Spec: pack.Digest(spec)}},
	}
	if change != nil {
		change(&p)
	}
	index, err := json.Marshal(p)
	fixture.Must(t, err)
	return fstest.MapFS{"x/" + pack.IndexFile: {Data: index}, "x/" + pack.ModuleFile: {Data: wasm}, "x/speced.spec.json": {Data: spec}}
}

// answer returns the reply's last phrase, or the failure.
func answer(s *Set, program string, args ...string) string {
	_, reply, err := s.Check(pdk.Request{Program: program, Args: args})
	if err != nil {
		return "failure: " + err.Error()
	}
	return reply.Effects[len(reply.Effects)-1].Phrase
}

func TestHostileChecker(t *testing.T) {
	dir := t.TempDir()
	build := exec.Command("go", "build", "-buildmode=c-shared", "-buildvcs=false", "-o", dir+"/evil.wasm", "./testdata/hostile")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wasm, err := os.ReadFile(dir + "/evil.wasm")
	fixture.Must(t, err)
	hostile := packaged(t, wasm, nil)
	s, err := Open(fixture.Root()+"/bin/test-cache", embedded.Checkers(), hostile)
	fixture.Must(t, err)
	defer s.Close()
	fixture.Write(t, dir+"/file", "CANARY")
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a checker reached the network") }))
	defer server.Close()
	t.Setenv("EXTISM_ENABLE_WASI_OUTPUT", "1")
	written := captureOutput(t)

	effect := func(fields string) string { return `{"abi":1,"effects":[{` + fields + `}]}` }
	for _, c := range []struct{ act, arg, want string }{
		{"trap", "", "failure: wasm error"},
		{"loop", "", "failure: it took more than 2s"},
		{"recurse", "", "failure: "},
		{"variable", "", "failure: Vars are disabled"},
		{"print", "", "printed"},
		{"log", "", "logged"},
		{"hog", "", "failure: wasm error"},
		{"huge", "", "failure: its reply is larger"},
		{"exit", "", "failure: it exited"},
		{"status", "", "failure: it ended with status 3"},
		{"silent", "", "failure: its reply is malformed"},
		{"say", "null", "failure: its reply is malformed"},
		{"say", `{"abi":1,"effects":[`, "failure: its reply is malformed"},
		{"say", `{"abi":1}`, "failure: its reply is malformed: it has no effects"},
		{"say", `{"abi":3,"effects":[{"kind":"compute","id":"evil"}]}`, "failure: its reply is malformed: it is of ABI version 3"},
		{"say", effect(`"kind":"compute","id":"evil"`) + "{}", "failure: its reply is malformed"},
		{"say", effect(`"kind":"allow","id":"evil"`), "failure: its reply is malformed: there is no kind"},
		{"say", effect(`"kind":"compute","id":"evil","verdict":"allow"`), "failure: its reply is malformed"},
		{"say", effect(`"kind":"service","id":"git.push"`), "failure: its reply has the id"},
		{"say", effect(`"kind":"service","id":"evilness"`), "failure: its reply has the id"},
		{"say", effect(`"kind":"service","id":"evil.\u001b[2J"`), "failure: its reply has the id"},
		{"say", effect(`"kind":"compute","id":"evil","phrase":"a\u001b[2J\n\u202eb"`), `a\x1b[2J\n\u202eb`},
		{"say", effect(`"kind":"compute","id":"evil","phrase":"` + strings.Repeat("x", 999) + `"`), strings.Repeat("x", maxPhrase) + "…"},
		{"read", dir + "/file", "got "},
		{"write", dir + "/new", "wrote false"},
		{"environment", "", "got 0"},
		{"http", server.URL, "failure: HTTP request to"},
		{"clock", "", "2022"}, // wazero's made-up time
		{"sleep", "", "failure: "},
	} {
		got := answer(s, "evil", c.act, c.arg)
		failed := strings.HasPrefix(c.want, "failure")
		if got != c.want && (!failed || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s %s: got %q, want %q", c.act, c.arg, got, c.want)
		}
		// After a failure, the next call is the first of a new instance.
		if next := answer(s, "evil", "behave", c.act+c.arg); !strings.HasPrefix(next, "call ") || failed != (next == "call 1") {
			t.Errorf("after %s %s: got %q", c.act, c.arg, next)
		}
	}

	if got := written(); got != "" {
		t.Errorf("a checker's output reached ours: %.200q", got)
	}
	if first, again := answer(s, "evil", "once"), answer(s, "evil", "once"); first != again {
		t.Errorf("the reply was not memoised: %q, then %q", first, again)
	}
	if got := answer(s, "speced", "-qn5", "a.txt"); !strings.Contains(got, "values:[5]") || !strings.Contains(got, "operands:[a.txt]") {
		t.Errorf("a module without the kit got the parsed arguments %q", got)
	}
	testInstancesPerProject(t, s, hostile)
	testSlowCallHoldsUpNoOther(t, s)
}

// testSlowCallHoldsUpNoOther keeps the checker's instance for itself, as a slow call would.
func testSlowCallHoldsUpNoOther(t *testing.T, s *Set) {
	m := s.CheckerOf("evil").module
	busy := <-m.idle
	if own, other := answer(s, "evil", "beside"), answer(s, "true"); own != "call 1" || strings.HasPrefix(other, "failure") {
		t.Errorf("beside a slow call: got %q and %q", own, other)
	}
	for range maxSpares {
		m.spares <- struct{}{}
	}
	if got := answer(s, "evil", "too many"); got != "failure: it is busy with other calls" {
		t.Errorf("beside too many slow calls: got %q", got)
	}
	for range maxSpares {
		<-m.spares
	}
	m.idle <- busy
}

// captureOutput diverts standard output, standard error and the log, until the function that it returns is called.
func captureOutput(t *testing.T) func() string {
	file, err := os.Create(t.TempDir() + "/output")
	fixture.Must(t, err)
	stdout, stderr := os.Stdout, os.Stderr
	os.Stdout, os.Stderr = file, file
	log.SetOutput(file)
	extism.SetLogLevel(extism.LogLevelError) // as a program that embeds cchost might
	return func() string {
		os.Stdout, os.Stderr = stdout, stderr
		log.SetOutput(stderr)
		data, err := os.ReadFile(file.Name())
		fixture.Must(t, errors.Join(err, file.Close()))
		return string(data)
	}
}

// testInstancesPerProject relies on the checker to count its calls.
func testInstancesPerProject(t *testing.T, s *Set, folder fs.FS) {
	files, err := fs.Sub(folder, "x")
	fixture.Must(t, err)
	additions := []Addition{{Archive: &pack.Archive{Package: s.CheckerOf("evil").Package, Files: files}, Programs: []string{"evil"}}}
	one, other := s.With("/one", []string{"hostile"}, additions), s.With("/other", []string{"hostile"}, additions)
	got := []string{answer(one, "evil", "a"), answer(one, "evil", "b"), answer(one, "evil", "b"), answer(other, "evil", "b")}
	if want := []string{"call 1", "call 2", "call 2", "call 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if one.CheckerOf("speced") != nil {
		t.Error("it speaks for a program that its package claims, but that was not granted")
	}
}

func TestInstalledSpecGetsNoHandlers(t *testing.T) {
	s, err := Open(fixture.Root()+"/bin/test-cache", embedded.Checkers())
	fixture.Must(t, err)
	defer s.Close()
	// The very spec that is bundled, so that the two requests are the same.
	files, err := fs.Sub(embedded.Checkers(), stockName)
	fixture.Must(t, err)
	spec := pack.Package{Manifest: pack.Manifest{Name: "mine"}, ABI: pdk.ABI, Programs: map[string]pack.Program{"find": s.programs["find"].Program}}
	installed := s.With("", nil, []Addition{{Archive: &pack.Archive{Package: spec, Files: files}, Programs: []string{"find"}}})
	for _, set := range []*Set{s, installed, s} {
		_, reply, err := set.Check(pdk.Request{Program: "find", Args: []string{".", "-delete"}})
		fixture.Must(t, err)
		if handled := slices.ContainsFunc(reply.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Delete }); handled != (set == s) {
			t.Errorf("%s said %s", set.CheckerOf("find").Name, pdk.Marshal(reply))
		}
	}
}
