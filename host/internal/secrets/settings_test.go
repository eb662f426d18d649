package secrets

import (
	"os"
	"strings"
	"testing"
)

// TestSettings reads lines of a wanted grade, a file's name and its contents, in which ⏎ is a line break.
func TestSettings(t *testing.T) {
	data, err := os.ReadFile("testdata/settings.txt")
	if err != nil {
		t.Fatal(err)
	}
	names := map[Likelihood]string{None: "none", Possible: "possible", Certain: "certain"}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		want, rest, _ := strings.Cut(line, " ")
		file, contents, _ := strings.Cut(strings.TrimSpace(rest), " ")
		got := None
		if IsSettings(strings.ToLower(lastParts(file, 1))) {
			for _, found := range CredentialLines("/project/"+file, []byte(strings.ReplaceAll(contents, "⏎", "\n"))) {
				got = max(got, found.Likelihood)
			}
		}
		if names[got] != want && (want != "found" || got == None) {
			t.Errorf("got %s: %s", names[got], line)
		}
	}
}

func TestLinesAreThoseThatShowTheValue(t *testing.T) {
	lines := CredentialLines("a.yml", []byte("host: db\npassword: >-\n  Xk29fjs8Qm1z\nport: 1\nb: {token: Zq8vK2xWm4Rj7TnB, pwd: Zq8vK2xWm4Rj7TnC}"))
	if len(lines) != 2 || lines[0].Text != "  Xk29fjs8Qm1z" || !strings.HasPrefix(lines[1].Text, "b: ") {
		t.Errorf("got %+v", lines)
	}
}

func TestInURL(t *testing.T) {
	for address, want := range map[string]bool{
		"https://dev:password@example.com/r":           true,
		"https://tok8Qm1zXw29fjs@example.com/r":        true,
		"https://johndoe1985@bitbucket.org/a/r":        false,
		"https://contosoengineering@dev.azure.com/a/r": false,
		"https://ci:${TOKEN}@example.com/r":            false,
		"ssh://git@example.com:22/a@b":                 false,
	} {
		if InURL(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

// In quadratic time these would take minutes.
func TestScanIsLinear(t *testing.T) {
	for _, unit := range []string{"password=", "password: a1 ", "://a:", "PRIVATE KEY-----", "--token ", "kind: Secret\ndata:\n---", "a:b@tcp("} {
		contents := strings.Repeat(unit, maxJSONSize/len(unit)) + "\n\nurl = https://dev:Xk29fjs8Qm1z@example.com"
		if !InSettings("a.conf", []byte(contents)) {
			t.Errorf("a password after many %q was missed", unit)
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add("a.yml", "password: |\n  ${A:-b}\n<token>\n c</token> --key=\"d\" e://f:g@h")
	f.Fuzz(func(t *testing.T, name, contents string) {
		InStore(name, []byte(contents))
		for _, line := range CredentialLines(name, []byte(contents)) {
			if !strings.Contains(strings.ReplaceAll(contents, "\x00", ""), line.Text) {
				t.Errorf("%q is not in the file", line.Text)
			}
		}
	})
}
