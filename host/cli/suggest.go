package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/history"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/host/internal/suggest"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

type suggester struct {
	installer
	source      historyFlags
	limit       int
	picks       []string
	all, asJSON bool
}

func suggestCommand() *cobra.Command {
	var s suggester
	cmd := &cobra.Command{
		Use:   "suggest [FILE|FOLDER|-]...",
		Short: "Propose the rules, trust and checkers that would save the most prompts",
		Long: "Propose the rules, trust and checkers that would save the most prompts. It reads what `cchost replay` reads, " +
			"and measures each proposal by replaying your calls with it applied. Nothing changes until you pick one.",
		Example: `  cchost suggest
  cchost suggest --since 30d --calls
  cchost suggest --apply 3f9a01c2`,
		RunE: runOr(buildFirst, func(p *place, args []string) error {
			if s.limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			s.catalog = p.catalog(s.indexes)
			return s.suggest(args)
		}),
	}
	s.source.register(cmd)
	s.flags(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&s.limit, "limit", "n", 10, "at most `n` suggestions")
	flags.BoolVar(&s.all, "calls", false, "list every call that a suggestion clears")
	flags.StringSliceVar(&s.picks, "apply", nil, "make the changes of the suggestions with these `ids`")
	flags.BoolVar(&s.asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("apply", "json")
	return cmd
}

func (s *suggester) suggest(args []string) error {
	h, err := s.past(s.source, args)
	if err != nil {
		return err
	}
	progress, trials, calls := newProgress(), 0, 0
	session := suggest.New(suggest.Setup{
		Engine: s.engine, BinDir: s.binDir, Env: s.env, Dirs: s.dirs, Find: s.packageFinder(progress), Plugins: s.pluginsToTry(),
		Progress: func() {
			trials++
			progress.show(func() string { return "Trying changes: " + number(trials) })
		},
	})
	h.run([]*replay.Judge{replay.NewJudge(s.engine, s.binDir, s.env)}, progress, func(results []replay.Result) {
		calls++
		session.Add(results[0])
	})
	if err := h.warn(); err != nil {
		return err
	}
	advice, err := session.Advise(s.limit)
	progress.clear()
	switch {
	case err != nil:
		return err
	case s.asJSON:
		return printJSON(struct {
			Format int            `json:"format"`
			Read   *history.Stats `json:"read"`
			Calls  int            `json:"calls"`
			*suggest.Advice
		}{1, &h.Stats, calls, advice})
	case len(s.picks) > 0:
		return s.apply(advice, s.picks)
	case calls == 0:
		h.sayEmpty()
		return nil
	}
	hang("", fmt.Sprintf("Replayed %s, which leave %s to clear. %s", count(calls, "call"), gainText(advice.Open), h.skipped()))
	s.print(advice)
	if len(advice.Suggestions) == 0 {
		return nil
	}
	say("")
	if !term.IsTerminal(os.Stdin.Fd()) || slices.Contains(args, history.Stdin) {
		hang("", "Nothing was changed. To make a change, run this again with --apply and its id, such as --apply "+advice.Suggestions[0].ID+".")
		return nil
	}
	return s.apply(advice, askPicks(advice))
}

// packageFinder looks a program up in the indexes. What cannot be fetched is said once, and not proposed.
func (s *suggester) packageFinder(progress *progress) func(program string) *pack.Archive {
	s.client.Progress = nil
	fetched, warned := map[string]*pack.Archive{}, map[string]bool{}
	warn := func(err error) {
		if err != nil && !warned[err.Error()] {
			warned[err.Error()] = true
			progress.clear()
			note("Some checkers were not tried: %s", text.Printable(err.Error()))
		}
	}
	fetch := func(name string) *pack.Archive {
		if _, tried := fetched[name]; !tried {
			entries, err := s.find(name, nil)
			if fetched[name] = nil; err == nil {
				candidate, fetchErr := s.listed(entries, "")
				fetched[name], err = candidate.Archive, fetchErr
			}
			warn(err)
		}
		return fetched[name]
	}
	return func(program string) *pack.Archive {
		indexes, err := s.open()
		warn(err)
		for _, index := range indexes {
			for _, entry := range index.Checkers {
				if slices.Contains(entry.Programs, program) {
					return fetch(entry.Name)
				}
			}
		}
		return nil
	}
}

// pluginsToTry returns the installed plugins, and this project's own skills, that are not trusted.
func (s *suggester) pluginsToTry() (plugins []suggest.Plugin) {
	for _, c := range s.untrustedPlugins() {
		plugins = append(plugins, suggest.Plugin{Name: c.trust.Name, Trust: c.trust})
	}
	if s.project == "" {
		return plugins
	}
	own, _ := s.findPlugins(s.project + "/.claude") // most projects have none
	trusted, _ := blueprint.Trusted(disk.ReadSettings, s.dirs)
	for _, c := range own {
		if !slices.ContainsFunc(trusted, c.trust.Replaces) {
			plugins = append(plugins, suggest.Plugin{Name: c.plugin.Dir, Trust: c.trust})
		}
	}
	return plugins
}

// gainText keeps the prompts that are recorded apart from the calls that may have raised one.
func gainText(g suggest.Gain) string {
	switch g.Prompts {
	case 0:
		return count(g.Calls, "call")
	case g.Calls:
		return count(g.Prompts, "prompt")
	}
	return count(g.Prompts, "prompt") + " and " + count(g.Calls-g.Prompts, "more call")
}

func (s *suggester) print(a *suggest.Advice) {
	if a.Open.Calls > a.Open.Prompts {
		hang("", faint.Styled("A “prompt” is recorded as one. A “call” has no such record, but is not among those that the agent is known to run by itself."))
	}
	if a.LeftOut > 0 {
		hang("", "There was no room to try "+number(a.LeftOut)+" of them. Narrow the history with --since.")
	}
	if len(a.Suggestions) == 0 {
		say("")
		hang("", "No change that cchost can recommend would clear any.")
	}
	for i, suggestion := range a.Suggestions {
		say("")
		title, prefix := "Clears "+gainText(suggestion.Gain), fmt.Sprintf("%2d. ", i+1)
		if n := len(suggestion.Changes); n > 1 {
			title += ", only with these " + strconv.Itoa(n) + " together"
		} else if suggestion.Involved > suggestion.Gain.Calls {
			title += ", of the " + number(suggestion.Involved) + " that it concerns"
		}
		hang(prefix, bold.Styled(title)+"  "+faint.Styled("id "+suggestion.ID))
		var cautions []string
		for _, step := range suggestion.Changes {
			say("    %s", colours[policy.Allow].Styled(text.Printable(step.Command))) // whole, so that it can be copied
			cautions = append(cautions, step.Caution)
		}
		hang("    ", faint.Styled(strings.Join(slices.Compact(cautions), " ")))
		s.printCleared(suggestion)
	}
	if len(a.Suggestions) > 1 {
		say("")
		hang("", "All of these together clear "+gainText(a.Together)+".")
	}
	if len(a.Unknown) > 0 {
		heading("Programs that no checker knows")
		hang("  ", "Write one, with `"+a.Unknown[0].Changes[0].Command+"`. It clears only the uses that read.")
	}
	for _, suggestion := range a.Unknown {
		hang("  ", bold.Styled(suggestion.Changes[0].Subject)+": at most "+gainText(suggestion.Gain))
		s.printCleared(suggestion)
	}
}

func (s *suggester) printCleared(suggestion *suggest.Suggestion) {
	const maxShown = 3
	for i, c := range suggestion.Clears {
		if i == maxShown && !s.all {
			hang("      ", faint.Styled("and "+number(len(suggestion.Clears)-i)+" more; --calls lists them"))
			break
		}
		times := fmt.Sprintf("%6s ", number(c.Times)+"×")
		say("  %s%s", faint.Styled(times), fit(callText(c.Tool, c.Subject), lineWidth()-len(times)-1))
	}
}
