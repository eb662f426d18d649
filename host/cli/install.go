package cli

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/store"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
	"cchost/registry"
)

const indexUsage = "look only in this `index`: a configured name, an address or a folder"

type installer struct {
	*catalog
	yes, downgrade, pin bool
	indexes             []string
}

func (i *installer) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&i.yes, "yes", "y", false, "consent without a question")
	cmd.Flags().StringArrayVar(&i.indexes, "index", nil, indexUsage)
}

// each goes on after a failure, and reports them all.
func each(names []string, do func(name string) error) error {
	var errs []error
	for _, name := range names {
		errs = append(errs, do(name))
	}
	return errors.Join(errs...)
}

func installCommand() *cobra.Command {
	var i installer
	cmd := &cobra.Command{
		Use:   "install [CHECKER...]",
		Short: "Install checkers, or with no argument those that checkers.toml pins",
		Example: `  cchost install gh-checker
  cchost install restic-checker@0.1.0 --pin
  cchost install registry.example.com/team/acme-checker:1.2.0
  cchost install ./acme-checker`,
		RunE: run(func(p *place, args []string) error {
			if i.catalog = p.catalog(i.indexes); i.pin && p.project == "" {
				return errNoProject
			}
			if len(args) > 0 {
				return each(args, i.install)
			}
			pins := i.pins()
			if len(pins) == 0 && i.config.Err == nil {
				say("No checkers.toml pins a checker. Name one, or find one with `cchost search`.")
			}
			return errors.Join(i.config.Err, each(slices.Sorted(maps.Keys(pins)), func(name string) error { return i.installPinned(name, pins[name]) }))
		}),
	}
	i.flags(cmd)
	cmd.Flags().BoolVar(&i.downgrade, "downgrade", false, "accept an older version than the installed one")
	cmd.Flags().BoolVar(&i.pin, "pin", false, "pin it in the project's checkers.toml")
	return cmd
}

func (p *place) state() (*store.State, error) { return store.Load(disk.ReadSettings, p.dirs.Data) }

func (i *installer) install(target string) error {
	if name, version, _ := strings.Cut(target, "@"); store.IsBundled(i.engine.Checkers, name) {
		if i.pin {
			return fmt.Errorf("%s ships with cchost, so it cannot be pinned", name)
		}
		return i.restore(name, version)
	}
	state, err := i.state()
	if err != nil {
		return err
	}
	c, err := i.candidate(target, state)
	if err != nil {
		return err
	}
	c.Chosen = c.Chosen || i.downgrade
	if err := i.commit(c); err != nil || !i.pin {
		return err
	}
	pin := config.Pin{Version: c.Version, Digest: c.Digest, Source: c.Source}
	if isPath(c.Source) {
		if pin.Source, _ = filepath.Rel(i.project, c.Source); !isPath(pin.Source) {
			pin.Source = "./" + pin.Source
		}
	} else if c.Source != "" && c.Source == registry.Untagged(c.Source) {
		pin.Source += ":" + c.Version
	}
	name := path.Join(i.project, config.FileName)
	if err := config.SetPin(name, c.Name, pin, anyID); err != nil {
		return err
	}
	say("Pinned it in %s.", text.Printable(name))
	return nil
}

func (i *installer) installPinned(name string, pin config.Pin) error {
	state, err := i.state()
	if err != nil {
		return err
	}
	if r := state.Checkers[name]; r != nil && r.Digest == pin.Digest {
		if _, damaged := state.Open(disk.ReadSettings, name); damaged == nil {
			say("%s %s is already installed.", name, r.Version)
			return nil
		}
	}
	target := pin.Source
	if target == "" {
		target = name + "@" + pin.Version
	}
	c, err := i.candidate(target, state)
	if err != nil {
		return err
	}
	if c.Name != name || c.Version != pin.Version || c.Digest != pin.Digest {
		return fmt.Errorf("%s is pinned to %s with %s, but %s is %s %s with %s", name, pin.Version, pin.Digest, target, c.Name, c.Version, c.Digest)
	}
	c.Chosen = i.downgrade // the file may be a stranger's
	return i.commit(c)
}

