package host_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
)

// loggingWorld returns a function that decides a call and gives the line that the log has for it.
func loggingWorld(t *testing.T) func(call string) string {
	home := fixture.Home(t)
	fixture.Write(t, home+"/.config/cchost/checkers.toml", "[tools]\napply_patch = { path = 'command', danger = 'low' }")
	e, err := host.New(host.Options{Checkers: embedded.Checkers(), Home: home, ManagedDir: home + "/managed"})
	fixture.Must(t, err)
	t.Cleanup(e.Close)
	session, err := e.NewSession(host.SessionOptions{Project: home + "/project", Shell: "bash"})
	fixture.Must(t, err)
	return func(call string) string {
		tool, encoded, _ := strings.Cut(call, " ")
		var input map[string]any
		if json.Unmarshal([]byte(encoded), &input) != nil {
			tool, input = "Bash", map[string]any{"command": call}
		}
		session.Decide(tool, input)
		log := home + "/.local/state/cchost/audit.jsonl"
		line, err := os.ReadFile(log)
		fixture.Must(t, err)
		fixture.Must(t, os.Remove(log))
		return string(line)
	}
}

// calls reads one call a line, in which ⏎ is a line break.
func calls(t *testing.T, file string) (all []string) {
	data, err := os.ReadFile(file)
	fixture.Must(t, err)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			all = append(all, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return all
}

// credentials are what the marks of the calls stand for. The start or the end of one in the log is a leak.
var credentials = map[string]string{
	"«word»": "quokkazebu", "«password»": "Wombyx7zq!", "«hex»": "9c4fe71ab03d5e86f2a7c1d94b60e3f8", "«token»": "Zq8vK2xWm4Rj7TnB5yHc9LdF",
}

func TestTheLogKeepsNoCredential(t *testing.T) {
	logged := loggingWorld(t)
	for _, call := range calls(t, "testdata/log/credentials.txt") {
		typed, wanted := call, []string{"quok", "zebu"} // which some calls spell in pieces
		for mark, credential := range credentials {
			if strings.Contains(call, mark) {
				typed = strings.ReplaceAll(typed, mark, credential)
				wanted = append(wanted, credential[:6], credential[len(credential)-6:])
			}
		}
		line := logged(typed)
		for _, piece := range wanted {
			if at := strings.Index(line, piece); at >= 0 {
				t.Errorf("%q\n\tleft …%s…", call, line[max(0, at-70):min(len(line), at+30)])
				break
			}
		}
	}
}

func TestTheLogKeepsWhatIsNoCredential(t *testing.T) {
	logged := loggingWorld(t)
	for _, call := range calls(t, "testdata/log/harmless.txt") {
		if line := logged(call); strings.Contains(line, "***") {
			t.Errorf("%q\n\tbecame %.300s", call, line[strings.Index(line, `"input"`):])
		}
	}
}

func TestTheLogMasksOnlyTheValue(t *testing.T) {
	logged := loggingWorld(t)
	for call, want := range map[string]string{
		"docker login -u dev -p quokkazebu example.com":       "`docker login -u dev -p *** example.com` logs in to a registry",
		"API_TOKEN=quokkazebu git push --force":               "API_TOKEN=*** git push --force",
		"cat >.env <<E\nPORT=3000\nMAILER=quokkazebu\nE":      `PORT=3000\nMAILER=***\nE`,
		"fly secrets set MAILER=quokkazebu":                   "`fly secrets set MAILER=***` changes the app's secrets",
		`mcp__a__b {"key": "PROJ-12", "token": "quokkazebu"}`: `{"key":"PROJ-12","token":"***"}`,
	} {
		if line := logged(call); !strings.Contains(line, want) || !strings.Contains(line, `"masked":true`) {
			t.Errorf("%q\n\tlacks %s\n\tin %s", call, want, line)
		}
	}
}
