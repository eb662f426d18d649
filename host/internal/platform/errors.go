package platform

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// Errors of the system that package fs has no name for, or none of their own.
var (
	ErrTooLarge error = syscall.EFBIG
	ErrNoAccess error = syscall.EACCES
	ErrLinkLoop error = syscall.ELOOP
)

// IsAbsent reports whether an error says that there is no such file, be it because a file stands in a folder's place.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsSystemError reports whether an error is one that the system has a number for.
func IsSystemError(err error) bool {
	_, ok := errors.AsType[syscall.Errno](err)
	return ok
}

var transientErrors = []syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EIO, syscall.EAGAIN, syscall.ESTALE, syscall.EACCES}

// IsTransient reports whether an error can go away while the file's identity stays as it is.
func IsTransient(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains(transientErrors, errno)
}
