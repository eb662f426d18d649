package cli_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)(?: title=\"(.*?)\")?\n(.*?)^```$")

// TestTutorial follows docs/tutorial.md: it writes each file that has a title, runs
// each command, and requires that the lines shown after it are parts of its output.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile(fixture.Root() + "/docs/tutorial.md")
	fixture.Must(t, err)
	home, commands := fixture.Home(t), 0
	for _, block := range fencedBlock.FindAllStringSubmatch(string(page), -1) {
		if file, content := block[2], block[3]; file != "" {
			fixture.Write(t, home+"/project/"+file, content)
			continue
		}
		for _, step := range strings.Split("\n"+block[3], "\n$ ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			cmd := exec.Command("bash", "-c", command)
			cmd.Dir, cmd.Env = home+"/project", append(fixture.Env(home), "PATH="+binDir+":"+os.Getenv("PATH"))
			output, _ := cmd.CombinedOutput() // some steps are meant to fail
			for line := range strings.SplitSeq(strings.TrimSpace(shown), "\n") {
				if line == "" || !regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(line)).Match(output) {
					t.Fatalf("%s\nshould print %q, and printed:\n%s", command, line, output)
				}
			}
			commands++
		}
	}
	if commands == 0 {
		t.Fatal("the tutorial has no commands")
	}
}
