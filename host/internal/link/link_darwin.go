package link

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// PeerIsSelf reports whether the other end of a socket belongs to this user.
func PeerIsSelf(fd int) bool {
	peer, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	return err == nil && int(peer.Uid) == os.Geteuid()
}

// executable resolves links, as Linux does by itself.
func executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(self)
}

func mayWriteIn(dir []byte) bool { return unix.Access(string(dir), writeAndEnter) == nil }

// ReadAlone reads in a program with nothing else to do.
func ReadAlone(fd int, buffer []byte) (int, error) { return unix.Read(fd, buffer) }

func awaitInput(fd int, nanoseconds int64) (bool, error) {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(nanoseconds/1e6))
	return n > 0, err
}
