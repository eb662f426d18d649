package bare

import (
	"syscall"
	"unsafe"
)

// PeerIsSelf reports whether the other end of a socket belongs to this user.
func (fd FD) PeerIsSelf() bool {
	peer, err := syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	return err == nil && int(peer.Uid) == syscall.Geteuid()
}

// self is read once, before the file can be replaced.
var (
	self                [syscall.PathMax]byte
	selfLength, errSelf = syscall.Readlink("/proc/self/exe", self[:])
)

// Executable returns this program's file, with links resolved.
func Executable() (string, error) { return string(self[:max(0, selfLength)]), errSelf }

func (fd FD) awaitInput(nanoseconds int64) (ready bool, err error) {
	const readable = 1
	poll := struct {
		fd             int32
		wanted, events int16
	}{fd: int32(fd), wanted: readable}
	patience := syscall.NsecToTimespec(nanoseconds)
	n, _, errno := syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&patience)), 0, 0, 0)
	if errno != 0 {
		return false, errno
	}
	return n > 0, nil
}
