package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/link"
)

// Each benchmark here starts whole processes, as an agent or a person does, by turns with an
// empty Go program. It reports multiples of that program's median, which hold on a noisy machine.

var emptyProgram = sync.OnceValue(func() string {
	_ = os.WriteFile(scratch+"/empty.go", []byte("package main\n\nfunc main() {}\n"), 0o600)
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", scratch+"/empty", scratch+"/empty.go").CombinedOutput(); err != nil {
		panic(string(output))
	}
	return scratch + "/empty"
})

func benchUser(b *testing.B) *user {
	u := &user{t: b, home: fixture.Home(b), bin: binDir}
	u.warm()
	b.Cleanup(u.stopServer)
	u.want("allow", "ls; git status")
	return u
}

// timed runs a command with files for its input and output, so that nothing waits for this process.
func (u *user) timed(cmd *exec.Cmd, stdin string) time.Duration {
	fixture.Write(u.t, u.home+"/stdin", stdin)
	in, err := os.Open(u.home + "/stdin")
	fixture.Must(u.t, err)
	defer in.Close()
	out, err := os.Create(u.home + "/stdout")
	fixture.Must(u.t, err)
	defer out.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, out
	start := time.Now()
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() > 1 {
		u.t.Fatalf("%v ended with %v", cmd.Args, cmd.ProcessState)
	}
	return time.Since(start)
}

// compare times what next returns for each round.
func (u *user) compare(b *testing.B, next func(round int) (cmd *exec.Cmd, stdin string)) {
	var own, empty []time.Duration
	for b.Loop() {
		cmd, stdin := next(len(own))
		floor := exec.Command(emptyProgram())
		floor.Env, floor.Dir = cmd.Env, cmd.Dir
		empty, own = append(empty, u.timed(floor, "")), append(own, u.timed(cmd, stdin))
	}
	slices.Sort(own)
	slices.Sort(empty)
	b.ReportMetric(float64(own[len(own)/2]), "ns/op")
	b.ReportMetric(float64(own[len(own)/2])/float64(empty[len(empty)/2]), "x-median")
	b.ReportMetric(float64(own[len(own)*99/100])/float64(empty[len(empty)/2]), "x-p99")
}

// newCommand returns an everyday command that no earlier round had.
func newCommand(round int) string {
	forms := []string{
		"git log --oneline -%d | head -20", "grep -n 'name%d' src/main.go", "cd src && ls -la part%d 2>/dev/null", "sed -n '1,%dp' README.md",
		"go test ./... -run Test%d 2>&1 | tail -30", "find . -name '*%d.go' -not -path './node_modules/*'", "git add file%d && git commit -m 'Change it'",
	}
	return fmt.Sprintf(forms[round%len(forms)], round+1)
}

func script(round, size int) string {
	var lines strings.Builder
	for i := round * size; lines.Len() < size; i++ {
		lines.WriteString(newCommand(i-i%7+[]int{0, 1, 3}[i%3]) + "\n")
	}
	return lines.String()
}

func BenchmarkHook(b *testing.B) {
	u := benchUser(b)
	text := strings.Repeat("a line of some text\n", 1<<20/20)
	for _, c := range []struct {
		name    string
		payload func(round int) string
	}{
		{"command", func(round int) string { return u.payload(newCommand(round)) }},
		{"10 KB script", func(round int) string { return u.payload(script(round, 10<<10)) }},
		{"100 KB script", func(round int) string { return u.payload(script(round, 100<<10)) }},
		{"100 KB heredoc", func(round int) string {
			return u.payload(fmt.Sprintf("cat > file%d <<'END'\n%sEND", round, text[:100_000]))
		}},
		{"1 MB heredoc", func(round int) string { return u.payload(fmt.Sprintf("cat > file%d <<'END'\n%sEND", round, text)) }},
		{"1 MB Write", func(round int) string {
			input, _ := json.Marshal(map[string]string{"file_path": fmt.Sprint(u.home, "/project/file", round), "content": text})
			return strings.Replace(strings.Replace(u.payload(""), `{"command":""}`, string(input), 1), `"Bash"`, `"Write"`, 1)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			u.compare(b, func(round int) (*exec.Cmd, string) { return u.command("cchost-hook"), c.payload(round) })
		})
	}
	b.Run("first call", func(b *testing.B) {
		u.compare(b, func(round int) (*exec.Cmd, string) {
			u.stopServer()
			u.awaitProcesses(0)
			return u.command("cchost-hook"), u.payload(newCommand(round))
		})
	})
	b.Run("no server", func(b *testing.B) {
		u.compare(b, func(round int) (*exec.Cmd, string) { return u.command("cchost hook"), u.payload(newCommand(round)) })
	})
}

