package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cchost/host/internal/store"
	"cchost/host/internal/text"
	"cchost/registry"
)

// A listing describes a checker, installed or not.
type listing struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Summary string `json:"summary"`
	// Digest is that of the module that runs it.
	Digest    string   `json:"digest,omitempty"`
	Programs  []string `json:"programs"`
	Installed bool     `json:"installed"`
	Bundled   bool     `json:"bundled"`
	// Package is the digest that a pin states.
	Package   string              `json:"package,omitempty"`
	Publisher string              `json:"publisher,omitempty"`
	Source    string              `json:"source,omitempty"`
	Index     string              `json:"index,omitempty"`
	Versions  []*registry.Version `json:"versions,omitempty"`
	Problem   string              `json:"problem,omitempty"`
}

// localListings lists the installed checkers with the programs that they speak for, then the removed bundled ones.
func (p *place) localListings() ([]*listing, error) {
	set, err := p.engine.Installed("")
	state, stateErr := p.state()
	if err = cmp.Or(err, stateErr); err != nil {
		return nil, err
	}
	var all []*listing
	type identity struct {
		name      string
		installed bool
	}
	programs := map[identity][]string{}
	for _, command := range set.Commands() {
		if c := set.CheckerOf(command); c != nil {
			programs[identity{c.Name, c.Installed}] = append(programs[identity{c.Name, c.Installed}], command)
		}
	}
	for _, c := range set.Checkers() {
		l := &listing{Name: c.Name, Version: c.Version, Summary: c.Summary, Digest: c.Digest(), Installed: true, Bundled: !c.Installed}
		l.Programs = append([]string{}, programs[identity{c.Name, c.Installed}]...)
		if r := state.Checkers[c.Name]; r != nil {
			l.Version, l.Package, l.Publisher, l.Source = r.Version, r.Digest, r.Publisher, r.Source
		}
		if all = append(all, l); c.Err != nil {
			l.Problem = c.Err.Error()
		}
	}
	for _, c := range p.engine.Checkers.Checkers() {
		if slices.Contains(state.Removed, c.Name) {
			all = append(all, &listing{Name: c.Name, Version: c.Version, Summary: c.Summary, Programs: slices.Sorted(maps.Keys(c.Programs)), Bundled: true})
		}
	}
	return all, nil
}

// allListings adds what the indexes list. One that cannot be read is reported and passed over.
func (c *catalog) allListings() ([]*listing, error) {
	all, err := c.localListings()
	if err != nil {
		return nil, err
	}
	indexes, err := c.open()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cchost:", text.Printable(err.Error()))
	}
	for _, index := range indexes {
		for _, e := range index.Checkers {
			at := slices.IndexFunc(all, func(l *listing) bool { return l.Name == e.Name && l.Publisher == e.Publisher() })
			if at < 0 {
				at, all = len(all), append(all, &listing{Name: e.Name, Summary: e.Summary, Programs: e.Programs, Publisher: e.Publisher(), Version: "withdrawn"})
				if v := e.Latest(); v != nil {
					all[at].Version, all[at].Package = v.Version, v.Digest
				}
			}
			all[at].Index, all[at].Versions = e.Index(), append(all[at].Versions, e.Versions...)
		}
	}
	return all, nil
}

func (l *listing) title() {
	status := ""
	if l.Installed && !l.Bundled {
		status = " (installed)"
	} else if l.Installed {
		status = " (bundled)"
	}
	say("%s %s%s  %s", bold.Styled(text.Printable(l.Name)), text.Printable(l.Version), faint.Styled(status), text.Line(l.Summary, 200))
}

func (l *listing) details() {
	l.title()
	if !l.Bundled {
		row("publisher", store.DescribePublisher(l.Publisher))
	}
	row("index", l.Index)
	row("source", l.Source)
	row("package", l.Package)
	row("module", l.Digest)
	row("programs", strings.Join(l.Programs, " "))
	for _, v := range l.Versions {
		if v.Withdrawn != "" {
			row("version", v.Version+" is withdrawn: "+v.Withdrawn)
		} else {
			row("version", v.Version+" "+v.Digest)
		}
	}
	row("problem", l.Problem)
	say("")
}

func printListings(all []*listing, asJSON bool, print func(*listing)) error {
	if asJSON {
		return printJSON(append([]*listing{}, all...))
	}
	buffered(func() {
		for _, l := range all {
			print(l)
		}
	})
	return nil
}

func listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the checkers, their programs and their modules' digests",
		Example: "  cchost list\n  cchost list --json",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			all, err := query[[]*listing]("list")
			if err != nil {
				return err
			}
			return printListings(slices.DeleteFunc(all, func(l *listing) bool { return !l.Installed }), asJSON, (*listing).details)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// lookUpCommand completes a command that picks from all known checkers.
func lookUpCommand(cmd *cobra.Command, show func(c *catalog, all []*listing, args []string, asJSON bool) error) *cobra.Command {
	var asJSON bool
	var indexes []string
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringArrayVar(&indexes, "index", nil, indexUsage)
	cmd.RunE = run(func(p *place, args []string) error {
		c := p.catalog(indexes)
		all, err := c.allListings()
		if err != nil {
			return err
		}
		return show(c, all, args, asJSON)
	})
	return cmd
}

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "search [WORD...]", Short: "Find checkers by name, program or summary", Example: "  cchost search backup"}
	return lookUpCommand(cmd, func(_ *catalog, all []*listing, words []string, asJSON bool) error {
		all = slices.DeleteFunc(all, func(l *listing) bool {
			about := strings.ToLower(l.Name + " " + l.Summary + " " + strings.Join(l.Programs, " "))
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(about, strings.ToLower(word)) })
		})
		if len(all) == 0 && !asJSON {
			say("No checker matches. `cchost checker new NAME` starts one.")
		}
		return printListings(all, asJSON, (*listing).title)
	})
}

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "info CHECKER", Short: "Show a checker's publisher, programs and versions", Example: "  cchost info restic-checker", Args: cobra.ExactArgs(1)}
	return lookUpCommand(cmd, func(c *catalog, all []*listing, args []string, asJSON bool) error {
		if all = slices.DeleteFunc(all, func(l *listing) bool { return l.Name != args[0] }); len(all) == 0 {
			return c.notFound(args[0])
		}
		return printListings(all, asJSON, (*listing).details)
	})
}
