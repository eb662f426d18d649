package gitstate

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

// A pack is a packfile with its index. Both are opened when they are first needed, and closed once nothing refers to them.
type pack struct {
	open func() error

	mu      sync.Mutex
	index   *idxfile.MemoryIndex
	scanner *packfile.Scanner
}

type packKey struct {
	name  string
	stamp disk.Stamp
}

type packOffset struct {
	pack   *pack
	offset int64
}

// Limits on what is kept of packs, and on a chain of deltas.
const (
	keptPacks   = 128
	keptObjects = 2048
	maxKeptSize = 64 << 10
	maxDeltas   = 4096
)

var (
	packs, _ = lru.New[packKey, *pack](keptPacks)
	// unpacked has the objects that others are likely to be deltas of.
	unpacked, _ = lru.New[packOffset, content](keptObjects)
)

func packAt(name string) *pack {
	key := packKey{name, disk.StampOf(name + ".idx")}
	if p, ok := packs.Get(key); ok {
		return p
	}
	p := &pack{}
	p.open = sync.OnceValue(func() error {
		if err := p.load(name); err != nil {
			packs.Remove(key)
			return fmt.Errorf("a pack of the repository cannot be read: %w", err)
		}
		return nil
	})
	packs.Add(key, p)
	return p
}

func (p *pack) load(name string) error {
	const neverWait = os.O_RDONLY | platform.NeverWait
	index, err := os.OpenFile(name+".idx", neverWait, 0)
	if err != nil {
		return err
	}
	defer index.Close()
	p.index = idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(index).Decode(p.index); err != nil {
		return err
	}
	objects, err := os.OpenFile(name+".pack", neverWait, 0)
	if err == nil {
		p.scanner = packfile.NewScanner(objects)
	}
	return err
}

func (p *pack) read(hash plumbing.Hash, limit int64) (content, error) {
	if err := p.open(); err != nil {
		return content{}, err
	}
	offset, err := p.index.FindOffset(hash)
	if err != nil {
		return content{}, errNoObject
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c, err := p.readAt(offset, limit, 0)
	if int64(len(c.data)) > limit {
		return content{kind: c.kind}, ErrHugeObject
	}
	return c, err
}

func (p *pack) readAt(offset, limit int64, depth int) (content, error) {
	if c, ok := unpacked.Get(packOffset{p, offset}); ok {
		return c, nil
	}
	header, err := p.scanner.SeekObjectHeader(offset)
	if err != nil || depth > maxDeltas {
		return content{}, errBadObject
	}
	if header.Length > maxObject || header.Length > limit && !header.Type.IsDelta() {
		return content{kind: header.Type}, ErrHugeObject
	}
	data := bytes.NewBuffer(make([]byte, 0, header.Length))
	if _, _, err := p.scanner.NextObject(data); err != nil {
		return content{}, errBadObject
	}
	c := content{header.Type, data.Bytes()}
	if header.Type.IsDelta() {
		if resultSize(c.data) > uint64(limit) {
			return content{}, ErrHugeObject
		}
		if c, err = p.undelta(header, c.data, depth); err != nil {
			return c, err
		}
	}
	if len(c.data) <= maxKeptSize {
		unpacked.Add(packOffset{p, offset}, c)
	}
	return c, nil
}

// resultSize reads the second of the two sizes that a delta starts with.
func resultSize(delta []byte) uint64 {
	_, length := binary.Uvarint(delta)
	size, _ := binary.Uvarint(delta[max(0, length):])
	return size
}

func (p *pack) undelta(header *packfile.ObjectHeader, delta []byte, depth int) (c content, err error) {
	base := header.OffsetReference
	if header.Type == plumbing.REFDeltaObject {
		if base, err = p.index.FindOffset(header.Reference); err != nil {
			return c, errBadObject
		}
	}
	if c, err = p.readAt(base, maxObject, depth+1); err == nil {
		c.data, err = packfile.PatchDelta(c.data, delta)
	}
	return c, err
}

// namesFrom returns the names of the objects whose first byte is given.
func (p *pack) namesFrom(first byte) (names []string, err error) {
	if err := p.open(); err != nil {
		return nil, err
	}
	if bucket := p.index.FanoutMapping[first]; bucket >= 0 {
		for name := range slices.Chunk(p.index.Names[bucket], len(plumbing.ZeroHash)) {
			names = append(names, hex.EncodeToString(name))
		}
	}
	return names, nil
}
