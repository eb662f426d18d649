package facts

import (
	"slices"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A Push is one place that a push updates.
type Push struct {
	gitstate.Destination
	// Maybe says that it depends on which branch is current by then.
	Maybe bool
	// Unsettled says that an earlier step may change what it was worked out from.
	Unsettled bool
}

// Pushes returns where a step's push goes. anywhere says that it may also go elsewhere.
func (s *Survey) Pushes(step *steps.Step, git *pdk.Git) (pushes []Push, anywhere bool) {
	if step.Remote {
		return nil, true
	}
	s.eachRepository(step, git, func(_ string, repo *gitstate.Repository) {
		if repo == nil { // the command may make it
			anywhere = true
			return
		}
		earlier := s.changesBefore(step, repo)
		for _, branch := range s.branchesAt(step, repo) {
			for _, to := range repo.Destinations(git.Push, branch.name) {
				isUnsettled := earlier.settings || earlier.refs && to.FromRefs || earlier.unknown && to.FromCurrent
				pushes = append(pushes, Push{to, branch.maybe && to.FromCurrent, isUnsettled})
			}
		}
	}, func() { anywhere = true })
	return pushes, anywhere
}

// earlierChanges says what the steps before a push may have changed. unknown is one that is not understood, such as an alias.
type earlierChanges struct{ settings, refs, unknown bool }

func (s *Survey) changesBefore(step *steps.Step, repo *gitstate.Repository) (earlier earlierChanges) {
	order := sync.OnceValue(s.Order)
	for _, u := range s.updatesBefore(step, repo, order) {
		earlier.settings = earlier.settings || u.Branch == anyUpdate.Branch
		onlyStores := u.Branch == "" && (u.Stages != nil || u.Commits && !u.Moves)
		earlier.refs = earlier.refs || !onlyStores
	}
	earlier.unknown = slices.ContainsFunc(s.Steps, func(other *steps.Step) bool {
		return other.Does(pdk.Unknown) && mayComeFirst(other, step, order)
	})
	return earlier
}

// A currentBranch is one that is current when a step runs, or with maybe that can be.
type currentBranch struct {
	name  string
	maybe bool
}

func (s *Survey) branchesAt(step *steps.Step, repo *gitstate.Repository) []currentBranch {
	now, err := repo.Branch()
	if err != nil {
		now = pdk.Name
	}
	order := sync.OnceValue(s.Order)
	branches, unordered := []currentBranch{{name: now}}, []currentBranch{}
	for _, u := range s.updatesBefore(step, repo, order) {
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
