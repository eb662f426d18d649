package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

var errNoProject = errors.New("the home folder, or one above it, is not a project: run this inside one")

func trustCommand() *cobra.Command {
	var yes, onlyConfig, revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let the agent edit this project and run its code without asking",
		Long: "Let the agent edit this project and run its builds, tests and scripts without asking, " +
			"and let the project's checkers.toml loosen your settings until it changes. Dangers are still asked about.",
		Example: "  cchost trust\n  cchost trust --config\n  cchost trust --revoke",
		Args:    noArgs,
		RunE: run(func(p *place, _ []string) error {
			if p.project == "" {
				return errNoProject
			}
			if !revoke {
				return p.trust(yes, onlyConfig)
			}
			if err := config.ChangeTrust(p.dirs, p.project, func(g *config.Grant) { *g = config.Grant{} }); err != nil {
				return err
			}
			say("%s is not trusted any more.", text.Printable(p.project))
			return nil
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask for confirmation")
	cmd.Flags().BoolVar(&onlyConfig, "config", false, "trust only the project's checkers.toml, as it is now")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw all trust from this project")
	cmd.MarkFlagsMutuallyExclusive("config", "revoke")
	return cmd
}

func (p *place) trust(yes, onlyConfig bool) error {
	name := path.Join(p.project, config.FileName)
	data, err := disk.ReadSettings(name)
	hasFile := err == nil
	if hasFile && config.IsForeign(data) {
		hasFile, err = false, fmt.Errorf("%s: %w", name, config.ErrForeign)
	} else if hasFile {
		_, err = config.Parse(name, data, nil)
	}
	isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, config.ErrForeign)
	if err != nil && (onlyConfig || !isAbsent) {
		return err
	}
	say("Trusting %s means:", text.Printable(p.project))
	if !onlyConfig {
		hang("  - ", "The agent can edit the project's files and run its builds, tests and scripts, without asking.")
		hang("    ", "Together, these let it run any code it likes as you.")
	}
	if hasFile {
		hang("  - ", "Its "+config.FileName+" can loosen your settings, until the file changes. It says:")
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line != "" && line[0] != '#' {
				say("      %s", text.Printable(line))
			}
		}
	}
	if !yes && !confirm("Trust it?") {
		say("Nothing was trusted. Use --yes to confirm without a question.")
		return errQuiet
	}
	err = config.ChangeTrust(p.dirs, p.project, func(g *config.Grant) {
		if g.Tasks, g.Config = g.Tasks || !onlyConfig, ""; hasFile {
			g.Config = pack.Digest(data)
		}
	})
	if err == nil {
		say("Trusted. Undo it with `cchost trust --revoke`.")
	}
	return err
}
