package host_test

import (
	"fmt"
	"testing"

	"cchost/host"
	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/store"
)

// BenchmarkSession judges the everyday ones of the checkers' cases, each followed by a command that is new to the memo.
// The engine has the default options: it reads the user's store, and writes the log.
func BenchmarkSession(b *testing.B) {
	home := fixture.Home(b)
	fixture.Must(b, store.SaveBundled(config.DirsOf(home, "").Data, embedded.Checkers()))
	engine, err := host.New(host.Options{Home: home, ManagedDir: home + "/managed"})
	fixture.Must(b, err)
	defer engine.Close()
	session, err := engine.NewSession(host.SessionOptions{Project: home + "/project", Shell: "bash"})
	fixture.Must(b, err)
	var commands []string
	for _, file := range fixture.CaseFiles(b) {
		for _, c := range fixture.Cases(b, file) {
			if c.Expect == "read" || c.Expect == "edit" || c.Expect == "task" {
				commands = append(commands, c.Command)
			}
		}
	}
	session.Check("ls; git status; gh status; docker ps; kubectl get pods")
	session.Check("python3 -c 1; node -e 1; perl -e 1; npm test") // so that no module is compiled while the clock runs
	done := 0
	for ; b.Loop(); done++ {
		session.Check(fmt.Sprintf("%s\ngrep -c word%d README.md", commands[done*7919%len(commands)], done))
	}
	b.ReportMetric(float64(done)/b.Elapsed().Seconds(), "commands/s")
}
