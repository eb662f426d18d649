package author

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/txtar"

	"cchost/host/internal/config"
	"cchost/host/internal/engine"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/sandbox"
	"cchost/pdk/pack"
)

//go:embed home.txtar
var homeFiles []byte

// A Report is the result of testing a checker.
type Report struct {
	Cases int `json:"cases"`
	// Probes counts the calls that tested conformance.
	Probes   int       `json:"probes"`
	Problems []Problem `json:"problems"`
}

// A Problem is a case that got another class, or a breach of the ABI.
type Problem struct {
	// Where is a file and line, or the name of a conformance check.
	Where   string `json:"where"`
	Command string `json:"command"`
	Want    string `json:"want"`
	Got     string `json:"got"`
	// Decision is nil if no decision was made.
	Decision *policy.Decision `json:"decision,omitempty"`
}

// A bench is a throwaway user who has installed only the checker under test.
type bench struct {
	Report
	src     *pack.Source
	archive *pack.Archive
	engine  *engine.Engine
	// bundled is the engine's set before the checker was added.
	bundled *sandbox.Set
	project string
}

// Test runs the cases in dir through the real sandbox and policy, and checks
// conformance. None of the user's own configuration applies. Compiled modules are kept in cacheDir.
func Test(dir string, src *pack.Source, archive *pack.Archive, bundled fs.FS, cacheDir string) (*Report, error) {
	files := pack.Glob(dir, "cases/*.txt")
	scratch, err := os.MkdirTemp("", "cchost-test")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	b := &bench{Report: Report{Problems: []Problem{}}, src: src, archive: archive}
	if err := b.setUp(scratch, bundled, cacheDir); err != nil {
		return nil, err
	}
	defer b.engine.Checkers.Close()
	if err := b.bundled.Try(archive); err != nil {
		b.Problems = append(b.Problems, Problem{Where: "ABI", Command: b.commands()[0], Want: "a valid reply", Got: err.Error()})
		return &b.Report, nil
	}
	var all []pack.Case
	for _, file := range files {
		cases, err := pack.ReadCases(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			b.runCase(fmt.Sprintf("%s:%d", file, c.Line), c)
		}
		all = append(all, cases...)
	}
	if len(all) == 0 {
		return nil, errors.New("there are no cases in " + filepath.Join(dir, "cases/*.txt"))
	}
	b.conform(all)
	return &b.Report, nil
}

func (b *bench) commands() []string { return slices.Sorted(maps.Keys(b.archive.Programs)) }

// withChecker returns a set with a new instance of the checker, and none of its memoised replies.
func (b *bench) withChecker(scope string) *sandbox.Set {
	return b.bundled.With(scope, nil, []sandbox.Addition{{Archive: b.archive, Programs: b.commands()}})
}

func (b *bench) setUp(scratch string, bundled fs.FS, cacheDir string) error {
	scratch, err := filepath.EvalSymlinks(scratch)
	home := scratch + "/home"
	b.project = home + "/project"
	files := append(txtar.Parse(homeFiles).Files,
		txtar.File{Name: "project/.git/HEAD", Data: []byte("ref: refs/heads/main\n")},
		txtar.File{Name: "project/.git/objects/.keep"}, txtar.File{Name: "project/.git/refs/.keep"}, txtar.File{Name: ".cache/.keep"})
	for _, file := range files {
		err = errors.Join(err, writeFile(filepath.Join(home, file.Name), file.Data))
	}
	if err = errors.Join(err, os.Symlink(cacheDir, config.DirsOf(home, "").Cache)); err != nil {
		return err
	}
	if b.engine, err = engine.New(home, bundled); err != nil {
		return err
	}
	b.bundled = b.engine.Checkers
	b.engine.Checkers, b.engine.OnlyThese, b.engine.ManagedDir, b.engine.MaxTime = b.withChecker("cases"), true, scratch+"/managed", 0
	return nil
}

func (b *bench) decide(command string) *policy.Decision {
	return b.engine.Decide(&engine.Request{
		Call:    engine.Call{Tool: "Bash", Input: map[string]any{"command": command}, Mode: policy.Default, Dir: b.project},
		Project: b.project, Shell: "bash",
	})
}

func (b *bench) runCase(where string, c pack.Case) {
	b.Cases++
	d := b.decide(c.Command)
	if string(d.Class) != c.Expect {
		b.Problems = append(b.Problems, Problem{where, c.Command, c.Expect, string(d.Class), d})
	}
	for _, part := range d.Parts {
		for _, f := range part.Findings {
			if part.Checker == b.archive.Name && f.Class != finding.Failure && b.engine.CheckID(f.ID) != "" {
				b.Problems = append(b.Problems, Problem{Where: where, Command: c.Command, Want: "only ids that a rule can name", Got: f.ID + ", which is not in the spec's ids"})
			}
		}
	}
}
