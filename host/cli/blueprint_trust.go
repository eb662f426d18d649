package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/agents/claude"
	"cchost/host/internal/blueprint"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

func blueprintTrustCommand(asJSON *bool) *cobra.Command {
	var yes, follow, revoke, list bool
	cmd := &cobra.Command{
		Use:     "trust PLUGIN|DIR",
		Short:   "Show what a plugin would run without asking, and trust it as it is now",
		Example: "  cchost blueprint trust demo@acme --follow\n  cchost blueprint trust .\n  cchost blueprint trust --revoke demo",
		Args:    cobra.MaximumNArgs(1),
		RunE: run(func(p *place, args []string) error {
			switch {
			case list:
				return p.listTrusted(*asJSON)
			case len(args) == 0:
				return errors.New("name an installed plugin, or a folder; `cchost blueprint list` shows what is trusted")
			case revoke:
				return p.revokePlugin(args[0])
			case *asJSON:
				return p.trustAsJSON(args[0], yes, follow)
			}
			return p.trustPlugins(args[0], yes, follow)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask for confirmation")
	cmd.Flags().BoolVar(&follow, "follow", false, "also trust the updates that the agent installs from the same marketplace")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw the trust")
	cmd.Flags().BoolVar(&list, "list", false, "list what is trusted")
	cmd.MarkFlagsMutuallyExclusive("follow", "revoke", "list")
	return cmd
}

// A candidate is a plugin as it is now, and the trust that would pin it.
type candidate struct {
	plugin *blueprint.Plugin
	trust  blueprint.Trust
}

func (p *place) installedPlugins() ([]blueprint.Install, error) {
	return blueprint.Installed(disk.ReadSettings, path.Clean(disk.Join(p.dir, claude.ConfigDir(p.env))))
}

func (p *place) candidateFor(install blueprint.Install) (candidate, error) {
	plugin, err := blueprint.Read(disk.ReadSettings, install.Dirs()[0])
	if err != nil {
		return candidate{}, err
	}
	return candidate{plugin, blueprint.NewTrust(plugin, &install, p.env.Home)}, nil
}

// isNamed reports whether a plugin's name is that, with or without its marketplace.
func isNamed(full, name string) bool { return full == name || strings.HasPrefix(full, name+"@") }

// findPlugins takes the name of an installed plugin, or else a folder.
func (p *place) findPlugins(name string) (found []candidate, err error) {
	installs, installsErr := p.installedPlugins()
	named := slices.DeleteFunc(slices.Clone(installs), func(i blueprint.Install) bool { return !isNamed(i.ID, name) })
	if len(named) > 0 {
		if last := named[len(named)-1]; last.ID != named[0].ID {
			return nil, fmt.Errorf("%s could be %s or %s: give the whole name", name, named[0].ID, last.ID)
		}
		c, err := p.candidateFor(named[0])
		return []candidate{c}, err
	}
	if _, err := os.Stat(name); err != nil && !strings.Contains(name, "/") {
		return nil, errors.Join(fmt.Errorf("%q is neither an installed plugin nor a folder", name), installsErr)
	}
	plugins, err := readPlugins(blueprint.Read, name)
	for _, plugin := range plugins {
		var install *blueprint.Install
		for _, i := range installs {
			if slices.ContainsFunc(i.Dirs(), func(dir string) bool { return new(disk.Resolver).Resolve(dir).Path == plugin.Dir }) {
				install = &i
			}
		}
		found = append(found, candidate{plugin, blueprint.NewTrust(plugin, install, p.env.Home)})
	}
	return found, err
}

// proposeTrust returns the plugins that the name stands for, and what is trusted so far.
func (p *place) proposeTrust(name string, follow bool) ([]candidate, []blueprint.Trust, error) {
	candidates, err := p.findPlugins(name)
	if err != nil {
		return nil, nil, err
	}
	for i, c := range candidates {
		if candidates[i].trust.Follow = follow; follow && c.trust.Install == nil {
			return nil, nil, fmt.Errorf("--follow is for plugins that the agent has installed from a marketplace, and %s is only a folder", c.plugin.Dir)
		}
	}
	trusted, err := blueprint.Trusted(disk.ReadSettings, p.dirs)
	return candidates, trusted, err
}

func (p *place) trustPlugins(name string, yes, follow bool) error {
	candidates, trusted, err := p.proposeTrust(name, follow)
	if err != nil {
		return err
	}
	for _, c := range candidates {
		p.showPlugin(c, p.lastTrusted(c, trusted))
	}
	if follow {
		say("With --follow, whoever can publish to the marketplace can change all of this without your seeing it.")
	}
	if !yes && !confirm("Trust it?") {
		say("Nothing was trusted. Use --yes to confirm without a question.")
		return errQuiet
	}
	for _, c := range candidates {
		if err := blueprint.Grant(p.dirs, c.trust, c.plugin); err != nil {
			return err
		}
		say("Trusted %s. Undo it with `cchost blueprint trust --revoke %[1]s`.", text.Printable(c.trust.Name))
	}
	return nil
}

// trustAsJSON asks no question: without yes it only shows.
func (p *place) trustAsJSON(name string, yes, follow bool) error {
	candidates, trusted, err := p.proposeTrust(name, follow)
	if err != nil {
		return err
	}
	var plugins []map[string]any
	for _, c := range candidates {
		blocks, changes := []map[string]any{}, append([]string{}, p.lastTrusted(c, trusted).Changes(c.plugin)...)
		for _, r := range p.engine.Preview(c.trust, c.plugin) {
			blocks = append(blocks, map[string]any{"source": r.Source(), "text": r.Text, "outcome": r.Outcome, "reason": r.Reason})
		}
		plugins = append(plugins, map[string]any{"name": c.trust.Name, "dir": c.trust.Dir, "digest": c.trust.Digest, "changes": changes, "blocks": blocks})
		if yes {
			if err := blueprint.Grant(p.dirs, c.trust, c.plugin); err != nil {
				return err
			}
		}
	}
	if err := printJSON(map[string]any{"trusted": yes, "plugins": plugins}); err != nil || yes {
		return err
	}
	return errQuiet
}

// lastTrusted returns what was in the plugin when it was trusted before, if it was.
func (p *place) lastTrusted(c candidate, trusted []blueprint.Trust) blueprint.Snapshot {
	if i := slices.IndexFunc(trusted, c.trust.Replaces); i >= 0 {
		return blueprint.SnapshotOf(p.dirs, trusted[i].Places(disk.ReadSettings, p.dirs)[0].Digest)
	}
	return blueprint.Snapshot{}
}

// showPlugin prints all that the trust would let run, or only what is new since an earlier one.
func (p *place) showPlugin(c candidate, earlier blueprint.Snapshot) {
	say("%s, in %s", bold.Styled(text.Printable(strings.TrimSpace(c.trust.Name+" "+c.trust.Version))), text.Printable(c.plugin.Dir))
	if changes := earlier.Changes(c.plugin); earlier.Files != nil {
		say("Since it was trusted, %s changed. Only the blocks that are new are shown.", count(len(changes), "file"))
		for _, change := range changes {
			say("  %s", text.Printable(change))
		}
	}
	counts := map[engine.Outcome]int{}
	for _, r := range p.engine.Preview(c.trust, c.plugin) {
		if counts[r.Outcome]++; !r.Vouched || earlier.Has(r.Block) {
			continue
		}
		note := "would run without asking"
		if r.Outcome == engine.Gated {
			note = "would still ask, though its other statements may run on their own: " + r.Reason
		}
		say("\n%s  %s", bold.Styled(text.Printable(r.Source())), faint.Styled(text.Printable(note)))
		for line := range strings.Lines(r.Text) {
			say("    %s", text.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
		}
	}
	say("\n%s would newly run without asking, %d already do, and %d would still ask.", count(counts[engine.ByProvenance], "block"),
		counts[engine.ByShape]+counts[engine.ByBoth], counts[engine.Gated]+counts[engine.LeftOver])
	say("They can run the plugin's scripts, which cchost does not judge. Any change to its %s ends the trust.", count(len(c.plugin.Files), "file"))
	drifts, _ := c.plugin.Drift()
	if slices.ContainsFunc(drifts, func(d blueprint.Drift) bool { return d.Unfounded }) {
		say("Its manifest lists text that its Markdown does not bear out. That does not count.")
	}
}

func (p *place) revokePlugin(name string) error {
	dir := new(disk.Resolver).Resolve(disk.Join(p.dir, name)).Path
	dirs, _ := blueprint.Find(dir) // it may be gone
	var revoked []string
	err := blueprint.Change(p.dirs, func(all []blueprint.Trust) []blueprint.Trust {
		return slices.DeleteFunc(all, func(t blueprint.Trust) bool {
			meant := isNamed(t.Name, name) || t.Project == dir || slices.Contains(append(dirs, dir), new(disk.Resolver).Resolve(t.Dir).Path)
			if meant {
				revoked = append(revoked, t.Name)
			}
			return meant
		})
	})
	if err == nil && revoked == nil {
		return fmt.Errorf("%q is not trusted; `cchost blueprint list` shows what is", name)
	} else if err == nil {
		say("Not trusted any more: %s.", text.Printable(strings.Join(revoked, ", ")))
	}
	return err
}
