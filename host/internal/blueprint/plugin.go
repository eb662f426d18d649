package blueprint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

// Limits on a plugin.
const (
	maxFiles    = 50_000
	maxBytes    = 1 << 30
	maxMarkdown = 10 << 20
)

const (
	pluginFile      = ".claude-plugin/plugin.json"
	marketplaceFile = ".claude-plugin/marketplace.json"
	skillFile       = "SKILL.md"
	// ownFolder holds the skills of a project or a user, among the agent's other files.
	ownFolder = ".claude"
)

var (
	instructionFolders = []string{"skills", "agents", "rules", "commands"}
	// instructions are where the blocks of a plugin stand.
	instructions = append([]string{"CLAUDE.md"}, instructionFolders...)
	// ownParts is what counts of an ownFolder.
	ownParts = append([]string{"scripts", "bin", "hooks"}, instructions...)
	// bookkeeping is what others leave at the top of a plugin.
	bookkeeping = []string{".git", ".in_use", ".orphaned_at"}
)

// Python writes bytecode beside the scripts as they run, so that is not pinned but protected, down to this depth.
const (
	bytecode      = "__pycache__"
	bytecodeDepth = 5
)

// A Plugin is the content of a plugin's folder at one moment.
type Plugin struct {
	Dir           string
	Name, Version string
	// Files has the digest of each file, and Digest is that of them all.
	Files  map[string]string
	Digest string
	// Blocks is in the order of the files' names.
	Blocks func() []Block

	markdown      map[string]func() []Block
	markdownFiles []string
}

// Find returns the folders of the plugins in dir: itself, those that it lists as a marketplace, or its own skills.
func Find(dir string) (dirs []string, err error) {
	var files disk.Resolver
	place := files.Resolve(dir)
	dir = place.Path
	if !place.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	has := func(name string) bool { return files.Lstat(path.Join(dir, name)) != nil }
	switch {
	case has(marketplaceFile):
		market, err := readMarketplace(disk.ReadSettings, dir)
		for _, name := range slices.Sorted(maps.Keys(market)) {
			if !files.Resolve(market[name]).IsDir() {
				return nil, fmt.Errorf("%s lists the plugin %s in %s, which is not a folder", path.Join(dir, marketplaceFile), name, market[name])
			}
			dirs = append(dirs, market[name])
		}
		if err == nil && dirs == nil && has(pluginFile) { // it lists itself by its address
			return []string{dir}, nil
		} else if err == nil && dirs == nil {
			err = fmt.Errorf("the marketplace in %s holds no plugin: it only points to others", dir)
		}
		return slices.Compact(slices.Sorted(slices.Values(dirs))), err
	case has(pluginFile) || has(skillFile) || path.Base(dir) == ownFolder:
		return []string{dir}, nil
	case slices.ContainsFunc(instructionFolders, func(name string) bool { return has(ownFolder + "/" + name) }):
		return []string{dir + "/" + ownFolder}, nil
	case slices.ContainsFunc(instructionFolders, has):
		return []string{dir}, nil
	}
	return nil, fmt.Errorf("%s is not a plugin or a marketplace: it has no %s, and no skills, agents, rules or commands", dir, pluginFile)
}

// readMarketplace returns the folders of the plugins that lie in a marketplace itself, by name.
func readMarketplace(read disk.Reader, dir string) (map[string]string, error) {
	var market struct {
		Metadata struct{ PluginRoot string }
		Plugins  []struct {
			Name   string
			Source any
		}
	}
	if err := readJSON(read, path.Join(dir, marketplaceFile), &market); err != nil {
		return nil, err
	}
	plugins := map[string]string{}
	for _, p := range market.Plugins {
		source, local := p.Source.(string)
		if !strings.HasPrefix(source, ".") {
			source = path.Join(market.Metadata.PluginRoot, source)
		}
		if source = path.Join(dir, source); local && !disk.Within(source, path.Clean(dir)) {
			return nil, fmt.Errorf("%s: the plugin %s lies outside the marketplace", path.Join(dir, marketplaceFile), p.Name)
		} else if local {
			plugins[p.Name] = source
		}
	}
	return plugins, nil
}

// readJSON leaves v as it is for a missing file.
func readJSON(read disk.Reader, name string, v any) error {
	data, err := read(name)
	if platform.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	lineOf := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	err = json.Unmarshal(data, v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %w", name, lineOf(syntax.Offset), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: %s cannot be a JSON %s", name, lineOf(wrong.Offset), cmp.Or(strings.ToLower(wrong.Field), "the file"), wrong.Value)
	}
	return err
}

// Read reads every file of a plugin, through links too.
func Read(read disk.Reader, dir string) (*Plugin, error) { return readPlugin(read, dir, true) }

