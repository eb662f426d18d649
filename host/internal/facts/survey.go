// Package facts finds out what a call's effects come to on this disk, and makes findings of them. It knows no verdicts.
//
//   - effect.go makes findings of an effect. target.go says what its paths can be, and condition.go whether it applies.
//   - read.go, write.go, transfer.go, delete.go and run.go give the class for one path, and reach.go and search.go go through trees.
//   - settings.go, stored.go and gitconfig.go find the secrets that no path gives away.
//   - stake.go, overwrite.go and discard.go tell what a delete, a write or git would lose.
//   - changes.go, pending.go and flow.go add what steps do to each other.
//   - uncommitted.go compares manifests with HEAD, owntools.go finds the project's installed tools, and newworktree.go places work trees.
//   - answers.go and revise.go answer the checkers' questions, and named.go says what effects act on.
//   - scripts.go and scriptwrites.go give the text of the scripts that a call runs, and scriptfindings.go says what counts in them.
//   - obey.go, detached.go and failure.go add what scratch, a later call or a failed substitution can make of a step.
//
// Beneath it, disk resolves and walks paths, zone tells where they lie, watch has those that rules name,
// gitstate reads repositories, loss tells what a file is worth, and journal remembers who wrote a scratch file.
package facts

import (
	"path"
	"slices"
	"strings"
	"time"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/watch"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Surroundings is what one call is looked at in.
type Surroundings struct {
	// Dir is the call's folder.
	Dir     string
	Files   *disk.Resolver
	Zones   *zone.Map
	Watched *watch.List
	Index   *disk.Index
	// Session has what the agent's earlier calls made. It may be nil.
	Session *loss.Session
}

// IsPlanFile reports whether a path lies in the agent's folder for plans. That may be
// the project's choice, so it must not open guarded files or the project's top folder to change.
func (s Surroundings) IsPlanFile(name, planDir string) bool {
	place, dir := s.Files.Resolve(disk.Join(s.Dir, name)), s.Files.Resolve(planDir).Path
	isProtected := s.Zones.IsProtectedByName(place.Path) && !strings.Contains(path.Base(dir), "plan")
	isGuarded := isProtected || s.Zones.LeadsToSecret(name, place) || s.Watched.Restricts(place.Path, true)
	return path.Dir(place.Path) == dir && dir != s.Zones.Project && !isGuarded
}

// A Survey is the facts of one call. Later stages may ask it questions.
type Survey struct {
	Surroundings
	*steps.Analysis

	changes changes
	flows   map[*steps.Step]*flow
	atStake *stakes
	// scripts is nil unless the call's scripts are followed.
	scripts *Scripts
	// resolved counts the targets so far.
	resolved int
	// historyDeadline ends all searches of git's objects, counted from the first.
	historyDeadline time.Time
}

// NewSurvey starts on a call's steps. If a limit is met on the way, that is noted in the analysis.
func NewSurvey(analysis *steps.Analysis, around Surroundings) *Survey {
	s := &Survey{Surroundings: around, Analysis: analysis}
	s.planChanges()
	return s
}

// Findings returns those of each step, in the order of the steps.
func (s *Survey) Findings() [][]*finding.Finding {
	all := make([][]*finding.Finding, len(s.Steps))
	for i, step := range s.Steps {
		all[i] = s.findings(step)
	}
	if s.atStake != nil {
		s.atStake.weigh(s.atStake.risks)
	}
	// What flows between steps is known only now.
	for i, step := range s.Steps {
		all[i] = slices.Concat(all[i], s.flowFindings(step), s.rewriteFindings(step))
	}
	return all
}

// Interference returns a finding if the command creates a file that its own wildcards were taken not to match, and otherwise nil.
func (s *Survey) Interference() *finding.Finding {
	name := s.changes.unforeseenFile(s.Analysis)
	if name == "" {
		return nil
	}
	return &finding.Finding{
		ID: finding.Unpredictable, Kind: pdk.Unknown, Class: finding.Other, Blind: true,
		Phrase: "creates " + s.ShowPath(name) + ", which can change what its own wildcards or listings yield",
	}
}

// ShowPath returns a resolved path, which may have holes, as people would write it.
func (s *Survey) ShowPath(name string) string { return s.Show(s.Zones.Show(name)) }
