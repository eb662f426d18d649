package config

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/host/internal/secrets"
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
	file.Paths.Secret = secrets.Files().Always
	return file
})

// ManagedDir holds the system-wide layer.
const ManagedDir = platform.SystemConfigDir + "/cchost"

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
	// Folder holds a project's file, whose relative paths start there. It is "" for the other layers.
	Folder string
	// Managed says that nothing after it may undo it.
	Managed bool
	// Loosens is false for a layer of which only the stricter settings count.
	Loosens bool
	// Unknown lists its rules on effects that are not known here.
	Unknown []UnknownEffect
}

// A Config is all that is in force for one project.
type Config struct {
	// Layers starts with the defaults, and ends with the project's.
	Layers []Layer
	// Trusted says that the project's edits and tasks may run, and TrustedAs is the folder that was granted that.
	Trusted   bool
	TrustedAs string
	// Foreign names the files that belong to another tool.
	Foreign []string
	// Err is a mistake in a file, whose layer then has only the restrictions that could be read.
	Err error
}

// profileLine finds the profile of a file that has a mistake, so that the mistake is a denial where nobody can be asked.
var profileLine = text.Regexp(`(?m)^[\s\x{feff}]*profile\s*=\s*["'](ci|prod)["']`)

// A loader adds layers to a configuration.
type loader struct {
	*Config
	read    disk.Reader
	checkID IDCheck
}

// Load reads the layers for a project, which may be "".
func Load(read disk.Reader, dirs Dirs, project string, checkID IDCheck) *Config {
	l := loader{&Config{Layers: []Layer{{File: defaults(), Name: "the defaults", Loosens: true}}}, read, checkID}
	l.add(dirs.Managed, Layer{Managed: true, Loosens: true})
	// A managed profile is a ceiling: below it, files can only tighten.
	last := l.Layers[len(l.Layers)-1]
	open := last.Profile == "" || last.Profile == "dev"
	l.add(dirs.Config, Layer{Loosens: open})
	// Pointing the variable elsewhere must not shed the user's rules.
	if dirs.usual != "" && dirs.usual != dirs.Config {
		l.add(dirs.usual, Layer{})
	}
	if project == "" {
		return l.Config
	}
	trust, err := readTrust(read, dirs)
	l.Err = errors.Join(l.Err, err)
	own, inMain := projectFolders(read, dirs, project)
	for _, folder := range inMain {
		l.add(folder, Layer{Folder: folder})
	}
	for i, folder := range own {
		var pinned []string
		if i == 0 || folder == project {
			for _, holder := range trustHolders(read, own[0], folder) {
				grant := trust.Projects[holder]
				if pinned = append(pinned, grant.Config); grant.Tasks {
					l.Trusted, l.TrustedAs = true, holder
				}
			}
		}
		if folder != dirs.Config && folder != dirs.Managed {
			l.add(folder, Layer{Folder: folder, Loosens: open}, pinned...)
		}
	}
	return l.Config
}

// projectFolders returns the folders whose files count, from the top of the work tree down: an agent that
// starts in a subfolder is still in the project. For a linked worktree, inMain has the same in the main checkout.
func projectFolders(read disk.Reader, dirs Dirs, project string) (own, inMain []string) {
	top := new(disk.Resolver).WorkTree(project)
	if top == "" || disk.Within(dirs.State, top) {
		return []string{project}, nil
	}
	for folder := project; len(folder) >= len(top); folder = path.Dir(folder) {
		own = slices.Insert(own, 0, folder)
	}
	if main := disk.MainCheckout(read, top); main != "" && main != top && !disk.Within(dirs.State, main) {
		for _, folder := range own {
			inMain = append(inMain, main+folder[len(top):])
		}
	}
	return own, inMain
}

// add adds the file in dir, if there is one. A project's file loosens only if it has one of the trusted digests.
func (l loader) add(dir string, layer Layer, trusted ...string) {
	layer.Name = path.Join(dir, FileName)
	data, err := l.read(layer.Name)
	if platform.IsAbsent(err) {
		l.Err = errors.Join(l.Err, checkLinks(layer.Name))
		return
	}
	if err == nil {
		layer.File, err = Parse(layer.Name, data, nil)
	}
	switch isProjects := layer.Folder != ""; {
	case err != nil && isProjects && IsForeign(data):
		l.Foreign = append(l.Foreign, layer.Name)
		return
	case err != nil:
		l.Err, layer.File, layer.Loosens = errors.Join(l.Err, err), salvage(data), false
	case isProjects:
		layer.Loosens = layer.Loosens && slices.Contains(trusted, pack.Digest(data))
	}
	layer.Unknown = layer.unknownEffects(l.checkID)
	l.Layers = append(l.Layers, layer)
}

// checkLinks reports a missing file that is meant to be there: it, or a folder above it, is a link that leads nowhere.
func checkLinks(name string) error {
	for entry := name; entry != path.Dir(entry); entry = path.Dir(entry) {
		if _, err := os.Stat(entry); err == nil {
			break
		}
		if target, err := os.Readlink(entry); err == nil {
			return fmt.Errorf("%s is a link to %s, which is missing; mend or remove the link", entry, target)
		}
	}
	return nil
}
