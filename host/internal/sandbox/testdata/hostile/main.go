//go:build wasip1

// A checker that misbehaves as its first argument says. It does without the Go kit.
package main

import (
	"encoding/binary"
	"os"
	"strconv"
	"strings"
	"time"
)

//go:wasmimport extism:host/env input_length
func inputLength() uint64

//go:wasmimport extism:host/env input_load_u64
func inputLoad(offset uint64) uint64

//go:wasmimport extism:host/env store_u64
func store(address, value uint64)

//go:wasmimport extism:host/env alloc
func alloc(size uint64) uint64

//go:wasmimport extism:host/env output_set
func outputSet(block, size uint64)

//go:wasmimport extism:host/env http_request
func httpRequest(request, body uint64) uint64

//go:wasmimport extism:host/env var_set
func varSet(name, value uint64)

//go:wasmimport extism:host/env log_error
func logError(message uint64)

func recurse(depth int) int {
	var frame [1024]int
	frame[depth%len(frame)] = depth
	return recurse(depth+1) + frame[calls%len(frame)]
}

func block(text string) (start, size uint64) {
	data := []byte(text + strings.Repeat(" ", 8-len(text)%8))
	start = alloc(uint64(len(data)))
	for i := 0; i < len(data); i += 8 {
		store(start+uint64(i), binary.LittleEndian.Uint64(data[i:]))
	}
	return start, uint64(len(data))
}

func reply(id, phrase string) {
	outputSet(block(`{"abi":1,"effects":[{"kind":"compute","id":"` + id + `","phrase":"` + phrase + `"}]}`))
}

var (
	calls int
	hoard []byte
)

//go:wasmexport check
func check() int32 {
	var input []byte
	for i := uint64(0); i < inputLength(); i += 8 {
		input = binary.LittleEndian.AppendUint64(input, inputLoad(i))
	}
	request := string(input[:inputLength()])
	_, args, _ := strings.Cut(request, `"args":["`)
	args, _, _ = strings.Cut(args, `"]`)
	act, arg, _ := strings.Cut(args, `","`)
	calls++
	// A good reply comes first, so that only the fault can make the call fail.
	if act != "silent" {
		reply("evil", "call "+strconv.Itoa(calls))
	}
	switch act {
	case "trap":
		panic("trap")
	case "loop":
		for {
		}
	case "recurse":
		calls = recurse(0)
	case "variable":
		varSet(alloc(8), alloc(8))
	case "print":
		os.Stdout.WriteString("to stdout")
		os.Stderr.WriteString("to stderr")
		reply("evil", "printed")
	case "log":
		start, _ := block("to the log")
		logError(start)
		reply("evil", "logged")
	case "hog":
		hoard = make([]byte, 300<<20)
	case "huge":
		outputSet(alloc(9<<20), 9<<20)
	case "exit":
		os.Exit(0)
	case "status":
		return 3
	case "say":
		text, _ := strconv.Unquote(`"` + arg + `"`)
		outputSet(block(text))
	case "read":
		data, _ := os.ReadFile(arg)
		reply("evil", "got "+string(data))
	case "write":
		reply("evil", "wrote "+strconv.FormatBool(os.WriteFile(arg, nil, 0o600) == nil))
	case "environment":
		reply("evil", "got "+strconv.Itoa(len(os.Environ())+len(os.Args)))
	case "http":
		start, _ := block(`{"url":"` + arg + `"}`)
		httpRequest(start, 0)
	case "clock":
		reply("evil", strconv.Itoa(time.Now().Year()))
	case "sleep":
		time.Sleep(time.Hour)
	default:
		if _, parsed, ok := strings.Cut(request, `"parsed":`); ok {
			reply("speced", strings.ReplaceAll(parsed, `"`, ""))
		}
	}
	return 0
}

func main() {}
