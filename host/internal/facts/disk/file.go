package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"cchost/host/internal/platform"
)

// ReadFile returns the contents of a plain file of at most limit bytes. It
// never waits, as opening a pipe or a device could.
func ReadFile(name string, limit int64) ([]byte, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|platform.NeverWait, 0)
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
		return nil, &os.PathError{Op: "read", Path: name, Err: platform.ErrTooLarge}
	}
	return io.ReadAll(io.LimitReader(f, limit))
}

// readDir returns no entries, and no error, for a folder that the command could not list either.
func readDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(name)
	if outOfReach(err) {
		return entries, nil
	}
	return entries, err
}

// ReadStart returns the first bytes of a plain file.
func ReadStart(name string) ([]byte, error) {
	const size = 512
	f, err := os.OpenFile(name, os.O_RDONLY|platform.NeverWait, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}
