package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpCommand replaces cobra's, which succeeds for a command that does not exist.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND...]",
		Short: "Show the help of a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err != nil || len(rest) > 0 {
				return fmt.Errorf("there is no command %q; `cchost --help` lists them", strings.Join(args, " "))
			}
			return topic.Help()
		},
	}
}

// printHelp replaces cobra's, which does not fit its text to the window.
func printHelp(cmd *cobra.Command, _ []string) {
	if cmd.Long != "" {
		hang("", strings.TrimSpace(cmd.Long))
	} else {
		hang("", cmd.Short+".")
	}
	heading("Usage")
	say("  %s", synopsis(cmd))
	if len(cmd.Aliases) > 0 {
		say("  %s", strings.Replace(synopsis(cmd), " "+cmd.Name(), " "+strings.Join(cmd.Aliases, "|"), 1))
	}
	if cmd.Example != "" {
		heading("Examples")
		fmt.Println(cmd.Example) // never wrapped
	}
	others := &cobra.Group{Title: "Commands"}
	if len(cmd.Groups()) > 0 {
		others.Title = "Other commands"
	}
	for _, group := range append(slices.Clone(cmd.Groups()), others) {
		var commands []helpEntry
		for _, sub := range cmd.Commands() {
			if sub.GroupID == group.ID && !sub.Hidden {
				commands = append(commands, helpEntry{fmt.Sprintf("%-*s", sub.NamePadding(), sub.Name()), sub.Short})
			}
		}
		printEntries(group.Title, commands)
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	var flags []helpEntry
	for _, set := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		set.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				flags = append(flags, describeFlag(flag))
			}
		})
	}
	printEntries("Flags", flags)
	if cmd.HasAvailableSubCommands() {
		say("")
		hang("", "`"+cmd.CommandPath()+" COMMAND --help` tells more.")
	}
}

func heading(title string) { say("\n%s", bold.Styled(title+":")) }

func synopsis(cmd *cobra.Command) string {
	if cmd.HasAvailableSubCommands() {
		return cmd.CommandPath() + " COMMAND"
	}
	return cmd.UseLine()
}

type helpEntry struct{ name, about string }

func describeFlag(flag *pflag.Flag) helpEntry {
	value, about := pflag.UnquoteUsage(flag)
	name := "    --" + flag.Name
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", --" + flag.Name
	}
	if value != "" {
		name += " " + strings.ToUpper(value)
	}
	if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
		about += " (default " + flag.DefValue + ")"
	}
	return helpEntry{name, about}
}

// printEntries prints two columns, or in a narrow window each text under its name.
func printEntries(title string, entries []helpEntry) {
	const narrowestText = 30
	if len(entries) > 0 {
		heading(title)
	}
	width := 0
	for _, e := range entries {
		width = max(width, len(e.name))
	}
	for _, e := range entries {
		if prefix := fmt.Sprintf("  %-*s  ", width, e.name); lineWidth()-len(prefix) >= narrowestText {
			hang(prefix, e.about)
		} else {
			say("  %s", strings.TrimSpace(e.name))
			hang("      ", e.about)
		}
	}
}

// takesCommand is the annotation of a command whose argument may be a shell command.
const takesCommand = "takes-command"

// noArgs is [cobra.NoArgs] for a command with none beneath it, where "unknown command" would mislead.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments, and got %q", cmd.Name(), args[0])
	}
	return nil
}

// usageError adds to cobra's complaint about a command line how it should look.
func usageError(cmd *cobra.Command, err error) error {
	complaint := strings.ReplaceAll(strings.TrimSpace(err.Error()), "\t", "  ")
	_, isUnknownFlag := errors.AsType[*pflag.NotExistError](err)
	if isUnknownFlag && cmd.Flags().NArg() > 0 && cmd.Annotations[takesCommand] != "" {
		complaint += "\nIf that flag is part of your command, put the command in quotes."
	}
	return fmt.Errorf("%s\nUsage: %s\n`%s --help` tells more", complaint, synopsis(cmd), cmd.CommandPath())
}
