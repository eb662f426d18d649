package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/link"
	"cchost/host/internal/server"
	"cchost/host/internal/text"
)

func initCommand() *cobra.Command {
	var names []string
	var undo bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Register the hook with your agents, and compile the checkers",
		Long: "Register the hook with each agent that is installed, and compile the checkers. An agent counts as installed " +
			"if its program is on PATH or its folder of settings exists. Your other settings and hooks stay as they are.",
		Example: "  cchost init\n  cchost init --agent codex\n  cchost init --undo",
		Args:    noArgs,
		RunE: runOr(doWithout, func(p *place, _ []string) error {
			chosen, err := setupsOf(names)
			if err != nil {
				return err
			} else if undo {
				return p.unregister(chosen)
			}
			if err := p.prepareCheckers(); err != nil {
				return err
			}
			if len(names) == 0 {
				chosen = slices.DeleteFunc(chosen, func(s *adapter.Setup) bool { return !agents.IsInstalled(s, p.site()) })
			}
			err = p.register(chosen)
			p.mentionPlugins()
			if err == nil && len(chosen) > 0 {
				say("Next, `cchost doctor` tests the hook, and `cchost log` shows what it decides.")
			}
			return err
		}),
	}
	agentFlag(cmd, &names, "only this `agent`, even if it does not seem to be installed")
	cmd.Flags().BoolVar(&undo, "undo", false, "take the hook out again")
	return cmd
}

func agentFlag(cmd *cobra.Command, names *[]string, usage string) {
	cmd.Flags().StringSliceVar(names, "agent", nil, usage+": "+strings.Join(agents.Names(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agents.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// setupsOf returns all agents for no names.
func setupsOf(names []string) (chosen []*adapter.Setup, err error) {
	if len(names) == 0 {
		return slices.Clone(agents.Setups), nil
	}
	for _, name := range names {
		s, err := agents.SetupOf(name)
		if err != nil {
			return nil, err
		} else if !slices.Contains(chosen, s) {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}

func (p *place) site() adapter.Site { return adapter.Site{Env: p.env, Dir: p.dir, Project: p.project} }

func (p *place) hook() string { return p.binDir + "/" + adapter.HookProgram }

// register goes on after an error, so that one agent's broken settings leave no other unguarded.
func (p *place) register(chosen []*adapter.Setup) (failures error) {
	if len(chosen) == 0 {
		say("No agent was found, so no hook was registered. Run `cchost init` again once one of these is installed: %s.", strings.Join(agents.Names(), ", "))
		return nil
	}
	if _, err := exec.LookPath(p.hook()); err != nil {
		return fmt.Errorf("cchost-hook must be installed beside cchost: %w", err)
	}
	for _, s := range chosen {
		file := s.Path(p.site())
		changed, err := s.Register(file, p.hook())
		switch {
		case err != nil:
			failures = errors.Join(failures, err)
			continue
		case changed:
			say("Registered the hook in %s. It applies to new %s sessions.", text.Printable(file), s.Title)
		default:
			say("The hook is already registered in %s.", text.Printable(file))
		}
		for _, o := range s.Obstacles(p.site(), file) {
			if !o.Passing {
				say("  %s %s", text.Printable(o.Cause), text.Printable(o.Remedy))
			}
		}
	}
	return failures
}

func (p *place) unregister(chosen []*adapter.Setup) (failures error) {
	removed := false
	for _, s := range chosen {
		file := s.Path(p.site())
		changed, err := s.Register(file, "")
		if failures = errors.Join(failures, err); changed && err == nil {
			say("Removed the hook from %s.", text.Printable(file))
			removed = true
		}
	}
	_, _ = server.Ask(p.socket(), link.Stop) // there may be none
	if !removed && failures == nil {
		say("The hook was not registered.")
	}
	return failures
}
