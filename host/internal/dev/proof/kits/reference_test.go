package kits

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// blocks returns the code blocks of docs/abi.md, by language.
func blocks(t *testing.T) map[string][]string {
	found := map[string][]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(source(t, "docs/abi.md"), -1) {
		found[block[1]] = append(found[block[1]], block[2])
	}
	return found
}

func build(t *testing.T, dir string) (*pack.Source, *pack.Archive) {
	t.Helper()
	src, err := pack.Read(dir)
	fixture.Must(t, err)
	archive, err := src.Archive(dir)
	fixture.Must(t, err)
	return src, archive
}

func TestReferenceShowsTheWire(t *testing.T) {
	examples := blocks(t)["json"]
	fixture.Must(t, validate(schema(t, "request"), []byte(examples[0])))
	fixture.Must(t, validate(schema(t, "reply"), []byte(examples[1])))
	reference := source(t, "docs/abi.md")
	for shape := pdk.AnyText; shape <= pdk.FilePath; shape++ {
		row := fmt.Sprintf("| %d | %U to %U |", shape, pdk.NewHole(shape, 0), pdk.NewHole(shape, pdk.HolesPerShape-1))
		if !strings.Contains(reference, row) {
			t.Errorf("docs/abi.md lacks the row %s", row)
		}
	}
}

// The module and its package are made from the reference alone.
func TestCheckerWithNoKit(t *testing.T) {
	dir, blocks := t.TempDir(), blocks(t)
	for language, name := range map[string]string{"toml": "checker.toml", "go": "rot13.go", "text": "cases/rot13.txt"} {
		fixture.Write(t, filepath.Join(dir, name), blocks[language][0])
	}
	src, built := build(t, dir)
	module, err := fs.ReadFile(built.Files, "module.wasm")
	fixture.Must(t, err)

	var data bytes.Buffer
	w := zip.NewWriter(&data)
	index := strings.Replace(blocks["json"][2], "DIGEST", fmt.Sprintf("%x", sha256.Sum256(module)), 1)
	for name, content := range map[string][]byte{"package.json": []byte(index), "module.wasm": module} {
		file, err := w.Create(name)
		fixture.Must(t, err)
		_, err = file.Write(content)
		fixture.Must(t, err)
	}
	fixture.Must(t, w.Close())
	archive, err := pack.Open(data.Bytes())
	fixture.Must(t, err)
	if !reflect.DeepEqual(archive.Package, built.Package) {
		t.Errorf("the reference's index is %+v, but a build makes %+v", archive.Package, built.Package)
	}

	passesItsCases(t, dir, src, archive)
}
