package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"cchost/pdk/pack"
)

// A Release is one version to be listed, and the files that the index must hold for it.
type Release struct {
	*Entry
	Files map[string][]byte
}

func newRelease(p *pack.Package, key string, v *Version) *Release {
	v.Version = p.Version
	return &Release{
		Entry: &Entry{Name: p.Name, Summary: p.Summary, Programs: slices.Sorted(maps.Keys(p.Programs)), Key: key, Versions: []*Version{v}},
		Files: map[string][]byte{},
	}
}

// SignedRelease lists a package at an OCI reference, or without one as a file in the index.
func SignedRelease(p *pack.Package, s *Signed, reference string) *Release {
	v := &Version{Digest: pack.Digest(s.Data), Reference: reference}
	r := newRelease(p, s.Key, v)
	if reference == "" {
		v.File = path.Join("packages", p.FileName())
		r.Files[v.File], r.Files[v.File+signatureSuffix] = s.Data, s.Signature
	}
	return r
}

// SpecRelease lists a checker whose specs the index holds as they were written, so that they can be reviewed.
func SpecRelease(src *pack.Source) (*Release, error) {
	if src.HasCode {
		return nil, errors.New("a checker with code must be signed")
	}
	v := &Version{Digest: src.Digest(), Folder: path.Join("packages", src.Name, src.Version)}
	r := newRelease(&src.Package, "", v)
	for _, name := range slices.Sorted(maps.Keys(src.Files)) {
		if r.Files[path.Join(v.Folder, name)] = src.Files[name]; name != pack.ManifestFile {
			v.Specs = append(v.Specs, name)
		}
	}
	return r, nil
}

// Add lists a release. It refuses to change a key, or a version that is listed.
func (x *Index) Add(r *Release) error {
	e, v := x.Find(r.Name), r.Versions[0]
	switch {
	case e == nil:
		x.Checkers = append(x.Checkers, r.Entry)
		slices.SortFunc(x.Checkers, func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
	case e.Key != r.Key:
		return fmt.Errorf("the index lists %s under another publisher key", r.Name)
	case e.Find(v.Version) == nil:
		if e.Versions = append(e.Versions, v); e.Latest() == v {
			e.Summary, e.Programs = r.Summary, r.Programs
		}
	case !reflect.DeepEqual(e.Find(v.Version), v):
		return fmt.Errorf("the index lists %s %s otherwise; raise the version", r.Name, v.Version)
	}
	return nil
}

// Bytes returns index.json.
func (x *Index) Bytes() []byte {
	data, _ := json.MarshalIndent(x, "", "  ")
	return append(data, '\n')
}

// Verify fetches every version that is not withdrawn, and hands it to accept. Against an
// earlier index, which may be nil, it requires that nothing published has changed.
func (c *Client) Verify(ctx context.Context, x, earlier *Index, accept func(*Download, *Version) error) error {
	var errs []error
	for _, e := range x.Checkers {
		for _, v := range e.Versions {
			if v.Withdrawn != "" {
				continue
			}
			d, err := c.Fetch(ctx, e, v)
			if err == nil && v == e.Latest() && !slices.Equal(slices.Sorted(slices.Values(e.Programs)), slices.Sorted(maps.Keys(d.Programs))) {
				err = fmt.Errorf("%s: the index lists other programs than the package claims", e.Name)
			}
			if err == nil {
				err = accept(d, v)
			}
			errs = append(errs, err)
		}
	}
	if earlier != nil {
		for _, old := range earlier.Checkers {
			errs = append(errs, checkNothingChanged(x.Find(old.Name), old))
		}
	}
	return errors.Join(errs...)
}

func checkNothingChanged(e, old *Entry) error {
	if e == nil {
		return fmt.Errorf("%s is gone, which would free its name; withdraw its versions instead", old.Name)
	}
	if e.Key != old.Key {
		return fmt.Errorf("%s: the publisher key has changed", e.Name)
	}
	for _, was := range old.Versions {
		v := e.Find(was.Version)
		isKept := v != nil && v.Digest == was.Digest
		if !isKept || v.Withdrawn == "" && was.Withdrawn != "" {
			return fmt.Errorf("%s %s: a published version can only be withdrawn", e.Name, was.Version)
		}
	}
	return nil
}
