package gitstate

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

var (
	errNoObject = errors.New("an object of the repository is missing")
	// ErrHugeObject says that an object is larger than was asked for.
	ErrHugeObject = errors.New("an object of the repository is too large")
	errBadObject  = errors.New("an object of the repository is damaged")
)

// maxObject bounds what is unpacked.
const maxObject = 32 << 20

type content struct {
	kind plumbing.ObjectType
	data []byte
}

// An objectStore is a repository's folder of objects, and those that it borrows from. The storage
// of go-git would pass over the packs of `git maintenance`, and hash every object that it unpacks.
type objectStore struct {
	dirs  []string
	packs []*pack
}

func openObjects(dir string) (*objectStore, error) {
	const maxAlternates = 32
	s := &objectStore{dirs: []string{dir}}
	for i := 0; i < min(len(s.dirs), maxAlternates); i++ {
		dir := s.dirs[i]
		alternates, _ := disk.ReadFile(dir+"/info/alternates", maxFile)
		for line := range strings.Lines(string(alternates)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				s.dirs = append(s.dirs, disk.Join(dir, line))
			}
		}
		names, _, err := disk.Glob(dir+"/pack", "*.idx")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			s.packs = append(s.packs, packAt(dir+"/pack/"+strings.TrimSuffix(name, ".idx")))
		}
	}
	return s, nil
}

func (s *objectStore) read(hash plumbing.Hash, limit int64) (content, error) {
	name := hash.String()
	for _, p := range s.packs {
		if c, err := p.read(hash, limit); !errors.Is(err, errNoObject) {
			return c, err
		}
	}
	for _, dir := range s.dirs {
		if data, err := disk.ReadFile(dir+"/"+name[:2]+"/"+name[2:], maxObject); !platform.IsAbsent(err) {
			c, failed := inflate(data, limit)
			return c, errors.Join(err, failed)
		}
	}
	return content{}, errNoObject
}

func inflate(loose []byte, limit int64) (content, error) {
	r, err := objfile.NewReader(bytes.NewReader(loose))
	if err != nil {
		return content{}, errBadObject
	}
	defer r.Close()
	kind, size, err := r.Header()
	if err != nil || size < 0 {
		return content{}, errBadObject
	}
	if size > limit {
		return content{kind: kind}, ErrHugeObject
	}
	c := content{kind, make([]byte, size)}
	_, err = io.ReadFull(r, c.data)
	return c, err
}

// withPrefix returns the objects whose names start with at least two hexadecimal digits.
func (s *objectStore) withPrefix(prefix string) (map[plumbing.Hash]bool, error) {
	first, err := hex.DecodeString(prefix[:2])
	if err != nil {
		return nil, err
	}
	found := map[plumbing.Hash]bool{}
	consider := func(name string) {
		if strings.HasPrefix(name, prefix) && plumbing.IsHash(name) {
			found[plumbing.NewHash(name)] = true
		}
	}
	for _, p := range s.packs {
		names, err := p.namesFrom(first[0])
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			consider(name)
		}
	}
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(dir + "/" + prefix[:2])
		for _, e := range entries {
			consider(prefix[:2] + e.Name())
		}
	}
	return found, nil
}

// allCommits looks at every object, for a repository whose refs cannot be read.
func (s *search) allCommits() (commits []plumbing.Hash, err error) {
	store, err := s.objects()
	for first := 0; first <= 0xff && err == nil; first++ {
		var hashes map[plumbing.Hash]bool
		hashes, err = store.withPrefix(fmt.Sprintf("%02x", first))
		for hash := range hashes {
			kind, err := s.kindOf(hash)
			if err != nil {
				return nil, err
			}
			if kind == plumbing.CommitObject {
				commits = append(commits, hash)
			}
		}
	}
	return commits, err
}
