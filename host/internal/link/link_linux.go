package link

import (
	"syscall"
	"unsafe"
)

// PeerIsSelf reports whether the other end of a socket belongs to this user.
func PeerIsSelf(fd int) bool {
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	return err == nil && int(peer.Uid) == syscall.Geteuid()
}

// self is read once, before the file can be replaced.
var (
	self                [syscall.PathMax]byte
	selfLength, errSelf = syscall.Readlink("/proc/self/exe", self[:])
)

func executable() (string, error) { return view(self[:max(0, selfLength)]), errSelf }

func mayWriteIn(dir []byte) bool {
	_, _, errno := syscall.Syscall(syscall.SYS_FACCESSAT, 0, uintptr(unsafe.Pointer(&append(dir, 0)[0])), writeAndEnter) // the path is absolute
	return errno == 0
}

// ReadAlone is [syscall.Read] for a program with nothing else to do. The scheduler
// is not told, since it would start another thread for the wait.
func ReadAlone(fd int, buffer []byte) (int, error) {
	n, _, errno := syscall.RawSyscall(syscall.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	if errno == syscall.EINTR { // the scheduler interrupts a long wait again and again, so that it never times out
		return syscall.Read(fd, buffer)
	} else if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

func awaitInput(fd int, nanoseconds int64) (bool, error) {
	const readable = 1
	poll, patience := struct {
		fd             int32
		wanted, events int16
	}{fd: int32(fd), wanted: readable}, syscall.NsecToTimespec(nanoseconds)
	n, _, errno := syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&patience)), 0, 0, 0)
	if errno != 0 {
		return false, errno
	}
	return n > 0, nil
}
