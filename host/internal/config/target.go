package config

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// A Target is the target of a rule, taken apart.
type Target struct {
	// Kind is "" unless the rule states it, as in "context:prod*".
	Kind pdk.TargetKind
	Glob string
}

// ParseTarget reads [KIND:]GLOB.
func ParseTarget(target string) Target {
	if kind, glob, hasKind := strings.Cut(target, ":"); hasKind && pdk.TargetKind(kind).Valid() {
		return Target{pdk.TargetKind(kind), glob}
	}
	return Target{Glob: target}
}

// LooksLikeHost reports whether the target is a host's, or is written as one.
func (t Target) LooksLikeHost() bool {
	if t.Kind != "" {
		return t.Kind == pdk.HostTarget
	}
	_, err := netip.ParseAddr(t.Glob)
	return err == nil || !strings.Contains(t.Glob, "/") && (strings.Contains(t.Glob, ".") || strings.Contains(t.Glob, "localhost"))
}

var hostWithMore = text.Regexp(`://|^[\w.*-]+:\d+$`)

func (r Rule) checkTarget() error {
	switch t := ParseTarget(r.Target); {
	case r.Target == "":
	case r.Path != "":
		return mistake("a rule for a path takes no target")
	case t.Glob == "" || t.Glob != strings.TrimSpace(t.Glob) || !doublestar.ValidatePattern(t.Glob):
		return mistakef("the target %q is not a valid pattern", r.Target)
	case hostWithMore().MatchString(t.Glob) && t.Kind != pdk.ContextTarget:
		return mistakef("the target %q must be the host alone, with no scheme, port or path", r.Target)
	case r.Subject() == "" && t.Kind == "" && !t.LooksLikeHost():
		return mistakef(`a target that stands alone needs its kind, as in "context:%s"`, t.Glob)
	}
	return nil
}

var errEmptyTarget error = mistake("a target cannot be empty")

// checkEmptyTargets reports `target = ""`, which would otherwise stand for every target.
func checkEmptyTargets(f *File, meta toml.MetaData) error {
	isTarget := func(key toml.Key) bool { return len(key) == 2 && key[0] == "allow" && key[1] == "target" }
	stated := slices.DeleteFunc(slices.Clone(meta.Keys()), func(key toml.Key) bool { return !isTarget(key) })
	if given := slices.DeleteFunc(slices.Clone(f.Allow), func(r Rule) bool { return r.Target == "" }); len(given) < len(stated) {
		return errEmptyTarget
	}
	return nil
}

// JoinTargets returns one target that covers several.
func JoinTargets(targets []string) (string, error) {
	globs, prefix := make([]string, len(targets)), ""
	for i, target := range targets {
		t := ParseTarget(target)
		if err := (Rule{Effect: "any", Target: target}).checkTarget(); err != nil || target == "" {
			return "", cmp.Or(err, errEmptyTarget)
		} else if t.Kind != ParseTarget(targets[0]).Kind {
			return "", mistake("the targets of one rule must be of one kind")
		}
		globs[i], prefix = t.Glob, strings.TrimSuffix(target, t.Glob)
	}
	if len(targets) < 2 {
		return strings.Join(targets, ""), nil
	}
	return prefix + "{" + strings.Join(globs, ",") + "}", nil
}
