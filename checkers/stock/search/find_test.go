package search

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

// reaches applies a filter to a path beneath its root, in which only names with a dot are files.
func reaches(f *pdk.Filter, name string) bool {
	parts := strings.Split(name, "/")
	base := parts[len(parts)-1]
	matches := func(globs []string, name string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { ok, _ := path.Match(glob, name); return ok })
	}
	isFolder := func(name string) bool { return !strings.Contains(name, ".") }
	pruned := slices.ContainsFunc(parts, func(part string) bool { return isFolder(part) && matches(f.Prune, part) })
	return !pruned && !matches(f.Exclude, base) && (len(f.Include) == 0 || matches(f.Include, base)) &&
		(!f.FilesOnly || !isFolder(base)) && (f.Depth == 0 || len(parts) <= f.Depth)
}

func TestFilterCoversFind(t *testing.T) {
	if _, err := exec.LookPath("find"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	for _, name := range names("x.go x.md a/x.go a/b/x.md a/b/a/x.go b/y.go b/a/y.md") {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	pieces := strings.Split("-name a;-name b;-name *.go;-name x*;-path */a;-path */a/*;-path ./b/*;-path *.md;-type f;-type d;"+
		"-empty;-prune;-prune -o;-prune -o;-print;-print;-o;-o;!;!;( -name a -o -name b );( -type d -name a );-depth;-mindepth 2;-maxdepth 2;,", ";")
	src, r := packtest.Read(t, ".."), rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		command := "find . " + randomText(r, pieces, 7, " ")
		find := exec.Command("find", strings.Fields(command)[1:]...)
		find.Dir = dir
		printed, err := find.Output()
		if err != nil {
			continue
		}
		filter := packtest.Check(src, command).Prints.Filter
		for name := range strings.FieldsSeq(string(printed)) {
			if name, ok := strings.CutPrefix(name, "./"); ok && !reaches(filter, name) {
				t.Errorf("%s prints %s, which %+v misses", command, name, *filter)
				break
			}
		}
	}
}
