package loss

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

const (
	// A change is put down to a call if it comes this soon after the decision. A later one may be a person's.
	writeTime = 2 * time.Minute
	// runTime is the same for what the call's code may have made.
	runTime = 10 * time.Minute
	// What a session forgets past these limits counts as work again.
	maxMade = 5000
	maxRuns = 1000
)

// A Call is what one decided call may make.
type Call struct {
	Time time.Time
	// Makes has the resolved paths that it writes, and at which there is nothing but what the session made.
	Makes []string
	// Fills has those to which it moves or links other files. "/" stands for any.
	Fills    []string
	RunsCode bool
}

// A Session remembers what one agent's calls have made. The zero value is ready, and safe for concurrent use.
type Session struct {
	mu sync.Mutex
	// written has when a call last wrote each path, or the zero time for a path that holds other files.
	written map[string]time.Time
	runs    []time.Time
}

// Record adds a call that was not refused.
func (s *Session) Record(call Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.written == nil || len(s.written)+len(call.Makes)+len(call.Fills) > maxMade {
		s.written = map[string]time.Time{}
	}
	for _, name := range call.Makes[:min(maxMade, len(call.Makes))] {
		s.written[name] = call.Time
	}
	for _, filled := range call.Fills {
		maps.DeleteFunc(s.written, func(name string, _ time.Time) bool { return disk.Within(name, filled) })
		s.written[filled] = time.Time{}
	}
	if call.RunsCode {
		s.runs = append(s.runs[max(0, len(s.runs)-maxRuns):], call.Time)
	}
}

func follows(event, call time.Time, within time.Duration) bool {
	age := event.Sub(call)
	return -platform.ClockTick < age && age < within
}

// Made reports whether a call wrote a file, or made a folder above it, and nothing has changed it since.
func (s *Session) Made(name string, info fs.FileInfo) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for at := name; at != "/" && len(s.written) > 0; at = path.Dir(at) {
		if written, ok := s.written[at]; ok {
			changed, _ := platform.ChangeTime(name)
			return follows(changed, written, writeTime) && follows(info.ModTime(), written, writeTime)
		}
	}
	return false
}

// mayHaveMade reports whether a file came to be, and last changed, while the session's code was running.
func (s *Session) mayHaveMade(name string, info fs.FileInfo) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	inRun := func(event time.Time) bool {
		return slices.ContainsFunc(s.runs, func(run time.Time) bool { return follows(event, run.Add(platform.ClockTick), runTime) })
	}
	return inRun(info.ModTime()) && inRun(platform.BirthTime(name))
}
