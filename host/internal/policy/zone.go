package policy

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
)

// A zone is where a path lies. Being secret or protected is apart from that.
type zone int

const (
	elsewhere zone = iota
	inProject
	scratch
	system
)

// A root is a resolved folder that starts a zone. The deepest root above a path counts.
type root struct {
	dir  string
	zone zone
	// folded is dir, for comparing with other spellings.
	folded string
}

func newRoot(dir string, zone zone) root { return root{dir, zone, fold(dir)} }

// zones is what the configuration says about paths.
type zones struct {
	Site
	// home is resolved.
	home              string
	secret, protected patterns
	// No exception in a later layer can open these: the managed layer's paths, and cchost's own.
	fixedSecret, fixedProtected patterns
	roots                       []root
	// linked is what the last look at the links found, and linkCache tells when to look again.
	linked    atomic.Pointer[linked]
	linkCache *disk.Cache[struct{}, *linked]
}

func newZones(c *config.Config, site Site) *zones {
	var files disk.Resolver
	z := &zones{Site: site, home: files.Resolve(site.Home).Path}
	z.secret.coverBackups, z.fixedSecret.coverBackups = true, true
	z.linkCache = disk.NewCache[struct{}, *linked](1)
	homes := slices.Compact([]string{path.Clean(site.Home), z.home, steps.RemoteHome})
	addRoot := func(dir string, zone zone) {
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = z.home + "/" + rest
		}
		if dir = files.Resolve(dir).Path; !disk.Within(z.home, dir) || zone == scratch {
			z.roots = append(z.roots, newRoot(dir, zone))
		}
	}
	for _, dir := range TempFolders {
		addRoot(dir, scratch)
	}
	for _, name := range mixedFiles { // first, so that any layer can overrule them
		z.secret.insert(name, false).mixed = true
	}
	for i, layer := range c.Layers {
		addPatterns := func(texts []string, open, fixed *patterns, ids ...string) {
			// An exception would take a file out of the reach of the managed layer's rules on those ids.
			mayExcept := i == 0 || layer.Managed || layer.Loosens && !isManaged(c, ids)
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
		addPatterns(layer.Paths.Secret, &z.secret, &z.fixedSecret, "secret.read", "secret.write", "secret.send")
		addPatterns(layer.Paths.Protected, &z.protected, &z.fixedProtected, "protected.write")
		if !layer.Loosens {
			continue
		}
		for _, dir := range layer.Paths.System {
			addRoot(dir, system)
		}
		for _, dir := range layer.Paths.Project {
			addRoot(dir, inProject)
		}
	}
	for _, own := range site.Own {
		z.fixedProtected.insert(own+"/", false)
	}
	if z.roots = append(z.roots, newRoot(z.home, elsewhere)); site.Project != "" {
		z.roots = append(z.roots, newRoot(site.Project, inProject))
	}
	z.followLinks()
	return z
}

// isManaged reports whether an ask or deny rule of the managed layer covers one of the ids.
func isManaged(c *config.Config, ids []string) bool {
	covers := func(rule config.Rule) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return underID(id, rule.Effect) })
	}
	return slices.ContainsFunc(c.Layers, func(layer config.Layer) bool {
		return layer.Managed && slices.ContainsFunc(slices.Concat(layer.Ask, layer.Deny), covers)
	})
}

// notable reports whether a file or folder of that name can be secret or protected.
func (z *zones) notable(name string, isDir bool) bool {
	name = fold(name)
	l := z.linked.Load()
	return z.secret.notable(name, isDir) || z.protected.notable(name, isDir) || z.fixedProtected.notable(name, isDir) ||
		l.secret.notable(name, isDir) || l.protected.notable(name, isDir) ||
		originalOf(name) != "" && z.notable(originalOf(name), isDir)
}

// isIndexed reports whether a file of that name can matter whatever the rules.
func (z *zones) isIndexed(name string) bool {
	return z.notable(name, false) || hasSettingsName(fold(name))
}

// index returns an index that keeps every file that a pattern or a rule may name, by the links as they are now.
func (z *zones) index(rules []*Rule) *disk.Index {
	l := z.followLinks()
	var named []*Rule
	key := ""
	for _, rule := range rules {
		if rule.Path != "" && rule.Verdict != Allow {
			named, key = append(named, rule), key+rule.Path+"\x00"
		}
	}
	if named == nil {
		return l.plainIndex
	}
	index, ok := l.indexes.Get(key)
	if !ok {
		index = disk.NewIndex(func(name string) bool {
			return z.isIndexed(name) || slices.ContainsFunc(named, func(r *Rule) bool { return r.mayName(name) })
		})
		l.indexes.Add(key, index)
	}
	return index
}

