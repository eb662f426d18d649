package platform

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// Forever is a patience with no end.
const Forever time.Duration = -1

// Lock takes the lock of an open file, until that is closed. It fails if another holds it for longer than patience.
func Lock(f *os.File, patience time.Duration) error {
	how := syscall.LOCK_EX
	if patience != Forever {
		how |= syscall.LOCK_NB
	}
	for start := time.Now(); ; time.Sleep(50*time.Microsecond + time.Since(start)/100) {
		err := syscall.Flock(int(f.Fd()), how)
		mayWait := errors.Is(err, syscall.EWOULDBLOCK) && time.Since(start) < patience
		if !mayWait && !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// LockDir makes a folder if need be, and locks it. That serves for files in it that get replaced.
func LockDir(dir string, patience time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = f.Close() }
	if err := Lock(f, patience); err != nil {
		unlock()
		return nil, &os.PathError{Op: "lock", Path: dir, Err: err}
	}
	return unlock, nil
}
