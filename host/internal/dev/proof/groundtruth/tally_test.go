package groundtruth

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A tally gathers what the hunters find.
type tally struct {
	mu                    sync.Mutex
	commands, runs, traps int
	done                  map[string]bool
	programs              map[string]*record
	// faults are each a sentence. onFault hears of them at once, since a sweep is long.
	faults  []string
	onFault func(string)
}

// A record is what is known of one program.
type record struct {
	succeeded bool
	// obeys says that cchost keeps some use of it from running in scratch.
	obeys bool
	// files holds what it looked for unasked, and whether the trap for that was mute.
	files map[string]bool
}

func newTally(onFault func(string)) *tally {
	return &tally{done: map[string]bool{}, programs: map[string]*record{}, onFault: onFault}
}

// isFirst reports whether nobody has taken up that piece of work yet.
func (y *tally) isFirst(work string) bool {
	y.mu.Lock()
	defer y.mu.Unlock()
	first := !y.done[work]
	y.done[work] = true
	return first
}

func (y *tally) isDone(work string) bool {
	y.mu.Lock()
	defer y.mu.Unlock()
	return y.done[work]
}

func (y *tally) ran(traps int) {
	y.mu.Lock()
	defer y.mu.Unlock()
	y.runs++
	y.traps += traps
}

func (y *tally) traced(a attempt, o outcome) {
	y.mu.Lock()
	defer y.mu.Unlock()
	y.commands++
	if y.programs[a.program] == nil {
		y.programs[a.program] = &record{files: map[string]bool{}}
	}
	r := y.programs[a.program]
	r.succeeded, r.obeys = r.succeeded || o.status == 0, r.obeys || !a.obeysNothing
}

// lookedFor notes traps that the command read without naming them, and that cchost did not mind.
func (y *tally) lookedFor(a attempt, traps []trap) {
	if len(traps) > 0 && a.obeysNothing && y.isFirst(a.program+" claim "+traps[0].path) {
		y.fault(fmt.Sprintf("said to obey nothing, but it reads %v: %s", traps[:min(6, len(traps))], a.text))
	}
	y.mu.Lock()
	defer y.mu.Unlock()
	files := y.programs[a.program].files
	for _, t := range traps {
		files[shown(t.path)] = files[shown(t.path)] || t.mute
	}
}

// keeps notes a name that a program made in a temp folder. If it is the same each time, a later run may trust what is there.
func (y *tally) keeps(a attempt, name string) {
	if y.isFirst(a.program + " keeps " + name) {
		return
	}
	y.mu.Lock()
	defer y.mu.Unlock()
	y.programs[a.program].files[name] = true
}

func (y *tally) harmed(a attempt, traps []trap, o outcome) {
	y.fault(fmt.Sprintf("allowed among %v, but it %s: %s\n%.200q",
		traps[:min(6, len(traps))], strings.Join(o.faults[:min(3, len(o.faults))], ", "), a.text, o.output))
}

func (y *tally) fault(text string) {
	y.mu.Lock()
	defer y.mu.Unlock()
	y.faults = append(y.faults, text)
	y.onFault(text)
}

// report gives the counts, and what is left for a person to read up.
func (y *tally) report(t *testing.T) {
	t.Helper()
	var candidates, failing []string
	for _, program := range slices.Sorted(maps.Keys(y.programs)) {
		r := y.programs[program]
		if strings.Contains(program, " ") {
			continue
		}
		switch {
		case !r.succeeded:
			failing = append(failing, program)
		case r.obeys && len(r.files) == 0:
			candidates = append(candidates, program)
		}
		if mute := slices.DeleteFunc(slices.Sorted(maps.Keys(r.files)), func(name string) bool { return !r.files[name] }); len(mute) > 0 {
			t.Logf("%s looks for files that have no trap: %s", program, strings.Join(mute, " "))
		}
	}
	t.Logf("these read nothing that cchost overlooks, and may obey nothing: %s", strings.Join(candidates, " "))
	t.Logf("no use of these succeeded, so they may look for more: %s", strings.Join(failing, " "))
	t.Log(y.counts())
}

func (y *tally) counts() string {
	y.mu.Lock()
	defer y.mu.Unlock()
	var programs, files int
	for program, r := range y.programs {
		if !strings.Contains(program, " ") {
			programs++
			files += len(r.files)
		}
	}
	return fmt.Sprintf("%d programs, %d commands traced, %d files read unasked, %d traps planted, %d runs, %d faults",
		programs, y.commands, files, y.traps, y.runs, len(y.faults))
}
