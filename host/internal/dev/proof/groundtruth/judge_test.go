package groundtruth

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/engine"
)

// Where the judge's sandbox has this test program and the checkers.
const (
	judgeProgram  = "/opt/judge"
	judgeCheckers = "/opt/checkers"
)

func TestMain(m *testing.M) {
	if os.Args[0] != judgeProgram {
		os.Exit(m.Run())
	}
	if err := serveDecisions(); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

type decision struct {
	Verdict host.Verdict
	Class   host.Class
	Reason  string
	// Undeclared lists the effect ids that a rule would be refused for.
	Undeclared []string
}

func serveDecisions() error {
	ids, err := engine.New(home, os.DirFS(judgeCheckers))
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	e, err := host.New(host.Options{Checkers: os.DirFS(judgeCheckers), Home: home, NoAudit: true})
	if err != nil {
		return err
	}
	session, err := e.NewSession(host.SessionOptions{Project: project, Shell: "bash"})
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); err == nil; {
		var command string
		if err = in.Decode(&command); err == nil {
			d := session.Check(command)
			answer := decision{Verdict: d.Verdict, Class: d.Class, Reason: d.Reason}
			for _, part := range d.Parts {
				for _, f := range part.Findings {
					if !seen[f.ID] && part.Checker != "" && f.Class != host.Failure && ids.CheckID(f.ID) != "" {
						answer.Undeclared = append(answer.Undeclared, f.ID)
					}
					seen[f.ID] = true
				}
			}
			err = out.Encode(answer)
		}
	}
	return err
}

// A judge is cchost in default mode, in a sandbox with a machine's files.
type judge struct {
	t   *testing.T
	in  *json.Encoder
	out *json.Decoder
}

func newJudge(t *testing.T, m machine, checkers string) *judge {
	t.Helper()
	self, err := os.Executable()
	fixture.Must(t, err)
	cmd := m.command([]string{
		"--ro-bind", self, judgeProgram, "--ro-bind", checkers, judgeCheckers,
		"--bind", filepath.Join(fixture.Root(), "bin/test-cache"), home + "/.cache/cchost",
	}, judgeProgram)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	fixture.Must(t, err)
	out, err := cmd.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	t.Cleanup(func() { fixture.Must(t, errors.Join(in.Close(), cmd.Wait())) })
	return &judge{t, json.NewEncoder(in), json.NewDecoder(out)}
}

func (j *judge) decide(command string) (d decision) {
	// Not Fatal, since runners ask from goroutines of their own. An empty decision allows nothing.
	if err := errors.Join(j.in.Encode(command), j.out.Decode(&d)); err != nil {
		j.t.Errorf("judging %s: %v", command, err)
	}
	// Mutants reach ids that no case does.
	for _, id := range d.Undeclared {
		j.t.Errorf("no rule could name %s; add it to the spec's ids: %s", id, command)
	}
	return d
}

// An allowed command is one that the judge has allowed. No other is ever run.
type allowed struct{ text string }

func (j *judge) allows(command string) (allowed, bool) {
	if j.decide(command).Verdict != host.Allow {
		return allowed{}, false
	}
	return allowed{command}, true
}
