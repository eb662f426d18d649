package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/store"
	"cchost/pdk/pack"
	"cchost/registry"
)

// distDir is where `cchost checker build` leaves a package.
const distDir = "dist"

// candidate fetches and verifies what the user named: NAME, NAME@VERSION, an OCI reference, a zip file or a folder.
func (c *catalog) candidate(target string, state *store.State) (store.Candidate, error) {
	_, missing := os.Stat(target)
	switch {
	case isPath(target) || missing == nil && strings.Contains(target, "/"):
		return localCandidate(c.locate(c.dir, target))
	case strings.Contains(target, "/"):
		return c.pulled(target)
	}
	name, version, _ := strings.Cut(target, "@")
	entries, err := c.find(name, state.Checkers[name])
	if err != nil {
		if missing == nil {
			err = fmt.Errorf("%w\nFor the folder of that name, write ./%s", err, target)
		}
		return store.Candidate{}, err
	}
	return c.listed(entries, strings.TrimPrefix(version, "v"))
}

// latest returns the best version in entries of one publisher that none of them withdraws.
func latest(entries []*registry.Entry) *registry.Version {
	var all registry.Entry
	for _, e := range entries {
		for _, v := range e.Versions {
			if withdrawal(entries, v.Version) == "" {
				all.Versions = append(all.Versions, v)
			}
		}
	}
	return all.Latest()
}

// listed fetches a version, or with "" the latest.
func (c *catalog) listed(entries []*registry.Entry, version string) (store.Candidate, error) {
	name, chosen := entries[0].Name, version != ""
	if v := latest(entries); !chosen && v == nil {
		return store.Candidate{}, fmt.Errorf("every version of %s is withdrawn: %s", name, withdrawal(entries, entries[0].Versions[0].Version))
	} else if !chosen {
		version = v.Version
	}
	if why := withdrawal(entries, version); why != "" {
		return store.Candidate{}, fmt.Errorf("%s %s is withdrawn: %s", name, version, why)
	}
	at := slices.IndexFunc(entries, func(e *registry.Entry) bool { return e.Find(version) != nil })
	if at < 0 {
		return store.Candidate{}, fmt.Errorf("%s has no version %q; `cchost info %[1]s` lists them", name, version)
	}
	d, err := c.client.Fetch(c.ctx, entries[at], entries[at].Find(version))
	if err != nil {
		return store.Candidate{}, err
	}
	return store.Candidate{Archive: d.Archive, Origin: store.Origin{Digest: d.Digest, Publisher: d.Publisher}, Chosen: chosen}, nil
}

// pulled holds a package at an OCI reference to what the indexes say of its name.
func (c *catalog) pulled(reference string) (store.Candidate, error) {
	d, err := c.client.Pull(c.ctx, reference)
	if err != nil {
		return store.Candidate{}, err
	}
	return store.Candidate{
		Archive: d.Archive, Origin: store.Origin{Digest: d.Digest, Source: reference, Publisher: d.Publisher},
		Chosen: strings.HasSuffix(reference, ":"+d.Version),
	}, c.checkAgainstIndexes(d)
}

func (c *catalog) checkAgainstIndexes(d *registry.Download) error {
	entries, err := c.entries(d.Name)
	own := slices.DeleteFunc(slices.Clone(entries), func(e *registry.Entry) bool { return e.Publisher() != d.Publisher })
	if len(own) == 0 && len(entries) > 0 {
		return fmt.Errorf("the index %s lists %s under another publisher than %s", entries[0].Index(), d.Name, store.DescribePublisher(d.Publisher))
	}
	if why := withdrawal(own, d.Version); why != "" {
		return fmt.Errorf("%s %s is withdrawn: %s", d.Name, d.Version, why)
	}
	for _, e := range own {
		if v := e.Find(d.Version); v != nil && v.Digest != d.Digest {
			return fmt.Errorf("the index %s lists %s %s with another digest", e.Index(), d.Name, d.Version)
		}
	}
	return err
}

// localCandidate never builds code: that would run a command of the folder's choice.
func localCandidate(name string) (c store.Candidate, err error) {
	c.Source = name
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		src, err := pack.Read(name)
		if err != nil {
			return c, err
		}
		if !src.HasCode {
			c.Digest = src.Digest()
			c.Archive, err = src.Archive(name)
			return c, err
		}
		name = filepath.Join(name, distDir, src.FileName())
		if _, err := os.Stat(name); err != nil {
			return c, fmt.Errorf("%s has code, so build it first: cchost checker build %s", src.Name, c.Source)
		}
	}
	data, err := disk.ReadFile(name, pack.MaxSize)
	if err != nil {
		return c, err
	}
	c.Digest = pack.Digest(data)
	c.Archive, err = pack.Open(data)
	return c, err
}
