package link

import (
	"os"
	"syscall"
)

// PeerIsSelf reports whether the other end of a socket belongs to this user.
func PeerIsSelf(fd int) bool {
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	return err == nil && int(peer.Uid) == os.Geteuid()
}

func executable() (string, error) { return os.Executable() }

func awaitInput(seconds int) (bool, error) {
	var input syscall.FdSet
	input.Bits[0] = 1
	patience := syscall.NsecToTimeval(int64(seconds) * 1e9)
	n, err := syscall.Select(1, &input, nil, nil, &patience)
	return n > 0, err
}
