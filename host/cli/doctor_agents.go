package cli

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"cchost/host/internal/agents"
	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/facts/disk"
)

// hooks examines each agent. One that lacks the hook is a problem if it was asked for, or if no agent has it.
func (c *checkup) hooks(ctx context.Context, chosen []*adapter.Setup, named bool) {
	var lacking []*adapter.Setup
	registered := false
	for _, s := range chosen {
		switch hook, err := s.Registered(s.Path(c.site())); {
		case err != nil:
			c.noteError(s.Name, "", err, "Correct that file, and "+initRemedy(s))
		case hook != nil:
			c.registration(ctx, s, hook)
			registered = true
		case named || agents.IsInstalled(s, c.site()):
			lacking = append(lacking, s)
		}
	}
	status := statusProblem
	if registered && !named {
		status = statusWarning
	}
	for _, s := range lacking {
		c.note(s.Name, status, fmt.Sprintf("The hook is not registered with %s, in %s.", s.Title, s.Path(c.site())), "To guard it, "+initRemedy(s))
	}
	if !slices.ContainsFunc(c.findings, func(d diagnosis) bool { return slices.Contains(agents.Names(), d.Check) }) {
		c.note("agents", statusProblem, "No agent was found, so the hook is not registered.", "Install one, and run `cchost init`.")
	}
}

func initRemedy(s *adapter.Setup) string { return "run `cchost init --agent " + s.Name + "`." }

func (c *checkup) registration(ctx context.Context, s *adapter.Setup, hook *adapter.Registration) {
	file, again := s.Path(c.site()), "To register it anew, "+initRemedy(s)
	if _, err := exec.LookPath(c.hook()); err != nil {
		again = "Install cchost again, since cchost-hook is not beside it, and " + initRemedy(s)
	}
	if hook.Flaw != "" {
		c.note(s.Name, statusProblem, fmt.Sprintf("The hook in %s %s.", file, hook.Flaw), again)
	}
	for _, o := range s.Obstacles(c.site(), file) {
		status := statusProblem
		if o.Passing {
			status = statusWarning
		}
		c.note(s.Name, status, o.Cause, o.Remedy)
	}
	program, err := exec.LookPath(hook.Program)
	if err != nil {
		c.note(s.Name, statusProblem, fmt.Sprintf("%s names %s, which has been moved or removed, or cannot be run.", file, hook.Program), again)
		return
	}
	var files disk.Resolver
	if files.Resolve(program).Path != files.Resolve(c.hook()).Path {
		c.note(s.Name, statusWarning, fmt.Sprintf("%s names %s, which belongs to another installation than %s.", file, program, c.binDir), again)
	}
	if err := c.agents.Probe(ctx, s, c.site(), hook); err != nil {
		c.note(s.Name, statusProblem, fmt.Sprintf("A call was sent through %s, and %v.", program, err), "Mend any other problem, or install cchost again; then "+initRemedy(s))
	}
	c.otherwise(s.Name, fmt.Sprintf("The hook in %s stopped a test call, as it should.", file))
}
