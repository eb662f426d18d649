package fuel

import (
	"context"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/wasm"
)

const amount = 1_000_000

// metered assembles functions that each take and return one number, exports the first, and starts the module.
// Function 0 is also in the table.
func metered(t *testing.T, functions ...string) api.Function {
	m := wasm.Module{}
	m.Add(wasm.TypeSection, []byte("\x60\x01\x7f\x01\x7f"))
	m.Add(wasm.TableSection, []byte("\x70\x00\x01"))
	m.Add(wasm.ElementSection, []byte("\x00\x41\x00\x0b\x01\x00"))
	m.Add(wasm.ExportSection, []byte("\x03run\x00\x00"))
	for _, code := range functions {
		m.AddFunction(0, []byte(code))
	}
	module, err := meter(m.Bytes(), amount)
	fixture.Must(t, err)
	ctx := context.Background() // no deadline, as for a bundled module
	runtime := wazero.NewRuntime(ctx)
	t.Cleanup(func() { _ = runtime.Close(ctx) })
	instance, err := runtime.Instantiate(ctx, module)
	fixture.Must(t, err)
	return instance.ExportedFunction("run")
}

// Pieces of code. n is the parameter.
const (
	n            = "\x20\x00"
	nMinusOne    = n + "\x41\x01\x6b"
	loop, end    = "\x03\x40", "\x0b"
	again        = "\x0c\x00"
	ifN          = n + "\x04\x40"
	call         = "\x10"
	callViaTable = "\x41\x00\x11\x00\x00"
	drop         = "\x1a"
)

// forks makes that call twice with n-1, unless n is 0. With n at 60 it takes centuries, and the stack stays small.
func forks(call string) string { return ifN + strings.Repeat(nMinusOne+call+drop, 2) + end + n }

func TestEveryCycleEnds(t *testing.T) {
	var chain []string
	for next := range byte(60) {
		chain = append(chain, forks(call+string(next+1)))
	}
	for name, functions := range map[string][]string{
		"a loop":                       {loop + again + end + n},
		"a loop by a table of jumps":   {loop + n + "\x0e\x00\x00" + end + n},
		"a loop that calls the export": {ifN + loop + "\x41\x00" + call + "\x00" + drop + again + end + end + n},
		"recursion":                    {forks(call + "\x00")},
		"mutual recursion":             {n + call + "\x01", forks(call + "\x00")},
		"recursion through the table":  {forks(callViaTable)},
		"calls with no cycle":          append(chain, n),
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := metered(t, functions...).Call(t.Context(), 60); err == nil || !strings.Contains(err.Error(), "unreachable") {
				t.Errorf("it ended with %v", err)
			}
		})
	}
}

func TestEachCallGetsItsOwnFuel(t *testing.T) {
	const countDown = loop + nMinusOne + "\x22\x00\x0d\x00" + end + "\x41\x07"
	run := metered(t, countDown)
	for range 2 {
		if got, err := run.Call(t.Context(), amount*2/3); err != nil || got[0] != 7 {
			t.Fatalf("got %v, %v", got, err)
		}
	}
}
