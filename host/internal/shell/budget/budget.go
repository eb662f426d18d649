// Package budget bounds the time and memory of one analysis.
package budget

import (
	"cmp"
	"fmt"
)

// Limits of one analysis.
const (
	MaxScript = 4 << 20
	MaxSteps  = 10_000
	MaxDepth  = 1000
	// MaxScriptDepth counts the scripts and tasks that run each other.
	MaxScriptDepth = 40
	maxWork        = 1_500_000
)

// A Meter counts the work and the nesting of one analysis.
type Meter struct {
	work, depth int
	refusal     error
}

// limitError unwinds the interpreter.
type limitError struct{ error }

// Run returns the limit that an analysis went over, if any.
func (m *Meter) Run(analyze func()) (err error) {
	defer func() {
		r := recover()
		if limit, ok := r.(limitError); ok {
			err = limit.error
		} else if r != nil {
			panic(r)
		}
	}()
	analyze()
	return m.refusal
}

// Exceed ends the analysis at once, and makes [Meter.Run] return that error.
func Exceed(format string, args ...any) { panic(limitError{fmt.Errorf(format, args...)}) }

// Refuse is for an expansion that would keep the shell itself busy. The analysis goes on, since worse may follow.
func (m *Meter) Refuse(limit error) { m.refusal = cmp.Or(m.refusal, limit) }

// Spend counts work.
func (m *Meter) Spend(work int) {
	if m.work += work; m.work > maxWork {
		Exceed("the command is too complex to analyse")
	}
}

// HasSpentMuch reports that a good part of the work is used up.
func (m *Meter) HasSpentMuch() bool { return m.work > maxWork/30 }

// Descend counts a level of nesting, as in: defer m.Descend().Ascend()
func (m *Meter) Descend() *Meter {
	if m.depth++; m.depth > MaxDepth {
		Exceed("the command nests more than %d levels deep", MaxDepth)
	}
	m.Spend(1)
	return m
}

// Ascend undoes [Meter.Descend].
func (m *Meter) Ascend() { m.depth-- }
