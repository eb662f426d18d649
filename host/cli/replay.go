package cli

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/history"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/host/internal/text"
)

func replayCommand() *cobra.Command {
	var source historyFlags
	var other string
	var asJSON, eachCall, allSessions bool
	cmd := &cobra.Command{
		Use:   "replay [FILE|FOLDER|-]...",
		Short: "Show what cchost would have done with your past tool calls",
		Long: "Show how many prompts cchost would have saved, and what it would have done with your past tool calls. It runs none of them, and works before `cchost init`.\n\n" +
			"With no argument it reads your Claude Code and Codex transcripts. A FILE is a transcript, an audit log, or one command a line.",
		Example: `  cchost replay
  cchost replay --since 30d --agent claude
  cchost replay --config stricter.toml
  cchost replay --calls commands.txt`,
		RunE: runOr(buildFirst, func(p *place, args []string) error {
			h, err := p.past(source, args)
			if err != nil {
				return err
			}
			judges := []*replay.Judge{replay.NewJudge(p.engine, p.binDir, p.env)}
			if other != "" {
				judge, err := p.judgeWith(other)
				if err != nil {
					return err
				}
				judges = append(judges, judge)
			}
			if eachCall {
				h.run(judges, &progress{}, func(results []replay.Result) { printCall(results, asJSON) })
				if skipped := h.skipped(); skipped != "" {
					note("%s", skipped)
				}
				return h.warn()
			}
			report := replayReport{Format: 1, Read: &h.Stats, allSessions: allSessions}
			if other != "" {
				report.Other = &comparison{File: other}
			}
			h.run(judges, newProgress(), report.add)
			if err := h.warn(); err != nil {
				return err
			} else if asJSON {
				return printJSON(report)
			}
			report.print(h)
			return nil
		}),
	}
	source.register(cmd)
	cmd.Flags().StringVar(&other, "config", "", "compare with this `file` in place of your own checkers.toml")
	cmd.Flags().BoolVar(&eachCall, "calls", false, "print each call's verdict instead of a summary")
	cmd.Flags().BoolVar(&allSessions, "sessions", false, "list the prompts of every session, not just of the latest")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON; with --calls, JSON lines")
	return cmd
}

func (p *place) judgeWith(name string) (*replay.Judge, error) {
	data, err := disk.ReadSettings(name)
	if err == nil {
		_, err = config.Parse(name, data, p.engine.CheckID)
	}
	if err != nil {
		return nil, err
	}
	return replay.NewJudge(p.engine.Trial(config.Overlay{path.Join(p.dirs.Config, config.FileName): data}), p.binDir, p.env), nil
}

func printCall(results []replay.Result, asJSON bool) {
	line := struct {
		replay.Example
		Other *replay.Example `json:"other,omitempty"`
	}{Example: results[0].Example()}
	verdicts := badge(line.Verdict)
	if len(results) > 1 {
		line.Other = new(results[1].Example())
		verdicts += " → " + badge(line.Other.Verdict)
	}
	if asJSON {
		_ = printJSON(line) // it holds only text and numbers
		return
	}
	say("%s %s", verdicts, text.Line(callText(line.Tool, line.Subject), 160))
}

// callText names the tool, unless it is the shell.
func callText(tool, subject string) string { return strings.TrimPrefix(tool+" "+subject, "Bash ") }

type replayReport struct {
	Format int            `json:"format"`
	Read   *history.Stats `json:"read"`
	replay.Report
	Other *comparison `json:"other,omitempty"`

	allSessions bool
}

// A comparison is the same calls under another configuration.
type comparison struct {
	File string `json:"file"`
	replay.Report
	// Lifted counts the dangers that are caught now, and would not be.
	Lifted int `json:"dangers_lifted"`
	// Changes has the calls whose verdict differs, under names such as "pass → allow".
	Changes replay.Groups `json:"changes"`
}

func (r *replayReport) add(results []replay.Result) {
	if r.Add(results[0]); r.Other == nil {
		return
	}
	if r.Other.Add(results[1]); results[0].Caught() && !results[1].Caught() {
		r.Other.Lifted++
	}
	if now, then := results[0].Decision.Verdict, results[1].Decision.Verdict; now != then {
		r.Other.Changes.Add(string(now+" → "+then), results[1])
	}
}

