// Package journal remembers who wrote the files in the temp folders. Any command may
// write there unasked, and reviewed blocks keep their state there, so what such a block
// takes from a file is only as good as the code that wrote it.
package journal

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

const (
	format   = 1
	fileName = "scratch.jsonl"
	// A journal of maxSize is cut down to its last calls, and the files that are still unvouched.
	maxSize   = 256 << 10
	keptCalls = 300
	maxNames  = 1000
)

// A Call is what one tool call may write. A "*" in a path stands for any text.
type Call struct {
	Format int       `json:"format"`
	Time   time.Time `json:"time"`
	// Unvouched files get text that nobody has reviewed, at any moment up to Until.
	Unvouched []string  `json:"unvouched,omitempty"`
	Until     time.Time `json:"until,omitzero"`
	// Replaced files get all their contents from reviewed code, and Added ones some.
	Replaced []string `json:"replaced,omitempty"`
	Added    []string `json:"added,omitempty"`
	// Unreviewed says that the call may also change files that it does not name.
	Unreviewed bool `json:"unreviewed,omitempty"`
}

// Record adds a call to the journal in dir. If that fails the journal is removed: a file
// whose writer is not known counts as unvouched, while a gap could credit it to reviewed code.
func Record(dir string, call Call) {
	if record(dir, call) != nil {
		_ = os.Remove(path.Join(dir, fileName))
	}
}

func record(dir string, call Call) error {
	unlock, err := platform.LockDir(dir, platform.Forever)
	if err != nil {
		return err
	}
	defer unlock()
	f, err := os.OpenFile(path.Join(dir, fileName), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Write(encode(bounded(call))); err != nil {
		return err
	}
	if info, err := f.Stat(); err != nil || info.Size() < maxSize {
		return err
	}
	return renameio.WriteFile(f.Name(), encode(Read(dir).shortened()...), 0o600, renameio.WithTempDir(dir))
}

// bounded errs towards unvouched for a call with too many names.
func bounded(call Call) Call {
	if len(call.Unvouched) > maxNames {
		call.Unvouched = []string{"/*"}
	}
	call.Replaced, call.Added = call.Replaced[:min(maxNames, len(call.Replaced))], call.Added[:min(maxNames, len(call.Added))]
	return call
}

func encode(calls ...Call) (lines []byte) {
	for _, call := range calls {
		call.Format = format
		line, _ := json.Marshal(call)
		lines = append(append(lines, line...), '\n')
	}
	return lines
}

// Read returns the journal in dir. Nothing before a damaged line is believed.
func Read(dir string) *Journal {
	data, _ := disk.ReadSettings(path.Join(dir, fileName))
	j := &Journal{}
	for line := range bytes.Lines(data) {
		var call Call
		if json.Unmarshal(line, &call) == nil && call.Format == format {
			j.add(call)
		} else {
			j.calls = nil
		}
	}
	return j
}

// shortened returns the last calls, after one that stands for all the unvouched files before them.
func (j *Journal) shortened() []Call {
	// Of several calls in a row that name nothing, the first says it all.
	namesNothing := func(c Call) bool { return len(c.Unvouched)+len(c.Replaced)+len(c.Added) == 0 }
	calls := slices.CompactFunc(j.calls, func(a, b Call) bool { return namesNothing(a) && namesNothing(b) })
	calls = calls[max(0, len(calls)-keptCalls):]
	for len(encode(calls...)) > maxSize/4 {
		calls = calls[(len(calls)+1)/2:]
	}
	// A name that may still be written keeps its own time.
	settled, lingering := Call{Time: time.Now(), Unreviewed: true}, Call{}
	if len(calls) > 0 {
		settled.Time = calls[0].Time
	}
	for name, until := range j.unvouched {
		if until.After(settled.Time) {
			lingering.Unvouched = append(lingering.Unvouched, name)
			if until.After(lingering.Until) {
				lingering.Until = until
			}
		} else if mayExist(name) {
			settled.Unvouched = append(settled.Unvouched, name)
		}
	}
	lingering.Time = settled.Time
	return append([]Call{bounded(lingering), bounded(settled)}, calls...)
}
