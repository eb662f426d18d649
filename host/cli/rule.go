package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

type ruleFlags struct {
	path, tool, project, readOnly bool
	access, message               string
	targets                       []string
}

func ruleCommand(verdict, short string) *cobra.Command {
	var f ruleFlags
	cmd := &cobra.Command{
		Use:         verdict + " RULE",
		Short:       short,
		Annotations: map[string]string{takesCommand: "yes"},
		Long: short + ". RULE is an effect id as `cchost check` shows it, the first words of a command, or the name of a tool.\n\n" +
			"--target limits it to some branches, hosts, cluster contexts, cloud profiles or databases. " +
			"A target that cannot be told never matches an allow rule, and makes the others ask. " +
			"With a host, or a kind as in context:prod*, RULE may be left out; an allow rule is then for fetching.",
		Example: strings.ReplaceAll(`  cchost VERDICT git.push
  cchost VERDICT git.push --target 'feat/*'
  cchost VERDICT --target docs.example.com
  cchost VERDICT 'npm run deploy'
  cchost VERDICT --path 'docs/**' --access write
  cchost VERDICT --tool 'mcp__tracker__*'`, "VERDICT", verdict),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(f.targets) > 0 {
				return nil
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		RunE: run(func(p *place, args []string) error { return p.addRule(verdict, strings.Join(args, " "), f) }),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.path, "path", false, "RULE is a pattern for paths")
	flags.BoolVar(&f.tool, "tool", false, "RULE is a pattern for the names of tools")
	flags.BoolVar(&f.project, "project", false, "write to this project's checkers.toml instead of yours")
	flags.StringVar(&f.access, "access", "", "with --path: only for this `kind`, read or write")
	flags.StringVarP(&f.message, "message", "m", "", "the `text` to tell the agent")
	flags.StringArrayVar(&f.targets, "target", nil, "only for the branch, host, context, profile or database that fits this `glob`; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("path", "tool")
	cmd.MarkFlagsMutuallyExclusive("path", "target")
	if verdict == "allow" {
		flags.BoolVar(&f.readOnly, "read-only", false, "declare that the command or tool only reads, which holds in plan mode too")
		cmd.MarkFlagsMutuallyExclusive("path", "read-only")
		cmd.MarkFlagsMutuallyExclusive("target", "read-only")
	}
	return cmd
}

func (p *place) addRule(verdict, subject string, f ruleFlags) (err error) {
	name := path.Join(p.dirs.Config, config.FileName)
	if f.project {
		if name = path.Join(p.project, config.FileName); p.project == "" {
			return errNoProject
		}
	}
	rule := config.Rule{Access: f.access, Message: f.message}
	if rule.Target, err = config.JoinTargets(f.targets); err != nil {
		return err
	}
	switch {
	case subject == "":
	case strings.HasSuffix(subject, ")") && !f.path:
		return fmt.Errorf("%q is written as in Claude Code's settings, which cchost honours there; here give an effect id or plain words", subject)
	case f.path:
		rule.Path = subject
	case f.tool || p.isTool(subject):
		rule.Tool = subject
	case f.readOnly || p.isCommand(subject):
		rule.Command = subject
	default:
		rule.Effect = subject
	}
	if verdict == "allow" && subject == "" && rule.Target != "" && !config.ParseTarget(rule.Target).LooksLikeHost() {
		return errors.New("only a host can be allowed by itself; say what may be done to that target, as in git.push")
	}
	added := false
	if f.readOnly {
		if f.message != "" {
			return errors.New("a declaration takes no message")
		}
		added, err = config.DeclareReadOnly(name, rule, p.engine.CheckID)
	} else {
		added, err = config.AddRule(name, verdict, rule, p.engine.CheckID)
	}
	if err != nil {
		return err
	}
	what := verdict + " " + text.Printable(rule.Text())
	if f.readOnly {
		what = "that " + text.Printable(subject) + " is read-only"
	}
	if !added {
		say("%s already says %s.", text.Printable(name), what)
		return nil
	}
	say("%s now says %s.", text.Printable(name), what)
	if f.project {
		say("What that file loosens counts only after `cchost trust --config`.")
	}
	if doubt := p.doubtAbout(newRule{rule, verdict, name}); doubt != "" {
		note("Warning: %s", text.Printable(doubt))
	}
	return nil
}

// isTool reports whether a word names a tool, and so would match no effect.
func (p *place) isTool(name string) bool {
	layers := config.Load(disk.ReadSettings, p.dirs, p.project, p.engine.CheckID).Layers
	return strings.HasPrefix(name, "mcp__") || slices.ContainsFunc(layers, func(l config.Layer) bool {
		_, declared := l.Tools[name]
		return declared
	})
}

// isCommand reports whether a rule's subject is the start of a command, and no effect id.
func (p *place) isCommand(subject string) bool {
	return strings.ContainsAny(subject, " /") || p.isOtherName(subject) || p.isScript(subject)
}

// isOtherName reports whether a command's effect ids start with another name than its own.
func (p *place) isOtherName(command string) bool {
	set, _ := p.engine.Installed("")
	main := set.MainName(command)
	return main != "" && main != command
}

// isScript reports whether a word names a file here that can be run, or that is no effect id as go.mod is.
func (p *place) isScript(name string) bool {
	info, err := os.Stat(disk.Join(p.dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	isExecutable := info.Mode()&0o111 != 0
	return strings.Contains(name, ".") && (isExecutable || p.engine.CheckID(name) != "")
}