// ReadMarkdown reads only what a manifest needs, however much else an author's folder holds. It is no good for trust.
func ReadMarkdown(read disk.Reader, dir string) (*Plugin, error) { return readPlugin(read, dir, false) }

func readPlugin(read disk.Reader, dir string, whole bool) (*Plugin, error) {
	var about struct {
		Name, Version            string
		Skills, Agents, Commands any // a path, or a list of them
	}
	if err := readJSON(read, path.Join(dir, pluginFile), &about); err != nil {
		return nil, err
	}
	p := &Plugin{Dir: dir, Name: cmp.Or(about.Name, path.Base(dir)), Version: about.Version, Files: map[string]string{}, markdown: map[string]func() []Block{}}
	if p.Name == ownFolder {
		p.Name = path.Base(path.Dir(dir)) + "/" + ownFolder
	}
	w := walker{Plugin: p, read: read, whole: whole, instructions: slices.Concat(instructions, pathsIn(about.Skills), pathsIn(about.Agents), pathsIn(about.Commands))}
	if _, err := os.Stat(path.Join(dir, skillFile)); err == nil {
		w.instructions = []string{"."}
	}
	if err := w.visit(".", nil); err != nil {
		return nil, err
	}
	listing, _ := json.Marshal(p.Files) // sorted by name
	p.Digest, p.markdownFiles = digest(string(listing)), slices.Sorted(maps.Keys(p.markdown))
	p.Blocks = sync.OnceValue(func() (all []Block) {
		for _, file := range p.markdownFiles {
			all = append(all, p.markdown[file]()...)
		}
		return all
	})
	return p, nil
}

func pathsIn(value any) (paths []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if name, ok := item.(string); ok {
			paths = append(paths, path.Clean(name))
		}
	}
	return paths
}

type walker struct {
	*Plugin
	read         disk.Reader
	whole        bool
	instructions []string
	entries      int
	size         int64
}

// visit takes the folders above the entry, so as to notice a link that leads back to one.
func (w *walker) visit(name string, above []fs.FileInfo) error {
	if !w.whole && name != ManifestFile && !w.leadsToInstructions(name) {
		return nil
	}
	full := path.Join(w.Dir, name)
	data, readErr := w.read(full) // for a folder too, so that a new file in it is noticed
	info, err := os.Stat(full)
	w.entries++
	switch {
	case err != nil && name == ".":
		return err
	case w.entries > maxFiles:
		return fmt.Errorf("%s has more than %d files", w.Dir, maxFiles)
	case err != nil || slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		target, _ := os.Readlink(full)
		w.Files[name] = "link to " + target
		return nil
	case info.IsDir():
		return w.visitFolder(name, append(above, info))
	case !info.Mode().IsRegular():
		w.Files[name] = "special file " + info.Mode().Type().String()
		return nil
	}
	if w.size += info.Size(); w.size > maxBytes {
		return fmt.Errorf("%s holds more than %d MiB", w.Dir, maxBytes>>20)
	}
	if w.Files[name], err = fileDigest(full, data, readErr); err != nil {
		return err
	}
	if w.holdsInstructions(name) && readErr == nil && len(data) <= maxMarkdown {
		if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
			return fmt.Errorf("%s is in UTF-16: save it as UTF-8", full)
		}
		w.markdown[name] = sync.OnceValue(func() []Block { return blocksOf(name, data) })
	}
	return nil
}

func (w *walker) visitFolder(name string, above []fs.FileInfo) error {
	entries, err := os.ReadDir(path.Join(w.Dir, name))
	for _, entry := range entries {
		base := entry.Name()
		isAgents := slices.Contains(bookkeeping, base) || path.Base(w.Dir) == ownFolder && !slices.Contains(ownParts, base)
		switch {
		case base == ".DS_Store", base == bytecode && len(above) <= bytecodeDepth:
		case name == "." && isAgents:
		case err == nil:
			err = w.visit(path.Join(name, base), above)
		}
	}
	return err
}

func (w *walker) leadsToInstructions(name string) bool {
	return name == "." || slices.ContainsFunc(w.instructions, func(place string) bool {
		return place == "." || disk.Within(name, place) || disk.Within(place, name)
	})
}

func (w *walker) holdsInstructions(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") &&
		slices.ContainsFunc(w.instructions, func(place string) bool { return place == "." || disk.Within(name, place) })
}

// fileDigest streams a file that was too large to read.
func fileDigest(name string, data []byte, readErr error) (string, error) {
	sum := sha256.New()
	sum.Write(data)
	if errors.Is(readErr, platform.ErrTooLarge) {
		f, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer f.Close()
		_, readErr = io.Copy(sum, f)
	}
	return hex.EncodeToString(sum.Sum(nil)), readErr
}
