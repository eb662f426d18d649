// Speccheck compares specs with the help and the manuals of the installed programs.
//
//	go run ./host/internal/dev/proof/speccheck [--json] [--lacks] [--checkers DIR] [PROGRAM...]
//
// It ends with status 1 if a spec invents a flag or gives one the wrong arity,
// and 2 if it cannot do its work, or compares nothing for a named program or for all. What a spec lacks only costs a prompt, so it is
// counted, and listed for the programs that are named or with --lacks.
// docs/checking-specs.md describes the files that say how to ask a program, and explain differences.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"cchost/host/internal/text"
	"cchost/pdk"
	"cchost/pdk/pack"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("speccheck", flag.ContinueOnError)
	flags.SetOutput(stderr)
	asJSON := flags.Bool("json", false, "print JSON")
	lacks := flags.Bool("lacks", false, "list what the specs lack, even if no program is named")
	dir := flags.String("checkers", "checkers", "the `folder` that holds the checkers")
	var names []string
	for {
		if flags.Parse(args) != nil {
			return 2
		}
		if flags.NArg() == 0 {
			break
		}
		names, args = append(names, flags.Arg(0)), flags.Args()[1:]
	}
	results, err := checkAll(*dir, names)
	if err != nil {
		fmt.Fprintln(stderr, "speccheck:", text.Printable(err.Error()))
		return 2
	}
	r := newReport(results)
	if *asJSON {
		data, _ := json.MarshalIndent(r, "", "  ")
		fmt.Fprintln(stdout, text.PrintableJSON(string(data)))
	} else {
		r.print(stdout, *lacks || len(names) > 0)
	}
	if err := checkCompared(results, len(names) > 0); err != nil {
		fmt.Fprintln(stderr, "speccheck:", text.Printable(err.Error()))
		return 2
	}
	if r.Counts[wrongArity]+r.Counts[inventedFlag] > 0 {
		return 1
	}
	return 0
}

// checkCompared keeps a run that has checked nothing from passing.
func checkCompared(results []result, named bool) error {
	total := 0
	for _, r := range results {
		if named && r.Flags == 0 {
			return fmt.Errorf("nothing of %s was compared: %s", r.Program, cmp.Or(r.Skipped, "its spec has no flags"))
		}
		total += r.Flags
	}
	if total == 0 {
		return errors.New("nothing was compared")
	}
	return nil
}

// A program is a spec, with the notes on its help.
type program struct {
	name  string
	verbs map[string]*pdk.VerbSpec
	notes notes
}

// load returns the programs of every checker in dir, by command name.
func load(dir string) (map[string]*program, error) {
	manifests, _ := filepath.Glob(filepath.Join(dir, "*", pack.ManifestFile))
	if len(manifests) == 0 {
		return nil, fmt.Errorf("%s holds no checker", dir)
	}
	programs := map[string]*program{}
	for _, manifest := range manifests {
		src, err := pack.Read(filepath.Dir(manifest))
		if err != nil {
			return nil, err
		}
		all, err := readNotes(filepath.Dir(manifest), src)
		if err != nil {
			return nil, err
		}
		for command, p := range src.Programs {
			if verbs := src.Specs[p.Name]; verbs != nil {
				programs[command] = &program{p.Name, verbs, all[p.Name]}
			}
		}
	}
	return programs, nil
}

func checkAll(dir string, commands []string) ([]result, error) {
	programs, err := load(dir)
	if err != nil {
		return nil, err
	}
	if commands == nil {
		for _, command := range slices.Sorted(maps.Keys(programs)) {
			if programs[command].name == command {
				commands = append(commands, command)
			}
		}
	}
	for _, command := range commands {
		if programs[command] == nil {
			return nil, fmt.Errorf("no spec in %s is for %q", dir, command)
		}
	}
	room, err := newRoom()
	if err != nil {
		return nil, err
	}
	defer room.close()
	results := make([]result, len(commands))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, command := range commands {
		group.Go(func() error {
			results[i] = check(room, command, programs[command])
			return nil
		})
	}
	return results, group.Wait()
}
