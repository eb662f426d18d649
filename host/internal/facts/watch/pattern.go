// Package watch holds the paths that rules name, so that a search of a tree or a repository knows what to look out for.
package watch

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
)

// wildcards are the characters that can start one in a glob.
const wildcards = `*?[{\`

// A Pattern is the path of one rule. It covers all that lies beneath what it names.
type Pattern struct {
	text string
	// access is "read", "write" or "" for both.
	access string
	// restricts says that the rule guards the path. It then holds in any letter case, as some disks ignore that.
	restricts bool
	// globs are absolute.
	globs []string
	// start is where a relative pattern that restricts starts. It holds in the project's other checkouts too.
	start string
}

// NewPattern prepares a rule's path, which if relative starts in each of the folders. One that has no slash but at its end matches in any folder.
func NewPattern(text, access string, restricts bool, folders []string, site zone.Site) *Pattern {
	p := &Pattern{text: text, access: access, restricts: restricts}
	name := strings.TrimSuffix(text, "/")
	isBare := !strings.Contains(name, "/") && name != "."
	namesNoFolder := isBare || strings.HasPrefix(name, "**/") || site.Project == ""
	switch {
	case text == "/":
		p.addGlob("/", site)
	case name == "~" || strings.HasPrefix(name, "~/"):
		p.addGlob(escapeGlob(site.Home)+name[1:], site)
	case path.IsAbs(name):
		p.addGlob(name, site)
	case restricts && namesNoFolder:
		p.addGlob("/**/"+name, site)
	default:
		if isBare {
			name = "**/" + name
		}
		for _, folder := range folders {
			p.addGlob(escapeGlob(folder)+"/"+name, site)
		}
		if restricts {
			p.start = disk.Fold(folders[0])
		}
	}
	return p
}

// addGlob adds an absolute pattern, and the same for where its fixed part leads.
func (p *Pattern) addGlob(name string, site zone.Site) {
	name = path.Clean(name)
	base, rest := doublestar.SplitPattern(name)
	if !strings.ContainsAny(rest, wildcards) {
		base, rest = path.Join(base, rest), ""
	}
	var files disk.Resolver
	leads := files.Resolve(base).Path
	// But a link in the project is not the user's, and must not widen what is allowed.
	if !p.restricts && disk.Within(base, site.Project) {
		leads = files.Resolve(site.Project).Path + base[len(site.Project):]
	}
	leads = path.Join(escapeGlob(leads), rest)
	if p.restricts {
		name, leads = disk.Fold(name), disk.Fold(leads)
	}
	p.globs = slices.Compact(append(p.globs, name, leads))
}

func escapeGlob(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(disk.Escape(name), "{", `\{`), "}", `\}`)
}

// NamesExactly reports whether the pattern is that very path, and no wildcard or folder above it.
func (p *Pattern) NamesExactly(name string) bool { return slices.Contains(p.globs, escapeGlob(name)) }

func (p *Pattern) matchesGlobs(name string) bool {
	return slices.ContainsFunc(p.globs, func(glob string) bool {
		if wild := strings.IndexAny(glob, wildcards); wild > 0 && !strings.HasPrefix(name, glob[:wild-1]) {
			return false // which is much quicker to tell
		}
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/")+"/**", name)
	})
}

// mayName reports whether a file of that name can match, other than by lying in a folder that does.
func (p *Pattern) mayName(name string) bool {
	return slices.ContainsFunc(p.globs, func(glob string) bool {
		last := path.Base(glob)
		endsInChoice := strings.Count(last, "{") != strings.Count(last, "}")
		return last != "**" && (endsInChoice || doublestar.MatchUnvalidated(last, disk.Fold(name)))
	})
}

// mayReach reports whether the pattern can name a folded folder, or anything in it.
func (p *Pattern) mayReach(dir string) bool {
	return slices.ContainsFunc(p.globs, func(glob string) bool {
		wild := strings.IndexAny(glob, wildcards)
		if wild < 0 {
			return disk.Within(glob, dir) || disk.Within(dir, glob)
		}
		return disk.Within(glob[:wild], dir) || strings.HasPrefix(dir, glob[:wild])
	})
}
