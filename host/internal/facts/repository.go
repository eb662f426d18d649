package facts

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/text"
	"cchost/pdk"
)

const (
	maxGitFile  = 1 << 20
	maxGitIndex = 64 << 20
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
			case s.isOpenFolder(common+"/objects") && s.isOpenFolder(common+"/refs") && s.hasValidHead(own):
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

func (s *Survey) isOpenFolder(name string) bool {
	return s.Files.CanEnter(name)
}

var validHead = text.Regexp(`^(ref: refs/\S+|[0-9a-f]{40}|[0-9a-f]{64})\n?$`)

func (s *Survey) hasValidHead(gitDir string) bool {
	head, _ := disk.ReadFile(gitDir+"/HEAD", maxGitFile)
	return validHead().Match(head) && s.Files.Resolve(gitDir+"/HEAD").Path == gitDir+"/HEAD"
}

// inertSettings lists, by section, the keys that init, clone and checkout write. None names a program.
var inertSettings = map[string]string{
	"core":       "repositoryformatversion filemode bare logallrefupdates ignorecase precomposeunicode symlinks autocrlf sparsecheckout",
	"remote":     "url fetch pushurl tagopt gh-resolved",
	"branch":     "remote merge rebase pushremote vscode-merge-base",
	"user":       "name email",
	"pull":       "rebase ff",
	"init":       "defaultbranch",
	"extensions": "objectformat",
}

func mayNameProgram(s gitstate.Setting) bool {
	section, subsection, name := gitstate.SplitKey(s.Key)
	namesRemoteHelper := strings.Contains(subsection+s.Value, "::")
	return !slices.Contains(strings.Fields(inertSettings[section]), name) || namesRemoteHelper || strings.ContainsAny(s.Value, "\r\n")
}

func isUnreadable(err error) bool { return err != nil && !os.IsNotExist(err) }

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
	if s.mayBeSteered(common) || !disk.Within(own, common) && s.mayBeSteered(own) {
		return true
	}
	data, err := disk.ReadFile(common+"/config", maxGitFile)
	if isUnreadable(err) {
		return true
	}
	if settings, err := gitstate.ParseConfig(string(data)); err != nil || slices.ContainsFunc(settings, mayNameProgram) {
		return true
	}
	hooks, _ := os.ReadDir(common + "/hooks")
	if slices.ContainsFunc(hooks, func(hook os.DirEntry) bool { return !strings.HasSuffix(hook.Name(), ".sample") }) {
		return true
	}
	// git enters submodules, which have settings of their own. The index marks one with this mode.
	index, err := disk.ReadFile(own+"/index", maxGitIndex)
	shared, _, _ := disk.Glob(own, "sharedindex.*")
	return isUnreadable(err) || bytes.Contains(index, []byte{0, 0, 0xe0, 0}) || len(shared) > 0
}