// allRoots adds the roots that come with the call.
func (j *judge) allRoots() []root {
	if j.roots != nil {
		return j.roots
	}
	j.roots = slices.Clip(j.zones.roots)
	add := func(dir string, zone zone) {
		if dir = j.files.Resolve(dir).Path; !disk.Within(j.zones.home, dir) {
			j.roots = append(j.roots, newRoot(dir, zone))
		}
	}
	// A project can set TMPDIR for hooks, so only what looks like a temp folder counts.
	if name := fold(path.Base(j.TmpDir)); path.IsAbs(j.TmpDir) && slices.Contains([]string{"tmp", ".tmp", "temp", "scratch"}, name) {
		if dir := j.files.Resolve(j.TmpDir).Path; !disk.Within(dir, j.zones.Project) && fold(path.Base(dir)) == name {
			add(dir, scratch)
		}
	}
	for _, dir := range j.AddedDirs {
		add(dir, inProject)
	}
	return j.roots
}

// rootOf returns the deepest root above a resolved path.
func (j *judge) rootOf(name string) (best root) {
	for _, r := range slices.Backward(j.allRoots()) { // the project is near the end, and rules out most others
		if len(r.dir) > len(best.dir) && disk.Within(name, r.dir) {
			best = r
		}
	}
	return best
}

// zoneOf returns the zone of a resolved place.
func (j *judge) zoneOf(place disk.Place) zone {
	best := j.rootOf(place.Path)
	if best.zone == inProject || best.zone == system {
		return best.zone
	}
	workTree := j.files.WorkTree(place.Path)
	switch {
	case workTree != "" && j.isProjectWorktree(workTree):
		return inProject
	case best.zone == scratch && workTree == "" && isOwn(place, best.dir) && !j.respellsRoot(place.Path, best.dir):
		return scratch
	}
	return elsewhere
}

// These hold what anyone can download, whatever its names look like. Package folders count wherever they lie.
var (
	packageFolders = []string{"/node_modules/", "/site-packages/", "/go/pkg/mod/", "/.cargo/registry/"}
	publicFolders  = []string{"/usr/share", "/usr/lib", "/usr/local/go", "/etc/ssl/certs"}
)

// webRoot is where people put their own sites, among the system's files.
const webRoot = "/usr/share/nginx"

func (z *zones) isPublic(name string) bool {
	if disk.Within(name, z.Project) { // the project is the user's own, wherever it lies
		name = name[len(z.Project):]
	} else if slices.ContainsFunc(publicFolders, func(folder string) bool { return disk.Within(name, folder) }) && !disk.Within(name, webRoot) {
		return true
	}
	name += "/"
	return slices.ContainsFunc(packageFolders, func(folder string) bool { return strings.Contains(name, folder) })
}

func (z *zones) isSecret(name string, isDir bool) bool {
	// Packages come with test keys. A .env among them is more likely the user's.
	_, base := cutLast(name)
	isHidden := strings.HasPrefix(base, ".")
	p := z.secret.deciding(name, isDir)
	return p != nil && (p.anchored || p.folder || isHidden || !z.isPublic(name)) || z.fixedSecret.match(name, isDir) ||
		z.linked.Load().secret.match(name, isDir) || shortName(name) != "" && z.isSecret(shortName(name), isDir)
}

func (z *zones) isProtected(name string, isDir bool) bool {
	return z.protected.match(name, isDir) || z.fixedProtected.match(name, isDir) ||
		z.linked.Load().protected.match(name, isDir) || shortName(name) != "" && z.isProtected(shortName(name), isDir)
}

// spellings returns the resolved path, and then the other names that the same file goes by.
func spellings(name string, place disk.Place) []string {
	names := []string{place.Path}
	if name != place.Path && path.Clean(name) != place.Path {
		names = append(names, path.Clean(name))
	}
	for short := shortName(place.Path); short != ""; short = shortName(short) {
		names = append(names, short)
	}
	if !place.PerProcess {
		return names
	}
	if parts := strings.SplitN(place.Path, "/", 5); len(parts) == 5 && parts[1] == "proc" && parts[3] == "root" {
		names = append(names, path.Clean("/"+parts[4]))
	}
	return names
}

func (j *judge) isSecret(name string, place disk.Place) bool {
	return slices.ContainsFunc(spellings(name, place), func(name string) bool { return j.zones.isSecret(name, place.IsDir()) })
}
