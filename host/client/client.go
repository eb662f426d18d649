// Package client is cchost-hook: it hands the agent's payload to the server, and prints the reply.
package client

import (
	"slices"
	"strconv"

	"cchost/host/internal/agents/variables"
	"cchost/host/internal/link"
	"cchost/host/internal/platform/bare"
)

const delegateSeconds = 30

// buffer holds the usual request and its reply. That is quicker here than on the heap, or on a stack that would have to grow.
var buffer [64 << 10]byte

// Main runs the hook, and does not return.
func Main() { answer().Exit() }

func answer() link.Reply {
	binDir, err := link.BinDir()
	if err != nil {
		return link.Refusal(err.Error())
	}
	env := link.Getenv(variables.All...)
	// The server wakes up while the payload is read.
	server, noServer := link.Dial(link.SocketPath(env, binDir), link.Hook)
	header := link.AppendHeader(buffer[:0], link.Hook, &env)
	request, err := link.AppendPayload(header)
	if err != nil {
		return link.Refusal(err.Error())
	}
	if noServer == nil {
		if reply, err := server.Exchange(request); err == nil {
			return reply
		}
	}
	return delegate(binDir+"/cchost", request[len(header):])
}

// delegate lets cchost answer, which starts a server for the next call.
func delegate(program string, payload []byte) link.Reply {
	child, err := bare.Start(program, "hook", "--server")
	if err != nil {
		return link.Refusal("cchost must be installed beside cchost-hook: " + program + ": " + err.Error())
	}
	stderr, err := child.Finish(payload, delegateSeconds)
	// After a crash, all but the first line is a stack trace.
	complaint := string(stderr[:slices.Index(append(stderr, '\n'), '\n')])
	start := min(len(link.Signature), len(complaint))
	switch {
	case err == nil: // it has printed the answer
		return link.Reply{}
	case err == bare.ErrTimeout:
		return link.Refusal("the check took more than " + strconv.Itoa(delegateSeconds) + " seconds")
	case complaint[:start] == link.Signature:
		return link.Refusal(complaint[start:])
	case complaint != "":
		complaint = ": " + complaint
	}
	return link.Refusal("the check ended with " + err.Error() + complaint)
}
