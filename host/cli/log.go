package cli

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/audit"
	"cchost/host/internal/config"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/server"
	"cchost/host/internal/text"
)

type logFilter struct {
	verdicts                     []string
	session, tool, mode, contain string
	since                        time.Time
}

func (f *logFilter) keeps(e *audit.Entry) bool {
	isWanted := func(wanted, got string) bool { return wanted == "" || strings.EqualFold(wanted, got) }
	switch {
	case len(f.verdicts) > 0 && !slices.Contains(f.verdicts, string(e.Verdict)):
		return false
	case !strings.HasPrefix(e.Session, f.session), e.Time.Before(f.since):
		return false
	case !isWanted(f.tool, e.Tool), !isWanted(f.mode, string(e.AgentMode)):
		return false
	}
	return f.contain == "" || strings.Contains(subjectOf(e), f.contain)
}

func logCommand() *cobra.Command {
	var filter logFilter
	var follow, asJSON bool
	var limit int
	var since string
	cmd := &cobra.Command{
		Use:     "log [ID]",
		Short:   "Show the audit log, or explain one entry",
		Example: "  cchost log --verdict ask,deny --since 1h\n  cchost log --follow\n  cchost log last",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			for i, verdict := range filter.verdicts {
				if filter.verdicts[i] = strings.ToLower(verdict); !slices.Contains([]string{"allow", "pass", "ask", "deny"}, filter.verdicts[i]) {
					return fmt.Errorf("there is no verdict %q; use allow, pass, ask or deny", verdict)
				}
			}
			var err error
			if filter.since, err = parseSince(since); err != nil {
				return err
			}
			env := agents.Getenv()
			binDir, err := link.BinDir()
			if err != nil || !path.IsAbs(env.Home) {
				return cmp.Or(err, engine.ErrNoHome)
			}
			_, _ = server.Ask(link.SocketPath(env, binDir), link.Status) // if there is one, it first logs what it has answered
			reader := audit.Reader{Dir: config.DirsOf(env.Home, "").State, Brief: len(args) == 0 && !asJSON}
			defer reader.Close()
			id := strings.Join(args, "")
			if id == "last" {
				id, limit = "", 1
			}
			var entries []*audit.Entry
			err = reader.ReadBackward(func(e *audit.Entry) bool {
				if filter.keeps(e) && strings.HasPrefix(e.ID, id) {
					entries = append(entries, e)
				}
				return limit <= 0 || len(entries) < limit
			})
			slices.Reverse(entries)
			if reader.Damaged > 0 {
				fmt.Fprintf(os.Stderr, "cchost: skipped %d damaged lines\n", reader.Damaged)
			}
			if err != nil {
				return err
			}
			if len(args) == 1 {
				return explainEntry(args[0], entries, asJSON)
			}
			buffered(func() {
				for _, e := range entries {
					printEntry(e, asJSON)
				}
			})
			if !follow {
				return nil
			}
			return reader.Follow(cmd.Context(), func(e *audit.Entry) {
				if filter.keeps(e) {
					printEntry(e, asJSON)
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&filter.verdicts, "verdict", nil, "only these `verdicts`")
	flags.StringVar(&filter.session, "session", "", "only the session whose `id` starts so")
	flags.StringVar(&filter.tool, "tool", "", "only this `tool`")
	flags.StringVar(&filter.mode, "mode", "", "only this `mode`")
	flags.StringVar(&filter.contain, "grep", "", "only calls whose input has this `text`")
	flags.StringVar(&since, "since", "", sinceUsage)
	flags.IntVarP(&limit, "limit", "n", 50, "only the last `n` entries; 0 for all")
	flags.BoolVarP(&follow, "follow", "f", false, "keep printing new entries")
	flags.BoolVar(&asJSON, "json", false, "print JSON lines")
	return cmd
}

func subjectOf(e *audit.Entry) string { return audit.Subject(&e.Decision, e.Input) }

func printEntry(e *audit.Entry, asJSON bool) {
	if asJSON {
		_ = printJSON(e) // it was just decoded from JSON
		return
	}
	subject := text.Line(subjectOf(e), 160)
	if e.Session == agents.ProbeSession {
		subject = faint.Styled("(a test by cchost doctor)") + " " + subject
	}
	say("%s %s %s %s", faint.Styled(text.Line(e.ID, 10)+" "+e.Time.Local().Format(time.DateTime)), badge(e.Verdict), text.Line(e.Tool, 40), subject)
}

func explainEntry(id string, entries []*audit.Entry, asJSON bool) error {
	if len(entries) == 0 {
		return fmt.Errorf("the log has no entry %q", id)
	} else if len(entries) > 1 && id != "last" {
		return fmt.Errorf("several entries start with %q", id)
	}
	e := entries[len(entries)-1]
	if asJSON {
		return printJSON(e)
	}
	for _, row := range [][2]string{
		{"id", e.ID},
		{"time", e.Time.Local().Format(time.DateTime)},
		{"agent", e.Agent},
		{"session", e.Session},
		{"mode", string(e.AgentMode)},
		{"folder", e.Dir},
		{"tool", e.Tool},
		{"input", subjectOf(e)},
		{"effect", e.Effect},
		{"rule", e.Rule},
		{"checker", strings.TrimSpace(e.Checker + " " + e.Digest)},
		{"took", (time.Duration(e.Micros) * time.Microsecond).String()},
	} {
		if row[1] != "" {
			say("%s %s", faint.Styled(padded(row[0], 8)), text.Printable(row[1]))
		}
	}
	say("")
	explain(&e.Decision)
	return nil
}
