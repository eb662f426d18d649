package tune

// recursive picks enough of the functions that every cycle of calls goes through one of them.
// Recursion can take hours with no loop. The first body is that of the function numbered first.
func recursive(bodies []body, first uint64) []bool {
	picked, seen, open := make([]bool, len(bodies)), make([]bool, len(bodies)), make([]bool, len(bodies))
	var visit func(i uint64)
	visit = func(i uint64) {
		if seen[i] {
			picked[i] = picked[i] || open[i]
			return
		}
		seen[i], open[i] = true, true
		for _, in := range bodies[i].code {
			if in.op() == opCallIndirect { // it may lead anywhere
				picked[i] = true
			} else if in.op() == opCall && in.numbers()[0] >= first {
				visit(in.numbers()[0] - first)
			}
		}
		open[i] = false
	}
	for i := range bodies {
		visit(uint64(i))
	}
	return picked
}
