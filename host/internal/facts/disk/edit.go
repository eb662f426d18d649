package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"path"

	"cchost/host/internal/platform"

	"github.com/google/renameio/v2"
)

// Edit replaces a file's contents atomically, one editor at a time. change gets
// nil for a missing file, which is then created with perm. A link stays a link.
func Edit(name string, perm fs.FileMode, change func([]byte) ([]byte, error)) error {
	name = new(Resolver).Resolve(name).Path
	// The folder is what is locked, since the file gets replaced.
	unlock, err := platform.LockDir(path.Dir(name), platform.Forever)
	if err != nil {
		return err
	}
	defer unlock()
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
