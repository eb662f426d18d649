// Package server keeps checkers warm for the hook. It starts on demand, and
// ends when it is idle or its program file changes.
package server

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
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
	backlog   = 1024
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

	listener int
	stamp    disk.Stamp
	started  time.Time
	// calls counts the hook's calls, connections all requests, and waiting the workers that have none.
	calls, connections, waiting atomic.Int64
	// answering is held for reading by each request, and finishing by the work left after a reply.
	answering, finishing sync.RWMutex
	closing              sync.Once
	closed               chan struct{}
}

// ownFolder makes sure that only this user can enter the socket's folder.
func ownFolder(socket string) error {
	dir := path.Dir(socket)
	if err := os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%s must be a folder that only you can enter", dir)
	}
	return nil
}

// wasReplaced reports whether this process's own file is gone. Only Linux tells.
func wasReplaced() bool {
	self, _ := os.Readlink("/proc/self/exe")
	return strings.HasSuffix(self, " (deleted)")
}

// Serve returns at once if another server has the socket.
func (s *Server) Serve() error {
	s.stamp, s.started = disk.StampOf(s.Program), time.Now()
	if wasReplaced() { // during start-up, so the stamp is the new program's, and would never retire this one
		return nil
	}
	if listened, err := s.listen(); !listened {
		return err
	}
	socket := disk.StampOf(s.Socket)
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
		if time.Since(lastCall) >= s.Idle || disk.StampOf(s.Socket) != socket {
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

// close refuses further calls. Shutting down wakes the workers on Linux, and closing does on macOS.
func (s *Server) close() {
	s.closing.Do(func() {
		close(s.closed)
		_ = syscall.Shutdown(s.listener, syscall.SHUT_RDWR)
		_ = syscall.Close(s.listener)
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

// addWorker starts a goroutine that accepts calls and answers them itself. It waits in the
// kernel, which wakes it sooner than Go's poller would. Another always waits while it is busy.
func (s *Server) addWorker() {
	const mostWaiting = 2
	s.waiting.Add(1)
	go func() {
		for !s.isClosed() {
			conn, _, err := syscall.Accept(s.listener)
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
			if _ = syscall.Close(conn); s.waiting.Load() >= mostWaiting {
				return
			}
			s.waiting.Add(1)
		}
	}()
}

// listen takes the socket unless a server answers there. A socket that is left behind is replaced by the next.
func (s *Server) listen() (bool, error) {
	if err := ownFolder(s.Socket); err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(path.Dir(s.Socket), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return false, err
	}
	defer lock.Close()
	if _, err := Ask(s.Socket, link.Status); err == nil {
		return false, nil
	}
	_ = os.Remove(s.Socket)
	var err error
	if s.listener, err = syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0); err == nil {
		if err = syscall.Bind(s.listener, &syscall.SockaddrUnix{Name: s.Socket}); err == nil {
			err = syscall.Listen(s.listener, backlog)
		}
	}
	return err == nil, os.NewSyscallError("listening on "+s.Socket, err)
}

func (s *Server) answer(conn int) {
	if !link.PeerIsSelf(conn) {
		return
	}
	outdated := disk.StampOf(s.Program) != s.stamp
	link.SetPatience(conn, patienceSeconds)
	request, err := link.AppendAll(make([]byte, 0, 2<<10), conn, link.MaxPayload+maxHeader, patienceSeconds)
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
		if _ = link.WriteAll(conn, reply.Bytes()); later != nil {
			later()
		}
	case verb == link.Query:
		_ = link.WriteAll(conn, s.Query(env, payload).Bytes())
	default:
		if verb == link.Stop {
			s.close()
		}
		// Whoever gets the status finds every call that was answered before in the log.
		s.finishing.Lock()
		status, _ := json.Marshal(Status{os.Getpid(), s.Socket, s.started, s.calls.Load()})
		s.finishing.Unlock()
		_ = link.WriteAll(conn, link.Reply{Text: string(status)}.Bytes())
	}
}
