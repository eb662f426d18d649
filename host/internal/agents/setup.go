package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/claude"
	"cchost/host/internal/agents/codex"
	"cchost/host/internal/agents/copilot"
	"cchost/host/internal/agents/gemini"
	"cchost/host/internal/agents/opencode"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

// Setups lists the agents that the hook can be registered with.
var Setups = []*adapter.Setup{claude.Setup, codex.Setup, gemini.Setup, copilot.Setup, opencode.Setup}

// Names returns the name of each of Setups.
func Names() (names []string) {
	for _, s := range Setups {
		names = append(names, s.Name)
	}
	return names
}

// SetupOf finds an agent by its name, or by its title, as in "claude-code".
func SetupOf(name string) (*adapter.Setup, error) {
	for _, s := range Setups {
		if strings.EqualFold(name, s.Name) || strings.EqualFold(name, strings.ReplaceAll(s.Title, " ", "-")) {
			return s, nil
		}
	}
	if strings.EqualFold(name, Cursor) {
		return nil, errors.New("cchost does not register with Cursor, which can run the hook that is registered for Claude Code")
	}
	return nil, fmt.Errorf("there is no agent %q; cchost supports %s", name, strings.Join(Names(), ", "))
}

// IsInstalled reports whether the user seems to have an agent.
func IsInstalled(s *adapter.Setup, site adapter.Site) bool {
	_, noFolder := os.Stat(disk.Join(site.Dir, s.Dir(site.Env)))
	_, noProgram := exec.LookPath(s.Name)
	return noFolder == nil || noProgram == nil
}

// ProbeSession is the session of the calls that [Agents.Probe] leaves in the audit log.
const ProbeSession = "cchost-doctor"

// probeCommand needs a checker and writes a protected path, so every agent must be told to stop it. It is never run.
const probeCommand = "ls > ~/.config/cchost/doctor-probe"

// Probe sends a call through a registered hook, as the agent would, and fails unless the answer is this program's own.
func (a *Agents) Probe(ctx context.Context, s *adapter.Setup, site adapter.Site, hook *adapter.Registration) error {
	payload, _ := json.Marshal(s.Payload(ProbeSession, site.Dir, probeCommand)) // it holds only text
	ctx, cancel := context.WithTimeout(ctx, adapter.Timeout*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, hook.Command[0], hook.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = site.Dir, bytes.NewReader(payload), &stdout, &stderr, time.Second
	if err := cmd.Run(); ctx.Err() != nil {
		return fmt.Errorf("it gave no answer in %d seconds", adapter.Timeout)
	} else if err != nil {
		return errors.New(strings.TrimSuffix(fmt.Sprintf("it ended with %v: %s", err, text.Clip(strings.TrimSpace(stderr.String()), maxCause)), ": "))
	}
	p, call, err := a.read(site.Env, payload)
	if err != nil {
		return err
	}
	_, d := a.decide(site.Env, *call)
	switch answer := stdout.String(); {
	case answer == "":
		return errors.New("it had nothing to say about a change to cchost's own files")
	case answer != a.adapters[call.Agent].Reply(p, d, "").Text:
		return errors.New("its answer is not this program's: " + text.Clip(strings.TrimSpace(answer), 2*maxCause))
	}
	return nil
}
