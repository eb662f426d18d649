package secrets

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cchost/host/internal/text"
)

// TestCorpus lists what is found in trees that hold no real credential, so that false alarms can be counted.
func TestCorpus(t *testing.T) {
	roots := filepath.SplitList(os.Getenv("CCHOST_TEST_CORPUS"))
	if len(roots) == 0 {
		t.Skip("set CCHOST_TEST_CORPUS to folders of public files")
	}
	var files [Certain + 1]int
	var size int
	var took time.Duration
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(name string, e fs.DirEntry, err error) error {
			if err != nil || !e.Type().IsRegular() || !IsSettings(strings.ToLower(e.Name())) {
				return nil //nolint:nilerr // what cannot be read is not counted
			}
			contents, err := os.ReadFile(name)
			if err != nil || len(contents) > maxJSONSize {
				return nil //nolint:nilerr // as above
			}
			start, worst := time.Now(), Line{}
			for _, line := range CredentialLines(name, contents) {
				if line.Likelihood > worst.Likelihood {
					worst = line
				}
			}
			took, size = took+time.Since(start), size+len(contents)
			if files[worst.Likelihood]++; worst.Likelihood != None {
				t.Logf("%d %s: %s", worst.Likelihood, lastParts(name, 5), text.Line(strings.TrimSpace(worst.Text), 110))
			}
			return nil
		})
	}
	t.Logf("%d clean, %d possible, %d certain; %d MB in %v", files[None], files[Possible], files[Certain], size>>20, took)
	if files[Certain]*1000 > files[None] {
		t.Error("more than one file in a thousand would raise a prompt")
	}
}
