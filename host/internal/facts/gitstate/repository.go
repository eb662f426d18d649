// Package gitstate reads git repositories.
// It runs no program, knows no verdicts, and caches by change time.
//
//   - repository.go finds a repository, and config.go, refs.go, index.go, objects.go and pack.go read its files.
//   - revision.go and pathspec.go read git's syntax; tree.go and history.go compare trees and walk commits.
//   - shown.go and view.go tell which stored files a command shows, with worktree.go for what is not committed.
//   - clean.go tells whether git has a copy of a file, and discard.go what a restore, a reset or a removal throws away.
//   - remote.go tells the addresses of remotes, and where a push goes. inert.go tells whether a repository can run code.
package gitstate

import (
	"path"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"cchost/host/internal/facts/disk"
)

// maxFile bounds a small file of git's, and a file whose contents are looked at.
const maxFile = 4 << 20

// A Repository is a git repository as one call sees it. It is not safe for concurrent use.
type Repository struct {
	// WorkTree is where the files are checked out, and Top where they belong. The two
	// differ if the command names a work tree. A bare repository is its own of both.
	WorkTree, Top string
	// Dir has this work tree's HEAD and index, and Common what all work trees share.
	Dir, Common string

	files   *disk.Resolver
	config  func() (Config, error)
	index   func() (*Index, error)
	packed  func() (packedRefs, error)
	objects func() (*objectStore, error)

	hasFilters func() bool
	// committedIn has HEAD's files, for the folders that were asked about.
	committedIn map[string]map[string]plumbing.Hash
	// hashed counts the bytes that were read to compare files with blobs.
	hashed int64
}

// A Finder finds repositories for the user whose home folder is Home.
type Finder struct {
	Files *disk.Resolver
	Home  string
	// ConfigHomes are what $XDG_CONFIG_HOME may be.
	ConfigHomes []string
}

// Find returns the repository that git would use in a resolved folder, or nil.
func (f Finder) Find(dir string) *Repository {
	for ; ; dir = path.Dir(dir) {
		if own, common := GitDirs(f.Files, dir); own != "" && f.isRepository(own, common) {
			return f.open(own, common, dir)
		}
		if r := f.Open(dir); r != nil {
			return r
		}
		if dir == "/" {
			return nil
		}
	}
}

// Open returns the repository that --git-dir names by a resolved path, or nil.
func (f Finder) Open(gitDir string) *Repository {
	own, top := gitDir, gitDir
	if path.Base(gitDir) == ".git" {
		top = path.Dir(gitDir)
		own, _ = GitDirs(f.Files, top)
	}
	if own == "" || f.Files.Lstat(disk.Join(own, "HEAD")) == nil {
		return nil
	}
	common := CommonDir(f.Files, own)
	if !f.isRepository(own, common) {
		return nil
	}
	return f.open(own, common, top)
}

func (f Finder) isRepository(own, common string) bool {
	return f.Files.Lstat(own+"/HEAD") != nil && f.Files.Lstat(common+"/objects") != nil && f.Files.Lstat(common+"/refs") != nil
}

func (f Finder) open(own, common, top string) *Repository {
	r := &Repository{WorkTree: top, Top: top, Dir: own, Common: common, files: f.Files}
	r.config = sync.OnceValues(func() (Config, error) {
		config, _, err := f.Config(r, ConfigSource{Includes: true})
		return config, err
	})
	r.index = sync.OnceValues(func() (*Index, error) { return readIndex(own) })
	r.packed = sync.OnceValues(func() (packedRefs, error) { return readPackedRefs(common) })
	r.objects = sync.OnceValues(func() (*objectStore, error) { return openObjects(common + "/objects") })
	r.hasFilters = sync.OnceValue(r.usesFilters)
	return r
}

// GitDirs returns the repository of a work tree, and the one that it shares with linked work trees.
func GitDirs(files *disk.Resolver, workTree string) (own, common string) {
	dotGit := files.Resolve(disk.Join(workTree, ".git"))
	switch {
	case dotGit.IsDir():
		own = dotGit.Path
	case dotGit.Info != nil:
		own = Pointer(files, disk.Join(workTree, ".git"), "gitdir: ")
	}
	if own == "" {
		return "", ""
	}
	return own, CommonDir(files, own)
}

// CommonDir returns the repository that a work tree's own shares its objects and refs with.
func CommonDir(files *disk.Resolver, own string) string {
	if common := Pointer(files, own+"/commondir", ""); common != "" {
		return common
	}
	return own
}

// Pointer returns the resolved path that a small file of git's names, or "".
func Pointer(files *disk.Resolver, file, prefix string) string {
	data, err := disk.ReadFile(file, maxFile)
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !ok || target == "" {
		return ""
	}
	return files.Resolve(disk.Join(path.Dir(file), target)).Path
}

// relative returns the name that git has for a resolved path, which is "" for the top.
func (r *Repository) relative(name string) (string, bool) {
	if !disk.Within(name, r.WorkTree) {
		return "", false
	}
	return strings.TrimPrefix(name[len(r.WorkTree):], "/"), true
}

// A loaded is the outcome of reading files, as a disk.Cache keeps it.
type loaded[T any] struct {
	value T
	err   error
}

func cached[T any](cache *disk.Cache[string, loaded[T]], key string, load func(disk.Reader) (T, error)) (T, error) {
	result := cache.Get(key, func(read disk.Reader) loaded[T] {
		value, err := load(read)
		return loaded[T]{value, err}
	})
	return result.value, result.err
}
