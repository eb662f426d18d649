package gitstate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/pdk"
)

// A Setting is one value of git's configuration.
type Setting struct {
	// Key is in lower case, but for its subsection.
	Key, Value string
	File       string
	// Maybe says that git may not read File: it is included on a condition, or is another installation's.
	Maybe bool
}

// A Config is settings in the order in which git reads them.
type Config []Setting

// A ConfigSource says which files to read: those of Scope, or only File, which is absolute.
type ConfigSource struct {
	Scope    pdk.Scope
	File     string
	Includes bool
}

// systemConfigs are where the common builds of git look.
var systemConfigs = []string{
	"/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig",
	"/Library/Developer/CommandLineTools/usr/share/git-core/gitconfig",
}

// Limits on includes. Git stops at that depth too.
const (
	maxIncludeDepth = 10
	maxConfigFiles  = 200
)

// Config reads git's configuration, and tells which files it looked for. The repository may be nil.
// With an error it returns what it could read.
func (f Finder) Config(r *Repository, source ConfigSource) (config Config, files []string, err error) {
	reader := configReader{Finder: f, repository: r, includes: source.Includes}
	wants := func(scope pdk.Scope) bool { return source.File == "" && (source.Scope == "" || source.Scope == scope) }
	if source.File != "" {
		reader.read(source.File, false, 0)
	}
	if wants(pdk.SystemScope) {
		for _, file := range systemConfigs {
			reader.read(file, len(reader.config) > 0, 0)
		}
	}
	if wants(pdk.GlobalScope) {
		for _, dir := range f.ConfigHomes {
			reader.read(dir+"/git/config", len(f.ConfigHomes) > 1, 0)
		}
		reader.read(f.Home+"/.gitconfig", false, 0)
	}
	if wants(pdk.LocalScope) && r != nil {
		reader.read(r.Common+"/config", false, 0)
		reader.read(r.Dir+"/config.worktree", !reader.config.isOn("extensions.worktreeconfig"), 0)
	}
	return reader.config, reader.files, reader.err
}

type configReader struct {
	Finder
	repository *Repository
	includes   bool
	config     Config
	files      []string
	err        error
}

var configFiles = disk.NewCache[string, loaded[Config]](64)

func readConfig(file string) (Config, error) {
	return cached(configFiles, file, func(read disk.Reader) (Config, error) {
		data, err := read(file)
		if err != nil {
			return nil, err
		}
		return ParseConfig(string(data))
	})
}

func (c *configReader) read(file string, maybe bool, depth int) {
	c.files = append(c.files, file)
	if depth > maxIncludeDepth || len(c.files) > maxConfigFiles {
		c.err = errors.New("git's configuration has too many includes")
		return
	}
	settings, err := readConfig(file)
	if err != nil && !platform.IsAbsent(err) {
		c.err = fmt.Errorf("%s cannot be read", file)
	}
	for _, s := range settings {
		s.File, s.Maybe = file, maybe
		c.config = append(c.config, s)
		section, condition, name := SplitKey(s.Key)
		isInclude := s.Key == "include.path" || section == "includeif" && name == "path"
		if c.includes && isInclude {
			c.include(s, maybe || section == "includeif" && !c.surelyHolds(condition, file), depth+1)
		}
	}
}

func (c *configReader) include(s Setting, maybe bool, depth int) {
	switch name := c.untilde(s.Value); {
	case strings.HasPrefix(name, "~"), strings.HasPrefix(name, "%("):
		c.err = fmt.Errorf("%s includes a file that cannot be found", s.File)
	default:
		c.read(disk.Join(path.Dir(s.File), name), maybe, depth)
	}
}

func (c *configReader) untilde(name string) string {
	if strings.HasPrefix(name, "~/") {
		return c.Home + name[1:]
	}
	return name
}

// surelyHolds knows only the common condition, on the repository's folder.
func (c *configReader) surelyHolds(condition, file string) bool {
	pattern, ok := strings.CutPrefix(condition, "gitdir:")
	if !ok || c.repository == nil {
		return false
	}
	switch pattern = c.untilde(pattern); {
	case strings.HasPrefix(pattern, "./"):
		pattern = path.Dir(file) + pattern[1:]
	case !path.IsAbs(pattern):
		pattern = "/**/" + pattern
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	return doublestar.MatchUnvalidated(pattern, c.repository.Dir)
}

// SplitKey takes "remote.origin.url" apart.
func SplitKey(key string) (section, subsection, name string) {
	section, rest, _ := strings.Cut(key, ".")
	last := strings.LastIndexByte(rest, '.')
	return section, rest[:max(0, last)], rest[last+1:]
}

// all returns the values of a key that can have several.
func (c Config) all(key string) (values []string) {
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// possible returns each value that the first of the keys that is set may have, or else fallback.
func (c Config) possible(fallback string, keys ...string) (values []string) {
	for _, key := range keys {
		for _, s := range slices.Backward(c) {
			if s.Key != key {
				continue
			}
			values = append(values, s.Value)
			if !s.Maybe {
				return values
			}
		}
	}
	return append(values, fallback)
}

// isOn reports whether a switch may be on.
func (c Config) isOn(key string) bool {
	return slices.ContainsFunc(c.possible("", key), func(value string) bool {
		return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
	})
}
