package bare

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// PeerIsSelf reports whether the other end of a socket belongs to this user.
func (fd FD) PeerIsSelf() bool {
	peer, err := unix.GetsockoptXucred(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	return err == nil && int(peer.Uid) == os.Geteuid()
}

// Executable returns this program's file, with links resolved.
func Executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(self)
}

func (fd FD) awaitInput(nanoseconds int64) (ready bool, err error) {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(nanoseconds/1e6))
	return n > 0, err
}
