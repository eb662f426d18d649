package policy

import (
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// equivalents returns the other command lines that a step amounts to, for ask and deny rules.
func (j *judge) equivalents(step *steps.Step) [][]string {
	lines := slices.Clip(step.Equivalents)
	for _, e := range step.Effects {
		if e.Git != nil && e.Git.Push != nil {
			lines = append(lines, j.pushes(step, e.Git)...)
		}
	}
	return lines
}

// pushes returns a command line for each remote and branch that a push updates.
func (j *judge) pushes(step *steps.Step, git *pdk.Git) (lines [][]string) {
	push := git.Push
	anywhere := func() { lines = append(lines, slices.Concat(push.Words, []string{pdk.Name, pdk.Name})) }
	if step.Remote {
		anywhere()
		return lines
	}
	j.eachRepository(step, git, func(_ string, repo *gitstate.Repository) {
		if repo == nil { // the command may make it
			anywhere()
			return
		}
		for _, branch := range j.branchesAt(step, repo) {
			for _, to := range repo.Destinations(push, branch.name) {
				lines = append(lines, j.pushLines(push, to, branch.maybe && to.FromCurrent)...)
			}
		}
	}, anywhere)
	return lines
}

// pushLines spells a destination in the ways that a rule could. A hole at the end makes a rule ask and not deny.
func (j *judge) pushLines(push *pdk.Push, to gitstate.Destination, maybe bool) (lines [][]string) {
	words := slices.Clip(push.Words)
	if to.Force {
		words = append(words, "--force")
	}
	if to.Delete {
		words = append(words, "--delete")
	}
	ref := to.Ref
	if maybe {
		ref += pdk.Any
	}
	refs := slices.DeleteFunc([]string{ref, "refs/heads/" + ref, "HEAD:" + ref}, func(ref string) bool { return !j.mayBeInRule(ref) })
	for _, remote := range to.Remotes {
		lines = append(lines, slices.Concat(words, []string{remote}))
		for _, ref := range refs {
			lines = append(lines, slices.Concat(words, []string{remote, ref}))
		}
	}
	return lines
}

// mayBeInRule spares a push of a thousand branches from being parsed for each.
func (j *judge) mayBeInRule(word string) bool {
	return slices.ContainsFunc(j.rules, func(r *Rule) bool {
		return r.Verdict != Allow && (r.Wildcard != "" || strings.Contains(r.Command, pdk.Prefix(word)))
	})
}

// A currentBranch is one that is current when a step runs, or with maybe that can be.
type currentBranch struct {
	name  string
	maybe bool
}

func (j *judge) branchesAt(step *steps.Step, repo *gitstate.Repository) []currentBranch {
	now, err := repo.Branch()
	if err != nil {
		now = pdk.Name
	}
	order := sync.OnceValue(j.Order)
	branches, unordered := []currentBranch{{name: now}}, []currentBranch{}
	for _, u := range j.updatesBefore(step, repo, order) {
		switch {
		case u.Branch == "" || u.elsewhere:
		case u.Earlier && order().Guards(u.step, step) && !repo.MayTrack(disk.Join(u.Dir, u.Branch)):
			// Were there such a file, `git checkout` could restore it and stay on the branch.
			branches = []currentBranch{{name: u.Branch}}
		case u.Earlier:
			branches = append(branches, currentBranch{name: u.Branch})
		default:
			unordered = append(unordered, currentBranch{name: u.Branch})
		}
	}
	branches = append(branches, unordered...)
	for i := range branches {
		branches[i].maybe = len(branches) > 1
	}
	return branches
}
