package pdk

// Git is what an effect has to do with a git repository. The host looks up the rest there.
type Git struct {
	GitDir   string    // the repository, if it is not the one that git finds from the working folder
	WorkTree string    // the work tree, if it is not the repository's own
	Contents *Contents // for a read: the stored files that are shown
	Settings *Settings // for a read or query: the settings that are shown
	Push     *Push     // for a change to a service: the branches that are updated
	Update   *Update   // for a change to the repository: all that the invocation does to it. Without it, anything
	Discard  *Discard  // for a change to the repository: all that it throws away. If git can bring that back, the effect is an ordinary change
}

// Discard is what a change to a repository throws away.
type Discard struct {
	What    Discardable
	Names   []string // pathspecs, branches, a stash or a work tree's folder. Without any, all
	Source  string   // for Edits: the revision whose files take their place. Without it, or if it is among Names and no revision, the index
	Staged  bool     // for Edits: the index is replaced too
	Removes bool     // for Edits: the files are deleted instead
	Resets  bool     // for Edits: the current branch moves to Source
	Ignored bool     // for NewFiles: ignored files go too
}

// Discardable is a sort of thing that git can throw away.
type Discardable string

// The values of Discardable.
const (
	Edits        Discardable = "edits"      // uncommitted changes, as in git restore
	PipedDiff    Discardable = "piped-diff" // the changes that a diff on standard input shows, as in git apply -R
	NewFiles     Discardable = "new-files"  // untracked files, as in git clean. Without Names, those of the working folder
	Branches     Discardable = "branches"
	Stashes      Discardable = "stashes"
	WorkTree     Discardable = "work-tree"     // a linked work tree
	IgnoredFiles Discardable = "ignored-files" // ignored files that the revisions in Names track. With Staged the whole revision is checked out, and without it merged
	Resolutions  Discardable = "resolutions"   // conflicts that were resolved by hand, as in git merge --abort
)

// Contents is a selection of stored files. Whatever the view, a revision that names a file shows all of it.
type Contents struct {
	View       View     // how revisions lead to files
	Revisions  []string // revisions and ranges, in git's syntax. One with a hole stands for all that is stored
	Operands   []string // revisions, and then pathspecs from the first that is no revision
	Pathspecs  []string // if set, the files that can be shown, in git's syntax
	Staged     bool     // the index takes the place of the work tree
	Untracked  bool     // the work tree includes the new files that are not ignored
	MergeBase  bool     // the first revision stands for its merge base with the second, or with HEAD
	AllRefs    bool     // every ref is among the revisions
	NoWalk     bool     // no ancestors are shown, unless there is a range
	Limit      int      // if not 0, the most commits shown
	Merges     Merges   // what is shown of a merge. Without it, the files that differ from every parent
	Submodules bool     // the files of submodules are shown too
	Partial    bool     // further tests, such as an author, leave some of this out
}

// Settings is a selection of git's settings.
type Settings struct {
	Keys      []string // if set, RE2 expressions for the keys, which are in lower case but for the subsection
	NamesOnly bool     // no values are shown
	Addresses bool     // only the addresses of remotes are shown, after any rewriting
	Remotes   []string // if set, the remotes whose addresses are shown
	Scope     Scope    // the files that are read. Without it, all
	File      string   // the one file that is read
	Includes  bool     // included files are read too
}

// Push is a push as it was typed, for ask and deny rules.
type Push struct {
	Words    []string // the program, verb and flags of an equivalent command. The host appends each remote and branch
	Remote   string   // a name or an address. Without it, the settings decide
	Refspecs []string // in git's syntax. Without any, the settings decide
}

// Update is a change to a repository. The empty one leaves its files, index, settings and existing refs alone.
type Update struct {
	Stages    []string // pathspecs of the files that are stored as they are on disk
	StagesNew bool     // those include the new files that are not ignored
	Commits   bool     // a commit is made of what is staged
	Moves     bool     // refs, the index or files may get any stored version
	Unstores  bool     // files on disk may get contents that git then no longer has, or git may forget what is staged
	Branch    string   // if set, the branch that becomes the current one
}

// View is a way from revisions to stored files.
type View string

// The values of View.
const (
	Files   View = "files"   // every file of each revision, or with none of the work tree, as in git grep
	Changes View = "changes" // the files that differ, as in git diff
	Patches View = "patches" // the files that each commit changes, as in git log -p
	Blobs   View = "blobs"   // nothing of a commit or a folder, as in git cat-file
)

// Merges is what is shown of a merge.
type Merges string

// The values of Merges.
const (
	SkipMerges Merges = "skip"        // nothing, and it does not count towards the limit
	EachParent Merges = "each-parent" // the files that differ from any parent
)

// Scope is a part of git's configuration.
type Scope string

// The values of Scope.
const (
	LocalScope  Scope = "local"  // the repository's
	GlobalScope Scope = "global" // the user's
	SystemScope Scope = "system" // the machine's
)
