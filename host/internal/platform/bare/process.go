package bare

import (
	"errors"
	"strconv"
	"syscall"
)

// Getenv returns a variable of this process, or "".
func Getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

// Exit ends this process.
func Exit(status int) { syscall.Exit(status) }

// A Child is a process that shares this one's environment and standard output.
type Child struct {
	pid           int
	stdin, stderr FD
}

// Start runs a program, which is given by its path.
func Start(command ...string) (Child, error) {
	var stdin, stderr [2]int
	for _, pipe := range [][]int{stdin[:], stderr[:]} {
		if err := syscall.Pipe(pipe); err != nil {
			return Child{}, err
		}
		syscall.CloseOnExec(pipe[0])
		syscall.CloseOnExec(pipe[1])
	}
	defer FD(stdin[0]).Close()
	defer FD(stderr[1]).Close()
	streams := []uintptr{uintptr(stdin[0]), uintptr(Stdout), uintptr(stderr[1])}
	pid, err := syscall.ForkExec(command[0], command, &syscall.ProcAttr{Env: syscall.Environ(), Files: streams})
	return Child{pid, FD(stdin[1]), FD(stderr[0])}, err
}

// Finish gives the child its input, and waits for its end. The error says how it failed.
// After so many seconds the child is killed, and the error is [ErrTimeout].
func (c Child) Finish(input []byte, seconds int) (stderr []byte, err error) {
	const maxStderr = 1 << 20
	go func() { // if it stops reading, its status tells
		_ = c.stdin.WriteAll(input)
		c.stdin.Close()
	}()
	if stderr, err = c.stderr.AppendAll(nil, maxStderr, seconds); err != nil {
		_ = syscall.Kill(c.pid, syscall.SIGKILL)
	}
	if err == ErrTimeout {
		return nil, err
	}
	var status syscall.WaitStatus
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(c.pid, &status, 0, nil)
	}
	switch {
	case err != nil:
		return stderr, err
	case status.Signaled():
		return stderr, errors.New("signal: " + status.Signal().String())
	case status.ExitStatus() != 0:
		return stderr, errors.New("exit status " + strconv.Itoa(status.ExitStatus()))
	}
	return stderr, nil
}
