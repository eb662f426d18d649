package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// Edit replaces a file's contents atomically, one editor at a time. change gets
// nil for a missing file, which is then created with perm. A link stays a link.
func Edit(name string, perm fs.FileMode, change func([]byte) ([]byte, error)) error {
	name = new(Resolver).Resolve(name).Path
	if err := os.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	// The folder is what is locked, since the file gets replaced.
	lock := flock.New(path.Dir(name), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	old, err := ReadSettings(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := change(old)
	if err != nil || bytes.Equal(data, old) {
		return err
	}
	return renameio.WriteFile(name, data, perm, renameio.WithTempDir(path.Dir(name)))
}
