// Package store keeps the checkers of a user on disk: those that they installed, and a
// copy of the bundled ones for programs that do not embed their own.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

func bundledDir(dataDir string) string { return path.Join(dataDir, "bundled") }

// Open returns the checkers in the user's data folder.
func Open(dataDir string) fs.FS { return os.DirFS(bundledDir(dataDir)) }

// SaveBundled replaces the stored copy of the checkers that ship with cchost.
func SaveBundled(dataDir string, checkers fs.FS) (err error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dataDir, ".staging")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	if err := os.CopyFS(staging+"/new", checkers); err != nil {
		return err
	}
	if err := os.Rename(bundledDir(dataDir), staging+"/old"); err != nil && !os.IsNotExist(err) {
		return err
	}
	return os.Rename(staging+"/new", bundledDir(dataDir))
}
