package disk

import (
	"time"

	"golang.org/x/sys/unix"
)

// settleTime covers the coarsest clock of a file system.
const settleTime = 2 * time.Second

// A Stamp changes when a file does. It uses the change time, which no program
// can set back. The zero Stamp is that of a missing file.
type Stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// StampOf follows links.
func StampOf(name string) Stamp {
	var st unix.Stat_t
	if unix.Stat(name, &st) != nil {
		return Stamp{}
	}
	return Stamp{st.Ino, st.Size, st.Ctim}
}

// Exists reports whether there was a file.
func (s Stamp) Exists() bool { return s != Stamp{} }

// Settled reports whether the next change is sure to give another stamp, so
// that what is read now may be cached.
func (s Stamp) Settled() bool {
	age := time.Since(time.Unix(s.changed.Unix()))
	// A clock that shows fractions of a second ticks every few milliseconds.
	return age > settleTime || s.changed.Nsec != 0 && age > 50*time.Millisecond
}