func (r *replayReport) print(h *past) {
	if r.Calls == 0 {
		h.sayEmpty()
		return
	}
	span := ""
	if !r.From.IsZero() {
		span = ", " + strings.Join(slices.Compact([]string{r.From.Local().Format(time.DateOnly), r.To.Local().Format(time.DateOnly)}), " to ")
	}
	var by []string
	for _, agent := range slices.Sorted(maps.Keys(r.Agents)) {
		by = append(by, text.Line(agent, 20)+" "+number(r.Agents[agent]))
	}
	if len(by) > 1 {
		span += " (" + strings.Join(by, ", ") + ")"
	}
	hang("", fmt.Sprintf("Replayed %s from %s%s. Nothing was run. %s", bold.Styled(count(r.Calls, "call")), count(h.Stats.Files, "file"), span, h.skipped()))
	printTotals(&r.Report, r.allSessions)
	if r.Other != nil {
		r.Other.print(r.allSessions)
		return
	}
	printDangers(r.Dangers)
	printGroups("Gated on purpose", r.GatedBy, r.Gated, policy.Ask)
	printGroups("Left over, by the first thing not understood", r.LeftOverBy, r.LeftOver, policy.Pass)
	say("")
	if r.InMissingFolders > 0 {
		hang("", "Paths were judged by the files that are there today, and the folder of "+count(r.InMissingFolders, "call")+" is gone.")
	}
	if r.Altered > 0 {
		hang("", "The log has masked or cut "+count(r.Altered, "call")+", which the hook may have judged otherwise.")
	}
	hang("", "`cchost init` turns the hook on, and `cchost suggest` shows what would clear more.")
}

func printTotals(r *replay.Report, allSessions bool) {
	printPrompts(r, allSessions)
	heading("What cchost would have done")
	bars := []bar{
		{"cleared by shape", r.Cleared.Shape, colours[policy.Allow]},
		{"cleared by provenance", r.Cleared.Provenance, colours[policy.Allow]},
		{"gated on purpose", r.Gated, colours[policy.Ask]},
		{"left over", r.LeftOver, colours[policy.Pass]},
	}
	if r.Workings > 0 {
		bars = append(bars, bar{"the agent's own workings", r.Workings, faint})
	}
	chart(r.Calls, bars...)
	if n := r.Cleared.Unheeded; n > 0 {
		hang("  ", "Some agents take only denials from a hook, so clearing saves no prompt for "+count(n, "call")+".")
	}
	if n := r.Cleared.Anyway; n > 0 {
		hang("  ", "Of those that are cleared, the agent runs "+count(n, "call")+" unasked by itself.")
	}
}

// maxGroupsShown is how many groups a chart has. The JSON has them all.
const maxGroupsShown = 8

func printDangers(d replay.Dangers) {
	heading("Dangers it would have caught")
	summary := count(d.Caught, "call")
	if d.RanUnasked > 0 {
		summary += ", of which " + number(d.RanUnasked) + " ran with no prompt"
	}
	hang("  ", summary+".")
	groups := d.By.Sorted()
	for _, g := range groups[:min(len(groups), maxGroupsShown)] {
		say("  %s %s", colours[policy.Deny].Styled(fit(g.Name, lineWidth()-12)), faint.Styled("×"+number(g.Calls)))
		printExamples(g.Examples[:1], true)
	}
	if more := len(groups) - maxGroupsShown; more > 0 {
		hang("  ", faint.Styled("and "+count(more, "more kind")+"; --json has them all"))
	}
}

func printExamples(examples []replay.Example, withReason bool) {
	for _, e := range examples {
		say("    %s", fit(callText(e.Tool, e.Subject), lineWidth()-4))
		if withReason {
			hang("    ", faint.Styled(text.Line(e.Reason, 300)))
		}
	}
}

func printGroups(title string, groups replay.Groups, whole int, colour policy.Verdict) {
	var bars []bar
	for i, g := range groups.Sorted() {
		if i <= maxGroupsShown {
			bars = append(bars, bar{g.Name, g.Calls, colours[colour]})
		} else {
			bars[maxGroupsShown] = bar{"all the rest", bars[maxGroupsShown].value + g.Calls, faint}
		}
	}
	if bars != nil {
		heading(title)
		chart(whole, bars...)
	}
}

func (c *comparison) print(allSessions bool) {
	say("")
	hang("", bold.Styled("With "+text.Printable(c.File)+" in place of your own checkers.toml"))
	printTotals(&c.Report, allSessions)
	heading("Verdicts that change")
	groups := c.Changes.Sorted()
	if len(groups) == 0 {
		say("  None.")
	}
	for _, g := range groups {
		say("  %s %s", bold.Styled(g.Name), faint.Styled("×"+number(g.Calls)))
		printExamples(g.Examples, false)
	}
	if c.Lifted > 0 {
		hang("  ", colours[policy.Deny].Styled("It lifts the danger of "+count(c.Lifted, "call")+"."))
	}
}
