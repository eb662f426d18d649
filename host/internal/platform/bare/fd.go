// Package bare is the part of package platform that the hook links: descriptors, sockets and processes.
// On Linux it imports not even os or strings, whose initialisation would add to the time of each tool call.
package bare

import (
	"errors"
	"slices"
	"syscall"
)

// An FD is a file descriptor.
type FD int

// The standard streams.
const (
	Stdin FD = iota
	Stdout
	Stderr
)

// The limits that reading and writing can meet.
var (
	ErrTimeout  = errors.New("there is no answer")
	ErrTooLarge = errors.New("there is too much to read")
)

// Close closes it.
func (fd FD) Close() { _ = syscall.Close(int(fd)) }

// WriteAll writes all of data.
func (fd FD) WriteAll(data []byte) error {
	for len(data) > 0 {
		n, err := syscall.Write(int(fd), data)
		if err != nil && err != syscall.EINTR {
			return orTimeout(err)
		}
		data = data[max(0, n):]
	}
	return nil
}

// AppendSome reads once. It adds nothing only at the end of the stream, or with an error.
func (fd FD) AppendSome(data []byte) ([]byte, error) {
	if len(data) == cap(data) {
		data = slices.Grow(data, len(data)+512)
	}
	for {
		n, err := syscall.Read(int(fd), data[len(data):cap(data)])
		if err != syscall.EINTR {
			return data[:len(data)+max(0, n)], orTimeout(err)
		}
	}
}

// AppendAll reads to the end, up to a limit in bytes and one in seconds.
// It uses no timer, which would make the runtime start its poller.
func (fd FD) AppendAll(data []byte, limit, seconds int) ([]byte, error) {
	limit += len(data)
	for deadline := now() + int64(seconds)*1e9; len(data) <= limit; {
		left := deadline - now()
		if left <= 0 {
			return data, ErrTimeout
		}
		ready, err := fd.awaitInput(left)
		if err != nil && err != syscall.EINTR {
			return data, err
		} else if !ready {
			continue
		}
		before := len(data)
		data, err = fd.AppendSome(data)
		if len(data) == before && err != ErrTimeout {
			return data, err
		}
	}
	return data, ErrTooLarge
}

func now() (nanoseconds int64) {
	var t syscall.Timeval
	_ = syscall.Gettimeofday(&t)
	return t.Nano()
}

func orTimeout(err error) error {
	if err == syscall.EAGAIN {
		return ErrTimeout
	}
	return err
}
