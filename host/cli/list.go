package cli

import (
	"maps"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"cchost/host/internal/text"
)

type listing struct {
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Summary  string   `json:"summary"`
	Digest   string   `json:"digest"`
	Programs []string `json:"programs"`
}

func listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the checkers, their programs and their modules' digests",
		Args:  cobra.NoArgs,
		RunE: run(func(p *place, _ []string) error {
			var all []listing
			for _, c := range p.engine.Checkers.Checkers() {
				all = append(all, listing{c.Name, c.Version, c.Summary, c.Digest(), slices.Sorted(maps.Keys(c.Programs))})
			}
			if asJSON {
				return printJSON(all)
			}
			for _, c := range all {
				say("%s %s  %s", lipgloss.NewStyle().Bold(true).Render(text.Printable(c.Name)), text.Printable(c.Version), text.Printable(c.Summary))
				say("  %s", faint.Render(c.Digest))
				say("  %s\n", strings.ReplaceAll(lipgloss.Wrap(text.Printable(strings.Join(c.Programs, " ")), 96, ""), "\n", "\n  "))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
