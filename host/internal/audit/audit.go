// Package audit keeps the log of decisions: one JSON object a line, for the owner only.
package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"time"

	"cchost/host/internal/platform"
	"cchost/host/internal/policy"
)

// Format is the version of an entry.
const Format = 1

const (
	fileName = "audit.jsonl"
	// When the log reaches maxSize it becomes audit.jsonl.1, and so on up to kept.
	maxSize = 16 << 20
	kept    = 4
	// patience keeps a writer that is stopped from holding up the verdict.
	patience = 2 * time.Second
)

// An Entry is one decision.
type Entry struct {
	Format  int       `json:"format"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Micros  int64     `json:"duration_us"`
	Session string    `json:"session"`
	Agent   string    `json:"agent"`
	// AgentMode is the mode as the agent named it.
	AgentMode policy.Mode    `json:"agent_mode"`
	Dir       string         `json:"cwd"`
	Tool      string         `json:"tool"`
	Input     map[string]any `json:"input"`
	// Masked says that Input has had credentials hidden.
	Masked bool `json:"masked,omitempty"`
	policy.Decision
}

func generation(dir string, n int) string {
	if n == 0 {
		return path.Join(dir, fileName)
	}
	return fmt.Sprintf("%s.%d", path.Join(dir, fileName), n)
}

// Append masks the secrets of an entry and adds it to the log in dir.
func Append(dir string, e *Entry) error {
	e.Format, e.ID = Format, fmt.Sprintf("%010x", rand.Uint64()>>24)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(redacted(e)); err != nil {
		return err
	}
	for {
		if again, err := appendLine(dir, line.Bytes()); !again {
			if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == generation(dir, 0) {
				err = failed.Err // the message names it once
			}
			if err != nil {
				return fmt.Errorf("the audit log %s cannot be written: %w", generation(dir, 0), err)
			}
			return nil
		}
	}
}

// appendLine asks to be called again if the file that it locked is not the log any more.
func appendLine(dir string, line []byte) (again bool, err error) {
	name := generation(dir, 0)
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE | platform.NeverWait
	f, err := os.OpenFile(name, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o700); err == nil {
			f, err = os.OpenFile(name, flags, 0o600)
		}
	}
	if err != nil {
		return false, err
	}
	defer f.Close()
	if err := platform.Lock(f, patience); err != nil {
		return false, err
	}
	held, err := f.Stat()
	if err != nil {
		return false, err
	}
	if named, err := os.Stat(name); err != nil || !os.SameFile(held, named) {
		return true, nil
	}
	if held.Size() >= maxSize {
		for n := kept; n > 0; n-- {
			if err = os.Rename(generation(dir, n-1), generation(dir, n)); n == 1 && err != nil {
				return false, err
			}
		}
		return true, nil
	}
	if held.Mode().IsRegular() && held.Mode()&0o077 != 0 {
		_ = f.Chmod(0o600)
	}
	size := dropTornLine(f, held.Size())
	_ = f.SetWriteDeadline(time.Now().Add(patience)) // for a pipe that is full
	if _, err = f.Write(line); err != nil {
		_ = f.Truncate(size)
	}
	return false, err
}

// dropTornLine removes what a killed writer left after the last line end, and returns the new size.
func dropTornLine(f *os.File, size int64) int64 {
	end := size
	for window := int64(1); end > 0; window = 64 << 10 {
		start := max(0, end-window)
		tail := make([]byte, end-start)
		if _, err := f.ReadAt(tail, start); err != nil {
			return size
		}
		newline := bytes.LastIndexByte(tail, '\n')
		if end = start + int64(newline) + 1; newline >= 0 {
			break
		}
	}
	if end < size {
		_ = f.Truncate(end)
	}
	return end
}
