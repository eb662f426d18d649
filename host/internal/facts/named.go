package facts

import (
	"slices"

	"cchost/host/internal/finding"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// Limits on the targets that a finding names.
const (
	maxNamed    = 16
	maxNameSize = 200
)

// named returns what the effect acts on, other than files. Only the host can tell where a push goes.
func (a *assessment) named() (named []finding.Target) {
	add := func(kind pdk.TargetKind, name string) {
		target := finding.Target{Kind: kind, Name: text.Line(a.Show(name), maxNameSize), Unknown: !pdk.Known(name)}
		if len(named) == maxNamed {
			target = finding.Target{Kind: kind, Name: a.Show(pdk.Any), Unknown: true}
		}
		if len(named) <= maxNamed && !slices.Contains(named, target) {
			named = append(named, target)
		}
	}
	for _, target := range a.effect.Targets {
		add(target.Kind, target.Name)
	}
	if git := a.effect.Git; git != nil && git.Push != nil {
		pushes, anywhere := a.Pushes(a.step, git)
		for _, push := range pushes {
			add(pdk.BranchTarget, push.Ref)
		}
		if anywhere {
			add(pdk.BranchTarget, pdk.Any)
		}
	}
	return named
}
