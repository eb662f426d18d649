// Package registry finds, verifies and publishes checker packages.
//
// There is no service. A package is an OCI artifact in any container registry,
// or a file beside an index. An index is a folder of static files, with
// index.json at its top; the community's is in this package, and is built in.
package registry

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"aead.dev/minisign"
	oci "oras.land/oras-go/v2/registry"

	"cchost/pdk/pack"
)

// Format is the version of index.json.
const Format = 1

// IndexFile is at the top of every index.
const IndexFile = "index.json"

// Bundled is the location of the copy of the community index that is built in.
const Bundled = "bundled"

//go:embed index
var community embed.FS

// An Index lists checkers.
type Index struct {
	Format   int      `json:"format"`
	Checkers []*Entry `json:"checkers"`
	// Location is an address, a folder, or [Bundled].
	Location string `json:"-"`
}

// An Entry is one checker in an index.
type Entry struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Programs are those of the latest version.
	Programs []string `json:"programs"`
	// Key is the publisher's minisign key. It is empty for a checker whose specs the index itself holds.
	Key      string     `json:"key,omitempty"`
	Versions []*Version `json:"versions"`

	index *Index
}

// A Version has one of Reference, File and Folder.
type Version struct {
	Version string `json:"version"`
	Digest  string `json:"digest"`
	// Reference names an OCI artifact.
	Reference string `json:"reference,omitempty"`
	// File is a package in the index, with its signature in File.minisig.
	File string `json:"file,omitempty"`
	// Folder, in the index, holds checker.toml and the Specs of a checker that has no code.
	Folder string   `json:"folder,omitempty"`
	Specs  []string `json:"specs,omitempty"`
	// Withdrawn says why the version must not be installed any more.
	Withdrawn string `json:"withdrawn,omitempty"`
}

// OpenIndex reads the index at an HTTPS address, in a folder, or built in.
func (c *Client) OpenIndex(ctx context.Context, location string) (*Index, error) {
	location = strings.TrimSuffix(strings.TrimSuffix(location, "/"+IndexFile), "/")
	data, err := c.readFile(ctx, location, IndexFile, nil)
	if err != nil {
		return nil, fmt.Errorf("the index %s: %w", withoutLogin(location), err)
	}
	return ParseIndex(data, location)
}

// ParseIndex reads an index.json. Keys that it does not know are left for later versions.
func ParseIndex(data []byte, location string) (*Index, error) {
	x := &Index{Location: location}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), x)
	if err == nil && x.Format != Format {
		err = fmt.Errorf("it has format %d, and this cchost reads format %d", x.Format, Format)
	}
	seen := map[string]bool{}
	for _, e := range x.Checkers {
		if err != nil {
			break
		}
		if e == nil || !pack.ValidName(e.Name) || seen[e.Name] {
			err = errors.New("each checker needs a name of its own, in lower-case letters, digits and dashes")
		} else if seen[e.Name], e.index = true, x; e.validate() != nil {
			err = fmt.Errorf("%s: %w", e.Name, e.validate())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the index %s: %w", withoutLogin(location), err)
	}
	return x, nil
}

func (e *Entry) validate() error {
	if len(e.Versions) == 0 {
		return errors.New("it has no versions")
	}
	if e.Key != "" {
		if _, err := parseKey(e.Key); err != nil {
			return err
		}
	}
	seen := map[string]bool{}
	for _, v := range e.Versions {
		if v == nil || !pack.ValidVersion(v.Version) || seen[v.Version] {
			return errors.New("each version must be like 1.0.0, and be listed once")
		}
		seen[v.Version] = true
		if err := v.validate(e.Key != ""); err != nil {
			return fmt.Errorf("%s: %w", v.Version, err)
		}
	}
	return nil
}

func (v *Version) validate(signed bool) error {
	places := slices.DeleteFunc([]string{v.Reference, v.File, v.Folder}, func(s string) bool { return s == "" })
	inside := func(name string) bool { return fs.ValidPath(name) && !strings.ContainsAny(name, `\%?#:`) }
	switch {
	case !pack.ValidDigest(v.Digest):
		return errors.New("its digest must be sha256: and 64 hex digits")
	case len(places) != 1:
		return errors.New("it needs one of reference, file and folder")
	case signed == (v.Folder != ""):
		return errors.New("a reference or a file needs the publisher's key, and a folder takes none")
	case v.Reference != "":
		_, err := oci.ParseReference(v.Reference)
		return err
	case !inside(places[0]) || slices.ContainsFunc(v.Specs, func(name string) bool { return !inside(name) || path.Dir(name) != "specs" }):
		return errors.New("its files must lie inside the index")
	}
	return nil
}

func parseKey(text string) (key minisign.PublicKey, err error) {
	if key.UnmarshalText([]byte(text)) != nil || key.String() != text {
		return key, fmt.Errorf("%.80q is not a minisign public key", text)
	}
	return key, nil
}

// Find returns the entry of that name, or nil.
func (x *Index) Find(name string) *Entry {
	if at := slices.IndexFunc(x.Checkers, func(e *Entry) bool { return e.Name == name }); at >= 0 {
		return x.Checkers[at]
	}
	return nil
}

// Index returns the location of the entry's index, without any login.
func (e *Entry) Index() string { return withoutLogin(e.index.Location) }

// Publisher is the key, or else "index:" and the index that vouches for the checker.
func (e *Entry) Publisher() string {
	if e.Key == "" {
		return "index:" + e.Index()
	}
	return e.Key
}

// Find returns the version, or nil.
func (e *Entry) Find(version string) *Version {
	if at := slices.IndexFunc(e.Versions, func(v *Version) bool { return v.Version == version }); at >= 0 {
		return e.Versions[at]
	}
	return nil
}

// Latest returns the highest version that is not withdrawn, or nil. A release beats any pre-release.
func (e *Entry) Latest() (latest *Version) {
	for _, v := range e.Versions {
		if v.Withdrawn == "" && (latest == nil || isPreferred(v.Version, latest.Version)) {
			latest = v
		}
	}
	return latest
}

func isPreferred(a, b string) bool {
	if early, other := strings.Contains(a, "-"), strings.Contains(b, "-"); early != other {
		return other
	}
	return pack.CompareVersions(a, b) > 0
}
