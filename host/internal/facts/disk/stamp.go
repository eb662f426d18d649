package disk

import (
	"time"

	"cchost/host/internal/platform"
)

// settleTime covers the coarsest clock of a file system.
const settleTime = 2 * time.Second

// A Stamp changes when a file does. The zero Stamp is that of a missing file.
type Stamp struct{ platform.Identity }

// StampOf follows links.
func StampOf(name string) Stamp { return Stamp{platform.IdentityOf(name)} }

// Settled reports whether the next change is sure to give another stamp, so
// that what is read now may be cached.
func (s Stamp) Settled() bool {
	age := time.Since(s.Changed())
	// A clock that shows fractions of a second ticks every few milliseconds.
	return age > settleTime || s.Changed().Nanosecond() != 0 && age > 50*time.Millisecond
}
