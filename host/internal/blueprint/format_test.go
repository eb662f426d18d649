package blueprint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/facts/disk"
)

// These are the format's own vectors.
func TestDigests(t *testing.T) {
	for _, c := range []struct {
		text, digest string
		commands     []string
	}{
		{"\n\nls -la   \r\n\r\n\r\npwd\t\n", "e1655ce5dc4fd79d7c5bb87d2960cc2e72f3a429efd5fd983eaa787f35260c2f", []string{"ls -la", "pwd"}},
		{
			"# list it\nwc -l notes.txt  # count\n# then\necho 'a # b' x#y", "12da77a490e726cda330b1d737f3a2e90475f43c3a7dfb4e433996995f3c736d",
			[]string{"wc -l notes.txt", "echo 'a # b' x#y"},
		},
		{
			"grep -n todo \\\n  src/app.py   # scan\n  echo  \"two  spaces\"", "f33be9ce4cbd1d98a3e05f9b39c3a01c15ec75d3dece68bd193d4444a1bf33d1",
			[]string{"grep -n todo \\\n  src/app.py", "  echo  \"two  spaces\""},
		},
		{"echo \"caf\u00e9\n# kept  \n\n\nend\" # gone", "75a555365c0d45c01c2f231a676ac34474380f6fbe02228df6b7326265bd123d", []string{"echo \"caf\u00e9\n# kept\n\nend\""}},
	} {
		if got := (Block{Text: c.text}).Digest(); got != c.digest {
			t.Errorf("%q has the digest %s", c.text, got)
		}
		if got := logicalCommands(c.text); !slices.Equal(got, c.commands) {
			t.Errorf("%q has the commands %q", c.text, got)
		}
	}
}

func TestBlocks(t *testing.T) {
	for markdown, want := range map[string]string{
		"```bash\na\n```\n\n~~~SH\nb\n~~~\n```python\nc\n```\n```\nd\n```": "1:a|5:b",
		"1. Step\n\n   ```bash\n   if a; then\n     b\n   fi\n   ```\n":    "3:if a; then\n  b\nfi",
		"> ```zsh\n> a\n> ```": "1:a",
		"---\nname: x\n---\n<workflow>\n```bash\na\n```\n</workflow>": "5:a",
		"<!--\n```bash\nhidden\n```\n-->\n```bash\na\n```":            "6:a",
		"````markdown\n```bash\nexample\n```\n````":                   "",
		"```bash\nunclosed\n":                                         "",
		"- ```bash\n  unclosed\n\nprose":                              "",
		"```bash\n# only a comment\n```\n```bashful\na\n```":          "",
		"```bash title=\"x\"\na\n```\n``` shell\nb\n```":              "1:a|4:b",
		"```bash no-blueprint\na\n```\n```sh {No-Blueprint}\nb\n```":  "1:marked|4:marked",
	} {
		for _, saved := range []string{markdown, "\ufeff" + strings.ReplaceAll(markdown, "\n", "\r\n")} {
			var got []string
			for _, block := range blocksOf("x.md", []byte(saved)) {
				if block.Marked {
					block.Text = "marked"
				}
				got = append(got, fmt.Sprint(block.Line, ":", strings.TrimSuffix(block.Text, "\n")))
			}
			if strings.Join(got, "|") != want {
				t.Errorf("%q: got %q, want %q", saved, got, want)
			}
		}
	}
}

func TestManifestBytes(t *testing.T) {
	dir := t.TempDir() + "/demo"
	fixture.Write(t, dir+"/.claude-plugin/plugin.json", `{"name": "other", "version": "1.2.3", "commands": ["./extra"]}`)
	fixture.Write(t, dir+"/skills/é&😀/SKILL.md", "```bash\nls -la\n\npwd\n```\n```bash no-blueprint\nmarked\n```\n")
	fixture.Write(t, dir+"/extra/a.md", "\n```sh\npwd\n```\n")
	fixture.Write(t, dir+"/rules/a.md", "```sh\nif pwd\nthen pwd; fi\n```\n")
	fixture.Write(t, dir+"/README.md", "```sh\nnot an instruction\n```\n")
	plugin, err := Read(disk.ReadSettings, dir)
	fixture.Must(t, err)
	const skill = `skills/\u00e9&\ud83d\ude00/SKILL.md:1`
	var entries []string
	for text, entry := range map[string]Entry{
		"ls -la\n\npwd": {"block", skill}, "ls -la": {"command", skill}, "pwd": {"block", "extra/a.md:2"}, "if pwd\nthen pwd; fi": {"block", "rules/a.md:1"},
	} {
		entries = append(entries, fmt.Sprintf("    \"%s\": {\n      \"kind\": \"%s\",\n      \"src\": \"%s\"\n    }", digest(text), entry.Kind, entry.Source))
	}
	slices.Sort(entries)
	want := "{\n  \"entries\": {\n" + strings.Join(entries, ",\n") + "\n  },\n  \"plugin\": \"demo@1.2.3\",\n  \"schema\": 1\n}\n"
	if got := string(plugin.Manifest().Bytes()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
