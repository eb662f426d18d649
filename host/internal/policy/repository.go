package policy

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/text"
	"cchost/pdk"
)

const (
	maxGitFile  = 1 << 20
	maxGitIndex = 64 << 20
)

// isProjectWorktree reports whether dir is another work tree of the project's repository.
// Anyone can point at a repository, so the repository must point back.
func (j *judge) isProjectWorktree(dir string) bool {
	project := j.zones.Project
	if project == "" || disk.Within(project, dir) || disk.Within(j.zones.home, dir) || j.files.Lstat(project+"/.git") == nil {
		return false
	}
	pointsBack := func(workTree string) (common string) {
		own, common := gitstate.GitDirs(&j.files, workTree)
		if own == common && own == workTree+"/.git" || path.Dir(own) == common+"/worktrees" && gitstate.Pointer(&j.files, own+"/gitdir", "") == workTree+"/.git" {
			return common
		}
		return ""
	}
	common := pointsBack(dir)
	return common != "" && common == pointsBack(project)
}

// obeysForeignRepository reports whether git, started in the resolved folder,
// would obey a repository that is not the project's and that can make it run code.
func (j *judge) obeysForeignRepository(dir string) bool {
	for ; ; dir = path.Dir(dir) {
		if j.changes.mayMakeRepository(dir) {
			return true
		}
		if j.files.Lstat(disk.Join(dir, ".git")) != nil {
			if j.zones.Project != "" && dir == j.files.WorkTree(j.zones.Project) || j.isProjectWorktree(dir) {
				return false
			}
			switch own, common := gitstate.GitDirs(&j.files, dir); {
			case j.isProjectSubmodule(dir, own):
				return false
			case own == "" || j.canRunCode(own, common):
				return true
			case j.isOpenFolder(common+"/objects") && j.isOpenFolder(common+"/refs") && j.hasValidHead(own):
				return false
			}
			// git passes over a .git that is not a repository.
		}
		if j.files.Lstat(disk.Join(dir, "HEAD")) != nil { // it may be a bare repository
			if _, project := gitstate.GitDirs(&j.files, j.zones.Project); dir != project && j.canRunCode(dir, gitstate.CommonDir(&j.files, dir)) {
				return true
			}
		}
		if dir == "/" {
			return false
		}
	}
}

// findsOtherRepository reports whether git, started in the resolved folder, would use a repository that is not the project's.
func (j *judge) findsOtherRepository(dir string) bool {
	found := j.finder().Find(dir)
	if found == nil || j.zones.Project == "" {
		return found != nil
	}
	project := j.finder().Find(j.zones.Project)
	return project == nil || found.Dir != project.Dir && !j.isProjectWorktree(found.Top)
}

// isProjectSubmodule reports whether dir points at a repository that git keeps inside the project's own.
func (j *judge) isProjectSubmodule(dir, own string) bool {
	if !disk.Within(dir, j.zones.Project) || j.files.Resolve(dir+"/.git").IsDir() {
		return false
	}
	project, _ := gitstate.GitDirs(&j.files, j.zones.Project)
	return project != "" && disk.Within(own, project+"/modules")
}

func (j *judge) isOpenFolder(name string) bool {
	const mayEnter = 1
	return j.files.Resolve(name).IsDir() && syscall.Access(name, mayEnter) == nil
}

var validHead = text.Regexp(`^(ref: refs/\S+|[0-9a-f]{40}|[0-9a-f]{64})\n?$`)

func (j *judge) hasValidHead(gitDir string) bool {
	head, _ := disk.ReadFile(gitDir+"/HEAD", maxGitFile)
	return validHead().Match(head) && j.files.Resolve(gitDir+"/HEAD").Path == gitDir+"/HEAD"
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

var (
	sectionLine = text.Regexp(`^\[(\w+)( "[^"\\\]]*")?\]$`)
	settingLine = text.Regexp(`^([\w-]+) *=[^\\"\r]*$`)
)

// mayBeSteered reports whether a repository's files are any call's to write, or are links:
// git quotes a line of packed-refs that it cannot parse, wherever that leads.
func (j *judge) mayBeSteered(gitDir string) bool {
	found := j.takesScratch(disk.Place{Path: gitDir})
	err := j.index.Walk(gitDir, &pdk.Filter{}, func(e disk.Entry) bool {
		found = found || e.Kind == fs.ModeSymlink
		return !found
	})
	return found || err != nil
}

func (j *judge) canRunCode(own, common string) bool {
	if j.mayBeSteered(common) || !disk.Within(own, common) && j.mayBeSteered(own) {
		return true
	}
	settings, err := disk.ReadFile(common+"/config", maxGitFile)
	if err != nil && !os.IsNotExist(err) || bytes.Contains(settings, []byte("::")) { // "::" names a remote helper
		return true
	}
	section := ""
	for line := range strings.Lines(string(settings)) {
		line = strings.TrimSpace(line)
		if match := sectionLine().FindStringSubmatch(line); match != nil {
			section = strings.ToLower(match[1])
		} else if match := settingLine().FindStringSubmatch(line); match != nil {
			if !slices.Contains(strings.Fields(inertSettings[section]), strings.ToLower(match[1])) {
				return true
			}
		} else if line != "" && line[0] != '#' && line[0] != ';' {
			return true
		}
	}
	hooks, _ := os.ReadDir(common + "/hooks")
	if slices.ContainsFunc(hooks, func(hook os.DirEntry) bool { return !strings.HasSuffix(hook.Name(), ".sample") }) {
		return true
	}
	// git enters submodules, which have settings of their own. The index marks one with this mode.
	index, err := disk.ReadFile(own+"/index", maxGitIndex)
	shared, _, _ := disk.Glob(own, "sharedindex.*")
	return err != nil && !os.IsNotExist(err) || bytes.Contains(index, []byte{0, 0, 0xe0, 0}) || len(shared) > 0
}
