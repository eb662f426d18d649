package link

import (
	"errors"
	"slices"
	"syscall"
	"unsafe"
)

// ErrTimeout says that a server is there, and does not answer.
var ErrTimeout = errors.New("the server does not answer")

// Exchange sends a request and returns the reply.
func Exchange(socket, verb string, env Env, payload []byte) (Reply, error) {
	server, err := dial(&syscall.SockaddrUnix{Name: socket}, verb)
	if err != nil {
		return Reply{}, err
	}
	defer syscall.Close(int(server))
	return server.Exchange(append(AppendHeader(nil, verb, &env), payload...), syscall.Read)
}

// A Conn is a connection to a server of this user's.
type Conn int

// An Address has room for a socket's.
type Address struct {
	syscall.SockaddrUnix
	name [108]byte
}

// Dial connects for a hook call to the socket that [SocketPath] names.
func (a *Address) Dial(env *Env, binDir string) (Conn, error) {
	a.Name = view(env.appendSocketPath(a.name[:0], binDir))
	return dial(&a.SockaddrUnix, Hook)
}

// view is string(data) for bytes that no longer change.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// dial connects, with as much patience as the verb needs.
func dial(socket *syscall.SockaddrUnix, verb string) (Conn, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	syscall.CloseOnExec(fd)
	if verb == Status || verb == Stop {
		SetPatience(fd, 2)
	} else { // it may have to compile a checker
		SetPatience(fd, 8)
	}
	if err = syscall.Connect(fd, socket); err == nil && !PeerIsSelf(fd) {
		err = errors.New("another user listens on " + socket.Name)
	}
	if err != nil {
		_ = syscall.Close(fd)
	}
	return Conn(fd), failure(err)
}

// SetPatience limits how long a read or write on a socket may wait.
func SetPatience(fd int, seconds int64) {
	patience := syscall.NsecToTimeval(seconds * 1e9)
	_ = syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &patience)
	_ = syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &patience)
}

// Exchange sends a whole request, and gets the reply with read. The reply takes the room behind the request.
func (c Conn) Exchange(request []byte, read func(fd int, buffer []byte) (int, error)) (Reply, error) {
	if err := WriteAll(int(c), request); err != nil {
		return Reply{}, failure(err)
	}
	_ = syscall.Shutdown(int(c), syscall.SHUT_WR)
	reply := request[len(request):]
	for len(reply) < 2 || reply[len(reply)-1] != 0 {
		reply = slices.Grow(reply, 512)
		n, err := read(int(c), reply[len(reply):cap(reply)])
		if err != nil && err != syscall.EINTR {
			return Reply{}, failure(err)
		} else if n == 0 {
			return Reply{}, errors.New("the server hung up")
		}
		reply = reply[:len(reply)+max(0, n)]
	}
	return Reply{reply[0], view(reply[1 : len(reply)-1])}, nil
}

// WriteAll writes to a descriptor.
func WriteAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := syscall.Write(fd, data)
		if err != nil && err != syscall.EINTR {
			return err
		}
		data = data[max(0, n):]
	}
	return nil
}

func failure(err error) error {
	if err == syscall.EAGAIN {
		return ErrTimeout
	}
	return err
}
