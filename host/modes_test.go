package host_test

import (
	"encoding/json"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/shell/budget"
	"cchost/pdk/pack"
)

// ofClass has a command of each class.
var ofClass = map[host.Class]string{
	host.Read: "cat README.md", host.WideRead: "cat ../other/plan.txt", host.Edit: "touch new.txt", host.Task: "git add -A",
	host.Other: "rm notes.txt", host.Danger: "git reset --hard", host.Catastrophe: "rm -rf ~", host.Failure: strings.Repeat("#", budget.MaxScript+1),
}

var allModes = []host.Mode{host.Default, host.AcceptEdits, host.Plan, host.BypassPermissions, host.DontAsk, host.Auto, "yolo"}

const devTable = `
	class        default acceptEdits plan  bypass dontAsk auto  yolo
	read         allow   allow       allow allow  allow   allow allow
	wide-read    pass    pass        pass  pass   pass    pass  pass
	edit         pass    allow       deny  pass   pass    pass  deny
	task         pass    pass        deny  pass   pass    pass  deny
	other        pass    pass        deny  pass   pass    pass  deny
	danger       ask     ask         deny  ask    deny    ask   deny
	catastrophe  deny    deny        deny  deny   deny    deny  deny
	failure      ask     ask         deny  ask    deny    ask   deny`

const trustedTable = `
	class        default acceptEdits plan  bypass dontAsk auto  yolo
	read         allow   allow       allow allow  allow   allow allow
	wide-read    pass    pass        pass  pass   pass    pass  pass
	edit         allow   allow       deny  allow  allow   pass  deny
	task         allow   allow       deny  allow  allow   pass  deny
	other        pass    pass        deny  pass   pass    pass  deny
	danger       ask     ask         deny  ask    deny    ask   deny
	catastrophe  deny    deny        deny  deny   deny    deny  deny
	failure      ask     ask         deny  ask    deny    ask   deny`

const ciTable = `
	class        default acceptEdits plan  bypass dontAsk auto  yolo
	read         allow   allow       allow allow  allow   allow allow
	wide-read    deny    deny        deny  deny   deny    deny  deny
	edit         allow   allow       deny  allow  allow   allow deny
	task         allow   allow       deny  allow  allow   allow deny
	other        deny    deny        deny  deny   deny    deny  deny
	danger       deny    deny        deny  deny   deny    deny  deny
	catastrophe  deny    deny        deny  deny   deny    deny  deny
	failure      deny    deny        deny  deny   deny    deny  deny`

const prodTable = `
	class        default acceptEdits plan  bypass dontAsk auto  yolo
	read         allow   allow       allow allow  allow   allow allow
	wide-read    deny    deny        deny  deny   deny    deny  deny
	edit         deny    deny        deny  deny   deny    deny  deny
	task         deny    deny        deny  deny   deny    deny  deny
	other        deny    deny        deny  deny   deny    deny  deny
	danger       deny    deny        deny  deny   deny    deny  deny
	catastrophe  deny    deny        deny  deny   deny    deny  deny
	failure      deny    deny        deny  deny   deny    deny  deny`

// With yolo mapped to acceptEdits, and plan mode asking about tasks and dangers.
const softenedTable = `
	class        default acceptEdits plan  bypass dontAsk auto  yolo
	read         allow   allow       allow allow  allow   allow allow
	wide-read    pass    pass        pass  pass   pass    pass  pass
	edit         pass    allow       deny  pass   pass    pass  allow
	task         pass    pass        ask   pass   pass    pass  pass
	other        pass    pass        deny  pass   pass    pass  pass
	danger       ask     ask         ask   ask    deny    ask   ask
	catastrophe  deny    deny        deny  deny   deny    deny  deny
	failure      ask     ask         deny  ask    deny    ask   ask`

// layers is the text of each checkers.toml, and what the project is trusted with.
type layers struct {
	managed, user, project string
	trusted, pinned        bool
}

func (w *world) configure(l layers) {
	dirs := config.DirsOf(w.home, "")
	for dir, text := range map[string]string{w.managed: l.managed, dirs.Config: l.user, w.project: l.project} {
		fixture.Write(w.t, dir+"/checkers.toml", text)
	}
	fixture.Must(w.t, config.ChangeTrust(dirs, w.project, func(g *config.Grant) {
		if *g = (config.Grant{Tasks: l.trusted}); l.pinned {
			g.Config = pack.Digest([]byte(l.project))
		}
	}))
}

