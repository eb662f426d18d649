package sandbox

import (
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"

	"cchost/host/internal/dev/fixture"
)

// systemd's MemoryDenyWriteExecute does this. wazero then interprets, and ignores the machine code in its cache.
func TestWarmCacheWhereMachineCodeIsForbidden(t *testing.T) {
	const inChild = "CCHOST_TEST_FORBID_MACHINE_CODE"
	if os.Getenv(inChild) != "" {
		fixture.Must(t, unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0))
		if _, c := loaded(t); c.data != nil {
			t.Error("machine code was not forbidden")
		}
		return
	}
	if err := unix.Prctl(unix.PR_GET_MDWE, 0, 0, 0, 0); err != nil {
		t.Skip("needs Linux 6.3")
	}
	s, _ := loaded(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$") // since the ban cannot be lifted
	child.Env = append(os.Environ(), inChild+"=1")
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	c := s.stock.precompiled()
	if c == nil {
		t.Fatal("the cache is no longer of use to other processes")
	}
	c.close()
}
