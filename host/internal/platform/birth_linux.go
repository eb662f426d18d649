package platform

import (
	"time"

	"golang.org/x/sys/unix"
)

// BirthTime returns when a file was created, or the zero time if the disk does not say. It does not follow a link.
func BirthTime(name string) time.Time {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &st) != nil || st.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(st.Btime.Sec, int64(st.Btime.Nsec))
}
