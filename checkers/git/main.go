// The git checker speaks for git, git-lfs and jj. The specs list verbs and options; the code here
// adds what depends on how they combine and on what their operands say.
package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	pdk.Register(pdk.Handlers{
		"git":     check,
		"git-lfs": func(c *pdk.Call) { runGit(c, "lfs") },
		"jj":      checkJujutsu,
	})
}

func main() {}

// verbs holds the code of the verbs that need any.
var verbs = map[string]pdk.Handler{
	"": noVerb,

	"log":            log,
	"reflog":         showPatches,
	"reflog show":    showPatches,
	"shortlog":       func(c *pdk.Call) { showDiffs(c, logged(c), false) },
	"stash list":     stashList,
	"stash show":     stashShow,
	"diff-tree":      diffTree,
	"diff-index":     diffIndex,
	"diff-files":     diffIndex,
	"show":           show,
	"diff":           diff,
	"range-diff":     rangeDiff,
	"merge-tree":     mergeTree,
	"archive":        archive,
	"blame":          blame,
	"format-patch":   formatPatch,
	"cat-file":       catFile,
	"unpack-file":    func(c *pdk.Call) { showBlobs(c, c.Operands) },
	"checkout-index": checkoutIndex,
	"fast-export":    export,
	"bundle create":  export,
	"request-pull":   requestPull,
	"rerere diff":    func(c *pdk.Call) { readStored(c, &pdk.Contents{View: pdk.Changes, Partial: true}) },
	"status":         status,
	"grep":           grep,

	"ls-files":     lsFiles,
	"rev-parse":    revParse,
	"rev-list":     revList,
	"describe":     describe,
	"for-each-ref": printRefs,

	"add":        add,
	"commit":     commit,
	"reset":      showHunks,
	"stash":      showHunks,
	"stash push": showHunks,
	"rebase":     showCurrentPatch,
	"am":         showCurrentPatch,
	"checkout":   checkout,
	"restore":    restore,
	"rm":         rm,
	"mv":         mv,
	"apply":      apply,
	"read-tree":  readTree,

	"worktree add": addWorktree,

	"branch":       branch,
	"tag":          tag,
	"symbolic-ref": symbolicRef,
	"gc":           gc,
	"repack":       repack,
	"replace":      replace,

	"fetch":             fetch,
	"pull":              fetch,
	"push":              push,
	"send-pack":         push,
	"clone":             clone,
	"ls-remote":         lsRemote,
	"remote":            listRemotes,
	"remote get-url":    func(c *pdk.Call) { showAddresses(c, c.Operands) },
	"remote show":       showRemotes,
	"remote update":     contactAll,
	"remote prune":      contactAll,
	"subtree push":      push,
	"submodule foreach": submoduleForeach,
	"for-each-repo":     forEachRepository,
	"lfs fetch":         fetch,
	"lfs pull":          fetch,
	"lfs push":          push,
	"lfs locks":         lfsLocks,

	"config":                config,
	"var":                   variables,
	"config get":            readConfig,
	"config list":           readConfig,
	"config set":            setConfig,
	"config unset":          writeConfig,
	"config rename-section": renameSection,
}

func check(c *pdk.Call) {
	if asksForHelp(c) {
		c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool { return isOwn(c, e) })
	} else if handle := verbs[c.Verb]; handle != nil {
		handle(c)
	}
	if c.Prints != nil && hasUnknownOption(c) {
		c.Prints = nil
	}
	doubtMisplacedSubverb(c)
	doubtOptionLikeValues(c)
	applySettings(c)
	applyVariables(c)
	declareUpdate(c)
	declareDiscard(c)
	markInput(c)
	openRepository(c)
	markReplay(c)
	nameBranch(c)
}

// historyVerbs name no path, yet their subject is the repository and not their input.
var historyVerbs = []string{"log", "show", "diff", "diff-tree", "rev-list", "ls-tree", "blame", "status", "cherry", "merge-base", "branch", "tag"}

// markInput says that git obeys no standard input but a configuration.
func markInput(c *pdk.Call) {
	c.OwnSubject = slices.Contains(historyVerbs, c.Verb)
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == pdk.Read && len(e.Paths) == 0 && !strings.HasPrefix(c.Verb, "config") {
			e.AsData = true
		}
	}
}

func noVerb(c *pdk.Call) {
	if len(c.Operands) > 0 {
		c.Doubt(pdk.UnknownVerb, "the subcommand or alias "+c.Operands[0], c.Operands[0])
	}
}

func asksForHelp(c *pdk.Call) bool {
	return len(c.Flags) == 1 && c.Has("--help") && len(c.Operands) == 0
}