// commit installs a verified package, with the user's consent where it claims more than it has.
func (i *installer) commit(c store.Candidate) error {
	var plan *store.Plan
	var damage error
	err := store.Change(i.dirs.Data, func(state *store.State) (err error) {
		if plan, err = state.Plan(c, i.engine.Checkers); err != nil {
			return err
		}
		// Nobody vouches for a local package, so each new one is shown.
		if plan.NeedsConsent() || c.Publisher == "" && plan.Previous.Digest != c.Digest {
			describe(plan)
			if !i.yes && !confirm("Install it?") {
				return fmt.Errorf("%s was not installed. Use --yes to consent without a question", c.Name)
			}
		}
		if err := i.engine.Checkers.Try(c.Archive); err != nil {
			return fmt.Errorf("%s was not installed, because it does not work: %w", c.Name, err)
		}
		if plan.Previous != nil {
			_, damage = state.Open(disk.ReadSettings, c.Name)
		}
		return state.Apply(plan)
	})
	switch {
	case err != nil:
		return err
	case plan.Previous == nil:
		say("Installed %s %s.", c.Name, c.Version)
	case plan.Previous.Digest == c.Digest && damage != nil:
		say("Repaired %s %s.", c.Name, c.Version)
	case plan.Previous.Digest == c.Digest:
		say("%s %s is already installed.", c.Name, c.Version)
	default:
		say("Replaced %s %s with %s.", c.Name, plan.Previous.Version, c.Version)
	}
	return i.tellTaken(&c.Package)
}

// tellTaken names the programs of a checker that another has taken over.
func (i *installer) tellTaken(p *pack.Package) error {
	state, err := i.state()
	if err != nil {
		return err
	}
	owners := state.Owners()
	for _, command := range slices.Sorted(maps.Keys(p.Programs)) {
		if owner := owners[command]; owner != "" && owner != p.Name {
			say("%s stays with %s, until that is removed.", command, owner)
		}
	}
	return nil
}

func describe(plan *store.Plan) {
	say("%s %s  %s", bold.Styled(plan.Name), plan.Version, plan.Summary)
	row("publisher", store.DescribePublisher(plan.Publisher))
	row("digest", plan.Digest)
	row("programs", strings.Join(slices.Sorted(maps.Keys(plan.Programs)), " "))
	if plan.Previous != nil && len(plan.Claims) > 0 {
		row("new", strings.Join(plan.Claims, " "))
	}
	for _, command := range slices.Sorted(maps.Keys(plan.Takeovers)) {
		row("takes over", command+" from "+plan.Takeovers[command])
	}
	for _, ask := range plan.Asks {
		if plan.Previous != nil && slices.Contains(plan.NewAsks, ask) {
			ask += " (new)"
		}
		row("asks for", string(ask))
	}
	say("It runs in a sandbox, but cchost will believe what it says of these programs.")
}

// restore brings back a bundled checker.
func (i *installer) restore(name, version string) error {
	all := i.engine.Checkers.Checkers()
	c := all[slices.IndexFunc(all, func(c *sandbox.Checker) bool { return c.Name == name })]
	if version != "" && strings.TrimPrefix(version, "v") != c.Version {
		return fmt.Errorf("%s ships with cchost, at version %s", name, c.Version)
	}
	removed := false
	err := store.Change(i.dirs.Data, func(state *store.State) error {
		removed = slices.Contains(state.Removed, name)
		state.Removed = slices.DeleteFunc(state.Removed, func(other string) bool { return other == name })
		return nil
	})
	switch {
	case err != nil:
		return err
	case removed:
		say("Installed %s, which ships with cchost.", name)
	default:
		say("%s is already installed: it ships with cchost.", name)
	}
	return i.tellTaken(&c.Package)
}
