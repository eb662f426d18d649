package journal

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

const (
	// CallTime is how long a call is taken to run at most, unless it leaves something running.
	CallTime = 10 * time.Minute
	// Limits on what is looked at for the sake of one reviewed block.
	maxStateFiles = 2000
	maxStateSize  = 4 << 10
)

// A Journal is the calls that may have written scratch files, in order. The zero value knows of none.
type Journal struct {
	calls []Call
	// unvouched has the names that unreviewed text went to, and that reviewed code has not replaced since.
	unvouched map[string]time.Time
}

func (j *Journal) add(call Call) {
	j.calls = append(j.calls, call)
	for name, until := range j.unvouched {
		if !covers(call.Replaced, name) || call.Time.Before(until) {
			continue
		}
		// The call may have been refused, or may have taken another branch.
		if changed, exists := platform.ChangeTime(name); !exists || changed.After(call.Time.Add(-platform.ClockTick)) {
			delete(j.unvouched, name)
		}
	}
	for _, name := range call.Unvouched {
		if j.unvouched == nil {
			j.unvouched = map[string]time.Time{}
		}
		if earlier := j.unvouched[name]; !earlier.After(call.Until) {
			j.unvouched[name] = call.Until
		}
	}
}

// Unvouched returns a file that a call has sent unreviewed text to, and that fits the pattern or lies beneath what does, or "".
func (j *Journal) Unvouched(pattern string) string {
	wanted := parts(pattern)
	for name := range j.unvouched {
		tree, isTree := strings.CutSuffix(name, "/*")
		written := parts(tree)
		if n := min(len(wanted), len(written)); (isTree || n == len(wanted)) && slices.EqualFunc(wanted[:n], written[:n], overlap) {
			return name
		}
	}
	return ""
}

// UnvouchedEnding returns a file that a call has sent unreviewed text to, and whose path may end so, or "".
func (j *Journal) UnvouchedEnding(end string) string {
	wanted := parts("*" + end)
	for name := range j.unvouched {
		if tree, isTree := strings.CutSuffix(name, "/*"); isTree {
			if mayExist(tree + end) {
				return tree + end
			}
		} else if written := parts(name); len(written) >= len(wanted) && slices.EqualFunc(wanted, written[len(written)-len(wanted):], overlap) {
			return name
		}
	}
	return ""
}

// parts ignores letter case, as some disks do.
func parts(name string) []string { return strings.Split(strings.ToLower(name), "/") }

// Vouched reports whether the last change to a file, if there is one, came from reviewed code.
// It is told by the file's time, since a script can write files that its command does not name.
func (j *Journal) Vouched(name string) bool {
	changed, exists := platform.ChangeTime(name)
	for _, call := range slices.Backward(j.calls) {
		age := changed.Sub(call.Time)
		switch {
		case covers(call.Unvouched, name) && age > 0:
			return false
		case covers(call.Replaced, name) && age > -platform.ClockTick, covers(call.Added, name) && age > 0:
			return age < CallTime
		case call.Unreviewed && age > 0:
			return false
		}
	}
	return !exists
}

// UnvouchedBeneath returns a file at or beneath top that is neither vouched for nor exempt, or "".
// It goes by the times of the files. What cannot be looked at counts as such a file.
func (j *Journal) UnvouchedBeneath(top string, isExempt func(name string) bool) (found string) {
	count := 0
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		count++
		isSeen := err == nil && count <= maxStateFiles
		isCleared := func() bool { return entry.IsDir() || isExempt(name) || j.Vouched(name) }
		if isSeen && isCleared() {
			return nil
		}
		found = name
		return fs.SkipAll
	})
	return found
}

// PathsHeldBy returns the lines of a small file that are absolute paths.
func PathsHeldBy(name string) (paths []string) {
	state, _ := disk.ReadFile(name, maxStateSize)
	for line := range strings.Lines(string(state)) {
		if line = strings.TrimSpace(line); filepath.IsAbs(line) {
			paths = append(paths, line)
		}
	}
	return paths
}

// Predates reports whether a file is older than all that the journal knows.
func (j *Journal) Predates(name string) bool {
	changed, _ := platform.ChangeTime(name)
	return len(j.calls) > 0 && changed.Before(j.calls[0].Time)
}

func mayExist(pattern string) bool {
	escaped := strings.ReplaceAll(disk.Escape(pattern), `\*`, "*")
	found, err := filepath.Glob(escaped)
	return len(found) > 0 || err != nil
}

func covers(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return disk.MatchStars(pattern, name) })
}

// overlap reports whether one part of a path could fit both patterns.
func overlap(a, b string) bool {
	starA, starB := strings.IndexByte(a, '*'), strings.IndexByte(b, '*')
	if starA < 0 || starB < 0 {
		return disk.MatchStars(a, b) || disk.MatchStars(b, a)
	}
	endA, endB := a[strings.LastIndexByte(a, '*')+1:], b[strings.LastIndexByte(b, '*')+1:]
	startsAgree := strings.HasPrefix(a, b[:starB]) || strings.HasPrefix(b, a[:starA])
	return startsAgree && disk.EndsAgree(endA, endB)
}
