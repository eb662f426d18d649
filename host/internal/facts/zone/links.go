package zone

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/facts/disk"
)

// linked holds where secret and protected paths lead: a start-up file or a
// key that is a link is just as much one under its other name.
type linked struct {
	secret, protected patterns
	// An index keeps only the names that are notable, so those of the links' targets need new ones.
	// plainIndex serves calls without path rules, and indexes the others, by their rules' paths.
	plainIndex *disk.Index
	indexes    *lru.Cache[string, *disk.Index]
}

// followLinks looks at the links again if a folder that may hold one has changed.
func (z *Zones) followLinks() *linked {
	return z.linkCache.Get(struct{}{}, func(read disk.Reader) *linked {
		f := linkFinder{Zones: z, read: read, watched: map[string]bool{}}
		l := &linked{}
		f.addTargets(&l.secret, &z.secret, &z.fixedSecret)
		f.addTargets(&l.protected, &z.protected, &z.fixedProtected)
		if last := z.linked.Load(); last != nil && last.secret.equal(&l.secret) && last.protected.equal(&l.protected) {
			return last
		}
		l.plainIndex = disk.NewIndex(z.isIndexed)
		l.indexes, _ = lru.New[string, *disk.Index](4)
		z.linked.Store(l)
		return l
	})
}

func (ps *patterns) equal(other *patterns) bool {
	return slices.EqualFunc(ps.all, other.all, func(a, b *pattern) bool { return a.text == b.text })
}

type linkFinder struct {
	*Zones
	files   disk.Resolver
	read    disk.Reader
	watched map[string]bool
}

// addTargets adds where the paths that the patterns name lead, in the home folder for those that match anywhere.
func (f *linkFinder) addTargets(to *patterns, sources ...*patterns) {
	add := func(name, rest string, except bool) {
		target := f.files.Resolve(name)
		covered := target.Path + strings.TrimSuffix(rest, "/")
		leadsToFile := !target.PerProcess && target.Path != os.DevNull
		if target.Path != name && leadsToFile && !f.coversWork(covered) {
			to.insert(target.Path+rest, except)
		}
	}
	for _, ps := range sources {
		folders := []string{f.RealHome}
		for _, p := range ps.all {
			name, rest := fixedStart(disk.Join(f.RealHome, p.text))
			if p.mixed || name == f.RealHome {
				continue
			}
			f.watch(path.Dir(name))
			add(name, rest, p.except)
			if p.folder && !p.except && rest == "/" {
				folders = append(folders, name)
			}
		}
		for _, link := range f.linksIn(append(folders, f.projectFolders(ps)...)) {
			if ps.match(link, f.files.Resolve(link).IsDir()) {
				add(link, "/", false)
			}
		}
	}
}

// projectFolders returns the project's top and the guarded folders in it. Of .git, which changes all the time, only the hooks count.
func (f *linkFinder) projectFolders(ps *patterns) []string {
	if f.Project == "" || len(ps.all) == 0 {
		return nil
	}
	folders := []string{f.Project, f.Project + "/.git/hooks"}
	entries, _ := os.ReadDir(f.Project)
	for _, e := range entries {
		if dir := f.Project + "/" + e.Name(); e.IsDir() && e.Name() != ".git" && ps.match(dir, true) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// fixedStart cuts a pattern before the first name with a star. Without one, the rest covers all beneath it.
func fixedStart(text string) (name, rest string) {
	star := strings.IndexByte(text, '*')
	if star < 0 {
		return path.Clean(text), "/"
	}
	slash := strings.LastIndexByte(text[:star], '/')
	return path.Clean("/" + text[:slash]), text[slash:]
}

// linksIn lists the links that lie directly in those of the folders that are the user's.
func (f *linkFinder) linksIn(folders []string) (links []string) {
	for _, dir := range folders {
		inProject := disk.Within(dir, f.Project)
		isUsers := inProject || disk.Within(dir, f.RealHome)
		if !isUsers || !f.files.Resolve(dir).IsDir() || f.isCchosts(dir) {
			continue
		}
		if inProject {
			_, _ = f.read(dir)
		} else {
			f.watch(dir)
		}
		entries, _ := os.ReadDir(dir) // what cannot be listed still counts by its name
		for _, e := range entries {
			if e.Type() == fs.ModeSymlink {
				links = append(links, dir+"/"+e.Name())
			}
		}
	}
	return links
}

// isCchosts reports whether a folder is one of those in which cchost keeps changing files, and makes no links.
func (f *linkFinder) isCchosts(dir string) bool {
	return path.Base(dir) == "cchost" && !slices.Contains(f.Own, dir)
}

// watch makes the result depend on the names in a folder beneath the home folder, and in those above it.
func (f *linkFinder) watch(dir string) {
	for ; disk.Within(dir, f.RealHome) && !f.watched[dir]; dir = path.Dir(dir) {
		f.watched[dir] = true
		if f.files.Resolve(dir).IsDir() {
			_, _ = f.read(dir) // it cannot be read, but its change time is noted
		}
	}
}

// Index returns an index of trees that keeps each file that can be guarded, by the links as they are now, and
// each that keeps accepts. Calls with the same key share it, and must accept the same names.
func (z *Zones) Index(key string, keeps func(name string) bool) *disk.Index {
	l := z.followLinks()
	if key == "" {
		return l.plainIndex
	}
	index, ok := l.indexes.Get(key)
	if !ok {
		index = disk.NewIndex(func(name string) bool { return z.isIndexed(name) || keeps(name) })
		l.indexes.Add(key, index)
	}
	return index
}
