// Package server keeps checkers warm for the hook. It starts on demand, and
// ends when it is idle or its program file changes.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"cchost/host/internal/disk"
	"cchost/host/internal/link"
)

const (
	// IdleTime is how long a server waits for a call.
	IdleTime = 30 * time.Minute
	// patience bounds the wait for a client's request, and for another server to start or end.
	patience = 5 * time.Second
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
	Hook    func(env link.Env, payload []byte) link.Reply

	listener *net.UnixListener
	stamp    disk.Stamp
	started  time.Time
	// calls counts the hook's calls, connections all requests, and waiting the workers that have none.
	calls, connections, waiting atomic.Int64
	workers                     sync.WaitGroup
	closing                     sync.Once
	closed                      chan struct{}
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

// Serve returns at once if another server has the socket.
func (s *Server) Serve() error {
	s.stamp, s.started = disk.StampOf(s.Program), time.Now()
	if listened, err := s.listen(); !listened {
		return err
	}
	socket := disk.StampOf(s.Socket)
	s.closed = make(chan struct{})
	defer s.workers.Wait()
	s.addWorker()
	for calls, lastCall := int64(0), time.Now(); ; {
		select {
		case <-s.closed:
			return nil
		case <-time.After(min(s.Idle/4, patience)):
		}
		if n := s.connections.Load(); n != calls {
			calls, lastCall = n, time.Now()
		}
		if time.Since(lastCall) >= s.Idle || disk.StampOf(s.Socket) != socket {
			return s.listener.Close()
		}
	}
}

// addWorker starts a goroutine that accepts calls and answers them itself, which
// is quicker than starting one for each. Another always waits while it is busy.
func (s *Server) addWorker() {
	const mostWaiting = 2
	s.waiting.Add(1)
	s.workers.Go(func() {
		for {
			conn, err := s.listener.AcceptUnix()
			if errors.Is(err, net.ErrClosed) {
				s.closing.Do(func() { close(s.closed) })
				return
			} else if err != nil {
				time.Sleep(10 * time.Millisecond) // out of descriptors, for now
				continue
			}
			if s.connections.Add(1); s.waiting.Add(-1) == 0 {
				s.addWorker()
			}
			if s.answer(conn); s.waiting.Load() >= mostWaiting {
				return
			}
			s.waiting.Add(1)
		}
	})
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
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: s.Socket, Net: "unix"})
	if err != nil {
		return false, err
	}
	listener.SetUnlinkOnClose(false) // by then the name may be a successor's
	s.listener = listener
	return true, nil
}

func (s *Server) answer(conn *net.UnixConn) {
	defer conn.Close()
	trusted := false
	if raw, err := conn.SyscallConn(); err != nil || raw.Control(func(fd uintptr) { trusted = link.PeerIsSelf(int(fd)) }) != nil || !trusted {
		return
	}
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	request, err := io.ReadAll(io.LimitReader(conn, 2*link.MaxPayload))
	verb, env, payload, ok := link.ParseRequest(string(request))
	if err != nil || !ok {
		return
	}
	// With no reply, the client starts the new program.
	if disk.StampOf(s.Program) != s.stamp && verb != link.Stop {
		_ = s.listener.Close()
		return
	}
	var reply link.Reply
	if verb == link.Hook {
		s.calls.Add(1)
		reply = s.Hook(env, []byte(payload))
	} else {
		if verb == link.Stop {
			_ = s.listener.Close()
		}
		status, _ := json.Marshal(Status{os.Getpid(), s.Socket, s.started, s.calls.Load()})
		reply.Text = string(status)
	}
	_ = conn.SetWriteDeadline(time.Now().Add(patience))
	_, _ = conn.Write(reply.Bytes())
}

// Ask sends [link.Status] or [link.Stop].
func Ask(socket, verb string) (status Status, err error) {
	reply, err := link.Exchange(socket, verb, link.Env{}, nil)
	if err == nil {
		err = json.NewDecoder(strings.NewReader(reply.Text)).Decode(&status)
	}
	return status, err
}

// Start makes sure that a server answers on the socket, by running command if none does.
// The server gets no environment, folder or descriptor of the caller's.
func Start(socket string, command ...string) (Status, error) {
	if status, err := Ask(socket, link.Status); err == nil {
		return status, nil
	}
	if err := ownFolder(socket); err != nil {
		return Status{}, err
	}
	keepDescriptors()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setsid: true}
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
