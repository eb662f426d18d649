package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/finding"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

// An IDCheck returns the nearest effect id to one that does not exist, and else "". A nil one accepts any id.
type IDCheck func(id string) (nearest string)

// A mistake is something wrong in a file that is valid TOML.
type mistake string

func (m mistake) Error() string { return string(m) }

func mistakef(format string, args ...any) error { return mistake(fmt.Sprintf(format, args...)) }

func notAmong(what, word string, choices []string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return mistakef("there is no %s %q; did you mean %q?", what, word, text.Nearest(word, choices))
}

// lineOf finds a mistake, as the decoder keeps no positions: it is on the
// first line that gives the start of the file that mistake.
func lineOf(source string, wrong mistake, checkID IDCheck) int {
	maxValueLines := min(200, (1<<20)/len(source)) // a huge file gets a rougher answer, not a slow one
	lines := strings.SplitAfter(source, "\n")
	startHas := func(count int) bool {
		// A cut inside a value of several lines does not parse, and is moved on.
		for end := count; end <= min(len(lines), count+maxValueLines); end++ {
			_, err := decode(strings.Join(lines[:end], ""), checkID)
			if !errors.As(err, new(toml.ParseError)) {
				return errors.Is(err, wrong)
			}
		}
		return true
	}
	return 1 + sort.Search(len(lines)-1, func(i int) bool {
		// What is missing at this line may follow before the table ends.
		end := i + 1
		for end < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[end]), "[") {
			end++
		}
		return startHas(i+1) && startHas(end)
	})
}

// checkKey walks the types along a key. The decoder ignores letter case,
// and would let [[Deny]] replace the rules under [[deny]].
func checkKey(key toml.Key) error {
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
			return mistakef("there is no key %s", key)
		}
		var names []string
		for field := range t.Fields() {
			names = append(names, strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty"))
		}
		if err := notAmong("key", part, names); err != nil {
			return err
		}
		t = t.Field(slices.Index(names, part)).Type
	}
	return nil
}

func (f *File) validate(checkID IDCheck) error {
	var errs []error
	if f.Profile != "" {
		errs = append(errs, notAmong("profile", f.Profile, Profiles))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Modes)) {
		if errs = append(errs, notAmong("mode", f.Modes[name], Modes)); slices.Contains(Modes, name) {
			errs = append(errs, mistakef("the mode %s cannot be redefined", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Checkers)) {
		if pin := f.Checkers[name]; !pack.ValidVersion(pin.Version) || !pack.ValidDigest(pin.Digest) {
			errs = append(errs, mistakef("the checker %s needs a version such as 1.0.0, and a digest that starts with sha256:", name))
		}
	}
	for _, class := range f.Plan.Ask {
		errs = append(errs, notAmong("class", class, planClasses()))
	}
	for _, folder := range slices.Concat(f.Paths.Project, f.Paths.System) {
		if !path.IsAbs(folder) && !strings.HasPrefix(folder, "~/") {
			errs = append(errs, mistakef("the folder %q must start with / or ~/", folder))
		}
	}
	for _, pattern := range slices.Concat(f.Paths.Secret, f.Paths.Protected) {
		errs = append(errs, checkPattern(pattern))
	}
	for _, command := range slices.Sorted(maps.Keys(f.Programs)) {
		if strings.TrimSpace(command) == "" {
			errs = append(errs, mistake("a program needs a name"))
		}
		errs = append(errs, checkWords(command))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Tools)) {
		if err := ValidateTool(f.Tools[name]); err != nil {
			errs = append(errs, mistakef("the tool %s: %v", name, err))
		}
	}
	for _, rule := range slices.Concat(f.Allow, f.Ask, f.Deny) {
		errs = append(errs, rule.Validate(checkID))
	}
	return errors.Join(errs...)
}

func checkPattern(pattern string) error {
	name := strings.TrimPrefix(pattern, "!")
	hasDots := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "." || part == ".." })
	hasOtherWildcard := strings.ContainsAny(name, `?[{\`) || strings.Contains(name, "**")
	if strings.Trim(name, "!/~ ") == "" || hasOtherWildcard || hasDots {
		return mistakef(`%q must be names with at most *, such as "*.key" or "secrets/"; it matches in any folder`, pattern)
	}
	return checkStart(name)
}

// checkStart reports a path that was written for a shell to expand, and so would match nothing.
func checkStart(name string) error {
	if strings.HasPrefix(name, "$") || name != strings.TrimSpace(name) {
		return mistakef("the path %q is taken as it stands; write ~/ for the home folder, and no blanks around it", name)
	}
	return nil
}

func checkWords(command string) error {
	if strings.ContainsAny(command, `*"'|&;`) {
		return mistakef("the command %q must be plain words: it matches whatever follows them", command)
	}
	return nil
}

// ValidateTool reports metadata that is missing or contradicts itself.
func ValidateTool(t Tool) error {
	describesRead := t.NamesOnly || t.Pattern != "" || t.Leave
	switch {
	case t == Tool{}:
		return errors.New("it declares nothing; set read_only or danger")
	case t.Danger != "" && !slices.Contains(dangers, string(t.Danger)):
		return notAmong("danger level", string(t.Danger), dangers)
	case describesRead && !t.ReadOnly:
		return errors.New("names_only, pattern and leave need read_only")
	case t.Leave && t.Command+t.Path+t.URL != "":
		return errors.New("a tool with a command, path or url must be judged, so it cannot have leave")
	}
	return nil
}

// Validate reports a rule that could never match.
func (r Rule) Validate(checkID IDCheck) error {
	subjects := slices.DeleteFunc([]string{r.Effect, r.Command, r.Path, r.Tool}, func(s string) bool { return s == "" })
	switch {
	case strings.TrimSpace(r.Subject()) == "" && (r.Target == "" || len(subjects) > 0):
		return mistake("a rule needs one of effect, command, path and tool")
	case len(subjects) > 1:
		return mistake("a rule takes only one of effect, command, path and tool")
	case r.Access != "" && r.Path == "":
		return mistake("access belongs in a rule for a path")
	case r.Access != "" && r.Access != "read" && r.Access != "write":
		return notAmong("access", r.Access, []string{"read", "write"})
	case !doublestar.ValidatePattern(r.Path + r.Tool):
		return mistakef("%q is not a valid pattern", r.Subject())
	case strings.ContainsAny(r.Tool, "( "):
		return mistakef("%q is not a tool's name; for what a tool does, use a rule for a command or a path", r.Tool)
	case strings.IndexAny(r.Effect, "*.") == 0:
		return mistakef("the effect %q must start with a program's name", r.Effect)
	case r.Effect != "" && checkID != nil:
		if nearest := checkID(r.Effect); nearest != "" {
			return mistakef("there is no effect %q; did you mean %q?", r.Effect, nearest)
		}
	}
	return cmp.Or(checkWords(r.Command), checkStart(r.Path), r.checkTarget())
}

// planClasses returns the classes that plan mode can ask about: the changes, up to a danger.
func planClasses() (names []string) {
	for _, class := range finding.Classes {
		if class.WorseThan(finding.WideRead) && !class.WorseThan(finding.Danger) {
			names = append(names, string(class))
		}
	}
	return names
}
