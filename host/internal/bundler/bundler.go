// Package bundler builds the checkers that ship with cchost: for `make build` to embed,
// or on the user's machine, for a cchost that was built without them.
package bundler

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"cchost"
	"cchost/host/internal/fuel"
	"cchost/pdk/pack"
)

// stampFile names the sources from which a bundle was built.
const stampFile = "sources.sum"

// Build packages every checker below root/checkers into the folder out.
// The files below root are those that this program was built from.
func Build(root, out string) error {
	stale, _ := fs.Glob(os.DirFS(out), "*/"+pack.IndexFile)
	for _, name := range stale {
		if err := os.RemoveAll(filepath.Join(out, filepath.Dir(name))); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(filepath.Join(out, stampFile)); err != nil {
		return err
	}
	manifests, _ := fs.Glob(os.DirFS(root), "checkers/*/"+pack.ManifestFile)
	if len(manifests) == 0 {
		return fmt.Errorf("there are no checkers below %s", root)
	}
	var group errgroup.Group
	for _, manifest := range manifests {
		dir := filepath.Join(root, filepath.Dir(manifest))
		group.Go(func() error { return pack.Build(dir, filepath.Join(out, filepath.Base(dir)), fuel.Meter) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, stampFile), []byte(sourceSum()), 0o644)
}

// IsCurrent reports whether a bundle was built from the same sources as this program.
// After `git pull`, `go install` embeds whatever an earlier `make build` left.
func IsCurrent(bundle fs.FS) bool {
	stamp, err := fs.ReadFile(bundle, stampFile)
	return err == nil && string(stamp) == sourceSum()
}

// sourceSum is not kept in a variable, which would link the sources into a prebuilt cchost too.
func sourceSum() string {
	sum, _ := treeSum(cchost.Sources) // embedded files can always be read
	return sum
}

// treeSum identifies the names and contents of all files but tests.
func treeSum(tree fs.FS) (string, error) {
	hash, buffer := sha256.New(), make([]byte, 32<<10)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := tree.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		size, err := io.CopyBuffer(hash, file, buffer)
		fmt.Fprintf(hash, "\n%q %d\n", name, size)
		return err
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:16]), err
}
