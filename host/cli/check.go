package cli

import (
	"strings"

	"charm.land/lipgloss/v2/tree"
	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

func checkCommand() *cobra.Command {
	var mode string
	var asJSON bool
	cmd := &cobra.Command{
		Use:         "check COMMAND",
		Short:       "Show the verdict on a shell command, part by part",
		Long:        "Show the verdict on a shell command, part by part. Nothing is run. The exit status is 0 only for allow.",
		Example:     "  cchost check 'git log | head'\n  cchost check --mode plan 'sed -i s/a/b/ notes.txt'",
		Annotations: map[string]string{takesCommand: "yes"},
		Args:        cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			d, err := query[*policy.Decision]("check", mode, strings.Join(args, " "))
			if err != nil {
				return err
			}
			if string(d.Mode) != mode && !asJSON {
				note("The mode %q is judged as %s. The nearest that cchost knows is %s.", mode, d.Mode, text.Nearest(mode, config.Modes))
			}
			if !asJSON {
				explain(d)
			} else if err := printJSON(d); err != nil {
				return err
			}
			if d.Verdict != policy.Allow {
				return errQuiet
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&mode, "mode", "default", "the agent's permission `mode`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func badge(v policy.Verdict) string { return colours[v].Styled(padded(text.Line(string(v), 5), 5)) }

// explain prints a decision as a tree. It may come from the log, so nothing in it is trusted.
func explain(d *policy.Decision) {
	root := tree.Root(badge(d.Verdict) + " " + text.Printable(d.Reason))
	parents := []*tree.Tree{root}
	for _, part := range d.Parts {
		if part == nil {
			continue
		}
		title := badge(part.Verdict) + " " + text.Printable(part.Text)
		if part.Checker != "" {
			title += "  " + faint.Styled(text.Printable(part.Checker))
		}
		branch := tree.Root(title)
		for _, f := range part.Findings {
			if f == nil {
				continue
			}
			note := string(f.Class) + ", " + f.ID
			for _, target := range f.Targets {
				note += ", " + string(target.Kind) + " " + target.Name
			}
			if f.Rule != "" {
				note += ", " + f.Rule
			}
			branch.Child(text.Printable(f.Phrase) + "  " + faint.Styled(text.Printable("("+note+")")))
		}
		parents = parents[:min(max(0, part.Depth)+1, len(parents))]
		parents[len(parents)-1].Child(branch)
		parents = append(parents, branch)
	}
	for line := range strings.Lines(root.String()) {
		say("%s", strings.TrimRight(line, " \n"))
	}
}
