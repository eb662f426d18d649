package server

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"cchost/host/internal/link"
)

// Ask sends [link.Status] or [link.Stop].
func Ask(socket, verb string) (status Status, err error) {
	reply, err := link.Exchange(socket, verb, link.Env{}, nil)
	if err == nil {
		err = json.NewDecoder(strings.NewReader(reply.Text)).Decode(&status)
	}
	return status, err
}

// Start makes sure that a server answers on the socket, by running command if none does.
func Start(socket string, command ...string) (Status, error) {
	if status, err := Ask(socket, link.Status); err == nil {
		return status, nil
	}
	if err := ownFolder(socket); err != nil {
		return Status{}, err
	}
	cmd := Detached(command...)
	if err := cmd.Start(); err != nil {
		return Status{}, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		gone := len(ended) > 0 // it ends at once if it fails, or another was quicker
		if status, err := Ask(socket, link.Status); err == nil {
			return status, nil
		} else if gone {
			break
		}
	}
	return Status{}, errors.New("the server did not start")
}

// Detached returns a command that outlives the caller, and gets no environment, folder or descriptor of the caller's.
func Detached(command ...string) *exec.Cmd {
	keepDescriptors()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// keepDescriptors keeps what this process inherited from its children. Whoever
// waits for the end of an inherited pipe would otherwise wait for the server.
func keepDescriptors() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}
