package pack_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
)

type entry struct {
	name, data string
	mode       fs.FileMode
}

var module = entry{name: pack.ModuleFile, data: "wasm"}

// zipOf returns a package with a module, whose index is changed, and with those files beside the index.
func zipOf(change func(*pack.Package), files ...entry) []byte {
	p := pack.Package{
		Manifest: pack.Manifest{Format: pack.Format, Name: "x", Version: "1.0.0"}, ABI: pdk.ABI,
		Module: pack.Digest([]byte(module.data)), Programs: map[string]pack.Program{"x": {Name: "x"}},
	}
	if change != nil {
		change(&p)
	}
	index, _ := json.Marshal(p)
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, file := range append(files, entry{name: pack.IndexFile, data: string(index)}) {
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate}
		header.SetMode(file.mode)
		f, _ := w.CreateHeader(header)
		_, _ = f.Write([]byte(file.data))
	}
	_ = w.Close()
	return data.Bytes()
}

func TestOpen(t *testing.T) {
	if _, err := pack.Open(zipOf(nil, module)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{zipOf(nil, module, entry{name: "../../.bashrc"}), `stray file "../../.bashrc"`},
		{zipOf(nil, entry{name: "../" + module.name, data: module.data}), "stray file"},
		{zipOf(nil, entry{name: "/" + module.name, data: module.data}), "stray file"},
		{zipOf(nil, entry{module.name, module.data, fs.ModeSymlink}), "stray file"},
		{zipOf(nil, module, entry{name: module.name, data: "twin"}), module.name},
		{zipOf(nil, entry{name: module.name, data: "other"}), "does not match its digest"},
		{zipOf(nil), "module.wasm is missing"},
		{zipOf(nil, entry{name: module.name, data: strings.Repeat("\x00", pack.MaxSize)}), "larger than 32 MiB"},
		{make([]byte, pack.MaxSize+1), "larger than 32 MiB"},
		{[]byte("hello"), "not a valid zip"},
		{zipOf(func(p *pack.Package) { p.Module = "" }), "without a spec or a module"},
		{zipOf(func(p *pack.Package) { p.ABI++ }, module), "this cchost reads"},
		{zipOf(func(p *pack.Package) { p.Name = "../x" }, module), "lower-case letters"},
		{zipOf(func(p *pack.Package) { p.Version = "1.0.0/.." }, module), "must be like 1.0.0"},
		{zipOf(func(p *pack.Package) { p.Summary = "\x1b[2J" }, module), "one line"},
		{zipOf(func(p *pack.Package) { p.Programs["../y"] = pack.Program{Name: "../y"} }, module), "not a command name"},
		{zipOf(func(p *pack.Package) { p.Programs["x"] = pack.Program{Name: "git"} }, module), "not one of its programs"},
	} {
		if _, err := pack.Open(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(zipOf(nil, module))
	f.Add(zipOf(nil, module, entry{name: "../y"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := pack.Open(data)
		if err != nil {
			return
		}
		if wasm, _ := fs.ReadFile(a.Files, pack.ModuleFile); a.Module != "" && pack.Digest(wasm) != a.Module {
			t.Error("the module is not the one that the index names")
		}
		for _, file := range a.Files.(*zip.Reader).File {
			if strings.ContainsAny(file.Name+a.FileName(), `/\`) {
				t.Errorf("%s has the file %q", a.FileName(), file.Name)
			}
		}
	})
}
