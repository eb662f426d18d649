package facts

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

var errUntold = errors.New("what it discards cannot be told")

// A discarding is one effect that has git throw something away, and what was found to be at stake.
type discarding struct {
	*assessment
	*pdk.Discard
	stake   loss.Stake
	commits int
	err     error
}

// discard revises the effect's own finding by what is lost. Where that cannot be told, the checker's word stands.
func (a *assessment) discard(own *finding.Finding) {
	d := discarding{assessment: a, Discard: a.effect.Git.Discard}
	a.eachRepository(a.step, a.effect.Git, func(dir string, repo *gitstate.Repository) {
		err := d.in(dir, repo)
		d.err = errors.Join(d.err, err)
	}, func() { d.err = errUntold })
	isHarmless := d.err == nil && d.stake.Worth <= loss.Restorable && d.commits == 0
	// Unless it is forced, git refuses to remove work, but not if it ignores it.
	isForced := a.effect.Danger == pdk.High || d.What == pdk.PipedDiff
	// These are a side effect of the command, so finding nothing lost earns nothing.
	isInPassing := d.What == pdk.IgnoredFiles || d.What == pdk.Resolutions
	switch {
	case isInPassing && d.stake.Worth < loss.Work:
	case isInPassing && !d.Staged:
		own.Class, own.Quoted = finding.Worst(own.Class, finding.Other), false
		own.Phrase = "may discard the contents of " + a.stakes().describe(d.stake)
	case slices.ContainsFunc(d.stake.Work, func(name string) bool { return isForced || disk.Ignored(name, false) }):
		own.Class, own.Quoted = finding.Worst(own.Class, finding.Danger), false
		own.Phrase = "discards the contents of " + a.stakes().describe(d.stake)
	case d.commits > 0 && d.err == nil:
		own.Class, own.Quoted = finding.Worst(own.Class, finding.Danger), false
		own.Phrase = "discards " + counted(d.commits, "commit") + " that no other branch or tag has"
	case d.What == pdk.PipedDiff || a.effect.Approval:
	case isHarmless:
		own.Class, own.Phrase, own.Hint, own.Quoted = finding.Task, "discards nothing that cannot be brought back", "", false
		own.LosesNothing = true
	case d.err == nil && d.stake.Worth == loss.Doubtful:
		own.Class = finding.Other
	}
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func (d *discarding) in(dir string, repo *gitstate.Repository) error {
	if repo == nil {
		return errUntold
	}
	if d.What == pdk.WorkTree {
		return d.checkout(dir, repo)
	}
	git, err := d.discarder(dir, repo)
	if err != nil {
		return err
	}
	asked := *d.Discard
	asked.Names, _ = d.spellOut(d.Names)
	switch d.What {
	case pdk.Edits:
		if err = git.Restore(&asked); d.Resets {
			err = errors.Join(err, git.Leave([]string{"HEAD"}, d.Source))
		}
	case pdk.PipedDiff:
		for _, shown := range d.pipedDiffs() {
			err = errors.Join(err, git.Restore(&pdk.Discard{Names: shown}))
		}
	case pdk.NewFiles:
		err = d.newFiles(git, &asked, repo.WorkTree)
	case pdk.Branches:
		err = git.DeleteBranches(d.Names)
	case pdk.Stashes:
		err = git.DropStashes(d.Names)
	case pdk.IgnoredFiles:
		git.ReplaceIgnored(d.Names)
	case pdk.Resolutions:
		err = git.Abort()
	}
	d.add(git.Discarded)
	if d.mayBeOutdated(repo) {
		return errUntold
	}
	return err
}

func (d *discarding) discarder(dir string, repo *gitstate.Repository) (*gitstate.Discarder, error) {
	git, err := repo.NewDiscarder(dir, time.Now().Add(maxHistoryTime))
	if err != nil {
		return nil, err
	}
	for _, step := range d.Steps {
		for _, e := range step.Effects {
			if e.Git != nil && e.Git.Discard != nil && e.Git.Discard.What == pdk.Branches {
				git.Doomed = append(git.Doomed, e.Git.Discard.Names...)
			}
		}
	}
	return git, nil
}

func (d *discarding) add(gone gitstate.Discarded) {
	for _, name := range gone.Replaced {
		d.stake.Add(d.stakes().appraiser.Tree(name, loss.Everything()))
	}
	for _, name := range gone.Stored {
		d.stake.Note(name, loss.Work)
	}
	d.commits += gone.Commits
	for _, name := range gone.Written {
		d.changed(name)
	}
}

// changed leaves it to a person if git writes or removes a guarded file, or one under a rule.
func (d *discarding) changed(name string) {
	if d.Zones.IsSecret(name, false) || d.Zones.IsProtected(name, false) || d.Watched.Restricts(name, true) {
		d.err = errUntold
	}
}

func (d *discarding) newFiles(git *gitstate.Discarder, asked *pdk.Discard, top string) error {
	spares, err := git.Spares(asked)
	sel := loss.Selection{Filter: &pdk.Filter{}, Spares: func(name string, isDir bool) bool {
		isSpared := spares(name, isDir)
		if !isSpared && !isDir {
			d.changed(name)
		}
		return isSpared
	}}
	d.stake.Add(d.stakes().appraiser.Tree(top, sel))
	return err
}

// checkout appraises a linked work tree: its files, its index and its HEAD.
func (d *discarding) checkout(dir string, repo *gitstate.Repository) error {
	if len(d.Names) != 1 || !pdk.Known(d.Names[0]) {
		return errUntold
	}
	top := d.Files.Resolve(disk.Join(dir, d.Names[0])).Path
	if !d.mayNameWorkTree(top, repo) { // git refuses
		return nil
	}
	linked := d.finder().Find(top)
	isLinked := linked != nil && linked.Top == top && linked.Common == repo.Common && linked.Dir != linked.Common
	if !isLinked || repo.HasWorkTreeEnding(d.Names[0], top) {
		return errUntold
	}
	git, err := d.discarder(top, linked)
	if err != nil {
		return err
	}
	err = git.Restore(&pdk.Discard{Source: "HEAD", Staged: true})
	if branch, failed := linked.Branch(); branch == "" || failed != nil {
		err = errors.Join(err, git.Leave([]string{"HEAD"}, ""))
	}
	git.Written = nil
	d.add(git.Discarded)
	spares, failed := git.Spares(&pdk.Discard{Ignored: true})
	isCopy := func(name string, isDir bool) bool {
		return spares(name, isDir) || !isDir && repo.Top != top && haveSameContents(name, repo.Top+name[len(top):])
	}
	d.stake.Add(d.stakes().appraiser.Tree(top, loss.Selection{Filter: &pdk.Filter{}, Spares: isCopy}))
	if d.mayBeOutdated(linked) || d.Files.Lstat(top+"/.gitmodules") != nil {
		return errUntold
	}
	return errors.Join(err, failed)
}

// mayNameWorkTree reports whether the name, which leads to top, is or will be that of a linked work tree.
func (d *discarding) mayNameWorkTree(top string, repo *gitstate.Repository) bool {
	mayRelink := func(u update) bool { return u.Unstores }
	isListed := repo.HasWorkTreeEnding(path.Base(top), "") || repo.HasWorkTreeEnding(path.Base(d.Names[0]), "")
	return isListed || d.Files.Lstat(top+"/.git") != nil || d.changes.touches(top) || d.isDetached(d.step) || mayRunElsewhere(d.step) ||
		slices.ContainsFunc(d.updatesBefore(d.step, repo, d.stakes().order), mayRelink)
}

// pipedDiffs returns the pathspecs of each diff of the work tree that reaches the step's input.
func (d *discarding) pipedDiffs() (all [][]string) {
	for _, source := range d.Sources(steps.Holes(d.step.Input...), nil, nil) {
		for _, e := range source.Effects {
			if !showsStored(e) || e.Git.Contents.View != pdk.Changes {
				continue
			}
			shown := e.Git.Contents
			paths, revisions := slices.Clone(shown.Pathspecs), slices.Clone(shown.Revisions)
			for _, operand := range shown.Operands {
				if d.Files.Resolve(disk.Join(source.Dir, operand)).Info != nil {
					paths = append(paths, operand)
				} else {
					revisions = append(revisions, operand)
				}
			}
			if len(revisions) < 2 && !slices.ContainsFunc(revisions, isRange) {
				all = append(all, paths)
			}
		}
	}
	return all
}

func isRange(revision string) bool { return strings.Contains(revision, "..") }

// mayBeOutdated reports whether the rest of the call can put more at stake than there is now.
func (d *discarding) mayBeOutdated(repo *gitstate.Repository) bool {
	k := d.stakes()
	if d.isDetached(d.step) || mayRunElsewhere(d.step) {
		return true
	}
	if d.What == pdk.Stashes && (d.Loops || d.step.Parent != nil || strings.Count(d.Script, d.step.Text) > 1) { // it may run again, on the next stash
		return true
	}
	for _, u := range d.updatesBefore(d.step, repo, k.order) {
		if d.isOutdatedBy(u, repo) {
			return true
		}
	}
	bringsWork := func(m move) bool { return k.mayComeFirst(m.step, d.step) }
	changesFiles := d.changes.movesAnything && slices.ContainsFunc(k.moves, bringsWork) || d.changes.mayAlterIgnoring() ||
		d.What == pdk.NewFiles && slices.ContainsFunc(d.alterationsBefore(d.step, k.order), mayReachIgnoreFile)
	return d.What != pdk.Branches && (changesFiles || d.What == pdk.Stashes && len(d.alterationsBefore(d.step, k.order)) > 0)
}

// mayReachIgnoreFile leaves out a folder that goes whole, with all that it ignores.
func mayReachIgnoreFile(a alteration) bool {
	picksFiles := a.filter != nil && (!a.whole || !isWhole(a.filter))
	return mayBeIgnoreFile(a.path) || picksFiles && disk.Selects(a.filter, ".gitignore")
}

// hasChangedIgnoreFile reports whether a stash would change what is ignored.
func (d *discarding) hasChangedIgnoreFile(repo *gitstate.Repository) bool {
	git, err := d.discarder(repo.WorkTree, repo)
	if err == nil {
		err = git.Restore(&pdk.Discard{Names: []string{"*.gitignore"}, Source: "HEAD"})
	}
	return err != nil || len(git.Written) > 0
}

func (d *discarding) isOutdatedBy(u update, repo *gitstate.Repository) bool {
	switch {
	case d.What == pdk.Edits && d.Source == "": // whichever version git puts in the index, it has that
		return u.Unstores
	case d.What == pdk.Edits && len(u.Stages) > 0: // a new file that is staged goes with the index
		return true
	case d.What == pdk.NewFiles && u.Commits && d.hasChangedIgnoreFile(repo):
		return true
	case d.What != pdk.Branches:
		// Another version can have other files, and a new commit or stash is something more to lose.
		return u.Moves || u.Unstores || u.Commits && d.What != pdk.NewFiles || u.Branch != "" && d.Resets
	}
	mayBeDoomed := func(b currentBranch) bool { return !pdk.Known(b.name) || slices.Contains(d.Names, b.name) }
	createsDoomed := u.Branch != "" && mayBeDoomed(currentBranch{name: u.Branch})
	return createsDoomed || u.Commits && (u.elsewhere || slices.ContainsFunc(d.branchesAt(u.step, repo), mayBeDoomed))
}
