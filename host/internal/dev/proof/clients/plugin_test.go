package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"cchost/host/internal/dev/fixture"
)

const skill = "---\nname: report\ndescription: Makes a report.\n---\n\n```bash\n" +
	`OUT=$(sh "${CLAUDE_PLUGIN_ROOT}/bin/report.sh" ${CLAUDE_SKILL_DIR} "${CLAUDE_PLUGIN_DATA}" "${CLAUDE_PROJECT_DIR}")` + "\necho \"got $OUT\"\n```\n"

func (u *user) plugin(args ...string) {
	u.t.Helper()
	cmd := exec.Command(u.client, append([]string{"plugin"}, args...)...)
	cmd.Dir, cmd.Env = u.project, u.env
	if output, err := cmd.CombinedOutput(); err != nil {
		u.t.Fatalf("%v: %v\n%s", args, err, output)
	}
}

// blockAsSeen loads the skill, and returns its block as the client gave it to the model.
func (u *user) blockAsSeen() string {
	u.approves = []string{"Skill"}
	u.run("default", &model{main: []*call{{tool: "Skill", input: object{"skill": "demo:report"}}}})
	transcripts, _ := filepath.Glob(u.home + "/.claude/projects/*/*.jsonl")
	for _, name := range transcripts {
		data, _ := os.ReadFile(name)
		if found := regexp.MustCompile("```bash\\\\n(OUT=.*?)\\\\n```").FindSubmatch(data); found != nil {
			block, err := strconv.Unquote(`"` + string(found[1]) + `"`)
			fixture.Must(u.t, err)
			return block
		}
	}
	u.t.Fatal("the model was not shown the skill")
	return ""
}

func TestTrustedSkillRunsUnprompted(t *testing.T) {
	u := newClaudeUser(t, object{})
	publish := func(version string) {
		u.write("market/demo/.claude-plugin/plugin.json", object{"name": "demo", "version": version})
		fixture.Write(t, u.home+"/market/demo/bin/report.sh", "echo report "+version)
	}
	u.write("market/.claude-plugin/marketplace.json", object{"name": "acme", "owner": object{"name": "acme"}, "plugins": []object{{"name": "demo", "source": "./demo"}}})
	fixture.Write(t, u.home+"/market/demo/skills/report/SKILL.md", skill)
	publish("1.0.0")
	u.plugin("marketplace", "add", u.home+"/market")
	u.plugin("install", "demo@acme")
	u.register()
	block := u.blockAsSeen()
	want := func(command, outcome, text string) {
		t.Helper()
		c := bash(command)
		u.run("default", &model{main: []*call{c}})
		c.want(t, outcome, text)
	}

	want(block, asked, "")
	u.cchost("blueprint", "trust", "--yes", "--follow", "demo")
	want(block, ran, "got report 1.0.0")
	want(block+"; sh -c 'touch made'", asked, "")
	publish("1.1.0")
	want(block, asked, "")
	u.plugin("update", "demo@acme")
	want(block, ran, "got report 1.1.0")
}
