package link

import (
	"errors"
	"io"
	"os"
	"time"
)

const inputPatience = 10 * time.Second

// ReadPayload reads standard input. If that never ends, it ends the process with a refusal.
func ReadPayload() ([]byte, error) {
	watchdog := time.AfterFunc(inputPatience, Refusal("the hook's input did not end").Exit)
	defer watchdog.Stop()
	payload, err := io.ReadAll(io.LimitReader(os.Stdin, MaxPayload+1))
	if len(payload) > MaxPayload {
		return nil, errors.New("the hook's input is larger than 64 MiB")
	}
	return payload, err
}
