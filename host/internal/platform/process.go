package platform

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Detached returns a command that outlives the caller, and gets no environment, folder or descriptor of the caller's.
func Detached(command ...string) *exec.Cmd {
	// Whoever waits for the end of an inherited pipe would otherwise wait for that command.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// ProgramWasReplaced reports whether this process's own file is gone. Only Linux tells.
func ProgramWasReplaced() bool {
	self, _ := os.Readlink("/proc/self/exe")
	return strings.HasSuffix(self, " (deleted)")
}

// ReserveMemory returns zeroed memory outside Go's heap, of which only the pages that are used take up room. It is nil if there is none.
func ReserveMemory(size int) []byte {
	memory, _ := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	return memory
}

// ReleaseMemory gives back what [ReserveMemory] returned.
func ReleaseMemory(memory []byte) { _ = unix.Munmap(memory) }
