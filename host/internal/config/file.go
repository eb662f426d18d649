// Package config reads checkers.toml in its layers, and keeps the record of trusted projects.
package config

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// Format is the version of checkers.toml. A file that states none has the first.
const Format = 1

// FileName is the name of the file in each layer.
const FileName = "checkers.toml"

// A File is one checkers.toml.
type File struct {
	Format   int                `toml:"format"`
	Profile  string             `toml:"profile"`
	Modes    map[string]string  `toml:"modes"`
	Plan     Plan               `toml:"plan"`
	Paths    Paths              `toml:"paths"`
	Programs map[string]Program `toml:"programs"`
	Tools    map[string]Tool    `toml:"tools"`
	Allow    []Rule             `toml:"allow"`
	Ask      []Rule             `toml:"ask"`
	Deny     []Rule             `toml:"deny"`
}

// Plan softens plan mode.
type Plan struct {
	// Ask lists the classes that it asks about instead of denying.
	Ask []string `toml:"ask"`
}

// Paths adds to the zones.
type Paths struct {
	Secret    []string `toml:"secret"`
	Protected []string `toml:"protected"`
	Project   []string `toml:"project"`
	System    []string `toml:"system"`
}

// Program is what the user declares of a command that starts with certain words.
type Program struct {
	ReadOnly bool `toml:"read_only"`
}

// Tool is the metadata of one of an agent's tools.
type Tool struct {
	// ReadOnly says that the tool changes nothing.
	ReadOnly bool `toml:"read_only" json:"read_only"`
	// Danger is none, low, medium or high. High goes to a person.
	Danger pdk.Danger `toml:"danger" json:"danger"`
	// Approval says that a person must always approve.
	Approval bool `toml:"approval" json:"approval,omitempty"`
	// Leave says that the tool is part of the agent's own workings: cchost has no opinion on it in any mode.
	Leave bool `toml:"leave" json:"leave,omitempty"`

	// Command, Path and URL name the input that holds shell text, a file or an address.
	Command string `toml:"command" json:"command,omitempty"`
	Path    string `toml:"path" json:"path,omitempty"`
	URL     string `toml:"url" json:"url,omitempty"`
	// NamesOnly says that a read-only tool shows no contents of Path.
	NamesOnly bool `toml:"names_only" json:"names_only,omitempty"`
	// Pattern names the input of a search beneath Path, which skips what
	// .gitignore names unless the input Include is given.
	Pattern string `toml:"pattern" json:"pattern,omitempty"`
	Include string `toml:"include" json:"include,omitempty"`
}

// A Rule has exactly one of Effect, Command, Path and Tool.
type Rule struct {
	Effect  string `toml:"effect,omitempty"`
	Command string `toml:"command,omitempty"`
	Path    string `toml:"path,omitempty"`
	Tool    string `toml:"tool,omitempty"`
	// Access limits a path rule to "read" or "write".
	Access  string `toml:"access,omitempty"`
	Message string `toml:"message,omitempty"`
}

// Subject returns what the rule is about.
func (r Rule) Subject() string { return r.Effect + r.Command + r.Path + r.Tool }

// The names that a file may use.
var (
	Profiles    = []string{"dev", "ci", "prod"}
	Modes       = []string{"default", "acceptEdits", "plan", "bypassPermissions", "dontAsk", "auto"}
	planClasses = []string{"edit", "task", "other", "danger"}
	dangers     = []string{"none", "low", "medium", "high"}
)

// An IDCheck returns the nearest effect id to one that does not exist, and else "".
type IDCheck func(id string) (nearest string)

// A mistake is a wrong word in a file. The line is found by looking for it.
type mistake struct{ word, what string }

func (m mistake) Error() string { return m.what }

func notAmong(what, word string, choices []string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return mistake{word, fmt.Sprintf("there is no %s %q; did you mean %q?", what, word, text.Nearest(word, choices))}
}

