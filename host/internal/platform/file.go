package platform

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// NeverWait is a flag for opening a file that may be a pipe or a device.
const NeverWait = syscall.O_NONBLOCK | syscall.O_NOCTTY

// ClockTick is how far a file's time may lag behind the clock.
const ClockTick = 10 * time.Millisecond

// An Identity differs for another file, and after any change to this one. It has the
// change time, which no program can set back. The zero Identity is that of a missing file.
type Identity struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// IdentityOf follows links.
func IdentityOf(name string) Identity {
	var st unix.Stat_t
	if unix.Stat(name, &st) != nil {
		return Identity{}
	}
	return Identity{st.Ino, st.Size, st.Ctim}
}

// Exists reports whether there was a file.
func (i Identity) Exists() bool { return i != Identity{} }

// Changed returns the change time.
func (i Identity) Changed() time.Time { return time.Unix(i.changed.Unix()) }

// ChangeTime does not follow a link. For a missing file it returns the start of 1970.
func ChangeTime(name string) (_ time.Time, exists bool) {
	var st unix.Stat_t
	err := unix.Lstat(name, &st)
	return time.Unix(st.Ctim.Unix()), err == nil
}

// HasOneName reports whether no hard link gives a file another.
func HasOneName(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1
}

// IsOwn reports whether a file belongs to this user.
func IsOwn(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// MayExecute reports whether this user may run a file, or enter a folder.
func MayExecute(name string) bool { return unix.Access(name, unix.X_OK) == nil }

// MayCreateIn reports whether this user may make a file in a folder.
func MayCreateIn(dir string) bool { return unix.Access(dir, unix.W_OK|unix.X_OK) == nil }
