package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

var errNoProject = errors.New("the home folder, or one above it, is not a project: run this inside one")

// furtherGrants are the edits and tasks that people may not take for such.
var furtherGrants = []string{
	"It can run inline code and scripts in temp folders, unless something stricter is found in them.",
	"It can delete, replace and restore files that git or a build can bring back, or that the session made.",
	"It can install what the committed manifests and lock files name, get pages from localhost, and add git worktrees.",
}

func trustCommand() *cobra.Command {
	var yes, onlyConfig, revoke, list bool
	cmd := &cobra.Command{
		Use:   "trust [PATH]",
		Short: "Let the agent edit this project and run its code without asking",
		Long: "Let the agent edit this project, or the one at PATH, and run its builds, tests and scripts without asking, " +
			"and let the project's checkers.toml loosen your settings until it changes. Dangers are still asked about. " +
			"The trust holds in the project's git worktrees too.\n\n" + strings.Join(furtherGrants, " "),
		Example: "  cchost trust\n  cchost trust ~/work/shop --config\n  cchost trust --list\n  cchost trust --revoke",
		Args:    cobra.MaximumNArgs(1),
		RunE: run(func(p *place, args []string) error {
			if list && len(args) > 0 {
				return errors.New("--list takes no path")
			} else if list {
				return p.listTrust()
			}
			if len(args) > 0 {
				if err := p.enter(args[0], revoke); err != nil {
					return err
				}
			}
			if p.project == "" {
				return errNoProject
			} else if revoke {
				return p.revokeTrust()
			}
			return p.trust(yes, onlyConfig)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask for confirmation")
	cmd.Flags().BoolVar(&onlyConfig, "config", false, "trust only the project's checkers.toml, as it is now")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw all trust from this project")
	cmd.Flags().BoolVar(&list, "list", false, "list the trusted projects, with their worktrees")
	cmd.MarkFlagsMutuallyExclusive("config", "revoke", "list")
	return cmd
}

// enter takes the project to be that of a folder. To be revoked, it may be any that is listed, even one that is gone.
func (p *place) enter(dir string, revoking bool) error {
	folder := new(disk.Resolver).Resolve(disk.Join(p.dir, dir))
	grants, err := config.Grants(p.dirs)
	if _, isListed := grants[folder.Path]; err != nil || revoking && isListed {
		p.project = folder.Path
		return err
	}
	if !folder.IsDir() {
		return fmt.Errorf("%s is not a folder", text.Quote(dir))
	}
	p.project = p.engine.Project("", folder.Path)
	p.dirs = p.engine.Dirs(p.env.ConfigHome, p.project)
	return nil
}

func (p *place) revokeTrust() error {
	if err := config.ChangeTrust(p.dirs, p.project, func(g *config.Grant) { *g = config.Grant{} }); err != nil {
		return err
	}
	if holder := config.Load(disk.ReadSettings, p.dirs, p.project, p.engine.CheckID).TrustedAs; holder != "" {
		return fmt.Errorf("%s is still trusted, as a part or a worktree of %s; run: cchost trust --revoke %s", p.project, holder, text.ShellWord(holder))
	}
	say("%s is not trusted any more.", text.Printable(p.project))
	return nil
}

func (p *place) listTrust() error {
	grants, err := config.Grants(p.dirs)
	if err == nil && len(grants) == 0 {
		say("No project is trusted.")
	}
	for _, project := range slices.Sorted(maps.Keys(grants)) {
		say("%s  %s", text.Printable(project), faint.Styled(describeGrant(project, grants[project])))
		for _, tree := range disk.WorkTrees(disk.ReadSettings, project) {
			if disk.ConfirmedCheckout(disk.ReadSettings, tree) == project {
				say("  %s  %s", text.Printable(tree), faint.Styled("its worktree"))
			}
		}
	}
	return err
}

func describeGrant(project string, g config.Grant) string {
	var parts []string
	if g.Tasks {
		parts = append(parts, "edits and tasks")
	}
	switch data, _ := disk.ReadSettings(path.Join(project, config.FileName)); {
	case !disk.StampOf(project).Exists():
		parts = append(parts, "the folder is gone")
	case g.Config == pack.Digest(data):
		parts = append(parts, "its "+config.FileName)
	case g.Config != "":
		parts = append(parts, "its "+config.FileName+" has changed, and only tightens")
	}
	return strings.Join(parts, "; ")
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
		for _, grant := range furtherGrants {
			hang("  - ", grant)
		}
		hang("  - ", "That holds in its git worktrees too, whichever branch they have.")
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
