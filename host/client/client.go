// Package client is cchost-hook: it hands the agent's payload to the server, and prints the reply.
package client

import (
	"io"
	"os"
	"strings"

	"cchost/host/internal/link"
)

// Main runs the hook, and does not return.
func Main() {
	reply, err := answer()
	if err != nil {
		reply = link.Refusal(err.Error())
	}
	reply.Exit()
}

func answer() (link.Reply, error) {
	payload, err := link.ReadPayload()
	if err != nil {
		return link.Reply{}, err
	}
	binDir, err := link.BinDir()
	if err != nil {
		return link.Reply{}, err
	}
	env := link.Getenv()
	if reply, err := link.Exchange(link.SocketPath(env, binDir), link.Hook, env, payload); err == nil {
		return reply, nil
	}
	return delegate(binDir+"/cchost", payload)
}

// delegate lets cchost answer, which starts a server for the next call.
func delegate(program string, payload []byte) (link.Reply, error) {
	stdin, feed, err := os.Pipe()
	if err != nil {
		return link.Reply{}, err
	}
	output, sink, err := os.Pipe()
	if err != nil {
		return link.Reply{}, err
	}
	process, err := os.StartProcess(program, []string{program, "hook", "--server"}, &os.ProcAttr{Files: []*os.File{stdin, os.Stdout, sink}})
	if err != nil {
		return link.Refusal("cchost must be installed beside cchost-hook: " + err.Error()), nil
	}
	_, _ = stdin.Close(), sink.Close()
	go func() { // if it stops reading, its status tells
		_, _ = feed.Write(payload)
		_ = feed.Close()
	}()
	complaint, _ := io.ReadAll(output)
	state, err := process.Wait()
	if err != nil || state.Success() {
		return link.Reply{}, err
	}
	// Only the first line is passed on: after a crash the rest is a stack trace.
	line, _, _ := strings.Cut(string(complaint), "\n")
	cause, refused := strings.CutPrefix(line, "cchost: ")
	if !refused {
		cause = strings.TrimSuffix("the check ended with "+state.String()+": "+line, ": ")
	}
	return link.Refusal(cause), nil
}
