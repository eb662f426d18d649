package adapter

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
	"cchost/host/internal/platform"
)

const (
	// HookProgram is what gets registered.
	HookProgram = "cchost-hook"
	// Timeout, in seconds, is longer than the hook ever waits.
	Timeout = 60
)

// A Site is where and for whom cchost is set up or examined. Project is "" in the home folder.
type Site struct {
	link.Env
	Dir, Project string
}

// Root returns the folder that an agent's project settings are in.
func (s Site) Root() string {
	if s.Project == "" {
		return s.Dir
	}
	return s.Project
}

// A Setup is how the hook gets into one agent.
type Setup struct {
	// Name is also that of the agent's program. Title is what people call it.
	Name, Title string
	// Dir returns the folder of the user's settings, and File is the hook's place in it.
	Dir  func(link.Env) string
	File string
	Format
	// Obstacles returns what keeps the agent from running a hook that is registered in file.
	Obstacles func(site Site, file string) []Obstacle
	// Payload returns what the agent would send for a shell command.
	Payload func(session, dir, command string) map[string]any
}

// Path returns the file that the hook is registered in.
func (s *Setup) Path(site Site) string {
	return path.Join(disk.Join(site.Dir, s.Dir(site.Env)), s.File)
}

// A Format is the form of the file in which an agent looks for hooks.
type Format interface {
	// Register adds the hook to a file, or with hook "" takes it out. It reports whether the file changed.
	Register(file, hook string) (changed bool, err error)
	// Registered returns the hook that runs before a tool is used, or nil.
	Registered(file string) (*Registration, error)
}

// A Registration is the hook as an agent's file has it.
type Registration struct {
	Program string
	// Command is how the agent starts it.
	Command []string
	// Flaw, if set, completes a sentence about the hook that says why it misses calls.
	Flaw string
}

// An Obstacle is a reason why an agent does not run the hook.
type Obstacle struct {
	Cause, Remedy string
	// Passing says that the agent itself will ask the user about it.
	Passing bool
}

// TurnedOff is the obstacle of a setting that disables the hook.
func TurnedOff(file, setting string) Obstacle {
	return Obstacle{Cause: fmt.Sprintf("%s sets %s, so cchost checks nothing.", file, setting), Remedy: "Take that setting out."}
}

// Settings returns the JSON of a file that may have comments. One that cannot be read holds nothing.
func Settings(file string) gjson.Result {
	data, _ := disk.ReadSettings(file)
	return gjson.Parse(withoutComments(string(bytes.TrimPrefix(data, ByteOrderMark))))
}

// LastSetting returns the value of the last file that has a key, with that file.
func LastSetting(key string, files ...string) (value gjson.Result, from string) {
	for _, file := range files {
		if v := Settings(file).Get(key); v.Exists() {
			value, from = v, file
		}
	}
	return value, from
}

// withoutComments returns text that does not parse as it is.
func withoutComments(text string) string {
	plain, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return text
	}
	return string(plain[:len(text)])
}

// ShellWord quotes a path for the shell in which an agent starts its hooks.
func ShellWord(name string) string {
	if quoted, err := syntax.Quote(name, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'" // it has characters that do not print
}

// InShell returns the registration of a hook's shell text, or nil if that starts another program.
func InShell(command string) *Registration {
	first, _, _ := strings.Cut(command, " || ")
	words, err := shell.Fields(first, os.Getenv)
	if err != nil || len(words) == 0 || path.Base(words[0]) != HookProgram {
		return nil
	}
	return &Registration{Program: words[0], Command: []string{"/bin/sh", "-c", command}}
}

func readIfThere(file string) ([]byte, error) {
	data, err := disk.ReadSettings(file)
	if platform.IsAbsent(err) {
		return nil, nil
	}
	return data, err
}

// edit is [disk.Edit] for [Format.Register].
func edit(file string, change func(old []byte) ([]byte, error)) (changed bool, err error) {
	err = disk.Edit(file, 0o600, func(old []byte) ([]byte, error) {
		data, err := change(old)
		changed = !bytes.Equal(data, old)
		return data, err
	})
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w", file, err)
	}
	return changed, nil
}
