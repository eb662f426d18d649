package gitstate

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

var (
	// errMissing says that git would find no such thing.
	errMissing = errors.New("there is no such revision")
	// errUnknown says that what git would find cannot be told.
	errUnknown = errors.New("a revision is not known")
)

const (
	hexSize = 2 * len(plumbing.ZeroHash)
	heads   = "refs/heads/"
	tags    = "refs/tags/"
)

type packedRefs map[string]plumbing.Hash

var packedRefFiles = disk.NewCache[string, loaded[packedRefs]](4)

func readPackedRefs(common string) (packedRefs, error) {
	return cached(packedRefFiles, common, func(read disk.Reader) (packedRefs, error) {
		data, err := read(common + "/packed-refs")
		if platform.IsAbsent(err) {
			return nil, nil
		}
		refs := packedRefs{}
		for line := range strings.Lines(string(data)) {
			if hash, name, _ := strings.Cut(strings.TrimSpace(line), " "); plumbing.IsHash(hash) {
				refs[name] = plumbing.NewHash(hash)
			}
		}
		return refs, err
	})
}

// hasReftable reports whether the refs are in a format that is not read here.
func (r *Repository) hasReftable() bool { return r.files.Lstat(r.Common+"/reftable") != nil }

// homeOf returns the folder that has a ref and its log.
func (r *Repository) homeOf(ref string) string {
	isOwn := func(prefix string) bool { return strings.HasPrefix(ref, prefix) }
	if !isOwn("refs/") || slices.ContainsFunc([]string{"refs/bisect/", "refs/worktree/", "refs/rewritten/"}, isOwn) {
		return r.Dir
	}
	return r.Common
}

// follow returns the ref that a ref finally stands for, and its value. A branch without commits has a name, and errMissing.
func (r *Repository) follow(ref string) (string, plumbing.Hash, error) {
	const maxLinks = 5
	for range maxLinks {
		if r.hasReftable() {
			break
		}
		data, _ := disk.ReadFile(r.homeOf(ref)+"/"+ref, maxFile)
		text := strings.TrimSpace(string(data))
		if target, symbolic := strings.CutPrefix(text, "ref:"); symbolic {
			ref = strings.TrimSpace(target)
			continue
		}
		if hash := text[:min(hexSize, len(text))]; plumbing.IsHash(hash) {
			return ref, plumbing.NewHash(hash), nil
		}
		packed, err := r.packed()
		hash, ok := packed[ref]
		if err == nil && !ok {
			err = errMissing
		}
		return ref, hash, err
	}
	return "", plumbing.ZeroHash, errUnknown
}

// findRef returns the first ref that git tries for a short name.
func (r *Repository) findRef(name string) (string, plumbing.Hash, error) {
	if plumbing.ReferenceName("refs/x/"+name).Validate() != nil && !strings.Contains(name, "/-") {
		return "", plumbing.ZeroHash, errMissing
	}
	for _, ref := range []string{name, "refs/" + name, tags + name, heads + name, "refs/remotes/" + name, "refs/remotes/" + name + "/HEAD"} {
		if _, hash, err := r.follow(ref); !errors.Is(err, errMissing) {
			return ref, hash, err
		}
	}
	return "", plumbing.ZeroHash, errMissing
}

// Branch returns the current branch, which is "" if HEAD is detached.
func (r *Repository) Branch() (string, error) {
	ref, _, err := r.follow("HEAD")
	if err != nil && !errors.Is(err, errMissing) {
		return "", err
	}
	if branch, ok := strings.CutPrefix(ref, heads); ok {
		return branch, nil
	}
	return "", nil
}

// Upstream returns the ref that a branch tracks, such as refs/remotes/origin/main.
func (r *Repository) Upstream(branch string) (string, error) {
	config, err := r.config()
	remotes, merges := config.possible("", "branch."+branch+".remote"), config.all("branch."+branch+".merge")
	switch {
	case err != nil || len(remotes) > 1:
		return "", errUnknown
	case len(merges) == 0:
		return "", errMissing
	case remotes[0] == ".":
		return merges[0], nil
	}
	for _, text := range config.all("remote." + remotes[0] + ".fetch") {
		if ref, ok := parseRefspec(text).mapped(merges[0]); ok {
			return ref, nil
		}
	}
	return "", errMissing
}

// refsUnder returns the names of the refs in a folder such as "refs/heads/".
func (r *Repository) refsUnder(prefix string) ([]string, error) {
	packed, err := r.packed()
	if err != nil || r.hasReftable() {
		return nil, errUnknown
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(packed)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	loose, err := filesUnder(r.Common, prefix)
	return slices.Compact(slices.Sorted(slices.Values(append(names, loose...)))), err
}

// filesUnder returns the paths, from dir, of the files in one of its folders.
func filesUnder(dir, folder string) (names []string, err error) {
	err = filepath.WalkDir(dir+"/"+folder, func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			names = append(names, name[len(dir)+1:])
		}
		return err
	})
	if platform.IsAbsent(err) {
		return names, nil
	}
	return names, err
}

// A move is one entry of a ref's log.
type move struct{ from, to plumbing.Hash }

func readReflog(file string) (moves []move, err error) {
	data, err := disk.ReadSettings(file)
	for line := range strings.Lines(string(data)) {
		if len(line) > 2*hexSize {
			moves = append(moves, move{plumbing.NewHash(line[:hexSize]), plumbing.NewHash(line[hexSize+1 : 2*hexSize+1])})
		}
	}
	if platform.IsAbsent(err) {
		return nil, nil
	}
	return moves, err
}

// ownDirs returns the folders of all work trees' HEADs.
func (r *Repository) ownDirs() []string {
	dirs := []string{r.Common}
	linked, _, _ := disk.Glob(r.Common+"/worktrees", "*")
	for _, name := range linked {
		dirs = append(dirs, r.Common+"/worktrees/"+name)
	}
	return dirs
}

// tips returns what --all stands for.
func (r *Repository) tips() (hashes []plumbing.Hash, err error) {
	refs, err := r.refsUnder("refs/")
	for _, ref := range refs {
		if _, hash, err := r.follow(ref); err == nil {
			hashes = append(hashes, hash)
		}
	}
	for _, dir := range r.ownDirs() {
		other := *r
		other.Dir = dir
		if _, hash, err := other.follow("HEAD"); err == nil {
			hashes = append(hashes, hash)
		}
	}
	return hashes, err
}

// formerTips returns what the logs of refs, and the refs of an operation under way, have pointed at.
func (r *Repository) formerTips() (hashes []plumbing.Hash, err error) {
	for _, dir := range r.ownDirs() {
		logs, failed := filesUnder(dir, "logs")
		for _, log := range logs {
			moves, failed := readReflog(dir + "/" + log)
			for _, m := range moves {
				hashes = append(hashes, m.from, m.to)
			}
			err = errors.Join(err, failed)
		}
		err = errors.Join(err, failed)
	}
	pseudoRefs, _, _ := disk.Glob(r.Dir, "*_HEAD")
	for _, ref := range pseudoRefs {
		if _, hash, err := r.follow(ref); err == nil {
			hashes = append(hashes, hash)
		}
	}
	return hashes, err
}
