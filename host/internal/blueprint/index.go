package blueprint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"path"
	"slices"
	"sort"
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell"
)

// An index finds the blocks that may hold a line, without the plugin being read. It is used
// as it is stored: the plugin's digest, then sorted records. It is only a hint, and grants nothing.
type index []byte

// A record is the start of a line's digest, and then a location.
const (
	indexFolder = "blueprints-1" // the number is the format's
	digestSize  = 2 * sha256.Size
	keySize     = 8
	recordSize  = keySize + 8
)

// A location is the numbers of a Markdown file, and of a block in it.
type location struct{ file, block uint32 }

// codeLines returns the first lines of the statements, without comments and indentation.
func codeLines(statements ...shell.Statement) (lines []string) {
	const most = 64
	for _, statement := range statements {
		for line := range strings.Lines(statement.Text) {
			if line, _ = withoutComment(strings.TrimLeft(trimEnd(line), " \t"), 0); line != "" {
				lines = append(lines, line)
				if len(lines) == most {
					return lines
				}
			}
		}
	}
	return lines
}

func key(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:keySize]
}

func newIndex(p *Plugin, known values) index {
	var records [][]byte
	for file, name := range p.markdownFiles {
		for number, block := range p.markdown[name]() {
			for _, text := range known.renderings(block) {
				for _, key := range keysOfText(text) {
					records = append(records, binary.BigEndian.AppendUint64(key, uint64(file)<<32|uint64(number)))
				}
			}
		}
	}
	slices.SortFunc(records, bytes.Compare)
	return append([]byte(p.Digest), bytes.Join(slices.CompactFunc(records, bytes.Equal), nil)...)
}

func keysOfText(text string) (keys [][]byte) {
	outline, _ := shell.OutlineOf(text)
	for _, statement := range outline.Statements {
		for _, line := range codeLines(statement) {
			keys = append(keys, keysOfLine(line, sessionPlaceholder, projectPlaceholder)...)
		}
	}
	return keys
}

// keysOfLine returns the line's key. A line with a value that only the call knows is
// found by what comes before it, so there is one more for each place where such a text stands.
func keysOfLine(line string, texts ...string) [][]byte {
	const most = 8
	keys := [][]byte{key(line)}
	for _, text := range texts {
		for at, n := 0, 0; text != "" && n < most; at, n = at+1, n+1 {
			next := strings.Index(line[at:], text)
			if next < 0 {
				break
			}
			at += next
			keys = append(keys, key(line[:at]+"\x00"))
		}
	}
	return keys
}

func (x index) digest() string { return string(x[:min(digestSize, len(x))]) }

// find returns the records that have the key.
func (x index) find(key []byte) []byte {
	records := x[len(x.digest()):]
	first := func(atLeast int) int {
		return recordSize * sort.Search(len(records)/recordSize, func(i int) bool { return bytes.Compare(records[i*recordSize:][:keySize], key) >= atLeast })
	}
	start := first(0)
	return records[start:max(start, first(1))]
}

// candidates returns the blocks that may hold the rarest of the lines. Most commands miss on their first.
func (x index) candidates(lines []string, session, project string) (found []location) {
	var fewest [][]byte
	least := len(x)
	for _, line := range lines {
		var runs [][]byte
		size := 0
		for _, key := range keysOfLine(line, session, project) {
			runs = append(runs, x.find(key))
			size += len(runs[len(runs)-1])
		}
		if size == 0 {
			return nil
		} else if size < least {
			fewest, least = runs, size
		}
	}
	for record := range slices.Chunk(slices.Concat(fewest...), recordSize) {
		found = append(found, location{binary.BigEndian.Uint32(record[keySize:]), binary.BigEndian.Uint32(record[keySize+4:])})
	}
	return found
}

func indexFile(dirs config.Dirs, dir string) string {
	return path.Join(dirs.Cache, indexFolder, digest(dir))
}

func loadIndex(dirs config.Dirs, dir string) index {
	data, _ := disk.ReadSettings(indexFile(dirs, dir))
	return data
}

// saveIndex may fail: the index is then made again.
func saveIndex(dirs config.Dirs, dir string, x index) {
	_ = disk.Edit(indexFile(dirs, dir), 0o600, func([]byte) ([]byte, error) { return x, nil })
}
