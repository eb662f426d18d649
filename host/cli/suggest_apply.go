package cli

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/suggest"
	"cchost/host/internal/text"
)

// askPicks returns the ids of the suggestions whose numbers the user types. Any other word is taken for an id.
func askPicks(a *suggest.Advice) []string {
	fmt.Print("Apply which? Type their numbers, or Enter for none: ")
	answer, err := answers.ReadString('\n')
	if err != nil {
		fmt.Println()
	}
	picks := strings.Fields(strings.ReplaceAll(answer, ",", " "))
	for i, pick := range picks {
		if n, err := strconv.Atoi(pick); err == nil && n >= 1 && n <= len(a.Suggestions) {
			picks[i] = a.Suggestions[n-1].ID
		}
	}
	return picks
}

// apply makes no change unless every pick is a suggestion.
func (s *suggester) apply(a *suggest.Advice, picks []string) error {
	var steps []suggest.Step
	for _, pick := range picks {
		at := slices.IndexFunc(a.Suggestions, func(s *suggest.Suggestion) bool { return strings.EqualFold(s.ID, pick) })
		if at < 0 {
			return fmt.Errorf("there is no suggestion %q, so nothing was changed; give an id as `cchost suggest` shows it for the same history", pick)
		}
		for _, step := range a.Suggestions[at].Changes {
			if !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	if steps == nil {
		say("Nothing was changed.")
	}
	var errs []error
	for _, step := range steps {
		errs = append(errs, s.applyStep(step))
	}
	return errors.Join(errs...)
}

func (s *suggester) applyStep(step suggest.Step) error {
	subject := text.Printable(step.Subject)
	switch step.Kind {
	case suggest.Install:
		return s.install(step.Subject)
	case suggest.TrustPlugin:
		return s.trustPlugins(step.Subject, s.yes, false)
	case suggest.TrustProject:
		if err := config.ChangeTrust(s.dirs, step.Subject, suggest.GrantTasks); err != nil {
			return err
		}
		hang("", "Trusted "+subject+". "+step.Caution+" Undo it with `cchost trust --revoke` there.")
		return nil
	}
	name := path.Join(s.dirs.Config, config.FileName)
	rule, _ := step.Rule()
	if _, err := config.AddRule(name, "allow", rule, s.engine.CheckID); err != nil {
		return err
	}
	say("%s now says allow %s.", text.Printable(name), text.Printable(rule.Text()))
	return nil
}
