// Package history reads the tool calls that agents have made: from the transcripts of Claude Code
// and Codex, from the audit log, and from files of commands. It holds one row at a time.
package history

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"hash/maphash"
	"io"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"cchost/host/internal/agents"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// A Call is one use of a tool, and what is recorded of it.
type Call struct {
	agents.Call
	// Project is the folder that the agent declared to its hooks, or "".
	Project string
	// Time is zero if it is not recorded.
	Time    time.Time
	Outcome Outcome
	File    string
	Line    int
	// Altered says that the audit log has masked or cut what is judged, so that the verdict may differ from the hook's.
	Altered bool
	// Size is about how many bytes Input takes.
	Size int
}

// An Outcome is what the agent's own gate did with a call.
type Outcome string

// The outcomes.
const (
	Unrecorded Outcome = ""
	// Unasked and Blocked are the work of a rule or a mode.
	Unasked Outcome = "unasked"
	Blocked Outcome = "blocked"
	// HookAllowed and HookDenied hide what the gate would have done.
	HookAllowed Outcome = "hook-allowed"
	HookDenied  Outcome = "hook-denied"
	// The rest are prompts. Unanswered is one in a session that had nobody to ask.
	Approved   Outcome = "approved"
	Refused    Outcome = "refused"
	Unanswered Outcome = "unanswered"
)

// Prompted reports whether the call is known to have raised a prompt.
func (o Outcome) Prompted() bool { return o == Approved || o == Refused || o == Unanswered }

// Stats says what was read, and what was skipped.
type Stats struct {
	Files int `json:"files"`
	Rows  int `json:"rows"`
	// Damaged rows are not JSON, or lack what their type needs.
	Damaged int `json:"damaged_rows"`
	Unknown int `json:"unknown_rows"`
	// Oversized rows are too large even with their outputs cut.
	Oversized int `json:"oversized_rows"`
	// Repeated calls were copied into a resumed or forked session, and count once.
	Repeated int `json:"repeated_calls"`
	// Unreadable has a message for each file that could not be read to its end.
	Unreadable []string `json:"unreadable_files"`
}

// A Reader reads files one after the other.
type Reader struct {
	// Dir is the folder of a call that records none.
	Dir string
	// Mode, if set, replaces the recorded modes.
	Mode policy.Mode
	// Since leaves out the calls that are known to be older.
	Since time.Time
	Stats Stats
	// Bytes counts what has been read, for a display of progress.
	Bytes atomic.Int64

	visit  func(*Call)
	lines  lineReader
	file   string
	seen   map[uint64]struct{}
	claude claudeState
	codex  codexState
}

// Read visits every call in the files. One that cannot be read is noted in Stats.
func (r *Reader) Read(files []File, visit func(*Call)) {
	r.visit, r.seen, r.claude.sessions, r.Stats.Unreadable = visit, map[uint64]struct{}{}, map[string]*session{}, []string{}
	r.lines.in = bufio.NewReaderSize(nil, wholeRow)
	for _, file := range files {
		r.file, r.codex = file.Name, codexState{}
		in, err := file.open()
		if err == nil {
			r.Stats.Files++
			err = errors.Join(r.read(counted{in, &r.Bytes}), in.Close())
			r.flush(0)
		}
		if err != nil {
			r.Stats.Unreadable = append(r.Stats.Unreadable, text.Printable(file.Name+": "+cmp.Or(errors.Unwrap(err), err).Error()))
		}
	}
}

type counted struct {
	io.Reader
	total *atomic.Int64
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.total.Add(int64(n))
	return n, err
}

var (
	jsonLine  = text.Regexp(`(?m)^\s*\{\s*"`)
	jsonArray = text.Regexp(`^\s*\[\s*\{`)
)

// read tells a file's form by its start.
func (r *Reader) read(in io.Reader) error {
	const sniffed, byteOrderMark = 4 << 10, "\ufeff"
	plain, err := unpacked(in)
	if err != nil {
		return err
	}
	defer plain.Close()
	r.lines.reset(plain)
	start, err := r.lines.in.Peek(sniffed)
	if err != nil && err != io.EOF {
		return err
	}
	start, marked := bytes.CutPrefix(start, []byte(byteOrderMark))
	if marked {
		_, _ = r.lines.in.Discard(len(byteOrderMark))
	}
	switch {
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		return errors.New("it is UTF-16; save it as UTF-8")
	case jsonArray().Match(start):
		return r.readArray()
	case isTranscript(r.file), jsonLine().Match(start):
		return r.readLines(true, r.row)
	}
	return r.readLines(false, r.commandLine)
}

func (r *Reader) readLines(isJSON bool, take func(string)) error {
	for {
		line, err := r.lines.next(isJSON)
		switch {
		case err == io.EOF:
			return nil
		case err == errOversized:
			r.Stats.Rows++
			r.Stats.Oversized++
		case err != nil:
			return err
		case len(bytes.TrimSpace(line)) > 0:
			r.Stats.Rows++
			take(string(line))
		}
	}
}

// readArray reads rows that a tool such as jq has gathered into one list. They are numbered as lines are.
func (r *Reader) readArray() error {
	limited := &io.LimitedReader{R: r.lines.in, N: maxRow}
	list := json.NewDecoder(limited)
	_, err := list.Token()
	for ; err == nil && list.More(); limited.N = maxRow {
		var row json.RawMessage
		if err = list.Decode(&row); err == nil {
			r.Stats.Rows++
			r.lines.number++
			r.row(string(row))
		}
	}
	return err
}

var seed = maphash.MakeSeed()

// isNew reports whether these marks of a call have not been seen together before.
func (r *Reader) isNew(marks ...string) bool {
	var key uint64
	for _, mark := range marks {
		key = maphash.Comparable(seed, [2]uint64{key, maphash.String(seed, mark)})
	}
	_, seen := r.seen[key]
	r.seen[key] = struct{}{}
	return !seen
}

// isFirstCopy is isNew for a call with an id, and counts the other copies.
func (r *Reader) isFirstCopy(id, when, input string) bool {
	if id == "" || r.isNew(id, when, input) {
		return true
	}
	r.Stats.Repeated++
	return false
}

// newCall copies what it keeps, so that a call does not hold on to its whole row.
func (r *Reader) newCall(c agents.Call, when string, size int) *Call {
	if !path.IsAbs(c.Dir) {
		c.Dir = path.Join(r.Dir, c.Dir)
	}
	c.Agent, c.Session, c.Dir, c.Tool = strings.Clone(c.Agent), strings.Clone(c.Session), strings.Clone(c.Dir), strings.Clone(c.Tool)
	c.Mode = policy.Mode(strings.Clone(string(c.Mode)))
	call := &Call{Call: c, File: r.file, Line: r.lines.number, Size: size}
	call.Time, _ = time.Parse(time.RFC3339, when)
	return call
}

func (r *Reader) emit(c *Call) {
	if !c.Time.IsZero() && c.Time.Before(r.Since) {
		return
	}
	if c.Mode = cmp.Or(c.Mode, policy.Default); r.Mode != "" && r.Mode != c.Mode {
		c.Mode, c.Outcome = r.Mode, Unrecorded // the gate would have acted otherwise
	}
	r.visit(c)
}

// object decodes a tool's input as the hook does. It returns nil, and counts the damage, for anything but an object.
func (r *Reader) object(raw string) (input map[string]any) {
	if json.Unmarshal([]byte(raw), &input) != nil || input == nil {
		r.Stats.Damaged++
		return nil
	}
	return input
}

func commandInput(command string) map[string]any {
	return map[string]any{"command": strings.Clone(command)}
}
