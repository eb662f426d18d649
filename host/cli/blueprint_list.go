package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

// A trustedPlugin is a trust, and how its plugin is now.
type trustedPlugin struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Dir     string `json:"dir"`
	Digest  string `json:"digest"`
	Follow  bool   `json:"follow"`
	// Problem says why it is not vouched for, and what to do.
	Problem       string `json:"problem,omitempty"`
	cause, remedy string
}

func (p *place) trustedPlugins() ([]trustedPlugin, error) {
	trusted, err := blueprint.Trusted(disk.ReadSettings, p.dirs)
	all := []trustedPlugin{}
	for _, t := range trusted {
		place := t.Places(disk.ReadSettings, p.dirs)[0]
		entry, argument := trustedPlugin{Name: t.Name, Version: t.Version, Dir: place.Dir, Digest: place.Digest, Follow: t.Follow}, t.Dir
		if t.Install != nil {
			argument = t.Name
		}
		switch plugin, err := place.Verified(); {
		case err == nil:
			entry.Version = plugin.Version
		case plugin == nil:
			entry.cause = fmt.Sprintf("It cannot be read (%v).", err)
			entry.remedy = "Run `cchost blueprint trust --revoke " + argument + "`."
		default:
			changes := blueprint.SnapshotOf(p.dirs, place.Digest).Changes(plugin)
			entry.cause = fmt.Sprintf("It has changed since it was trusted (%s).", text.Clip(strings.Join(changes, ", "), 200))
			entry.remedy = "Review it with `cchost blueprint trust " + argument + "`."
		}
		entry.Problem = strings.TrimSpace(entry.cause + " " + entry.remedy)
		all = append(all, entry)
	}
	return all, err
}

func (p *place) listTrusted(asJSON bool) error {
	plugins, err := p.trustedPlugins()
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(plugins)
	case len(plugins) == 0:
		say("No plugin is trusted.")
	}
	for _, plugin := range plugins {
		state := "As it was trusted."
		if plugin.Follow {
			state = "Follows its marketplace."
		}
		say("%s", bold.Styled(text.Printable(strings.TrimSpace(plugin.Name+" "+plugin.Version))))
		row("folder", plugin.Dir)
		row("state", cmp.Or(plugin.Problem, state))
	}
	p.mentionPlugins()
	return nil
}

// untrustedPlugins returns the installed plugins that can be read, and that the user has never trusted.
func (p *place) untrustedPlugins() (found []candidate) {
	installs, _ := p.installedPlugins() // this is only advice
	trusted, _ := blueprint.Trusted(disk.ReadSettings, p.dirs)
	for _, install := range slices.CompactFunc(installs, func(a, b blueprint.Install) bool { return a.ID == b.ID }) {
		if c, err := p.candidateFor(install); err == nil && !slices.ContainsFunc(trusted, c.trust.Replaces) {
			found = append(found, c)
		}
	}
	return found
}

// mentionPlugins names the installed plugins that would gain from being trusted.
func (p *place) mentionPlugins() {
	for _, c := range p.untrustedPlugins() {
		gain := len(slices.DeleteFunc(p.engine.Preview(c.trust, c.plugin), func(r engine.BlockReport) bool { return r.Outcome != engine.ByProvenance }))
		if gain > 0 {
			say("The plugin %s has %s that could run without asking. Review with `cchost blueprint trust %[1]s`.", text.Printable(c.trust.Name), count(gain, "block"))
		}
	}
}
