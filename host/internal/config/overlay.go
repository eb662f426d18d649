package config

import (
	"errors"
	"io/fs"

	"cchost/host/internal/facts/disk"
)

// An editor is [disk.Edit], or an overlay's stand-in for it.
type editor func(name string, perm fs.FileMode, change func([]byte) ([]byte, error)) error

// An Overlay holds files, by path, as they would be after changes that are only being tried.
type Overlay map[string][]byte

// Read is a [disk.Reader] that sees those changes.
func (o Overlay) Read(name string) ([]byte, error) {
	if data, ok := o[name]; ok {
		return data, nil
	}
	return disk.ReadSettings(name)
}

func (o Overlay) edit(name string, _ fs.FileMode, change func([]byte) ([]byte, error)) error {
	data, err := o.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if data, err = change(data); err == nil {
		o[name] = data
	}
	return err
}

// AddRule is [AddRule] on the overlay.
func (o Overlay) AddRule(name, verdict string, rule Rule, checkID IDCheck) (added bool, err error) {
	return addRule(o.edit, name, verdict, rule, checkID)
}

// DeclareReadOnly is [DeclareReadOnly] on the overlay.
func (o Overlay) DeclareReadOnly(name string, rule Rule, checkID IDCheck) (added bool, err error) {
	return declareReadOnly(o.edit, name, rule, checkID)
}

// ChangeTrust is [ChangeTrust] on the overlay.
func (o Overlay) ChangeTrust(dirs Dirs, project string, change func(*Grant)) error {
	return changeTrust(o.edit, dirs, project, change)
}
