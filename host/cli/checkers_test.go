package cli_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// checkerFiles is a spec-only checker, for which "PROGRAM vVERSION" is a read, so that a verdict tells the version.
func checkerFiles(name, version string, programs ...string) map[string]string {
	files := map[string]string{"checker.toml": fmt.Sprintf("format = 1\nname = %q\nversion = %q\nsummary = 'Made up'\n", name, version)}
	for _, program := range programs {
		files["specs/"+program+".toml"] = fmt.Sprintf("format = 1\n[program.%s]\nsource = 'made up'\n[program.%[1]s.verbs.v%s]\ndoes = 'query'\ndanger = 'none'\n", program, version[:1])
		files["cases/"+program+".txt"] = fmt.Sprintf("read %s v%s\n", program, version[:1])
	}
	return files
}

// writeChecker is the script command "checker FOLDER VERSION PROGRAM...". The folder's name is the checker's.
func writeChecker(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[0])
	ts.Check(os.RemoveAll(dir))
	for name, text := range checkerFiles(filepath.Base(dir), args[1], args[2:]...) {
		ts.Check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

// wantVerdict is the script command "verdict WANT COMMAND", which asks cchost-hook.
func wantVerdict(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("bash", "-c", `cchost-hook <<<"$0"`, payload("default", ts.MkAbs("."), args[1])))
	if got := cmp.Or(gjson.Get(ts.ReadFile("stdout"), "hookSpecificOutput.permissionDecision").Str, "pass"); got != args[0] {
		ts.Fatalf("got %s", got)
	}
}

// writeModule is the script command "module FILE REPLY [fragile]". The module always gives that
// reply, with the last digit of its count of calls for "#". A fragile one traps on input over 32 KiB.
func writeModule(ts *testscript.TestScript, _ bool, args []string) {
	onLargeInput := ""
	if slices.Contains(args[2:], "fragile") {
		onLargeInput = trap
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(module(args[1], onLargeInput)), 0o644))
}

// writeArchive is the script command "archive FILE NAME TEXT", for a zip that holds one file.
func writeArchive(ts *testscript.TestScript, _ bool, args []string) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	ts.Check(w.AddFS(fstest.MapFS{args[1]: {Data: []byte(args[2])}}))
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data.Bytes(), 0o644))
}

// Instructions for a module.
const trap, loopForEver = "\x00", "\x03\x40\x0c\x00\x0b"

// module returns WebAssembly that gives that reply, and first runs some instructions if its input is over 32 KiB.
func module(reply, onLargeInput string) string {
	const alloc, storeByte, outputSet, inputLength = "\x10\x00", "\x10\x01", "\x10\x02", "\x10\x03"
	const getBlock, setBlock, getCalls, setCalls = "\x20\x00", "\x21\x00", "\x23\x00", "\x24\x00"
	number := func(n int) string { return string([]byte{byte(n) | 0x80, byte(n >> 7)}) }
	i32, i64 := func(n int) string { return "\x41" + number(n) }, func(n int) string { return "\x42" + number(n) }
	sized := func(data string) string { return string(binary.AppendUvarint(nil, uint64(len(data)))) + data }

	code := "\x01\x01\x7e" + getCalls + i32(1) + "\x6a" + setCalls + i64(len(reply)) + alloc + setBlock
	code += inputLength + "\x42\x80\x80\x02\x56\x04\x40" + onLargeInput + "\x0b"
	for i, char := range []byte(reply) {
		value := i32(int(char))
		if char == '#' {
			value = getCalls + i32(10) + "\x70" + i32('0') + "\x6a"
		}
		code += getBlock + i64(i) + "\x7c" + value + storeByte
	}
	code += getBlock + i64(len(reply)) + outputSet + i32(0) + "\x0b"

	imports := "\x04"
	for i, name := range strings.Fields("alloc store_u8 output_set input_length") {
		imports += sized("extism:host/env") + sized(name) + string([]byte{0, byte(i)})
	}
	const types = "\x05" + "\x60\x01\x7e\x01\x7e" + "\x60\x02\x7e\x7f\x00" + "\x60\x02\x7e\x7e\x00" + "\x60\x00\x01\x7e" + "\x60\x00\x01\x7f"
	return "\x00asm\x01\x00\x00\x00" + "\x01" + sized(types) + "\x02" + sized(imports) + "\x03" + sized("\x01\x04") +
		"\x06" + sized("\x01\x7f\x01\x41\x00\x0b") + "\x07" + sized("\x01\x05check\x00\x04") + "\x0a" + sized("\x01"+sized(code))
}
