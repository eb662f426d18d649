package bare

import (
	"errors"
	"path"
	"strconv"
	"syscall"
)

// SocketDir returns the folder for this user's sockets. runtimeDir is $XDG_RUNTIME_DIR, or "".
func SocketDir(runtimeDir string) string {
	const (
		longest       = 70 // a socket's path has about 100 bytes
		writeAndEnter = 0o3
	)
	fits := path.IsAbs(runtimeDir) && len(runtimeDir) <= longest
	// After su, or in a container, the variable often names a folder that is not there or not ours.
	if fits && syscall.Access(runtimeDir, writeAndEnter) == nil {
		return runtimeDir + "/cchost"
	}
	return "/tmp/cchost-" + strconv.Itoa(syscall.Getuid())
}

func newSocket() (FD, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	return FD(fd), err
}

// Dial connects to a socket on which this user listens. No step waits longer than seconds.
func Dial(socket string, seconds int) (FD, error) {
	fd, err := newSocket()
	if err != nil {
		return fd, err
	}
	fd.SetPatience(seconds)
	err = syscall.Connect(int(fd), &syscall.SockaddrUnix{Name: socket})
	if err == nil && !fd.PeerIsSelf() {
		err = errors.New("another user listens on " + socket)
	}
	if err != nil {
		fd.Close()
	}
	return fd, orTimeout(err)
}

// Listen creates a socket.
func Listen(socket string) (FD, error) {
	const backlog = 1024
	fd, err := newSocket()
	if err == nil {
		err = syscall.Bind(int(fd), &syscall.SockaddrUnix{Name: socket})
	}
	if err == nil {
		err = syscall.Listen(int(fd), backlog)
	}
	return fd, err
}

// Accept waits in the kernel, which wakes it sooner than Go's poller would.
func (fd FD) Accept() (FD, error) {
	conn, _, err := syscall.Accept(int(fd))
	return FD(conn), err
}

// StopListening also wakes those who wait in Accept: shutting down does that on Linux, and closing on macOS.
func (fd FD) StopListening() {
	_ = syscall.Shutdown(int(fd), syscall.SHUT_RDWR)
	fd.Close()
}

// StopWriting lets the peer see the end of the stream.
func (fd FD) StopWriting() { _ = syscall.Shutdown(int(fd), syscall.SHUT_WR) }

// SetPatience limits how long a read or write on a socket may wait.
func (fd FD) SetPatience(seconds int) {
	patience := syscall.NsecToTimeval(int64(seconds) * 1e9)
	_ = syscall.SetsockoptTimeval(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &patience)
	_ = syscall.SetsockoptTimeval(int(fd), syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &patience)
}
