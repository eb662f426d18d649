// Package cli is the cchost command.
package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/config"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/text"
)

// errQuiet ends the command with status 1, after it has said why by itself.
var errQuiet = errors.New("quiet")

// accepted says that cobra has found nothing wrong with the arguments.
var accepted bool

// Command returns the tree of commands.
func Command() *cobra.Command {
	root := &cobra.Command{
		Use:   "cchost",
		Short: "Decide which of a coding agent's tool calls may run without asking",
		Long: "Decide which of a coding agent's tool calls may run without asking.\n\n" +
			"The exit status is 0 for success, 1 where the answer is no (such as a verdict other than allow), and 2 for an error.",
		Example: `  cchost replay
  cchost init
  cchost check 'git log | head'
  cchost allow git.push`,
		Version:       versionDetails(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			accepted = true
			if cmd.Name() == cobra.ShellCompRequestCmd {
				addCompletions(cmd.Root())
			}
		},
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Get started", replayCommand(), initCommand(), doctorCommand())
	group("See what is decided", checkCommand(), logCommand())
	group("Change what is decided", suggestCommand(), trustCommand(),
		ruleCommand("allow", "Let calls that match a rule run without asking"),
		ruleCommand("ask", "Always ask about calls that match a rule"),
		ruleCommand("deny", "Refuse calls that match a rule"),
		blueprintCommand())
	group("Checkers", listCommand(), searchCommand(), infoCommand(), installCommand(), updateCommand(), removeCommand(), checkerCommand())
	root.AddCommand(hookCommand(), serverCommand(), versionCommand())
	root.SetHelpFunc(printHelp)
	root.SetHelpCommand(helpCommand())
	return root
}

// Main runs the command line and returns the exit status.
func Main() int {
	if os.Getenv("NO_COLOR") != "" { // the library takes only values such as 1 and true
		lipgloss.Writer.Profile = colorprofile.NoTTY
	}
	cobra.EnableCommandSorting = false
	cmd, err := Command().ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errQuiet):
		return 1
	case !accepted || cmd.ValidateFlagGroups() != nil:
		err = usageError(cmd, err)
	}
	for line := range strings.Lines("cchost: " + err.Error()) {
		note("%s", strings.TrimSuffix(line, "\n"))
	}
	return 2
}

// A place is where and for whom a command runs.
type place struct {
	env         link.Env
	engine      *engine.Engine
	agents      *agents.Agents
	binDir, dir string
	// project is "" in the home folder.
	project string
	dirs    config.Dirs
	// unbuilt says that the engine has no checkers.
	unbuilt bool
}

func here(unbuilt whileUnbuilt) (*place, error) {
	p := &place{env: agents.Getenv()}
	var err error
	if p.binDir, err = link.BinDir(); err != nil {
		return nil, err
	}
	if err = p.openEngine(unbuilt); err != nil {
		return nil, err
	}
	if p.dir, err = os.Getwd(); err != nil {
		p.dir = "/"
	}
	p.agents = agents.New(p.engine, p.binDir)
	p.findProject()
	return p, nil
}

// findProject sets the project, and the folders that go with it.
func (p *place) findProject() {
	p.project = p.engine.Project(agents.ProjectOf(p.env), p.dir)
	p.dirs = p.engine.Dirs(p.env.ConfigHome, p.project)
}

// A body is what a command does.
type body func(p *place, args []string) error

// run adapts a body that needs the checkers to cobra.
func run(body body) func(*cobra.Command, []string) error { return runOr(refuse, body) }

// runOr also says what to do if the checkers are not built.
func runOr(unbuilt whileUnbuilt, body body) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		p, err := here(unbuilt)
		if err != nil {
			return err
		}
		return body(p, args)
	}
}

var answers = bufio.NewReader(os.Stdin)

// confirm takes anything but a yes, the end of the input included, for a no.
func confirm(question string) bool {
	fmt.Print(question, " [y/N] ")
	answer, err := answers.ReadString('\n')
	if err != nil {
		fmt.Println()
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func printJSON(v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	_, err = fmt.Println(text.PrintableJSON(string(data)))
	return err
}