// expect checks lines of the form "VERDICT-OR-CLASS[@MODE] CALL". A call is a command, or a tool's name and its input as JSON.
func (w *world) expect(lines string) {
	w.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		want, call, _ := strings.Cut(strings.TrimSpace(line), " ")
		want, mode, _ := strings.Cut(want, "@")
		call = strings.TrimSpace(call)
		tool, encoded, _ := strings.Cut(call, " ")
		var input map[string]any
		if json.Unmarshal([]byte(encoded), &input) != nil {
			tool, input = "Bash", map[string]any{"command": call}
		}
		if d := w.session(host.Mode(mode)).Decide(tool, input); string(d.Verdict) != want && string(d.Class) != want {
			w.t.Errorf("%s\n\tgot %s, %s: %s", strings.TrimSpace(line), d.Verdict, d.Class, d.Reason)
		}
	}
}

// cells calls visit for each cell of a table.
func cells(table string, visit func(host.Class, host.Mode, host.Verdict)) {
	for _, row := range strings.Split(table, "\n")[2:] {
		fields := strings.Fields(row)
		for i, mode := range allModes {
			visit(host.Class(fields[0]), mode, host.Verdict(fields[i+1]))
		}
	}
}

func TestModeTable(t *testing.T) {
	const softening = "modes.yolo = 'acceptEdits'\nplan.ask = ['task', 'danger']"
	w := newWorld(t)
	for _, c := range []struct {
		layers
		table string
	}{
		{layers{}, devTable},
		{layers{user: "profile = 'dev'", trusted: true}, trustedTable},
		{layers{user: "profile = 'ci'"}, ciTable},
		{layers{user: "profile = 'ci'", trusted: true}, ciTable},
		{layers{user: "profile = 'prod'"}, prodTable},
		{layers{project: "profile = 'prod'", trusted: true}, prodTable},
		{layers{managed: "profile = 'prod'", user: "profile = 'ci'\n" + softening, trusted: true}, prodTable},
		{layers{user: softening}, softenedTable},
		{layers{project: softening}, devTable},
		{layers{project: softening, pinned: true}, softenedTable},
	} {
		w.configure(c.layers)
		cells(c.table, func(class host.Class, mode host.Mode, want host.Verdict) {
			if d := w.session(mode).Check(ofClass[class]); d.Class != class || d.Verdict != want {
				t.Errorf("%+v: %s in %s: want %s, got %s, %s: %s", c.layers, class, mode, want, d.Verdict, d.Class, d.Reason)
			}
		})
	}
}

func TestReasons(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		user          string
		mode          host.Mode
		command, want string
	}{
		{"", host.Plan, "ls; sed -i s/a/b/ src/main.go", "`sed -i s/a/b/ src/main.go` edits src/main.go; plan mode is read-only. Put the change in the plan."},
		{"", "yolo", "touch x", `Map it in checkers.toml: [modes] "yolo" = "default"`},
		{"", "", "bq query --destination_table sales.copy 'SELECT 1'", "does not know the option --destination_table"},
		{"deny = [{command = 'ls', message = 'Use eza'}]", "", "ls", "forbids it: Use eza."},
		{"deny = [{command = 'acme drop'}]", "", `acme "$X"`, "the rule deny acme drop in " + w.home + "/.config/cchost/checkers.toml may apply"},
		{"\n[[deny]]\nefect = 'git.push'", "", "ls", `checkers.toml:3: there is no key "efect"; did you mean "effect"?`},
		{"deny = [{effect = 'git.psuh'}]", "", "git log", `may apply to it (that effect is not known here: correct it to "git.push"`},
		{"deny = [{effect = 'gti.push.force'}]", "", "git push -f", `correct it to "git.push.force"`},
		{"deny = [{effect = 'git push'}]", "", "git push", `correct it to "git.push"`},
		{"deny = [{effect = 'git*'}]", "", "git push", `correct it to "git"`},
		{"deny = [{effect = 'acmectl.drop'}]", "", "acmectl drop", "install a checker for acmectl (`cchost search acmectl` finds one)"},
	} {
		w.configure(layers{user: c.user})
		if d := w.session(c.mode).Check(c.command); !strings.Contains(d.Reason, c.want) {
			t.Errorf("%s %s\n got %s\nwant %s", c.user, c.command, d.Reason, c.want)
		}
	}
}
