package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/author"
	"cchost/host/internal/config"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
	"cchost/registry"
)

// addCompletions teaches cmd and those below it to complete arguments and the values of flags.
// It runs only when a shell asks. Nothing here uses the network.
func addCompletions(cmd *cobra.Command) {
	for name, values := range map[string][]string{
		"access":  {"read", "write"},
		"agent":   agents.Names(),
		"lang":    author.Languages(),
		"mode":    config.Modes,
		"verdict": {string(policy.Allow), string(policy.Pass), string(policy.Ask), string(policy.Deny)},
	} {
		// This fails where the command has no such flag, or completes it already.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = argumentCompletion(cmd)
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func argumentCompletion(cmd *cobra.Command) cobra.CompletionFunc {
	switch strings.TrimPrefix(cmd.CommandPath(), "cchost ") {
	case "allow", "ask", "deny":
		return completeRule
	case "info":
		return completeChecker(func(*listing) bool { return true })
	case "install":
		return completeChecker(func(l *listing) bool { return !l.Installed })
	case "update":
		return completeChecker(func(l *listing) bool { return l.Installed && !l.Bundled })
	case "remove":
		return completeChecker(func(l *listing) bool { return l.Installed && l.Name != "stock" })
	case "help":
		return completeTopic
	case "log":
		return cobra.FixedCompletions([]string{"last"}, cobra.ShellCompDirectiveNoFileComp)
	case "trust", "checker build", "checker test", "checker publish", "checker verify-index":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case "search", "checker new":
		return cobra.NoFileCompletions
	}
	if cmd.Use == cmd.Name() {
		return cobra.NoFileCompletions
	}
	return nil // which completes files
}

func matching(words []string, start string) ([]string, cobra.ShellCompDirective) {
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, start) || text.Printable(word) != word })
	slices.Sort(words)
	return slices.Compact(words), cobra.ShellCompDirectiveNoFileComp
}

// completeRule offers programs, and after a dot their effect ids.
func completeRule(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
	if cmd.Flags().Changed("path") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	p, err := here(refuse)
	if err != nil || len(args) > 0 || cmd.Flags().Changed("tool") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	set, _ := p.engine.Installed("")
	program, _, _ := strings.Cut(start, ".")
	ids := slices.Concat(finding.IDs, set.Commands(), set.IDs(program))
	return matching(slices.DeleteFunc(ids, func(id string) bool { return id == "" || strings.HasSuffix(id, "*") }), start)
}

func completeChecker(fits func(*listing) bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
		if cmd.Name() == "install" && isPath(start) {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var all []*listing
		if p, err := here(refuse); err == nil {
			all, _ = p.catalog([]string{registry.Bundled}).allListings()
		}
		var names []string
		for _, l := range all {
			if fits(l) && !slices.Contains(args, l.Name) {
				names = append(names, l.Name)
			}
		}
		return matching(names, start)
	}
}

func completeTopic(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if topic, _, err := cmd.Root().Find(args); err == nil {
		for _, sub := range topic.Commands() {
			if sub.IsAvailableCommand() {
				names = append(names, sub.Name())
			}
		}
	}
	return matching(names, start)
}
