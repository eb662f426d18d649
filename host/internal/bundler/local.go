package bundler

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"cchost/host/internal/platform"

	"cchost"
)

// keptBuilds leaves room for other versions of cchost that are installed beside this one.
const keptBuilds = 3

// A Local is the bundle that is built on the user's machine for this program's sources.
// It lies in cchost's data folder, where agents may not write, since its modules run with no deadline.
type Local struct{ dir string }

// LocalIn returns the bundle's place in a data folder. It may not be built yet.
func LocalIn(dataDir string) Local { return Local{filepath.Join(dataDir, "built", sourceSum())} }

// Checkers has one folder for each packaged checker.
func (l Local) Checkers() fs.FS { return os.DirFS(filepath.Join(l.dir, "checkers")) }

func (l Local) sumFile() string { return filepath.Join(l.dir, "checkers.sum") }

// Ensure builds the bundle with the Go toolchain, unless it is there and undamaged. It calls starting first.
func (l Local) Ensure(starting func()) error {
	builds := filepath.Dir(l.dir)
	unlock, err := platform.LockDir(builds, platform.Forever)
	if err != nil {
		return err
	}
	defer unlock()
	if l.isWhole() {
		return os.Chtimes(l.dir, time.Time{}, time.Now()) // which keeps it from being pruned
	}
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("this cchost has no checkers built in, and needs Go to build them: %w. Put go on your PATH, or install a cchost from an archive", err)
	}
	starting()
	// The lock makes the name safe, and the next build clears away an interrupted one.
	work := filepath.Join(builds, ".work")
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	if err := errors.Join(l.build(work), os.RemoveAll(work)); err != nil {
		return err
	}
	return prune(builds)
}

func (l Local) isWhole() bool {
	want, _ := os.ReadFile(l.sumFile())
	got, err := treeSum(l.Checkers())
	return err == nil && got == string(want)
}

func (l Local) build(work string) error {
	sources, temp, staged := filepath.Join(work, "sources"), filepath.Join(work, "temp"), Local{filepath.Join(work, "staged")}
	if err := errors.Join(os.CopyFS(sources, cchost.Sources), os.Mkdir(temp, 0o700)); err != nil {
		return err
	}
	// Agents may write in the usual temp folder, and the user's Go settings are meant for their own code.
	defer setenv(map[string]string{"TMPDIR": temp, "GOTMPDIR": temp, "GOFLAGS": "-mod=readonly", "GOWORK": "off", "GO111MODULE": "on", "CGO_ENABLED": "0"})()
	if err := Build(sources, filepath.Join(staged.dir, "checkers")); err != nil {
		return err
	}
	sum, err := treeSum(staged.Checkers())
	if err = errors.Join(err, os.WriteFile(staged.sumFile(), []byte(sum), 0o644), os.RemoveAll(l.dir)); err != nil {
		return err
	}
	return os.Rename(staged.dir, l.dir)
}

func setenv(values map[string]string) (restore func()) {
	var undo []func() error
	for name, value := range values {
		if old, wasSet := os.LookupEnv(name); wasSet {
			undo = append(undo, func() error { return os.Setenv(name, old) })
		} else {
			undo = append(undo, func() error { return os.Unsetenv(name) })
		}
		_ = os.Setenv(name, value) // only a malformed name fails
	}
	return func() {
		for _, step := range undo {
			_ = step()
		}
	}
}

// prune removes all but the builds that were ensured last.
func prune(builds string) error {
	entries, err := os.ReadDir(builds)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos[min(keptBuilds, len(infos)):] {
		err = errors.Join(err, os.RemoveAll(filepath.Join(builds, info.Name())))
	}
	return err
}
