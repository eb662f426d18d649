package disk

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// ReadFile returns the contents of a plain file of at most limit bytes. It
// never waits, as opening a pipe or a device could.
func ReadFile(name string, limit int64) ([]byte, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &os.PathError{Op: "read", Path: name, Err: errors.New("not a plain file")}
	case info.Size() > limit:
		return nil, &os.PathError{Op: "read", Path: name, Err: syscall.EFBIG}
	}
	return io.ReadAll(io.LimitReader(f, limit))
}

func openDir(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
}
