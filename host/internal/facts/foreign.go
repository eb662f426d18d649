package facts

import (
	"io/fs"
	"path"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/pdk"
)

// obeysForeignRepository reports whether git, started in the resolved folder,
// would obey a repository that is not the project's and that can make it run code.
func (s *Survey) obeysForeignRepository(dir string) bool {
	for ; ; dir = path.Dir(dir) {
		if s.changes.mayMakeRepository(dir) {
			return true
		}
		if s.Files.Lstat(disk.Join(dir, ".git")) != nil {
			if s.Zones.Project != "" && dir == s.Files.WorkTree(s.Zones.Project) || s.Zones.IsProjectWorktree(dir) {
				return false
			}
			switch own, common := gitstate.GitDirs(s.Files, dir); {
			case s.isProjectSubmodule(dir, own):
				return false
			case own == "" || s.canRunCode(own, common):
				return true
			case s.finder().IsSurelyRepository(own, common):
				return false
			}
			// git passes over a .git that is not a repository.
		}
		if s.Files.Lstat(disk.Join(dir, "HEAD")) != nil { // it may be a bare repository
			if _, project := gitstate.GitDirs(s.Files, s.Zones.Project); dir != project && s.canRunCode(dir, gitstate.CommonDir(s.Files, dir)) {
				return true
			}
		}
		if dir == "/" {
			return false
		}
	}
}

// findsOtherRepository reports whether git, started in the resolved folder, would use a repository that is not the project's.
func (s *Survey) findsOtherRepository(dir string) bool {
	found := s.finder().Find(dir)
	if found == nil || s.Zones.Project == "" {
		return found != nil
	}
	project := s.finder().Find(s.Zones.Project)
	return project == nil || found.Dir != project.Dir && !s.Zones.IsProjectWorktree(found.Top)
}

// isProjectSubmodule reports whether dir points at a repository that git keeps inside the project's own.
func (s *Survey) isProjectSubmodule(dir, own string) bool {
	if !disk.Within(dir, s.Zones.Project) || s.Files.Resolve(dir+"/.git").IsDir() {
		return false
	}
	project, _ := gitstate.GitDirs(s.Files, s.Zones.Project)
	return project != "" && disk.Within(own, project+"/modules")
}

// mayBeSteered reports whether a repository's files are any call's to write, or are links:
// git quotes a line of packed-refs that it cannot parse, wherever that leads.
func (s *Survey) mayBeSteered(gitDir string) bool {
	found := s.Zones.TakesScratch(disk.Place{Path: gitDir})
	err := s.Index.Walk(gitDir, &pdk.Filter{}, func(e disk.Entry) bool {
		found = found || e.Kind == fs.ModeSymlink
		return !found
	})
	return found || err != nil
}

func (s *Survey) canRunCode(own, common string) bool {
	isSteered := s.mayBeSteered(common) || !disk.Within(own, common) && s.mayBeSteered(own)
	return isSteered || gitstate.MayRunCode(own, common)
}
