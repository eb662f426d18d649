package blueprint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell"
)

// ManifestFile lies at the top of a plugin.
const ManifestFile = "blueprint-manifest.json"

const manifestSchema = 1

// A Manifest lists the digests of a plugin's blocks. Its fields are in the order of the file.
type Manifest struct {
	Entries map[string]Entry `json:"entries"`
	Plugin  string           `json:"plugin"`
	Schema  int              `json:"schema"`
}

// An Entry is a block, or one logical command of a block.
type Entry struct {
	Kind   string `json:"kind"`
	Source string `json:"src"`
}

// Manifest returns what the plugin's manifest should be.
func (p *Plugin) Manifest() Manifest {
	m := Manifest{map[string]Entry{}, path.Base(p.Dir) + "@" + p.version(), manifestSchema}
	for _, block := range p.Blocks() {
		if block.Marked {
			continue
		}
		add := func(digest, kind string) { m.Entries[digest] = cmp.Or(m.Entries[digest], Entry{kind, block.Source()}) }
		add(block.Digest(), "block")
		for _, command := range logicalCommands(block.Text) {
			// The format cuts within an `if` too, and `fi` is no command.
			if _, err := shell.OutlineOf(command); err == nil {
				add(digest(command), "command")
			}
		}
	}
	return m
}

func (p *Plugin) version() string { return cmp.Or(p.Version, "unknown") }

// Bytes returns the manifest's file, in ASCII.
func (m Manifest) Bytes() []byte {
	var encoded, ascii bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(m)
	for _, unit := range utf16.Encode([]rune(encoded.String())) {
		if unit < 0x7f {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return ascii.Bytes()
}

// A Drift is one way in which a manifest is stale.
type Drift struct {
	// Source is a file and line of the plugin.
	Source  string `json:"source"`
	Problem string `json:"problem"`
	// Unfounded says that the manifest vouches for text that is not there.
	Unfounded bool `json:"unfounded"`
}

// Drift compares the plugin's manifest with its Markdown.
func (p *Plugin) Drift() ([]Drift, error) {
	var stored Manifest
	if _, exists := p.Files[ManifestFile]; !exists {
		return []Drift{{Source: ManifestFile + ":1", Problem: "there is no manifest"}}, nil
	} else if err := readJSON(disk.ReadSettings, path.Join(p.Dir, ManifestFile), &stored); err != nil {
		return nil, err
	}
	current, found := p.Manifest(), map[string]Drift{}
	note := func(d Drift) { // one for each block
		d.Problem, d.Unfounded = cmp.Or(found[d.Source].Problem, d.Problem), d.Unfounded || found[d.Source].Unfounded
		found[d.Source] = d
	}
	// The name is the folder's, which differs from one clone to the next.
	if !strings.HasSuffix(stored.Plugin, "@"+p.version()) || stored.Schema != current.Schema {
		note(Drift{Source: ManifestFile + ":1", Problem: fmt.Sprintf("it is of %q in schema %d, not of %q in schema %d", stored.Plugin, stored.Schema, current.Plugin, current.Schema)})
	}
	for digest, entry := range current.Entries {
		if _, listed := stored.Entries[digest]; !listed {
			note(Drift{Source: entry.Source, Problem: "the block is new or has changed"})
		}
	}
	for _, digest := range slices.Sorted(maps.Keys(stored.Entries)) {
		if was, is := stored.Entries[digest], current.Entries[digest]; is == (Entry{}) {
			note(Drift{was.Source, "the manifest lists text that the block does not have", true})
		} else if was != is {
			note(Drift{Source: is.Source, Problem: "the manifest has its text at " + was.Source})
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Drift) int { return compareSources(a.Source, b.Source) }), nil
}

func compareSources(a, b string) int {
	split := func(source string) (string, int) {
		colon := strings.LastIndexByte(source, ':')
		line, _ := strconv.Atoi(source[colon+1:])
		return source[:max(0, colon)], line
	}
	fileA, lineA := split(a)
	fileB, lineB := split(b)
	return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(lineA, lineB))
}
