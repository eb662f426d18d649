package gitstate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"cchost/host/internal/facts/disk"
)

var errSplitIndex = errors.New("its shared part does not fit")

// joinShared completes a split index, which go-git does not read. Its "link" extension names a shared index,
// and has two bitmaps: of the entries there that are deleted, and of those that its own first entries replace.
func joinShared(own []*index.Entry, data []byte, dir string, read disk.Reader) ([]*index.Entry, error) {
	names, _, err := disk.Glob(dir, "sharedindex.*")
	for _, name := range names {
		hash := plumbing.NewHash(strings.TrimPrefix(name, "sharedindex."))
		_, bitmaps, isLinked := bytes.Cut(data, hash[:])
		if !isLinked {
			continue
		}
		data, err := read(dir + "/" + name)
		if err != nil {
			return nil, err
		}
		var shared index.Index
		if err := index.NewDecoder(bytes.NewReader(data)).Decode(&shared); err != nil {
			return nil, err
		}
		return replaceShared(shared.Entries, own, bitmaps)
	}
	return own, err
}

func replaceShared(shared, own []*index.Entry, bitmaps []byte) ([]*index.Entry, error) {
	deleted, bitmaps, okDeleted := cutBitmap(bitmaps, len(shared))
	replaced, _, okReplaced := cutBitmap(bitmaps, len(shared))
	if !okDeleted || !okReplaced || len(replaced) > len(own) {
		return nil, errSplitIndex
	}
	for i, at := range replaced {
		own[i].Name, shared[at] = shared[at].Name, own[i]
	}
	for _, at := range deleted {
		shared[at] = nil
	}
	return append(slices.DeleteFunc(shared, func(e *index.Entry) bool { return e == nil }), own[len(replaced):]...), nil
}

// cutBitmap returns the positions, all below limit, that are set in an EWAH bitmap.
// Each marker word tells of a run of equal words, and of how many words then follow as they are.
func cutBitmap(data []byte, limit int) (set []int, rest []byte, ok bool) {
	const header, word, trailer = 8, 8, 4
	if len(data) < header {
		return nil, nil, false
	}
	end := header + word*int(binary.BigEndian.Uint32(data[4:]))
	if end+trailer > len(data) {
		return nil, nil, false
	}
	position, literals := 0, uint64(0)
	for chunk := range slices.Chunk(data[header:end], word) {
		bits := binary.BigEndian.Uint64(chunk)
		if literals > 0 {
			for bit := range 64 {
				if bits>>bit&1 == 1 {
					set = append(set, position+bit)
				}
			}
			position, literals = position+64, literals-1
			continue
		}
		run := 64 * int(uint32(bits>>1))
		for i := 0; bits&1 == 1 && i < run && position+i <= limit; i++ {
			set = append(set, position+i)
		}
		position, literals = position+run, bits>>33
	}
	return set, data[end+trailer:], len(set) == 0 || set[len(set)-1] < limit
}
