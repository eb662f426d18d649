package platform_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/platform"
)

func goList(t *testing.T, args ...string) string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env = append(os.Environ(), "GOOS=linux", "CGO_ENABLED=0")
	output, err := cmd.Output()
	fixture.Must(t, err)
	return string(output)
}

func TestNoOtherPackageCallsTheSystem(t *testing.T) {
	for line := range strings.Lines(goList(t, "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "cchost/cmd/...", "cchost/host")) {
		imports := strings.Fields(line)
		if name := imports[0]; !strings.HasPrefix(name, "cchost/") || strings.HasPrefix(name, "cchost/host/internal/platform") {
			continue
		}
		if slices.Contains(imports, "syscall") || slices.Contains(imports, "golang.org/x/sys/unix") {
			t.Errorf("%s must use package platform for its system calls", imports[0])
		}
	}
}

func TestHookLinksNextToNothing(t *testing.T) {
	linked := strings.Fields(goList(t, "-deps", "cchost/cmd/cchost-hook"))
	for _, heavy := range []string{"os", "strings", "time", "reflect", "unicode"} {
		if slices.Contains(linked, heavy) {
			t.Errorf("the hook links %s", heavy)
		}
	}
}

func TestLockDir(t *testing.T) {
	dir := t.TempDir() + "/new"
	unlock, err := platform.LockDir(dir, 0)
	fixture.Must(t, err)
	if _, err := platform.LockDir(dir, 5*time.Millisecond); err == nil {
		t.Fatal("two hold the lock")
	}
	time.AfterFunc(5*time.Millisecond, unlock)
	unlockNext, err := platform.LockDir(dir, platform.Forever)
	fixture.Must(t, err)
	unlockNext()
}
