package pdk

import (
	"errors"
	"runtime"
	"runtime/debug"

	"github.com/mailru/easyjson/buffer"
)

// specs caches compiled verbs, by Request.Spec and then by path.
var specs = map[string]map[string]*VerbSpec{}

var calls int

func init() {
	// By default each instance would let 4 MB of garbage pile up.
	debug.SetGCPercent(50)
	// The usual reply then needs one piece.
	buffer.Init(buffer.PoolConfig{StartSize: 512, PooledSize: 1024, MaxSize: 32768})
}

//go:wasmexport check
func check() int32 { return serve(false) }

//go:wasmexport parse
func parse() int32 { return serve(true) }

func serve(specAlone bool) int32 {
	// Nothing runs between calls, so the collector's goroutines get their turn
	// here or never. Without it, collection ends up stalling and the heap fills.
	if calls++; calls%8 == 0 {
		runtime.Gosched()
	}
	var req Request
	if err := Unmarshal(input(), &req); err != nil {
		return fail(err)
	}
	if req.ABI < OldestABI || req.ABI > ABI {
		return fail(errors.New("the request is of another ABI version"))
	}
	if req.Code != nil {
		output(Marshal(checkCode(&req)))
		return 0
	}
	var reply Reply
	spec := configuredSpec(req.Spec)
	switch readings := read(&req, spec); {
	case specAlone:
		reply = judged(readings, nil)
		reply.Readings = parsed(readings)
	case spec("").Handler && !Handles(req.Program):
		return fail(errors.New("the spec declares a handler, and the module has none for " + req.Program))
	default:
		reply = judged(readings, handlers[req.Program])
	}
	output(Marshal(reply))
	return 0
}

func configuredSpec(id string) Spec {
	verbs := specs[id]
	if verbs == nil {
		verbs = map[string]*VerbSpec{}
		specs[id] = verbs
	}
	return func(path string) *VerbSpec {
		if verbs[path] == nil {
			verb := new(VerbSpec)
			if err := Unmarshal(config(ConfigKey(path)), verb); err != nil {
				panic(err)
			}
			verbs[path] = verb
		}
		return verbs[path]
	}
}
