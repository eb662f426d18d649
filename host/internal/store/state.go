package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

const stateFormat = 1

// StateFile says what is installed. Replacing it is the one step that makes an install or removal happen.
func StateFile(dataDir string) string { return path.Join(dataDir, "installed.json") }

// State is what the user has installed and removed.
type State struct {
	Format   int                `json:"format"`
	Checkers map[string]*Record `json:"checkers"`
	// Removed lists bundled checkers.
	Removed []string `json:"removed,omitempty"`

	dir string
}

// Origin is where a package came from.
type Origin struct {
	// Digest is what an index or a pin states.
	Digest string `json:"digest"`
	// Source is an OCI reference or a path, or "" for a package from an index.
	Source string `json:"source,omitempty"`
	// Publisher is a minisign key, "index:" and the index that vouches for it, or "" for a local package.
	Publisher string `json:"publisher,omitempty"`
}

// A Record is one installed checker.
type Record struct {
	Version string `json:"version"`
	Origin
	// Blob is the digest of the stored zip file.
	Blob string `json:"blob"`
	// Programs numbers the grants. Of several for one program, the latest counts.
	Programs map[string]int `json:"programs"`
	// Asks is what the user has let it ask.
	Asks []pack.Ask `json:"asks,omitempty"`
}

// Load reads the state.
func Load(read disk.Reader, dataDir string) (*State, error) {
	data, err := read(StateFile(dataDir))
	if err != nil && !platform.IsAbsent(err) {
		return nil, damaged(dataDir, err)
	}
	return parse(data, dataDir)
}

func parse(data []byte, dataDir string) (*State, error) {
	if data == nil {
		return &State{Format: stateFormat, Checkers: map[string]*Record{}, dir: dataDir}, nil
	}
	s := &State{dir: dataDir}
	err := json.Unmarshal(data, s)
	if err == nil && (s.Format != stateFormat || s.Checkers == nil) {
		err = fmt.Errorf("this cchost reads format %d", stateFormat)
	}
	for name, r := range s.Checkers {
		if err == nil && (!pack.ValidName(name) || !r.isComplete()) {
			err = fmt.Errorf("the record of %.80q is incomplete", name)
		}
	}
	if err != nil {
		return nil, damaged(dataDir, err)
	}
	return s, nil
}

func (r *Record) isComplete() bool {
	if r == nil || len(r.Programs) == 0 {
		return false
	}
	return pack.ValidVersion(r.Version) && pack.ValidDigest(r.Blob)
}

func damaged(dataDir string, cause error) error {
	return text.Remedied{
		Cause:  fmt.Errorf("%s is damaged (%w)", StateFile(dataDir), cause),
		Remedy: "run `cchost remove --all`, and install your checkers again",
	}
}

// Reset leaves only the bundled checkers, whatever the state is. It returns the
// file to which it has moved the old state, or "" if there was none.
func Reset(dataDir string) (kept string, err error) {
	kept = StateFile(dataDir) + ".old"
	if err = os.Rename(StateFile(dataDir), kept); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return kept, err
}

func (s *State) blobFile(digest string) string {
	return path.Join(s.dir, "packages", strings.TrimPrefix(digest, "sha256:")+".zip")
}

// Owners maps each granted program to the installed checker that speaks for it.
func (s *State) Owners() map[string]string {
	owners := map[string]string{}
	for name, r := range s.Checkers {
		for command, grant := range r.Programs {
			if other := s.Checkers[owners[command]]; other == nil || grant > other.Programs[command] {
				owners[command] = name
			}
		}
	}
	return owners
}

// Additions lists the installed packages, and opens none yet.
func (s *State) Additions() []sandbox.Addition {
	var additions []sandbox.Addition
	owners := s.Owners()
	for _, name := range slices.Sorted(maps.Keys(s.Checkers)) {
		a, r := sandbox.Addition{Name: name}, s.Checkers[name]
		for command := range r.Programs {
			if owners[command] == name {
				a.Programs = append(a.Programs, command)
			}
		}
		a.Open = func(read disk.Reader) (*pack.Archive, error) {
			archive, err := s.Open(read, name)
			if err != nil {
				return nil, text.Remedied{Cause: err, Remedy: "run `cchost install " + cmp.Or(r.Source, name+"@"+r.Version) + "`"}
			}
			return archive, nil
		}
		additions = append(additions, a)
	}
	return additions
}

// Open returns an installed package.
func (s *State) Open(read disk.Reader, name string) (*pack.Archive, error) {
	blob := s.Checkers[name].Blob
	data, err := read(s.blobFile(blob))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("its stored package is missing")
	} else if err != nil {
		return nil, err
	}
	if pack.Digest(data) != blob {
		return nil, errors.New("its stored package does not match its digest")
	}
	return pack.Open(data)
}

// Change alters the state, one process at a time. If it fails or is killed, the old state stands.
func Change(dataDir string, change func(*State) error) error {
	return disk.Edit(StateFile(dataDir), 0o600, func(data []byte) ([]byte, error) {
		s, err := parse(data, dataDir)
		if err != nil {
			return nil, err
		}
		s.removeUnusedBlobs()
		if err := change(s); err != nil {
			return nil, err
		}
		data, err = json.MarshalIndent(s, "", "  ")
		return append(data, '\n'), err
	})
}

// removeUnusedBlobs removes what earlier changes left. A change cannot remove its own, since it may yet fail.
func (s *State) removeUnusedBlobs() {
	used := map[string]bool{}
	for _, r := range s.Checkers {
		used[s.blobFile(r.Blob)] = true
	}
	entries, _ := os.ReadDir(path.Join(s.dir, "packages"))
	for _, entry := range entries {
		if name := path.Join(s.dir, "packages", entry.Name()); !used[name] {
			_ = os.Remove(name)
		}
	}
}

func (s *State) saveBlob(data []byte) (digest string, err error) {
	digest = pack.Digest(data)
	name := s.blobFile(digest)
	if err := os.MkdirAll(path.Dir(name), 0o700); err != nil {
		return "", err
	}
	return digest, renameio.WriteFile(name, data, 0o600, renameio.WithTempDir(path.Dir(name)))
}
