// Package server keeps checkers warm for the hook. It starts on demand, and
// ends when it is idle or its program file changes.
package server

import (
	"encoding/json"
	"os"
	"path"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"cchost/host/internal/link"
	"cchost/host/internal/platform"
	"cchost/host/internal/platform/bare"
)

const (
	// IdleTime is how long a server waits for a call.
	IdleTime = 30 * time.Minute
	// patience bounds the wait for a client's request, and for another server to start or end.
	patienceSeconds = 5
	patience        = patienceSeconds * time.Second
	// lastWait bounds the wait for calls under way, when the server ends.
	lastWait  = 30 * time.Second
	maxHeader = 1 << 20
)

// Status describes a running server.
type Status struct {
	PID     int       `json:"pid"`
	Socket  string    `json:"socket"`
	Started time.Time `json:"started"`
	Calls   int64     `json:"calls"`
}

// A Server answers hook calls on a socket.
type Server struct {
	Socket string
	// Program is the file whose change retires the server.
	Program string
	Idle    time.Duration
	// Hook answers a call. It may leave some work until the reply is sent.
	Hook func(env link.Env, payload []byte) (reply link.Reply, later func())
	// Query answers a command line that needs the checkers.
	Query func(env link.Env, payload []byte) link.Reply

	listener bare.FD
	program  platform.Identity
	started  time.Time
	// calls counts the hook's calls, connections all requests, and waiting the workers that have none.
	calls, connections, waiting atomic.Int64
	// answering is held for reading by each request, and finishing by the work left after a reply.
	answering, finishing sync.RWMutex
	closing              sync.Once
	closed               chan struct{}
}

// Serve returns at once if another server has the socket.
func (s *Server) Serve() error {
	s.program, s.started = platform.IdentityOf(s.Program), time.Now()
	if platform.ProgramWasReplaced() { // during start-up, so the identity is the new program's, and would never retire this one
		return nil
	}
	if listened, err := s.listen(); !listened {
		return err
	}
	socket := platform.IdentityOf(s.Socket)
	s.closed = make(chan struct{})
	defer s.finish()
	s.addWorker()
	for calls, lastCall, tidy := int64(0), time.Now(), true; ; {
		select {
		case <-s.closed:
			return nil
		case <-time.After(min(s.Idle/4, patience)):
		}
		if n := s.connections.Load(); n != calls {
			calls, lastCall, tidy = n, time.Now(), false
		} else if !tidy { // a large call must not leave the server large
			debug.FreeOSMemory()
			tidy = true
		}
		if time.Since(lastCall) >= s.Idle || platform.IdentityOf(s.Socket) != socket {
			s.close()
		}
	}
}

// finish waits for the calls under way, and lets no others begin.
func (s *Server) finish() {
	finished := make(chan struct{})
	go func() {
		s.answering.Lock()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(lastWait):
	}
}

// close refuses further calls.
func (s *Server) close() {
	s.closing.Do(func() {
		close(s.closed)
		s.listener.StopListening()
	})
}

func (s *Server) isClosed() bool {
	select {
	case <-s.closed:
		return true
	default:
		return false
	}
}

// addWorker starts a goroutine that accepts calls and answers them itself. Another always waits while it is busy.
func (s *Server) addWorker() {
	const mostWaiting = 2
	s.waiting.Add(1)
	go func() {
		for !s.isClosed() {
			conn, err := s.listener.Accept()
			if err != nil {
				time.Sleep(time.Millisecond) // out of descriptors, for now
				continue
			}
			if s.connections.Add(1); s.waiting.Add(-1) == 0 {
				s.addWorker()
			}
			if s.answering.TryRLock() {
				s.answer(conn)
				s.answering.RUnlock()
			}
			if conn.Close(); s.waiting.Load() >= mostWaiting {
				return
			}
			s.waiting.Add(1)
		}
	}()
}

// listen takes the socket unless a server answers there. A socket that is left behind is replaced by the next.
func (s *Server) listen() (bool, error) {
	dir := path.Dir(s.Socket)
	if err := platform.MakePrivateDir(dir); err != nil {
		return false, err
	}
	unlock, err := platform.LockDir(dir, patience)
	if err != nil {
		return false, err
	}
	defer unlock()
	if _, err := Ask(s.Socket, link.Status); err == nil {
		return false, nil
	}
	_ = os.Remove(s.Socket)
	s.listener, err = bare.Listen(s.Socket)
	return err == nil, os.NewSyscallError("listening on "+s.Socket, err)
}

func (s *Server) answer(conn bare.FD) {
	if !conn.PeerIsSelf() {
		return
	}
	outdated := platform.IdentityOf(s.Program) != s.program
	conn.SetPatience(patienceSeconds)
	request, err := conn.AppendAll(make([]byte, 0, 2<<10), link.MaxPayload+maxHeader, patienceSeconds)
	verb, env, payload, ok := link.ParseRequest(request)
	switch {
	case err != nil || !ok:
	case outdated && verb != link.Stop:
		s.close() // with no reply, the client starts the new program
	case verb == link.Hook:
		s.calls.Add(1)
		reply, later := s.Hook(env, payload)
		s.finishing.RLock()
		defer s.finishing.RUnlock()
		if _ = conn.WriteAll(reply.Bytes()); later != nil {
			later()
		}
	case verb == link.Query:
		_ = conn.WriteAll(s.Query(env, payload).Bytes())
	default:
		if verb == link.Stop {
			s.close()
		}
		// Whoever gets the status finds every call that was answered before in the log.
		s.finishing.Lock()
		status, _ := json.Marshal(Status{os.Getpid(), s.Socket, s.started, s.calls.Load()})
		s.finishing.Unlock()
		_ = conn.WriteAll(link.Reply{Text: string(status)}.Bytes())
	}
}
