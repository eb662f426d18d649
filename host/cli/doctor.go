package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/config"
	"cchost/host/internal/embedded"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/rules"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/store"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

// The states of a finding. Only a problem makes the exit status 1.
const (
	statusOK      = "ok"
	statusWarning = "warning"
	statusProblem = "problem"
)

// A diagnosis is one finding of the doctor.
type diagnosis struct {
	// Check is an agent's name, or what else was examined.
	Check   string `json:"check"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

type checkup struct {
	*place
	findings []diagnosis
}

func doctorCommand() *cobra.Command {
	var names []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the hook really works here, and say how to mend it",
		Long: "Send a call through the hook as each agent has it registered, and look for what would defeat the hook in this folder: " +
			"settings that turn it off, a program that has moved, bad configuration, a damaged checker, or trust that has lapsed.\n\n" +
			"The call is judged and logged, and never run. The exit status is 1 if there is a problem, and 0 if there are only warnings.",
		Example: "  cchost doctor\n  cchost doctor --agent codex --json",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chosen, err := setupsOf(names)
			if err != nil {
				return err
			}
			c := &checkup{}
			if c.place, err = here(refuse); err != nil {
				c.noteError("installation", "", err, "Set HOME, and run `cchost init`.")
				return c.report(asJSON)
			}
			c.checkers() // first, so that the hook finds them compiled
			c.configuration()
			c.plugins()
			c.auditLog()
			c.hooks(cmd.Context(), chosen, len(names) > 0)
			return c.report(asJSON)
		},
	}
	agentFlag(cmd, &names, "examine only this `agent`, which must have the hook")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *checkup) note(check, status, message, remedy string) {
	c.findings = append(c.findings, diagnosis{check, status, message, remedy})
}

// noteError notes an error, with its own remedy if it has one.
func (c *checkup) noteError(check, prefix string, err error, remedy string) {
	if own, ok := errors.AsType[text.Remedied](err); ok {
		err, remedy = own.Cause, sentence(own.Remedy)
	}
	c.noteProblem(check, prefix+err.Error(), remedy)
}

func sentence(words string) string { return strings.ToUpper(words[:1]) + words[1:] + "." }

func (c *checkup) noteProblem(check, cause, remedy string) {
	if !strings.HasSuffix(cause, ".") && !strings.HasSuffix(cause, "?") {
		cause += "."
	}
	c.note(check, statusProblem, cause, remedy)
}

// otherwise notes that all is well, if a check has found nothing.
func (c *checkup) otherwise(check, message string) {
	if !slices.ContainsFunc(c.findings, func(d diagnosis) bool { return d.Check == check }) {
		c.note(check, statusOK, message, "")
	}
}

func (c *checkup) checkers() {
	const check = "checkers"
	set, err := c.engine.Installed("")
	if err != nil {
		c.noteError(check, "", err, "Run `cchost remove --all`, and install your checkers again.")
	}
	for _, checker := range set.Checkers() {
		if checker.Err != nil {
			c.noteError(check, checker.Name+" cannot be used: ", checker.Err, "Install it again.")
		}
	}
	// Loading also replaces what is damaged in the cache.
	if err := set.Warm(func(*sandbox.Checker) {}); err != nil {
		c.noteError(check, "A module does not load: ", err, "Install that checker again, or cchost itself if it is a bundled one.")
	}
	c.storedCopy(check)
	c.otherwise(check, fmt.Sprintf("All %d checkers load.", len(set.Checkers())))
}

// storedCopy compares the bundled checkers with the copy that programs on the Go API use, if there is one.
func (c *checkup) storedCopy(check string) {
	original, stored := embedded.Checkers(), store.Open(c.dirs.Data)
	if _, err := fs.Stat(stored, "."); err != nil {
		return
	}
	same := func(name string) bool {
		want, _ := fs.ReadFile(original, name)
		got, err := fs.ReadFile(stored, name)
		return err == nil && bytes.Equal(got, want)
	}
	_ = fs.WalkDir(original, ".", func(name string, entry fs.DirEntry, err error) error {
		checker, _, inChecker := strings.Cut(name, "/")
		if err != nil || entry.IsDir() {
			return err
		} else if !inChecker || same(name) {
			return nil
		}
		status, state := statusWarning, "of another version"
		if same(checker + "/" + pack.IndexFile) {
			status, state = statusProblem, "damaged"
		}
		c.note(check, status, fmt.Sprintf("The stored copy of the bundled checkers, which programs on the Go API use, is %s (%s).", state, name), "Run `cchost init`.")
		return fs.SkipAll
	})
}

func (c *checkup) configuration() {
	const check = "configuration"
	// A call that does nothing can fail only for what every call depends on.
	d := c.agents.Decide(c.env, agents.Call{Dir: c.dir, Tool: "Bash", Input: map[string]any{"command": ":"}})
	_, damagedStore := c.engine.Installed("")
	if d.Class == finding.Failure && len(d.Parts) == 0 {
		c.noteProblem(check, d.Reason, "Try again from the project's folder.")
	}
	for _, part := range d.Parts {
		for _, f := range part.Findings {
			if f.Class == finding.Failure && damagedStore == nil { // that one has been noted
				c.noteProblem(check, "The configuration "+f.Phrase, "Correct that file.")
			}
		}
	}
	loaded := config.Load(disk.ReadSettings, c.dirs, c.project, c.engine.CheckID)
	for _, name := range loaded.Foreign {
		c.note(check, statusWarning, name+" is ignored: "+config.ErrForeign.Error()+".", "If it is meant for cchost, correct its keys.")
	}
	set, _ := c.engine.Installed("")
	top := cmp.Or(zone.Site{Home: c.engine.Home, Project: c.project}.Top(), c.project)
	for _, layer := range loaded.Layers {
		for _, rule := range layer.Unknown {
			c.unknownEffect(check, rule, layer, set)
		}
		loosening := len(layer.Allow) + len(layer.Programs) + len(layer.Modes) + len(layer.Plan.Ask) + len(layer.Paths.Project) + len(layer.Paths.System)
		inCheckout := layer.Folder != "" && disk.Within(layer.Folder, top)
		if inCheckout && !layer.Loosens && loosening > 0 {
			c.note(check, statusWarning, layer.Name+" is not trusted as it now stands, so only what it restricts counts.", "Read it, and run `cchost trust --config` in its folder.")
		}
	}
	c.otherwise(check, "Every file can be used.")
}

func (c *checkup) unknownEffect(check string, rule config.UnknownEffect, layer config.Layer, set *sandbox.Set) {
	program, advice := rules.AdviceOn(rule, layer, set.MainName)
	status, result := statusProblem, "nothing of "+program+" is allowed"
	if rule.Verdict == string(policy.Allow) {
		status, result = statusWarning, "it lifts nothing"
	}
	c.note(check, status, fmt.Sprintf("The rule %s %s in %s names an effect that is not known here, so %s.", rule.Verdict, rule.Effect, layer.Name, result),
		sentence(advice))
}

func (c *checkup) plugins() {
	const check = "plugins"
	plugins, err := c.trustedPlugins()
	if err != nil {
		c.noteError(check, "", err, "Correct or delete that file, and trust your plugins again.")
	}
	for _, plugin := range plugins {
		if plugin.cause != "" {
			c.noteProblem(check, "The plugin "+plugin.Name+" is not vouched for. "+plugin.cause, plugin.remedy)
		}
	}
	c.otherwise(check, "No trust in a plugin has lapsed.")
}

func (c *checkup) auditLog() {
	err := os.MkdirAll(c.dirs.State, 0o700)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(c.dirs.State, ".doctor"); err == nil {
			_, err = probe.WriteString("\n") // the disk may be full
			_, _ = probe.Close(), os.Remove(probe.Name())
		}
	}
	if err != nil {
		c.noteError("log", "Decisions cannot be logged: ", err, "Make "+c.dirs.State+" a folder that you can write to.")
	}
	c.otherwise("log", "Decisions are logged in "+c.dirs.State+".")
}

func (c *checkup) report(asJSON bool) error {
	healthy := !slices.ContainsFunc(c.findings, func(d diagnosis) bool { return d.Status == statusProblem })
	if !asJSON {
		c.print()
	} else if err := printJSON(map[string]any{"ok": healthy, "findings": c.findings}); err != nil {
		return err
	}
	if !healthy {
		return errQuiet
	}
	return nil
}

func (c *checkup) print() {
	width := cmp.Or(outputWidth(), math.MaxInt) // in a pipe, a finding stays one line
	colourOf := map[string]policy.Verdict{statusOK: policy.Allow, statusWarning: policy.Ask, statusProblem: policy.Deny}
	for _, d := range c.findings {
		status := colours[colourOf[d.Status]].Styled(padded(d.Status, len(statusProblem)))
		hangWithin(width, status+" ", strings.TrimSuffix(bold.Styled(d.Check)+": "+text.Printable(d.Message)+"\n"+text.Printable(d.Remedy), "\n"))
	}
}
