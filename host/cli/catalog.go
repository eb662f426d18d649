package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/store"
	"cchost/host/internal/text"
	"cchost/registry"
)

// A catalog is where a command looks for checkers.
type catalog struct {
	*place
	ctx    context.Context
	client registry.Client
	config *config.Config
	// only replaces the configured indexes.
	only []string

	indexes []*registry.Index
	opened  bool
	err     error
}

func (p *place) catalog(only []string) *catalog {
	// A rule may name an effect of a checker that is about to be installed.
	c := &catalog{place: p, ctx: context.Background(), config: config.Load(disk.ReadSettings, p.dirs, p.project, anyID), only: only}
	c.client.Progress = showProgress()
	return c
}

func anyID(string) string { return "" }

// showProgress keeps one line up to date on a terminal, and prints only the first anywhere else.
func showProgress() func(done, total int64) {
	terminal := term.IsTerminal(os.Stderr.Fd())
	return func(done, total int64) {
		size := "a package of unknown size"
		if total >= 0 {
			size = fmt.Sprintf("%d KiB", (total+1023)>>10)
		}
		switch {
		case terminal && done == total:
			fmt.Fprintf(os.Stderr, "\rDownloaded %s\x1b[K\n", size)
		case terminal:
			fmt.Fprintf(os.Stderr, "\rDownloading %d KiB of %s", done>>10, size)
		case done == 0:
			fmt.Fprintf(os.Stderr, "Downloading %s\n", size)
		}
	}
}

// locate resolves a path as it is written in a file of the folder dir.
func (p *place) locate(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(p.env.Home, rest)
	}
	if name == registry.Bundled || registry.IsAddress(name) {
		return name
	}
	return path.Clean(disk.Join(dir, name))
}

// open returns the indexes that can be read, and an error for the others.
func (c *catalog) open() ([]*registry.Index, error) {
	if c.opened {
		return c.indexes, c.err
	}
	named := map[string]string{}
	var locations []string
	for _, layer := range c.config.Layers {
		for _, name := range slices.Sorted(maps.Keys(layer.Indexes)) {
			if layer.Loosens { // an untrusted project must not say where checkers come from
				named[name] = c.locate(path.Dir(layer.Name), layer.Indexes[name])
				locations = append(locations, named[name])
			}
		}
	}
	locations, c.err, c.opened = append(locations, registry.Bundled), c.config.Err, true
	if len(c.only) > 0 {
		locations, c.err = nil, nil
		for _, name := range c.only {
			if location, ok := named[name]; ok {
				name = location
			}
			locations = append(locations, c.locate(c.dir, name))
		}
	}
	for _, location := range slices.Compact(locations) {
		index, err := c.client.OpenIndex(c.ctx, location)
		if c.err = errors.Join(c.err, err); err == nil {
			c.indexes = append(c.indexes, index)
		}
	}
	return c.indexes, c.err
}

// entries returns each index's entry of that name. An index that cannot be read might have one, so that is an error.
func (c *catalog) entries(name string) ([]*registry.Entry, error) {
	indexes, err := c.open()
	if err != nil {
		return nil, fmt.Errorf("%w\nTo use only some indexes, name them with --index, such as --index %s", err, registry.Bundled)
	}
	var entries []*registry.Entry
	for _, index := range indexes {
		if e := index.Find(name); e != nil {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// find returns the entries of one publisher: the installed checker's, if there is a choice.
func (c *catalog) find(name string, installed *store.Record) ([]*registry.Entry, error) {
	entries, err := c.entries(name)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, c.notFound(name)
	}
	publisher := entries[0].Publisher()
	byOther := func(e *registry.Entry) bool { return e.Publisher() != publisher }
	if installed != nil && slices.ContainsFunc(entries, func(e *registry.Entry) bool { return e.Publisher() == installed.Publisher }) {
		publisher = installed.Publisher
	} else if at := slices.IndexFunc(entries, byOther); at >= 0 {
		return nil, fmt.Errorf("%s is in the indexes %s and %s, from different publishers; choose one with --index", name, entries[0].Index(), entries[at].Index())
	}
	return slices.DeleteFunc(entries, byOther), nil
}

func (c *catalog) notFound(name string) error {
	var names []string
	for _, checker := range c.engine.Checkers.Checkers() {
		names = append(names, checker.Name)
	}
	for _, index := range c.indexes {
		for _, e := range index.Checkers {
			if names = append(names, e.Name); slices.Contains(e.Programs, name) {
				return fmt.Errorf("there is no checker %q; %s speaks for that program", name, e.Name)
			}
		}
	}
	if checker := c.engine.Checkers.CheckerOf(name); checker != nil {
		return fmt.Errorf("there is no checker %q; %s speaks for that program", name, checker.Name)
	}
	for _, layer := range c.config.Layers {
		if len(layer.Indexes) > 0 && !layer.Loosens && len(c.only) == 0 {
			return fmt.Errorf("there is no checker %q in any index. Those in %s do not count, since that file can only tighten; see `cchost trust --config`", name, layer.Name)
		}
	}
	return fmt.Errorf("there is no checker %q in any index; the nearest is %s. Try `cchost search`", name, text.Nearest(name, names))
}

// withdrawal returns why any of the entries withdraws a version, or "".
func withdrawal(entries []*registry.Entry, version string) string {
	for _, e := range entries {
		if v := e.Find(version); v != nil && v.Withdrawn != "" {
			return text.Line(v.Withdrawn, 200)
		}
	}
	return ""
}

// pins returns what the configuration pins, by checker.
func (c *catalog) pins() map[string]config.Pin {
	pins := map[string]config.Pin{}
	for _, layer := range c.config.Layers {
		for name, pin := range layer.Checkers {
			if isPath(pin.Source) {
				pin.Source = c.locate(path.Dir(layer.Name), pin.Source)
			}
			if _, earlier := pins[name]; !earlier { // the managed file comes first, then the user's
				pins[name] = pin
			}
		}
	}
	return pins
}

func isPath(target string) bool {
	return strings.IndexAny(target, "./~") == 0 || strings.HasSuffix(target, ".zip")
}
