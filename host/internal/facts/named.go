package facts

import (
	"net/netip"
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/host/internal/text"
	"cchost/pdk"
	"cchost/pdk/gitname"
)

// Limits on the targets that a finding names.
const (
	maxNamed    = 16
	maxNameSize = 200
)

// named returns what the effect acts on, other than files.
func (a *assessment) named() (named []finding.Target) {
	add := func(target finding.Target) {
		if len(named) >= maxNamed {
			target = a.target(target.Kind, pdk.Any)
		}
		if !slices.Contains(named, target) {
			named = append(named, target)
		}
	}
	effect := a.effect
	push := slices.IndexFunc(a.step.Effects, func(e pdk.Effect) bool { return e.Git != nil && e.Git.Push != nil })
	// Forcing and deleting are effects of their own, on the same branches. Only the host can tell which those are.
	if push >= 0 && effect.Kind == pdk.Service {
		effect = &a.step.Effects[push]
		for _, target := range a.pushed(effect.Git) {
			add(target)
		}
	}
	for _, target := range effect.Targets {
		add(a.target(target.Kind, target.Name))
	}
	return named
}

func (a *assessment) target(kind pdk.TargetKind, name string) finding.Target {
	isKnown := pdk.Known(name)
	if kind == pdk.HostTarget && isKnown {
		name, isKnown = plainHost(name)
	}
	shown := text.Line(a.Show(name), maxNameSize)
	return finding.Target{Kind: kind, Name: shown, Unknown: !isKnown || shown != name}
}

var (
	hostName   = text.Regexp(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	numericEnd = text.Regexp(`(^|\.)(\d+|0x[0-9a-f]*)$`)
)

// plainHost returns a host's one spelling. An international name, a list, or an address such as 0x7f.1 has none here.
func plainHost(host string) (_ string, ok bool) {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.Unmap().String(), true
	}
	if strings.HasPrefix(host, "/") && !strings.Contains(host, ",") { // a socket
		return "localhost", true
	}
	name := strings.TrimSuffix(strings.ToLower(host), ".")
	isASCII := len(strings.ToLower(host)) == len(host) && hostName().MatchString(name)
	if !isASCII || numericEnd().MatchString(name) {
		return host, false
	}
	return name, true
}

func (a *assessment) pushed(git *pdk.Git) (targets []finding.Target) {
	pushes, anywhere := a.Pushes(a.step, git)
	for _, push := range pushes {
		name := push.Ref
		if push.Tag {
			name = gitname.Tags + name
		}
		target := a.target(pdk.BranchTarget, name)
		target.Maybe = push.Maybe
		if targets = append(targets, target); push.WithTags {
			targets = append(targets, a.target(pdk.BranchTarget, gitname.AllTags))
		}
		anywhere = anywhere || push.Unsettled
	}
	if anywhere {
		targets = append(targets, a.target(pdk.BranchTarget, pdk.Any))
	}
	return targets
}