// Parse reads one file. Its errors start with name and a line number.
func Parse(name string, data []byte, checkID IDCheck) (*File, error) {
	file := &File{Format: Format}
	meta, err := toml.Decode(string(data), file)
	if syntax := (toml.ParseError{}); errors.As(err, &syntax) {
		return nil, fmt.Errorf("%s:%d: %s", name, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		// These read: toml: line 3 (last key "x"): incompatible types...
		return nil, fmt.Errorf("%s:%s", name, strings.Replace(strings.TrimPrefix(err.Error(), "toml: line "), " (", ": (", 1))
	}
	if file.Format != Format {
		err = mistake{"format", fmt.Sprintf("this cchost reads format %d, not %d", Format, file.Format)}
	} else if unknown := meta.Undecoded(); len(unknown) > 0 {
		err = unknownKey(unknown[0])
	} else {
		err = file.validate(checkID)
	}
	if wrong := (mistake{}); errors.As(err, &wrong) {
		return nil, fmt.Errorf("%s:%d: %s", name, lineOf(string(data), wrong.word), wrong.what)
	}
	return file, nil
}

// unknownKey walks the types along the key, to the part that none has.
func unknownKey(key toml.Key) error {
	t := reflect.TypeFor[File]()
	for _, part := range key {
		if t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			break
		}
		var names []string
		for field := range t.Fields() {
			names = append(names, strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty"))
		}
		at := slices.Index(names, strings.ToLower(part))
		if at < 0 {
			return notAmong("key", part, names)
		}
		t = t.Field(at).Type
	}
	return mistake{key[len(key)-1], "there is no key " + key.String()}
}

// lineOf finds the first line that has word as a whole key or value.
func lineOf(source, word string) int {
	inWord := func(s string) bool {
		return s != "" && (strings.Contains("_-", s) || strings.ToLower(s) != strings.ToUpper(s))
	}
	fallback := 0
	for i, line := range strings.Split(source, "\n") {
		before, after, found := strings.Cut(line, word)
		if !found || strings.Contains(before, "#") {
			continue
		}
		if !inWord(before[max(0, len(before)-1):]) && !inWord(after[:min(1, len(after))]) && !strings.HasPrefix(after, ".") {
			return i + 1
		}
		if fallback == 0 {
			fallback = i + 1
		}
	}
	return max(1, fallback)
}

func (f *File) validate(checkID IDCheck) error {
	var errs []error
	if f.Profile != "" {
		errs = append(errs, notAmong("profile", f.Profile, Profiles))
	}
	for name, mode := range f.Modes {
		if errs = append(errs, notAmong("mode", mode, Modes)); slices.Contains(Modes, name) {
			errs = append(errs, mistake{name, "the mode " + name + " cannot be redefined"})
		}
	}
	for _, class := range f.Plan.Ask {
		errs = append(errs, notAmong("class", class, planClasses))
	}
	for _, folder := range slices.Concat(f.Paths.Project, f.Paths.System) {
		if !path.IsAbs(folder) && !strings.HasPrefix(folder, "~/") {
			errs = append(errs, mistake{folder, fmt.Sprintf("the folder %q must start with / or ~/", folder)})
		}
	}
	for _, pattern := range slices.Concat(f.Paths.Secret, f.Paths.Protected) {
		if strings.Trim(pattern, "!/~") == "" || strings.ContainsAny(pattern, "?[{") || strings.Contains(pattern, "**") || strings.HasPrefix(pattern, "./") {
			errs = append(errs, mistake{pattern, fmt.Sprintf(`%q must be names with at most *, such as "*.key" or "secrets/"; it matches in any folder`, pattern)})
		}
	}
	for command := range f.Programs {
		if strings.TrimSpace(command) == "" {
			errs = append(errs, mistake{"programs", "a program needs a name"})
		}
	}
	for name, tool := range f.Tools {
		if err := tool.Validate(); err != nil {
			errs = append(errs, mistake{name, "the tool " + name + ": " + err.Error()})
		}
	}
	for verdict, rules := range map[string][]Rule{"allow": f.Allow, "ask": f.Ask, "deny": f.Deny} {
		for _, rule := range rules {
			if err := rule.Validate(checkID); err != nil && rule.Subject() == "" {
				errs = append(errs, mistake{verdict, err.Error()})
			} else {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

// Validate reports metadata that is missing or contradicts itself.
func (t Tool) Validate() error {
	switch {
	case t == Tool{}:
		return errors.New("it declares nothing; set read_only or danger")
	case t.Danger != "" && !slices.Contains(dangers, string(t.Danger)):
		return notAmong("danger level", string(t.Danger), dangers)
	case !t.ReadOnly && (t.NamesOnly || t.Pattern != ""):
		return errors.New("names_only and pattern need read_only")
	}
	return nil
}

// Validate reports a rule that could never match.
func (r Rule) Validate(checkID IDCheck) error {
	subjects := slices.DeleteFunc([]string{r.Effect, r.Command, r.Path, r.Tool}, func(s string) bool { return strings.TrimSpace(s) == "" })
	switch {
	case len(subjects) == 0:
		return mistake{"", "a rule needs one of effect, command, path and tool"}
	case len(subjects) > 1:
		return mistake{subjects[1], "a rule takes only one of effect, command, path and tool"}
	case r.Access != "" && r.Path == "":
		return mistake{r.Subject(), "access belongs in a rule for a path"}
	case !doublestar.ValidatePattern(r.Path + r.Tool):
		return mistake{r.Subject(), fmt.Sprintf("%q is not a valid pattern", r.Subject())}
	case strings.ContainsAny(r.Command, `*"'|&;`):
		return mistake{strings.Fields(r.Command)[0], fmt.Sprintf("the command %q must be plain words: it matches whatever follows them", r.Command)}
	case r.Access != "":
		return notAmong("access", r.Access, []string{"read", "write"})
	case r.Effect != "":
		if nearest := checkID(r.Effect); nearest != "" {
			return mistake{r.Effect, fmt.Sprintf("there is no effect %q; did you mean %q?", r.Effect, nearest)}
		}
	}
	return nil
}
