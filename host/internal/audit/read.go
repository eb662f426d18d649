package audit

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

const pollEvery = 100 * time.Millisecond

// A Reader goes through the log, oldest entry first.
type Reader struct {
	Dir string
	// Damaged counts the lines that were not entries.
	Damaged int

	current *os.File
	offset  int64
}

// Read visits every entry so far.
func (r *Reader) Read(visit func(*Entry)) error {
	for n := kept; n >= 0; n-- {
		if err := r.open(generation(r.Dir, n)); err != nil {
			return err
		}
		if err := r.drain(visit); err != nil {
			return err
		}
	}
	return nil
}

// Follow visits the entries that are added after Read, until ctx ends.
func (r *Reader) Follow(ctx context.Context, visit func(*Entry)) error {
	for {
		// Look for a new file first: the old one gets no more lines once there is one.
		named, err := os.Stat(generation(r.Dir, 0))
		held, _ := r.current.Stat()
		rotated := err == nil && !os.SameFile(named, held)
		if err := r.drain(visit); err != nil {
			return err
		}
		if rotated {
			if err := r.open(generation(r.Dir, 0)); err != nil {
				return err
			}
			continue
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
	}
}

// Close releases the file being read.
func (r *Reader) Close() { _ = r.current.Close() }

func (r *Reader) open(name string) (err error) {
	r.Close()
	r.offset = 0
	if r.current, err = os.Open(name); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// drain leaves an unfinished last line for the next time.
func (r *Reader) drain(visit func(*Entry)) error {
	if r.current == nil {
		return nil
	}
	lines := bufio.NewReader(io.NewSectionReader(r.current, r.offset, 2*maxSize))
	for {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		r.offset += int64(len(line))
		var e Entry
		if err := json.Unmarshal(line, &e); e.Format > Format {
			return fmt.Errorf("%s has entries of format %d, and this cchost reads format %d", r.current.Name(), e.Format, Format)
		} else if err != nil || e.Format == 0 {
			r.Damaged++
		} else {
			visit(&e)
		}
	}
}
