package main

import (
	"os"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

func TestFilesAreCurrent(t *testing.T) {
	files, err := generate(checkersDir)
	fixture.Must(t, err)
	if len(files) == 0 {
		t.Fatal("no handlers were found")
	}
	for name, want := range files {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s is out of date: run `make generate`", name)
		}
	}
}

func TestIDsFollowTheVerb(t *testing.T) {
	files, err := generate("testdata/sample")
	fixture.Must(t, err)
	const want = `"tool" = "VERB.host always pull.cached push.force push.url status.other"` + "\n"
	if len(files) != 1 {
		t.Fatalf("got %q", files)
	}
	for _, text := range files {
		if got := strings.TrimPrefix(text, header); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestComputedIDsAreRefused(t *testing.T) {
	if _, err := generate("testdata/computed"); err == nil || !strings.Contains(err.Error(), "must be constants") {
		t.Errorf("got %v", err)
	}
}
