// Package platform holds what is particular to an operating system: system folders, locks, the identity
// of files, memory and processes. Package bare, beneath it, has the sockets and all else that the hook needs.
package platform

import (
	"fmt"
	"os"
	"path"
	"runtime"
)

// SystemConfigDir is where an administrator configures programs.
const SystemConfigDir = "/etc"

// SystemDir returns the system-wide folder of a program that has another on macOS.
func SystemDir(name, nameOnMacOS string) string {
	if runtime.GOOS == "darwin" {
		return path.Join("/Library/Application Support", nameOnMacOS)
	}
	return path.Join(SystemConfigDir, name)
}

// MakePrivateDir makes sure that dir is a folder that only this user can enter.
func MakePrivateDir(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	isPrivate := info.IsDir() && info.Mode().Perm() == 0o700
	if !isPrivate || !IsOwn(info) {
		return fmt.Errorf("%s must be a folder that only you can enter", dir)
	}
	return nil
}
