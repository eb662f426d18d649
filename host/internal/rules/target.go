package rules

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/config"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
	"cchost/pdk"
	"cchost/pdk/gitname"
)

// A target limits a rule to what some findings act on.
type target struct{ config.Target }

// targetFit returns the best that a rule can fit a finding, for its target.
func (r *Rule) targetFit(f *finding.Finding) policy.Fit {
	switch {
	case r.target == nil:
		return policy.ExactFit
	case !r.restricts():
		if r.target.coversAll(f) {
			return policy.ExactFit
		}
	case len(f.Targets) > 0:
		return r.target.touches(f.Targets)
	case f.Kind == pdk.Unknown && r.Scope != policy.OnTarget: // there is no telling what it acts on
		return policy.PossibleFit
	}
	return policy.NoFit
}

// coversAll reports whether a finding has targets of the kind that is meant, and all of them are known to fit.
func (t *target) coversAll(f *finding.Finding) bool {
	kind, found := t.kindMeant(f), false
	for _, named := range f.Targets {
		if named.Kind != kind {
			continue
		}
		if found = true; named.Unknown || !t.allows(named) {
			return false
		}
	}
	return found
}

// kindMeant keeps a database from passing for a host, and the other way round.
func (t *target) kindMeant(f *finding.Finding) pdk.TargetKind {
	other := slices.IndexFunc(f.Targets, func(named finding.Target) bool { return !isHost(named) })
	isAboutHost := t.LooksLikeHost() || f.Kind == pdk.Fetch || f.Kind == pdk.Send
	switch {
	case t.Kind != "":
		return t.Kind
	case other < 0, isAboutHost && slices.ContainsFunc(f.Targets, isHost):
		return pdk.HostTarget
	}
	return f.Targets[other].Kind
}

func isHost(named finding.Target) bool { return named.Kind == pdk.HostTarget }

// touches returns how surely one of the targets is among those of an ask or deny rule.
func (t *target) touches(targets []finding.Target) policy.Fit {
	best := policy.NoFit
	for _, named := range targets {
		isOtherKind := t.Kind != "" && named.Kind != t.Kind
		isBesideHost := t.LooksLikeHost() && !isHost(named) && slices.ContainsFunc(targets, isHost)
		switch {
		case isOtherKind:
		case !named.Unknown && t.restricts(named):
			best = max(best, unless(named.Maybe, policy.ExactFit))
		case named.Unknown && !isBesideHost:
			best = max(best, policy.PossibleFit)
		}
	}
	return best
}

// leadingStar is one that stands for the labels before a domain.
var leadingStar = text.Regexp(`(^|[{,])\*\.`)

// allows keeps a star within one label of a host, and lets only "*." at the start stand for several.
func (t *target) allows(named finding.Target) bool {
	if !isHost(named) || t.Glob == "*" {
		return matchName(t.glob(named.Kind), named.Name)
	}
	glob := leadingStar().ReplaceAllString(t.glob(named.Kind), "$1*.**.")
	return doublestar.MatchUnvalidated(strings.ReplaceAll(glob, ".", "/"), strings.ReplaceAll(named.Name, ".", "/"))
}

// restricts errs the other way: a star stands for anything, letter case does not count, and a tag goes by its short name too.
func (t *target) restricts(named finding.Target) bool {
	glob, name := strings.ToLower(t.glob(named.Kind)), strings.ToLower(named.Name)
	return matchName(glob, name) || named.Kind == pdk.BranchTarget && matchName(glob, strings.TrimPrefix(name, gitname.Tags))
}

// glob returns the pattern, spelled as the targets of a kind are.
func (t *target) glob(kind pdk.TargetKind) string {
	switch kind {
	case pdk.BranchTarget:
		return strings.ReplaceAll(t.Glob, "refs/heads/", "")
	case pdk.HostTarget:
		if address, err := netip.ParseAddr(strings.Trim(t.Glob, "[]")); err == nil {
			return address.Unmap().String()
		}
		return strings.TrimSuffix(strings.ToLower(t.Glob), ".")
	}
	return t.Glob
}

// matchName lets a star cross slashes, as it does in a refspec.
func matchName(glob, name string) bool {
	return doublestar.MatchUnvalidated(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
}
