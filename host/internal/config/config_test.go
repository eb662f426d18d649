package config

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/secrets"
)

func checkID(id string) string {
	if id == "git.psuh" {
		return "git.push"
	}
	return ""
}

func annotated(t testing.TB) (asItIs, withExamples string) {
	data, err := os.ReadFile(fixture.Root() + "/" + FileName)
	fixture.Must(t, err)
	return string(data), regexp.MustCompile(`(?m)^#(\S)`).ReplaceAllString(string(data), "$1")
}

func TestAnnotatedFileShowsEveryKey(t *testing.T) {
	asItIs, withExamples := annotated(t)
	for _, source := range []string{asItIs, withExamples} {
		plain, err := Parse(FileName, []byte(source), checkID)
		fixture.Must(t, err)
		windows, err := Parse(FileName, []byte("\ufeff"+strings.ReplaceAll(source, "\n", "\r\n")), checkID)
		if err != nil || !reflect.DeepEqual(plain, windows) {
			t.Errorf("with CRLF and a byte-order mark: %+v, %v", windows, err)
		}
	}
	meta, err := toml.Decode(withExamples, new(File))
	fixture.Must(t, err)
	shown := map[string]bool{}
	for _, key := range meta.Keys() {
		shown[key[0]], shown[key[0]+"."+key[len(key)-1]] = true, true
		if strings.Contains("allow ask deny", key[0]) {
			shown["rule."+key[len(key)-1]] = true
		}
	}
	for prefix, table := range map[string]any{"": File{}, "plan.": Plan{}, "paths.": Paths{}, "programs.": Program{}, "tools.": Tool{}, "rule.": Rule{}, "checkers.": Pin{}} {
		for field := range reflect.TypeOf(table).Fields() {
			if key := prefix + strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty"); !shown[key] {
				t.Errorf("%s does not show %s", FileName, key)
			}
		}
	}
}

// Lines are separated by " / ".
var mistakes = map[string]string{
	`# profil / profil = "ci"`:  `f:2: there is no key "profil"; did you mean "profile"?`,
	`profile = "production"`:    `f:1: there is no profile "production"; did you mean "prod"?`,
	`# a / format = 2`:          `f:2: this cchost reads format 1, not 2`,
	`# a / profile = ci`:        `f:2: `,
	`# a / profile = 1`:         `f:2: `,
	`# a / [deny] / tool = "x"`: `f:2: `,

	`[[deny]] / tool = "a" / [[Deny]] / tool = "b"`:                        `f:3: there is no key "Deny"; did you mean "deny"?`,
	`[[deny]] / tool = "a" / read_only = true`:                             `f:3: there is no key "read_only"`,
	`[programs.a] / read_only = true / [[ask]] / tool = "a" / read_only=1`: `f:5: there is no key "read_only"`,
	`[tools.x] / readonly = true`:                                          `f:2: there is no key "readonly"; did you mean "read_only"?`,
	`[tools.x] / danger = "hihg"`:                                          `f:2: the tool x: there is no danger level "hihg"; did you mean "high"?`,
	`[tools.a] / danger = "low" / [tools.x]`:                               `f:3: the tool x: it declares nothing`,
	`[tools.x] / read_only = true / path = "p" / leave = true`:             `f:4: the tool x: a tool with a command, path or url must be judged`,
	`[modes] / plan = "default"`:                                           `f:2: the mode plan cannot be redefined`,
	`[checkers.a] / version = "1" / digest = "x"`:                          `f:1: the checker a needs a version`,
	`[modes] / yolo = "accept"`:                                            `f:2: there is no mode "accept"`,
	`[plan] / ask = ["catastrophe"]`:                                       `f:2: there is no class "catastrophe"`,
	`[paths] / secret = [ / "a", / ] / system = ["a"]`:                     `f:5: the folder "a" must start with`,
	`[paths] / secret = ["**/x"]`:                                          `f:2: "**/x" must be names`,
	`[paths] / secret = ["../x"]`:                                          `f:2: "../x" must be names`,
	`[[deny]] / path = "$HOME/x"`:                                          `f:2: the path "$HOME/x" is taken as it stands`,
	`[[deny]] / path = "[x"`:                                               `f:2: "[x" is not a valid pattern`,
	`[[deny]] / path = "x" / access = "raed"`:                              `f:3: there is no access "raed"; did you mean "read"?`,
	`[[deny]] / path = "x" / tool = "y"`:                                   `f:3: a rule takes only one`,
	`[[deny]] / tool = "Bash(rm:*)"`:                                       `f:2: "Bash(rm:*)" is not a tool's name`,
	`[[ask]] / command = "npm a" / [[ask]] / command = "npm *"`:            `f:4: the command "npm *" must be plain words`,
	`[[ask]] / command = "git.psuh" / [[deny]] / effect = "git.psuh"`:      `f:4: there is no effect "git.psuh"; did you mean "git.push"?`,
	`# a / # b / [[ask]] / tool = "a" / [[ask]] / message = "m"`:           `f:5: a rule needs one of`,
}

func TestMistakes(t *testing.T) {
	for source, want := range mistakes {
		if _, err := Parse("f", []byte(strings.ReplaceAll(source, " / ", "\n")), checkID); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestAddingKeepsTheText(t *testing.T) {
	name := t.TempDir() + "/" + FileName
	fixture.Write(t, name, "\ufeff# mine\r\nformat = 1")
	for _, want := range []bool{true, false} {
		added, err := AddRule(name, "deny", Rule{Effect: "git.push"}, checkID)
		fixture.Must(t, err)
		declared, err := DeclareReadOnly(name, Rule{Command: "acme status"}, checkID)
		if err != nil || added != want || declared != want {
			t.Errorf("added %v, declared %v, %v; want %v", added, declared, err, want)
		}
	}
	const want = "\ufeff# mine\r\nformat = 1\r\n\r\n[[deny]]\r\neffect = \"git.push\"\r\n\r\n[programs.\"acme status\"]\r\nread_only = true\r\n"
	if got, _ := os.ReadFile(name); string(got) != want {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	_, withExamples := annotated(f)
	f.Add(withExamples)
	for source := range mistakes {
		f.Add(strings.ReplaceAll(source, " / ", "\n"))
	}
	located := regexp.MustCompile(`^f:\d+: `)
	f.Fuzz(func(t *testing.T, source string) {
		file, err := Parse("f", []byte(source), checkID)
		if (file == nil) == (err == nil) || err != nil && !located.MatchString(err.Error()) {
			t.Fatalf("got %v, %v", file, err)
		}
	})
}

func TestSecretFilesAreValidPatterns(t *testing.T) {
	files := secrets.Files()
	if len(files.Always) == 0 || len(files.WhileHolding) == 0 {
		t.Fatalf("a list is missing: %v", files)
	}
	for _, pattern := range slices.Concat(files.Always, files.WhileHolding) {
		if err := checkPattern(pattern); err != nil {
			t.Error(err)
		}
	}
}
