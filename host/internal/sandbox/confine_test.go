package sandbox

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/embedded"
	"cchost/host/internal/wasm"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// branching returns a module with no loop, whose check makes 2^60 calls that go only 60 deep.
func branching() []byte {
	const depth = 60
	functions, code := append([]byte{depth}, make([]byte, depth)...), []byte{depth}
	for next := byte(1); next < depth; next++ {
		code = append(code, 6, 0, 0x10, next, 0x10, next, 0x0b)
	}
	return slices.Concat([]byte(header), section(1, 1, 0x60, 0, 0), section(3, functions...), section(7, []byte(exportsCheck)...), section(10, append(code, 2, 0, 0x0b)...))
}

// In each of these, "^" is where a check belongs. The operands are bytes that could be taken for calls.
func TestDeadlineChecks(t *testing.T) {
	for _, code := range []string{
		"\x00^\x10\x10^\x11\x10\x00^\x0b",
		"\x01\x10\x7f^\xfc\x0b\x00^\xfc\x0a\x00\x00^\xfc\x00\x0b",
		"\x00^\x02\x10\x0e\x02\x10\x10\x10\x41\x90\x10\x43\x10\x10\x10\x10\x28\x00\x10\x1c\x01\x7f\x0b\x0b",
		"\x00^\xfd\x0c" + strings.Repeat("\x10", 16) + "\xfd\xae\x01\xfd\x15\x10\xfd\x54\x00\x10\x10\x10\x00^\x0b",
	} {
		with := func(check string) []byte { return section(1, []byte(strings.ReplaceAll(code, "^", check))...) }
		m := wasm.Module{wasm.CodeSection: with("")}
		if err := confine(m, true); err != nil || !bytes.Equal(m[wasm.CodeSection], with("\x03\x40\x0b")) {
			t.Errorf("%q: got %q, %v", code, m[wasm.CodeSection], err)
		}
	}
}

const header, exportsCheck = "\x00asm\x01\x00\x00\x00", "\x01\x05check\x00\x00"

func section(id byte, data ...byte) []byte {
	if data == nil {
		return nil
	}
	return append(binary.AppendUvarint([]byte{id}, uint64(len(data))), data...)
}

// assembled returns a module that exports "check", with that body, and has further sections.
func assembled(tables, start []byte, body ...byte) []byte {
	return slices.Concat([]byte(header), section(1, 1, 0x60, 0, 0), section(3, 1, 0), section(4, tables...),
		section(7, []byte(exportsCheck)...), section(8, start...),
		section(10, slices.Concat([]byte{1, byte(len(body) + 2), 0}, body, []byte{0x0b})...))
}

func TestHostilePackage(t *testing.T) {
	idle := assembled(nil, nil)
	for name, c := range map[string]struct {
		wasm   []byte
		change func(*pack.Package)
		want   string
	}{
		"endless start":  {assembled(nil, []byte{0}, 0x03, 0x40, 0x0c, 0, 0x0b), nil, "it took more than 2s"},
		"deep recursion": {assembled(nil, nil, 0x10, 0), nil, "stack overflow|it took more than 2s"},
		"wide recursion": {branching(), nil, "it took more than 2s"},
		"tail call":      {assembled(nil, nil, 0x12, 0), nil, "more than WebAssembly 2.0"},
		"many locals":    {slices.Concat([]byte(header), section(1, 1, 0x60, 0, 0), section(3, 1, 0), section(10, 1, 7, 1, 0x80, 0x80, 0x80, 0x01, 0x7f, 0x0b)), nil, "too many local"},
		"huge table":     {assembled([]byte{1, 0x70, 0, 0x80, 0x80, 0x80, 0x01}, nil), nil, "too large"},
		// if table.grow(null, 1<<21) == -1 { unreachable }
		"growing table":  {assembled([]byte{1, 0x70, 0, 1}, nil, 0xd0, 0x70, 0x41, 0x80, 0x80, 0x80, 0x01, 0xfc, 15, 0, 0x41, 0x7f, 0x46, 0x04, 0x40, 0, 0x0b), nil, "unreachable"},
		"not wasm":       {[]byte("hello"), nil, "not WebAssembly"},
		"truncated":      {idle[:len(idle)-1], nil, "its module is malformed"},
		"another digest": {idle, func(p *pack.Package) { p.Module = pack.Digest(nil) }, "does not match its digest"},
		"another ABI":    {idle, func(p *pack.Package) { p.ABI++ }, "this cchost reads"},
		"taken program":  {idle, func(p *pack.Package) { p.Programs["git"] = pack.Program{Name: "git"} }, "already speaks for git"},
		"taken ids":      {idle, func(p *pack.Package) { p.Programs["mine"] = pack.Program{Name: "git"} }, "not one of its programs"},
		"escape in name": {idle, func(p *pack.Package) { p.Name = "\x1b[2J" }, "must be lower-case letters"},
	} {
		s, err := Open("", embedded.Checkers(), packaged(t, c.wasm, c.change))
		if err == nil {
			_, _, err = s.Check(pdk.Request{Program: "evil"})
			s.Close()
		}
		if err == nil || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
