// Workout does all that makes Go leave a function and come back to it: it grows and
// shrinks stacks, switches goroutines, collects garbage, and recovers from panics.
package main

import (
	"fmt"
	"hash/fnv"
	"iter"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
)

var sum uint32

//go:wasmexport spin
func spin(passes uint32) {
	for i := uint32(0); passes == 0 || i < passes; i++ {
		sum += i
	}
}

// fork recurses with no loop, directly or through a variable.
//
//go:wasmexport fork
func fork(indirectly uint32) {
	if indirectly == 0 {
		left(60)
	} else {
		var both func(int)
		both = func(n int) {
			if sum++; n > 0 {
				both(n - 1)
				both(n - 1)
			}
		}
		both(60)
	}
}

func left(n int) {
	if sum++; n > 0 {
		right(n - 1)
		right(n - 1)
	}
}

//go:noinline
func right(n int) { left(n) }

type tree struct {
	left, right *tree
	value       float64
}

func grow(random *rand.Rand, depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{grow(random, depth-1), grow(random, random.IntN(depth)), random.Float64()}
}

func (t *tree) all(yield func(float64) bool) {
	if t != nil {
		t.left.all(yield)
		yield(t.value)
		t.right.all(yield)
	}
}

func deep(n int, above *[40]int) int {
	var here [40]int
	if here[n%40] = above[(n+1)%40] + n; n == 0 {
		runtime.GC()
		return here[0]
	}
	return deep(n-1, &here) + above[n%40]
}

func failing(kind int, numbers []int, t *tree) (result string) {
	defer func() { result = fmt.Sprint(result, recover()) }()
	for i := range 3 {
		defer func() { result += fmt.Sprint(i) }()
	}
	switch kind {
	case 0:
		return fmt.Sprint(t.value)
	case 1:
		return fmt.Sprint(numbers[kind+len(numbers)])
	case 2:
		return fmt.Sprint(kind / len(numbers))
	case 3:
		panic("by hand")
	}
	return "fine"
}

//go:wasmexport workout
func workout(seed uint64) uint64 {
	random, out := rand.New(rand.NewPCG(seed, 1)), fnv.New64()
	results := make(chan int)
	for range 3 {
		depth := random.IntN(3000)
		go func() {
			total := deep(depth, new([40]int))
			garbage := make([][]byte, 64)
			for i := range 2000 { // so that this goroutine helps to collect, with a stack that is far too large
				garbage[i%64] = make([]byte, 4000)
				total += len(garbage[i%64])
			}
			results <- total
		}()
	}
	fmt.Fprint(out, <-results+<-results+<-results)

	next, stop := iter.Pull(grow(random, 18).all)
	defer stop()
	counts := map[string]int{}
	for value, ok := next(); ok; value, ok = next() {
		counts[fmt.Sprintf("%.2f", value)]++
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprint(out, key, counts[key])
	}
	for kind := range 5 {
		fmt.Fprint(out, failing(kind, nil, nil))
	}
	fmt.Fprint(out, reflect.ValueOf(deep).Call([]reflect.Value{reflect.ValueOf(500), reflect.ValueOf(new([40]int))})[0])
	return out.Sum64()
}

func main() {}
