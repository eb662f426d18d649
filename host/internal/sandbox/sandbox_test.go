package sandbox

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"cchost/host/internal/bundled"
	"cchost/host/internal/fixture"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// packaged returns a checker for the program "evil", and for "speced", which has the spec of head.
func packaged(t *testing.T, wasm []byte, change func(*pack.Package)) fs.FS {
	spec, err := fs.ReadFile(bundled.Checkers(), "stock/head.spec.json")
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

// answer returns the phrase of the reply, or the failure.
func answer(s *Set, program string, args ...string) string {
	_, reply, err := s.Check(pdk.Request{Program: program, Args: args})
	if err != nil {
		return "failure: " + err.Error()
	}
	return reply.Effects[0].Phrase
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
	s, err := Open(fixture.Root()+"/bin/test-cache", bundled.Checkers(), packaged(t, wasm, nil))
	fixture.Must(t, err)
	defer s.Close()
	fixture.Write(t, dir+"/file", "CANARY")
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a checker reached the network") }))
	defer server.Close()

	effect := func(fields string) string { return `{"abi":1,"effects":[{` + fields + `}]}` }
	for _, c := range []struct{ act, arg, want string }{
		{"trap", "", "failure: wasm error"},
		{"loop", "", "failure: it took more than 2s"},
		{"hog", "", "failure: wasm error"},
		{"huge", "", "failure: its reply is larger"},
		{"exit", "", "failure: it exited"},
		{"status", "", "failure: it ended with status 3"},
		{"silent", "", "failure: its reply is malformed"},
		{"say", "null", "failure: its reply is malformed"},
		{"say", `{"abi":1,"effects":[`, "failure: its reply is malformed"},
		{"say", `{"abi":1}`, "failure: its reply is malformed: it has no effects"},
		{"say", `{"abi":2,"effects":[{"kind":"compute","id":"evil"}]}`, "failure: its reply is malformed: it is of ABI version 2"},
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

	if first, again := answer(s, "evil", "once"), answer(s, "evil", "once"); first != again {
		t.Errorf("the reply was not memoised: %q, then %q", first, again)
	}
	if got := answer(s, "speced", "-qn5", "a.txt"); !strings.Contains(got, "values:[5]") || !strings.Contains(got, "operands:[a.txt]") {
		t.Errorf("a module without the kit got the parsed arguments %q", got)
	}
}

// assembled returns a module that exports "check", with that body, and has further sections.
func assembled(tables, start []byte, body ...byte) []byte {
	section := func(id byte, data ...byte) []byte {
		if data == nil {
			return nil
		}
		return append([]byte{id, byte(len(data))}, data...)
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"), section(1, 1, 0x60, 0, 0), section(3, 1, 0), section(4, tables...),
		section(7, []byte("\x01\x05check\x00\x00")...), section(8, start...),
		section(10, slices.Concat([]byte{1, byte(len(body) + 2), 0}, body, []byte{0x0b})...))
}

func TestHostilePackage(t *testing.T) {
	idle := assembled(nil, nil)
	for name, c := range map[string]struct {
		wasm   []byte
		change func(*pack.Package)
		want   string
	}{
		"endless start": {assembled(nil, []byte{0}, 0x03, 0x40, 0x0c, 0, 0x0b), nil, "it took more than 2s"},
		"huge table":    {assembled([]byte{1, 0x70, 0, 0x80, 0x80, 0x80, 0x01}, nil), nil, "too large"},
		// if table.grow(null, 1<<21) == -1 { unreachable }
		"growing table":  {assembled([]byte{1, 0x70, 0, 1}, nil, 0xd0, 0x70, 0x41, 0x80, 0x80, 0x80, 0x01, 0xfc, 15, 0, 0x41, 0x7f, 0x46, 0x04, 0x40, 0, 0x0b), nil, "unreachable"},
		"not wasm":       {[]byte("hello"), nil, "invalid magic number"},
		"truncated":      {idle[:len(idle)-1], nil, "its module is malformed"},
		"another digest": {idle, func(p *pack.Package) { p.Module = pack.Digest(nil) }, "does not match its digest"},
		"another ABI":    {idle, func(p *pack.Package) { p.ABI++ }, "this cchost reads"},
		"taken program":  {idle, func(p *pack.Package) { p.Programs["git"] = pack.Program{Name: "git"} }, "already speaks for git"},
		"taken ids":      {idle, func(p *pack.Package) { p.Programs["mine"] = pack.Program{Name: "git"} }, "not one of its programs"},
		"escape in name": {idle, func(p *pack.Package) { p.Name = "\x1b[2J" }, "not a checker's name"},
	} {
		s, err := Open("", bundled.Checkers(), packaged(t, c.wasm, c.change))
		if err == nil {
			_, _, err = s.Check(pdk.Request{Program: "evil"})
			s.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
