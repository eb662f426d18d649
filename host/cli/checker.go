package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"cchost/host/internal/author"
	"cchost/host/internal/embedded"
	"cchost/host/internal/text"
	"cchost/pdk/pack"
)

func checkerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "checker", Short: "Write, test and publish a checker", Args: cobra.NoArgs,
		Example: "  cchost checker new acme-checker\n  cchost checker test acme-checker\n  cchost install ./acme-checker",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCommand(), buildCommand(), testCommand(), publishCommand(), verifyCommand())
	return cmd
}

func newCommand() *cobra.Command {
	var language, program string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Start a checker in a new folder",
		Example: "  cchost checker new acme-checker\n  cchost checker new acme-checker --lang rust",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := author.New(args[0], strings.ToLower(language), program); err != nil {
				return err
			}
			say("Created %s. Edit its specs and cases, then run:\n  cchost checker test %[1]s", text.Printable(args[0]))
			return nil
		},
	}
	cmd.Flags().StringVar(&language, "lang", "spec", "the `kind` of checker: "+strings.Join(author.Languages(), ", "))
	cmd.Flags().StringVar(&program, "program", "", "the `command` that it checks; by default NAME without -checker")
	return cmd
}

// A build is a checker's folder and its package.
type build struct {
	dir, file string
	src       *pack.Source
	archive   *pack.Archive
}

// buildIn makes the package of the checker in the folder that args names, or in this one.
func buildIn(args []string) (b build, err error) {
	b.dir = cmp.Or(strings.Join(args, ""), ".")
	if b.src, err = pack.Read(b.dir); err == nil {
		b.archive, err = b.src.Archive(b.dir)
	}
	return b, err
}

func (b *build) save() error {
	b.file = filepath.Join(b.dir, distDir, b.archive.FileName())
	if err := os.MkdirAll(filepath.Dir(b.file), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(b.file, b.archive.Data, 0o644)
}

func buildCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "build [FOLDER]",
		Short:   "Make a checker's package, in its dist folder",
		Example: "  cchost checker build acme-checker",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			b, err := buildIn(args)
			if err == nil {
				err = b.save()
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(map[string]string{"file": b.file, "digest": pack.Digest(b.archive.Data)})
			}
			say("Built %s (%d KiB).", text.Printable(b.file), (len(b.archive.Data)+1023)>>10)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func testCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "test [FOLDER]",
		Short:   "Build a checker, run its cases and check that it conforms",
		Long:    "Build a checker, run its cases and check that it conforms. The exit status is 1 if it has problems.",
		Example: "  cchost checker test acme-checker",
		Args:    cobra.MaximumNArgs(1),
		RunE: run(func(p *place, args []string) error {
			b, err := buildIn(args)
			if err == nil && b.src.HasCode { // so that installing the folder gets what was tested
				err = b.save()
			}
			if err != nil {
				return err
			}
			report, err := p.test(b)
			if err != nil {
				return err
			}
			if !asJSON {
				printReport(b, report)
			} else if err := printJSON(report); err != nil {
				return err
			}
			if len(report.Problems) > 0 {
				return errQuiet
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *place) test(b build) (*author.Report, error) {
	return author.Test(b.dir, b.src, b.archive, embedded.Checkers(), p.dirs.Cache)
}

func printReport(b build, report *author.Report) {
	for _, problem := range report.Problems {
		say("%s %s", bold.Styled(text.Printable(problem.Where)+":"), text.Line(problem.Command, 300))
		row("want", problem.Want)
		row("got", problem.Got)
		if problem.Decision != nil {
			explain(problem.Decision)
		}
		say("")
	}
	say("%s: %d cases, %d conformance probes, %d problems", b.src.Name, report.Cases, report.Probes, len(report.Problems))
}
