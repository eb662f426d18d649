package steps

// An Order tells which steps come before others. It knows only the simple commands
// and pipelines at the top of a script, which run at most once and in their turn.
type Order map[string]Slot

// A Slot is the place in an [Order] of the step with some text.
type Slot struct {
	// Turn counts pipelines. Those of one run need all before them in it to succeed.
	Turn, Run int
	// Decisive says that the pipeline fails if the command does.
	Decisive bool
}

func (o Order) slotOf(step *Step) (Slot, bool) {
	p, ok := o[step.Text]
	return p, ok && step.Parent == nil
}

// RunsOnce reports whether a step is among those that the order knows.
func (o Order) RunsOnce(step *Step) bool {
	_, known := o.slotOf(step)
	return known
}

// Before reports whether a step is surely over when another starts.
func (o Order) Before(first, second *Step) bool {
	a, knownA := o.slotOf(first)
	b, knownB := o.slotOf(second)
	return knownA && knownB && a.Turn < b.Turn
}

// Guards reports whether the second step runs only after the first has succeeded.
func (o Order) Guards(first, second *Step) bool {
	a, _ := o.slotOf(first)
	b, _ := o.slotOf(second)
	return o.Before(first, second) && a.Decisive && a.Run == b.Run
}
