package disk

import lru "github.com/hashicorp/golang-lru/v2"

// A Cache keeps values that are made from files, until one of the files
// changes. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	entries *lru.Cache[K, cached[V]]
}

type cached[V any] struct {
	value  V
	stamps map[string]Stamp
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
	if entry, ok := c.entries.Get(key); ok && entry.current() {
		return entry.value
	}
	entry, settled := cached[V]{stamps: map[string]Stamp{}}, true
	entry.value = load(func(name string) ([]byte, error) {
		stamp := StampOf(name)
		entry.stamps[name], settled = stamp, settled && stamp.Settled()
		return ReadSettings(name)
	})
	if settled {
		c.entries.Add(key, entry)
	}
	return entry.value
}

func (c cached[V]) current() bool {
	for name, stamp := range c.stamps {
		if StampOf(name) != stamp {
			return false
		}
	}
	return true
}