// BenchmarkHookOnScripts repeats each command, as an agent does, unless its file is edited in between.
func BenchmarkHookOnScripts(b *testing.B) {
	u := benchUser(b)
	const recipe = "\tgo vet ./...\n\tgo test $(FLAGS) ./...\n"
	large := "FLAGS = -race\ntest: part1 part2\n" + recipe
	for i := 0; len(large) < 200<<10; i++ {
		large += fmt.Sprintf("NAME%d := $(FLAGS) word%[1]d\npart%[1]d:\n\tgo build $(NAME%[1]d) ./cmd/...\n", i)
	}
	for name, text := range map[string]string{
		"package.json":   `{"scripts": {"pretest": "npm run lint", "lint": "eslint . && tsc --noEmit", "test": "vitest run"}}`,
		"Makefile":       "FLAGS = -race\ntest:\n" + recipe,
		"large/Makefile": large,
		"x.sh":           "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\ngo vet ./...\ngo test ./... | tail\n",
	} {
		fixture.Write(b, u.home+"/project/"+name, text)
	}
	for _, command := range []string{"go test ./...", "npm test", "make test", "./x.sh", "make -C large test"} {
		b.Run(strings.ReplaceAll(command, "/", "_"), func(b *testing.B) {
			u.run("cchost-hook", u.payload(command))
			u.compare(b, func(int) (*exec.Cmd, string) { return u.command("cchost-hook"), u.payload(command) })
		})
	}
	b.Run("large and edited", func(b *testing.B) {
		u.compare(b, func(round int) (*exec.Cmd, string) {
			fixture.Write(b, u.home+"/project/large/Makefile", fmt.Sprintf("%s# %d\n", large, round))
			return u.command("cchost-hook"), u.payload("make -C large test")
		})
	})
}

func BenchmarkHookWith200Checkers(b *testing.B) {
	u := benchUser(b)
	for i := range 200 {
		name := fmt.Sprint("acme", i)
		for file, text := range checkerFiles(name, "1.0.0", name) {
			fixture.Write(b, u.home+"/"+name+"/"+file, text)
		}
		if r := u.run("cchost install --yes ../"+name, ""); r.status != 0 {
			b.Fatalf("%+v", r)
		}
	}
	u.want("allow", "acme199 v1")
	u.compare(b, func(round int) (*exec.Cmd, string) { return u.command("cchost-hook"), u.payload(newCommand(round)) })
	b.ReportMetric(u.serverMemory(), "server-MB")
}

func BenchmarkCommandLine(b *testing.B) {
	u := benchUser(b)
	u.callServer(20_000) // so that there is a log of some size
	for _, line := range []string{"cchost check", "cchost list", "cchost log"} {
		b.Run(line, func(b *testing.B) {
			u.compare(b, func(round int) (*exec.Cmd, string) {
				cmd := u.command(line)
				if line == "cchost check" {
					cmd.Args = append(cmd.Args, newCommand(round))
				}
				return cmd, ""
			})
		})
	}
}

// callServer makes calls as the hook does, but without a process for each. They use every bundled module.
func (u *user) callServer(calls int) {
	others := []string{"gh pr view %d", "docker logs web%d", "kubectl get pod web%d"}
	socket, env := u.socket(), link.Env{Home: u.home, Shell: "/bin/bash", RuntimeDir: scratch}
	for i := range calls {
		command := newCommand(i)
		if i%10 < len(others) {
			command = fmt.Sprintf(others[i%10], i)
		}
		if reply, err := link.Exchange(socket, link.Hook, env, []byte(u.payload(command))); err != nil || reply.Status != 0 {
			u.t.Fatalf("%s: %v, %v", command, reply, err)
		}
	}
}

func (u *user) serverMemory() (megabytes float64) {
	pid, _ := u.server()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	fixture.Must(u.t, err)
	kilobytes, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kilobytes * 1024 / 1e6
}

// BenchmarkServerMemory makes 10,000 calls a round, so that -benchtime 100x makes a million.
func BenchmarkServerMemory(b *testing.B) {
	u := benchUser(b)
	for b.Loop() {
		u.callServer(10_000)
	}
	b.ReportMetric(u.serverMemory(), "server-MB")
}
