// Package client is cchost-hook: it hands the agent's payload to the server, and prints the reply.
package client

import (
	"slices"
	"strconv"
	"syscall"
	_ "unsafe" // for go:linkname

	"cchost/host/internal/link"
)

const (
	delegateSeconds = 30
	maxComplaint    = 1 << 20
)

// These are quicker here than on the heap, or on a stack that would have to grow.
var (
	env     link.Env
	address link.Address
	// buffer holds the usual request and its reply.
	buffer [64 << 10]byte
)

// environ is what package syscall gets its copy from. Asking that would build a map, which takes 0.05 ms in a new process.
//
//go:linkname environ syscall.runtime_envs
func environ() []string

// Main runs the hook, and does not return.
func Main() {
	reply, err := answer()
	if err != nil {
		reply = link.Refusal(err.Error())
	}
	reply.Exit()
}

func answer() (link.Reply, error) {
	binDir, err := link.BinDir()
	if err != nil {
		return link.Reply{}, err
	}
	env.Pick(environ())
	// The server wakes up while the payload is read.
	server, noServer := address.Dial(&env, binDir)
	header := link.AppendHeader(buffer[:0], link.Hook, &env)
	request, err := link.AppendPayload(header)
	if err != nil {
		return link.Reply{}, err
	}
	if noServer == nil {
		if reply, err := server.Exchange(request, link.ReadAlone); err == nil {
			return reply, nil
		}
	}
	return delegate(binDir+"/cchost", request[len(header):])
}

// delegate lets cchost answer, which starts a server for the next call.
func delegate(program string, payload []byte) (link.Reply, error) {
	var stdin, stderr [2]int
	for _, pipe := range [][]int{stdin[:], stderr[:]} {
		if err := syscall.Pipe(pipe); err != nil {
			return link.Reply{}, err
		}
		syscall.CloseOnExec(pipe[0])
		syscall.CloseOnExec(pipe[1])
	}
	pid, err := syscall.ForkExec(program, []string{program, "hook", "--server"},
		&syscall.ProcAttr{Env: syscall.Environ(), Files: []uintptr{uintptr(stdin[0]), uintptr(syscall.Stdout), uintptr(stderr[1])}})
	if err != nil {
		return link.Refusal("cchost must be installed beside cchost-hook: " + program + ": " + err.Error()), nil
	}
	_, _ = syscall.Close(stdin[0]), syscall.Close(stderr[1])
	go func() { // if it stops reading, its status tells
		_ = link.WriteAll(stdin[1], payload)
		_ = syscall.Close(stdin[1])
	}()
	output, err := link.AppendAll(nil, stderr[0], maxComplaint, delegateSeconds)
	if err != nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if err == link.ErrTimeout {
		return link.Refusal("the check took more than " + strconv.Itoa(delegateSeconds) + " seconds"), nil
	}
	var status syscall.WaitStatus
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	if err != nil || status.ExitStatus() == 0 {
		return link.Reply{}, err
	}
	return refusal(status, output), nil
}

// refusal passes on why cchost has failed. After a crash, all but the first line is a stack trace.
func refusal(status syscall.WaitStatus, output []byte) link.Reply {
	complaint := string(output[:slices.Index(append(output, '\n'), '\n')])
	if rest := min(len(link.Signature), len(complaint)); complaint[:rest] == link.Signature {
		return link.Refusal(complaint[rest:])
	}
	ending := "exit status " + strconv.Itoa(status.ExitStatus())
	if status.Signaled() {
		ending = "signal: " + status.Signal().String()
	}
	if complaint != "" {
		ending += ": " + complaint
	}
	return link.Refusal("the check ended with " + ending)
}
