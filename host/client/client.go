// Package client is cchost-hook: it hands the agent's payload to the server, and prints the reply.
package client

import (
	"os"

	"cchost/host/internal/link"
)

// Main runs the hook, and does not return.
func Main() {
	payload, err := link.ReadPayload()
	if err != nil {
		link.Refusal(err.Error()).Exit()
	}
	binDir, err := link.BinDir()
	if err != nil {
		link.Refusal(err.Error()).Exit()
	}
	env := link.Getenv()
	reply, err := link.Exchange(link.SocketPath(env, binDir), link.Header(link.Hook, env), payload)
	if err == nil {
		reply.Exit()
	}
	args := []string{binDir + "/cchost", "hook", "--server"}
	if err == link.ErrTimeout {
		args = args[:2]
	}
	delegate(args, payload)
}

// delegate lets cchost answer, which starts a server for the next call.
func delegate(args []string, payload []byte) {
	stdin, feed, err := os.Pipe()
	if err != nil {
		link.Refusal(err.Error()).Exit()
	}
	process, err := os.StartProcess(args[0], args, &os.ProcAttr{Files: []*os.File{stdin, os.Stdout, os.Stderr}})
	if err != nil {
		link.Refusal("cchost must be installed beside cchost-hook: " + err.Error()).Exit()
	}
	// If it stops reading, its status tells.
	_ = stdin.Close()
	_, _ = feed.Write(payload)
	_ = feed.Close()
	state, err := process.Wait()
	switch {
	case err != nil:
		link.Refusal(err.Error()).Exit()
	case state.ExitCode() != 0 && state.ExitCode() != 2:
		link.Refusal("the check ended with " + state.String()).Exit()
	}
	os.Exit(state.ExitCode())
}
