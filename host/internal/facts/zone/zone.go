// Package zone tells where a path lies, and whether it is secret or protected.
package zone

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/secrets"
	"cchost/host/internal/steps"
)

// A Zone is where a path lies. Being secret or protected is apart from that.
type Zone int

// The zones.
const (
	Elsewhere Zone = iota
	InProject
	Scratch
	System
)

// A root is a resolved folder that starts a zone. The deepest root above a path counts.
type root struct {
	dir  string
	zone Zone
	// folded is dir, for comparing with other spellings.
	folded string
}

func newRoot(dir string, zone Zone) root { return root{dir, zone, disk.Fold(dir)} }

// Zones is what the configuration says about paths.
type Zones struct {
	Site
	// RealHome is Home, resolved.
	RealHome          string
	secret, protected patterns
	// No exception in a later layer can open these: the managed layer's paths, and cchost's own.
	fixedSecret, fixedProtected patterns
	roots                       []root
	// linked is what the last look at the links found, and linkCache tells when to look again.
	linked    atomic.Pointer[linked]
	linkCache *disk.Cache[struct{}, *linked]
}

// New prepares the zones of a configuration.
func New(c *config.Config, site Site) *Zones {
	var files disk.Resolver
	z := &Zones{Site: site, RealHome: files.Resolve(site.Home).Path}
	z.secret.coverBackups, z.fixedSecret.coverBackups = true, true
	z.linkCache = disk.NewCache[struct{}, *linked](1)
	homes := slices.Compact([]string{path.Clean(site.Home), z.RealHome, steps.RemoteHome})
	addRoot := func(dir string, zone Zone) {
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = z.RealHome + "/" + rest
		}
		if dir = files.Resolve(dir).Path; !disk.Within(z.RealHome, dir) || zone == Scratch {
			z.roots = append(z.roots, newRoot(dir, zone))
		}
	}
	for _, dir := range TempFolders {
		addRoot(dir, Scratch)
	}
	for _, name := range secrets.Files().WhileHolding { // first, so that any layer can overrule them
		z.secret.insert(name, false).mixed = true
	}
	for i, layer := range c.Layers {
		addPatterns := func(texts []string, open, fixed *patterns, ids ...string) {
			// An exception would take a file out of the reach of the managed layer's rules on those ids.
			isAuthority := i == 0 || layer.Managed
			mayExcept := isAuthority || layer.Loosens && !isManaged(c, ids)
			for _, text := range texts {
				// Only the defaults tell files from folders, since .env may be a virtual environment.
				if i > 0 && text[0] != '!' {
					text += "/"
				}
				if mayExcept || text[0] != '!' {
					open.add(text, homes)
				}
				if i == 0 {
					for _, twin := range slices.Concat(inLibrary(text), z.afterMoves(text)) {
						open.add(twin, homes)
					}
				}
				if layer.Managed {
					fixed.add(text, homes)
				}
			}
		}
		addPatterns(layer.Paths.Secret, &z.secret, &z.fixedSecret, finding.SecretRead, finding.SecretWrite, finding.SecretSend)
		addPatterns(layer.Paths.Protected, &z.protected, &z.fixedProtected, finding.ProtectedWrite)
		if !layer.Loosens {
			continue
		}
		for _, dir := range layer.Paths.System {
			addRoot(dir, System)
		}
		for _, dir := range layer.Paths.Project {
			addRoot(dir, InProject)
		}
	}
	for _, own := range site.Own {
		z.fixedProtected.insert(own+"/", false)
	}
	z.roots = append(z.roots, newRoot(z.RealHome, Elsewhere))
	if site.Project != "" {
		z.roots = append(z.roots, newRoot(site.Project, InProject))
	}
	z.followLinks()
	return z
}

// isManaged reports whether an ask or deny rule of the managed layer covers one of the ids.
func isManaged(c *config.Config, ids []string) bool {
	covers := func(rule config.Rule) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return config.UnderID(id, rule.Effect) })
	}
	return slices.ContainsFunc(c.Layers, func(layer config.Layer) bool {
		return layer.Managed && slices.ContainsFunc(slices.Concat(layer.Ask, layer.Deny), covers)
	})
}

// IsNotable reports whether a file or folder of that name can be secret or protected.
func (z *Zones) IsNotable(name string, isDir bool) bool {
	name = disk.Fold(name)
	l := z.linked.Load()
	return z.secret.notable(name, isDir) || z.protected.notable(name, isDir) || z.fixedProtected.notable(name, isDir) ||
		l.secret.notable(name, isDir) || l.protected.notable(name, isDir) ||
		secrets.OriginalOf(name) != "" && z.IsNotable(secrets.OriginalOf(name), isDir)
}

// isIndexed reports whether a file of that name can matter whatever the rules.
func (z *Zones) isIndexed(name string) bool {
	return z.IsNotable(name, false) || hasSettingsName(disk.Fold(name))
}
