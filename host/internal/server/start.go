package server

import (
	"encoding/json"
	"errors"
	"path"
	"strings"
	"time"

	"cchost/host/internal/link"
	"cchost/host/internal/platform"
)

// Ask sends [link.Status] or [link.Stop].
func Ask(socket string, verb link.Verb) (status Status, err error) {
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
	if err := platform.MakePrivateDir(path.Dir(socket)); err != nil {
		return Status{}, err
	}
	cmd := platform.Detached(command...)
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
