package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"cchost/host/internal/platform"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A Cache keeps values that are made from files, until one of the files
// changes. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	entries *lru.Cache[K, cached[V]]
}

type cached[V any] struct {
	value   V
	sources []source
}

// A source is a file that a value was made from. For a missing file it is the
// highest missing folder above it, so that one look covers all the files in that folder.
type source struct {
	name  string
	stamp Stamp
	// absent says that not even a link that leads nowhere has the name.
	absent bool
}

func sourceOf(name string) source {
	stamp := StampOf(name)
	for !stamp.Exists() && name == path.Clean(name) && name != path.Dir(name) {
		if _, err := os.Stat(path.Dir(name)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		name = path.Dir(name)
	}
	return source{name, stamp, !stamp.Exists() && isAbsent(name)}
}

func (s source) changed() bool {
	if s.absent {
		return !isAbsent(s.name)
	}
	return StampOf(s.name) != s.stamp || !s.stamp.Exists() && isAbsent(s.name)
}

func isAbsent(name string) bool {
	_, exists := platform.ChangeTime(name)
	return !exists
}

// NewCache returns a cache of at most size values.
func NewCache[K comparable, V any](size int) *Cache[K, V] {
	entries, _ := lru.New[K, cached[V]](size)
	return &Cache[K, V]{entries}
}

// A Reader reads a small file, and notes that the value being made depends on it.
type Reader func(name string) ([]byte, error)

// maxSettings bounds a file that a Reader reads.
const maxSettings = 32 << 20

// ReadSettings is a Reader that notes nothing.
func ReadSettings(name string) ([]byte, error) { return ReadFile(name, maxSettings) }

// Get returns the value for key, which load makes if need be.
func (c *Cache[K, V]) Get(key K, load func(Reader) V) V {
	if entry, ok := c.entries.Get(key); ok && !slices.ContainsFunc(entry.sources, source.changed) {
		return entry.value
	}
	var sources []source
	lasting := true
	value := load(func(name string) ([]byte, error) {
		from := sourceOf(name)
		if !slices.Contains(sources, from) {
			sources = append(sources, from)
		}
		data, err := ReadSettings(name)
		lasting = lasting && from.stamp.Settled() && !platform.IsTransient(err)
		return data, err
	})
	if lasting {
		c.entries.Add(key, cached[V]{value, sources})
	}
	return value
}
