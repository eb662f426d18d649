package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"

	"cchost/host/internal/disk"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

//go:embed defaults.toml
var defaultsText []byte

var defaults = sync.OnceValue(func() *File {
	file, err := Parse("defaults.toml", defaultsText, nil)
	if err != nil {
		panic(err)
	}
	return file
})

// ManagedDir holds the system-wide layer.
const ManagedDir = "/etc/cchost"

// Dirs is where cchost keeps a user's files. Only Config follows the
// environment: a project can set variables for hooks, and must not move the rest.
type Dirs struct {
	Managed, Config, Data, State, Cache string
	// usual is what Config is without $XDG_CONFIG_HOME.
	usual string
}

// DirsOf returns the folders of the user whose home and $XDG_CONFIG_HOME these are.
func DirsOf(home, configHome string) Dirs {
	home = strings.TrimSuffix(path.Clean(home), "/")
	dirs := Dirs{
		Managed: ManagedDir,
		usual:   home + "/.config/cchost",
		Data:    home + "/.local/share/cchost",
		State:   home + "/.local/state/cchost",
		Cache:   home + "/.cache/cchost",
	}
	if dirs.Config = dirs.usual; path.IsAbs(configHome) {
		dirs.Config = path.Join(configHome, "cchost")
	}
	return dirs
}

// A Layer is one file in force.
type Layer struct {
	*File
	Name string
	// Managed says that nothing after it may undo it.
	Managed bool
	// Loosens is false for a layer of which only the stricter settings count.
	Loosens bool
}

// A Config is all that is in force for one project.
type Config struct {
	// Layers starts with the defaults, and ends with the project's.
	Layers []Layer
	// Trusted says that the project's edits and tasks may run.
	Trusted bool
	// Err is a mistake in a file, whose layer is then missing.
	Err error
}

// profileLine finds the profile of a file that has a mistake, so that the mistake is a denial where nobody can be asked.
var profileLine = text.Regexp(`(?m)^[\s\x{feff}]*profile\s*=\s*["'](ci|prod)["']`)

// Load reads the layers for a project, which may be "".
func Load(read disk.Reader, dirs Dirs, project string, checkID IDCheck) *Config {
	c := &Config{Layers: []Layer{{File: defaults(), Name: "the defaults", Loosens: true}}}
	add := func(dir string, loosens func(data []byte) bool) {
		name := path.Join(dir, FileName)
		data, err := read(name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return
		}
		var file *File
		if err == nil {
			file, err = Parse(name, data, checkID)
		}
		if c.Err = errors.Join(c.Err, err); err == nil {
			c.Layers = append(c.Layers, Layer{file, name, dir == dirs.Managed, loosens(data)})
		} else if stated := profileLine().FindSubmatch(data); stated != nil {
			c.Layers = append(c.Layers, Layer{File: &File{Profile: string(stated[1])}, Name: name})
		}
	}
	add(dirs.Managed, func([]byte) bool { return true })
	// A managed profile is a ceiling: below it, files can only tighten.
	last := c.Layers[len(c.Layers)-1]
	open := last.Profile == "" || last.Profile == "dev"
	add(dirs.Config, func([]byte) bool { return open })
	// Pointing the variable elsewhere must not shed the user's rules.
	if dirs.usual != "" && dirs.usual != dirs.Config {
		add(dirs.usual, func([]byte) bool { return false })
	}
	if project == "" {
		return c
	}
	trust, err := readTrust(read, dirs)
	c.Err = errors.Join(c.Err, err)
	// An agent that starts in a subfolder is still in the project.
	folders := []string{project}
	if root := new(disk.Resolver).WorkTree(project); root != "" && root != project && !disk.Within(dirs.State, root) {
		folders = []string{root, project}
	}
	for _, folder := range folders {
		grant := trust.Projects[folder]
		if c.Trusted = c.Trusted || grant.Tasks; folder != dirs.Config && folder != dirs.Managed {
			add(folder, func(data []byte) bool { return open && grant.Config == pack.Digest(data) })
		}
	}
	return c
}
