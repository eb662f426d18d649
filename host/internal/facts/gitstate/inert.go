package gitstate

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

const (
	maxGitFile  = 1 << 20
	maxGitIndex = 64 << 20
)

var validHead = text.Regexp(`^(ref: refs/\S+|[0-9a-f]{40}|[0-9a-f]{64})\n?$`)

// IsSurelyRepository reports whether git stops at a repository, and does not pass over it as damaged.
func (f Finder) IsSurelyRepository(own, common string) bool {
	head, _ := disk.ReadFile(own+"/HEAD", maxGitFile)
	hasHead := validHead().Match(head) && f.Files.Resolve(own+"/HEAD").Path == own+"/HEAD"
	return hasHead && f.Files.CanEnter(common+"/objects") && f.Files.CanEnter(common+"/refs")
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

func mayNameProgram(s Setting) bool {
	section, subsection, name := SplitKey(s.Key)
	namesRemoteHelper := strings.Contains(subsection+s.Value, "::")
	return !slices.Contains(strings.Fields(inertSettings[section]), name) || namesRemoteHelper || strings.ContainsAny(s.Value, "\r\n")
}

func isUnreadable(err error) bool { return err != nil && !os.IsNotExist(err) }

// MayRunCode reports whether a repository's settings, hooks or submodules can make git run a program.
func MayRunCode(own, common string) bool {
	data, err := disk.ReadFile(common+"/config", maxGitFile)
	if isUnreadable(err) {
		return true
	}
	if settings, err := ParseConfig(string(data)); err != nil || slices.ContainsFunc(settings, mayNameProgram) {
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
