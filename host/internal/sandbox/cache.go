package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"

	"cchost/host/internal/facts/disk"
)

const (
	// modulesFolder has a folder for each module, with wazero's cache and a seal for each file in that. The number is the format's.
	modulesFolder = "modules-3"
	// keptUnused is how long a module that nothing loads stays.
	keptUnused = 7 * 24 * time.Hour
)

func (m *module) cachedIn() string {
	dir := path.Join(m.cacheDir, modulesFolder, strings.TrimPrefix(m.digest, "sha256:"))
	if !m.metered { // a bundled module can be installed too, and then has other code
		dir += "-installed"
	}
	return dir
}

// compileShared compiles an installed module through its cache, and replaces what is damaged there.
func (m *module) compileShared(wasm []byte) (c *compiled, err error) {
	dir := m.cachedIn()
	removeUnsealed(dir)
	for range 2 {
		var fresh wazero.CompilationCache
		if fresh, err = wazero.NewCompilationCacheWithDir(dir); err != nil { // it also restores a deleted folder
			return nil, err
		}
		cache, _ := m.shared.LoadOrStore(m.digest, fresh)
		if c, err = m.compile(wasm, cache.(wazero.CompilationCache)); err == nil {
			_, _ = seal(dir, codeFiles(dir)), os.Chtimes(dir, time.Now(), time.Now())
			return c, nil
		}
		removeCode(dir)
	}
	return nil, err
}

func (c *compiler) closeShared() {
	for _, cache := range c.shared.Range {
		_ = cache.(wazero.CompilationCache).Close(context.Background())
	}
	c.shared.Clear()
}

func codeFiles(dir string) (names []string) {
	_ = filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path.Dir(name) != dir {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// sealOf returns a name that depends on a file's name and start. wazero's own checksum covers only the rest.
func sealOf(name string) string {
	const start = 128 << 10
	sum := sha256.New()
	if f, err := os.Open(name); err == nil {
		_, _ = io.CopyN(sum, f, start)
		_ = f.Close()
	}
	return fmt.Sprintf("%s-%x", path.Base(name), sum.Sum(nil)[:8])
}

func seal(dir string, names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, os.WriteFile(path.Join(dir, sealOf(name)), nil, 0o600))
	}
	return err
}

// removeUnsealed reports whether all the code was sealed.
func removeUnsealed(dir string) (whole bool) {
	whole = true
	for _, name := range codeFiles(dir) {
		if _, err := os.Stat(path.Join(dir, sealOf(name))); err != nil {
			whole, _ = false, os.Remove(name)
		}
	}
	return whole
}

func removeCode(dir string) {
	for _, name := range codeFiles(dir) {
		_ = os.Remove(name)
	}
}

// pruneCache removes the modules that are no longer used, and the folders of earlier formats.
func (s *Set) pruneCache() {
	if s.cacheDir == "" {
		return
	}
	for _, c := range s.Checkers() {
		_ = os.Chtimes(c.module.cachedIn(), time.Now(), time.Now())
	}
	for _, pattern := range []string{modulesFolder + "/*", "modules-2/*", "wazero-*"} {
		names, _ := filepath.Glob(disk.Escape(s.cacheDir) + "/" + pattern)
		for _, name := range names {
			if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()) > keptUnused {
				_ = os.RemoveAll(name)
			}
		}
	}
}
