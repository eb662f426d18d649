package platform

import (
	"time"

	"golang.org/x/sys/unix"
)

// BirthTime returns when a file was created, or the zero time if the disk does not say. It does not follow a link.
func BirthTime(name string) time.Time {
	var st unix.Stat_t
	if unix.Lstat(name, &st) != nil {
		return time.Time{}
	}
	return time.Unix(st.Btim.Unix())
}
