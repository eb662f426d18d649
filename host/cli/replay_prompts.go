package cli

import (
	"fmt"
	"path"
	"time"

	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
)

func printPrompts(r *replay.Report, allSessions bool) {
	heading("Prompts")
	p := r.Prompts
	if p == nil {
		hang("  ", "These calls do not record whether they raised a prompt, so there is no figure.")
		return
	}
	chart(max(p.Before, p.After), bar{"before", p.Before, faint}, bar{"after", p.After, colours[policy.Allow]})
	hang("  ", fmt.Sprintf("%s cleared, %s denied outright, %s added.", number(p.Cleared), number(p.Denied), number(p.Added)))
	if p.Estimated > 0 {
		hang("  ", "For "+count(p.Estimated, "call")+" with no record, that is estimated from what the agent runs by itself and from your rules in it.")
	}
	if silent := r.Calls - r.Workings - p.Recorded - p.Estimated; silent > 0 {
		hang("  ", "It leaves out "+count(silent, "call")+" of agents whose prompts cannot be told.")
	}
	if p.Overruled.Calls > 0 {
		hang("  ", "cchost would have allowed "+count(p.Overruled.Calls, "call")+" that you refused:")
		printExamples(p.Overruled.Examples, false)
	}
	printSessions(p, allSessions)
}

const maxSessionsShown = 8

func printSessions(p *replay.Prompts, all bool) {
	sessions := p.Sessions.Sorted()
	if len(sessions) < 2 && !all {
		return
	}
	mean := func(prompts int) float64 { return float64(prompts) / float64(len(sessions)) }
	heading("Prompts in each session")
	hang("  ", fmt.Sprintf("%.1f before and %.1f after, on average over %s.", mean(p.Before), mean(p.After), count(len(sessions), "session")))
	const columns = "%6s %6s %6s  %-16s  "
	say("  %s", faint.Styled(fmt.Sprintf(columns+"project", "before", "after", "calls", "started")))
	for i, s := range sessions {
		if i == maxSessionsShown && !all {
			hang("  ", faint.Styled("and "+number(len(sessions)-i)+" more; --sessions lists them"))
			break
		}
		started := ""
		if !s.Start.IsZero() {
			started = s.Start.Local().Format(time.DateOnly + " 15:04")
		}
		start := fmt.Sprintf("  "+columns, number(s.Before), number(s.After), number(s.Calls), started)
		say("%s%s", start, fit(path.Base(s.Project), lineWidth()-len(start)))
	}
}
