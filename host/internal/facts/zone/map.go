package zone

import (
	"path"
	"slices"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A Map tells where paths lie, for one call.
type Map struct {
	*Zones
	Files *disk.Resolver

	tmpDir    string
	addedDirs []string
	// callRoots has the roots of the zones and of the call, once they are needed.
	callRoots []root
}

// Map adds the folders that come with a call: its $TMPDIR, and those that count as the project.
func (z *Zones) Map(files *disk.Resolver, tmpDir string, addedDirs []string) *Map {
	return &Map{Zones: z, Files: files, tmpDir: tmpDir, addedDirs: addedDirs}
}

// allRoots adds the roots that come with the call.
func (m *Map) allRoots() []root {
	if m.callRoots != nil {
		return m.callRoots
	}
	m.callRoots = slices.Clip(m.roots)
	add := func(dir string, zone Zone) {
		if dir = m.Files.Resolve(dir).Path; !disk.Within(m.RealHome, dir) {
			m.callRoots = append(m.callRoots, newRoot(dir, zone))
		}
	}
	// A project can set TMPDIR for hooks, so only what looks like a temp folder counts.
	if name := disk.Fold(path.Base(m.tmpDir)); path.IsAbs(m.tmpDir) && slices.Contains([]string{"tmp", ".tmp", "temp", "scratch"}, name) {
		if dir := m.Files.Resolve(m.tmpDir).Path; !disk.Within(dir, m.Project) && disk.Fold(path.Base(dir)) == name {
			add(dir, Scratch)
		}
	}
	for _, dir := range m.addedDirs {
		add(dir, InProject)
	}
	return m.callRoots
}

// rootOf returns the deepest root above a resolved path.
func (m *Map) rootOf(name string) (best root) {
	for _, r := range slices.Backward(m.allRoots()) { // the project is near the end, and rules out most others
		if len(r.dir) > len(best.dir) && disk.Within(name, r.dir) {
			best = r
		}
	}
	return best
}

// Around returns the zone that the nearest root above a resolved path starts, whatever lies between.
func (m *Map) Around(name string) Zone { return m.rootOf(name).zone }

// Of returns the zone of a resolved place.
func (m *Map) Of(place disk.Place) Zone {
	best := m.rootOf(place.Path)
	if best.zone == InProject || best.zone == System {
		return best.zone
	}
	workTree := m.Files.WorkTree(place.Path)
	switch {
	case workTree != "" && m.IsProjectWorktree(workTree):
		return InProject
	case best.zone == Scratch && workTree == "" && isOwn(place, best.dir) && !m.respellsRoot(place.Path, best.dir):
		return Scratch
	}
	return Elsewhere
}

// HasInProject reports whether a path, which may have holes, surely leads into the project.
func (m *Map) HasInProject(name string) bool {
	return pdk.Known(name) && m.Of(m.Files.Resolve(name)) == InProject
}

// IsProjectWorktree reports whether dir is another work tree of the project's repository.
// Anyone can point at a repository, so the repository must point back.
func (m *Map) IsProjectWorktree(dir string) bool {
	project := m.Project
	if project == "" || m.coversWork(dir) || m.Files.Lstat(project+"/.git") == nil {
		return false
	}
	pointsBack := func(workTree string) (common string) {
		own, common := gitstate.GitDirs(m.Files, workTree)
		isMain := own == common && own == workTree+"/.git"
		if isMain || path.Dir(own) == common+"/worktrees" && gitstate.Pointer(m.Files, own+"/gitdir", "") == workTree+"/.git" {
			return common
		}
		return ""
	}
	common := pointsBack(dir)
	return common != "" && common == pointsBack(project)
}

// IsUsersOwn reports whether a folder is the home folder, or one above it that no agent or repository has filled.
func (m *Map) IsUsersOwn(dir string) bool {
	isUnfilled := func() bool { return !m.InTemp(dir) && m.rootOf(dir).zone != InProject && m.Files.WorkTree(dir) == "" }
	return dir == m.RealHome || disk.Within(m.RealHome, dir) && isUnfilled()
}

// vitalFolders are as bad to lose as the root.
var vitalFolders = []string{"/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/sbin", "/usr", "/var", "/Users", "/System", "/Library", "/Applications", "/private", "/System/Volumes"}

// IsVital reports whether losing a folder is as bad as losing the root or the home folder.
func (m *Map) IsVital(name string) bool {
	if short := shortName(name); short != "" && m.IsVital(short) {
		return true
	}
	name, home := disk.Fold(name), disk.Fold(m.RealHome)
	return disk.Within(home, name) || name == home+"/library" || slices.ContainsFunc(vitalFolders, func(folder string) bool { return disk.Fold(folder) == name })
}

// Show returns a resolved path as people would write it.
func (m *Map) Show(name string) string {
	switch {
	case m.Project != "" && name == m.Project:
		return "the project folder"
	case m.Project != "" && disk.Within(name, m.Project):
		return name[len(m.Project)+1:]
	case disk.Within(name, m.RealHome) && m.RealHome != "/":
		return "~" + name[len(m.RealHome):]
	case disk.Within(name, steps.RemoteHome):
		return "~" + name[len(steps.RemoteHome):]
	}
	return name
}
