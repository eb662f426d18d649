package syntax

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"cchost/pdk"
)

var (
	python  = flag.String("python", "python3", "the CPython to compare with, 3.9 or later")
	every   = flag.Int("every", 40, "compare one in so many files of the standard library")
	mutants = flag.Int("mutants", 5000, "how many changed samples to compare")
)

var samples = []string{
	"x = y = a, *b = 1if c else 0x1for d, -2**-3**4 * 5, 1.e-3j, 1..real\n",
	`print(f'{a!r:>{w}.{p}} {{b}} {c=} {d = :3} {e["k"]} {g != h} {(lambda: 1)()}\{i}' 'j' rf'\n{k}\'', b'\'' rb"\"")`,
	`f"{"a" + f'{f"{1:{2}}"}'} {'#'} {x:=3} {y!s}"`,
	"s = '\\101\\x41\\u0041\\q\\8\\\n' \"\"\"a\"b\n''\\\"\"\"\" r'\\\n' u'\\0'",
	"if a:\n\tb; c;\n  # d\nelif (e := f): pass\nelse:\n    g \\\n  .h\n\n\x0cdel i, (j, k[0]),\n",
	"with (a as b, c,): pass\nwith (a, b) as c, d: pass\nwith (a): pass\nwith (a, b): pass\n",
	"@d\nasync def f(a, /, b: int = 1, *c: t, d, e=2, **g) -> h:\n async with i as j: await k ** 2\n return [l async for l in m if n if o]\n",
	"def f(*, a):\n global b, c\n d: int = yield e, g\n h += yield from i\n raise j from k\n",
	"try: a\nexcept (b, c) as d: e\nexcept: f\nelse: g\nfinally: h\nfor i, in j, k: break\nelse: l\nwhile m: continue\n",
	"match a, b:\n case [c, *d] | {'e': c, **d} if f: pass\n case g.h(i, j=k) as l: pass\n case _: pass\nmatch(a)\nmatch[a]: b\n",
	"import a.b, c.d as e\nfrom ...f import (g as h, i,)\nfrom . import *\nclass J(k, l=m): n\nassert o, p\n",
	"a[b:c, ::d, ...][e](f, *g, h=i, **j)(k for k in l), {m: n, **o}, {p, *q}, {r: s for r in t}, (), [], {}",
	"not a < b is not c not in d or e and ~f | g ^ h & i << j + k // l @ m if n else lambda o, *p, q=1: r",
	"type A[B] = c\ndef d[E: f](): pass\ntype(g)\n",
}

// cpython returns a function that gives CPython's tree of a program, or nil.
func cpython(t *testing.T) func(source string) *Node {
	t.Helper()
	if _, err := exec.LookPath(*python); err != nil {
		t.Skip(err)
	}
	command := exec.CommandContext(t.Context(), *python, "-I", "testdata/dump.py")
	command.Stderr = os.Stderr
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	sources, trees := json.NewEncoder(in), json.NewDecoder(out)
	return func(source string) (tree *Node) {
		if err := sources.Encode(source); err != nil {
			t.Fatal(err)
		}
		if err := trees.Decode(&tree); err != nil {
			t.Fatalf("%v, for %.300q", err, source)
		}
		return tree
	}
}

// difference describes the first place where two trees differ, or returns "".
func difference(got, want *Node) string {
	if got == nil || want == nil {
		if got != want {
			return fmt.Sprintf("got %v, want %v", got, want)
		}
		return ""
	}
	hasValue := got.Kind != Number && !strings.Contains(got.Text, pdk.Any)
	if got.Kind != want.Kind || len(got.Kids) != len(want.Kids) || hasValue && got.Text != want.Text {
		return fmt.Sprintf("got %+v, want %+v", *got, *want)
	}
	for i := range got.Kids {
		if text := difference(got.Kids[i], want.Kids[i]); text != "" {
			return text
		}
	}
	return ""
}

func TestStandardLibrary(t *testing.T) {
	treeOf := cpython(t)
	folder, err := exec.Command(*python, "-I", "-c", "import os; print(os.path.dirname(os.__file__), end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	var seen, compared, declined int
	err = filepath.WalkDir(string(folder), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "site-packages" {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".py") {
			return nil
		}
		if seen++; seen%*every != 0 {
			return nil
		}
		source, err := os.ReadFile(name)
		if err != nil || !utf8.Valid(source) {
			return err
		}
		got, doubt := Parse(string(source))
		switch want := treeOf(string(source)); {
		case want == nil:
		case doubt != nil:
			declined++
			t.Logf("%s: %v", name, doubt)
		default:
			compared++
			if text := difference(got, want); text != "" {
				t.Errorf("%s: %s", name, text)
			}
		}
		return nil
	})
	t.Logf("%d files compared, %d declined", compared, declined)
	if err != nil || compared == 0 || declined > 1+compared/50 {
		t.Errorf("too few files were compared: %v", err)
	}
}

func TestChangedSamples(t *testing.T) {
	treeOf, random := cpython(t), rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Split("'\"\\{}()[]:=!#,.*-@;_019ejxfrbN \t\n\f\r", ""), `'''`, "\\\n", "\n ", "\r\n", " if ", " in ", " as ", "not ", "lambda ", ":=")
	compared := 0
	for i := range *mutants {
		source := samples[i%len(samples)]
		for range min(i/len(samples), 1+random.IntN(3)) {
			at := random.IntN(len(source))
			source = source[:at] + pieces[random.IntN(len(pieces))] + source[at+random.IntN(2):]
		}
		got, doubt := Parse(source)
		if doubt != nil {
			if i < len(samples) {
				t.Errorf("%q: %v", source, doubt)
			}
			continue
		}
		if want := treeOf(source); want != nil {
			compared++
			if text := difference(got, want); text != "" {
				t.Errorf("%q: %s", source, text)
			}
		}
	}
	t.Logf("%d programs compared", compared)
	if compared < *mutants/20 {
		t.Error("that is too few")
	}
}

func TestDoubts(t *testing.T) {
	for source, isSure := range map[string]bool{
		"# -*- coding: utf-8 -*-\nx":           true,
		"#!/bin/python\n# coding=utf-7\nx":     false,
		"# coding: \t, coding:utf-7\nx":        false,
		"ｏpen('x')":                            false,
		"x # \ry":                              false,
		"x = 'é' # é":                          true,
		"x = " + pdk.Number:                    true,
		"x" + pdk.Number:                       false,
		"x = " + pdk.Token:                     false,
		"x = 'a/" + pdk.Token + "'":            true,
		"x = '" + pdk.Name + "'":               false,
		"x = '" + pdk.Any + "'":                false,
		`x = '\` + pdk.Token + "'":             false,
		`x = '\05` + pdk.Number + "'":          false,
		"\uFEFFx\r\ny\r\n":                     true,
		"x\n\n# " + pdk.Token:                  true,
		"# coding" + pdk.Token:                 false,
		"x\n\n# " + pdk.Any:                    false,
		"x = f'{y:" + pdk.Any + "}'":           false,
		"x = f'{" + pdk.Token + "}'":           false,
		"x = " + strings.Repeat("-", 99) + "1": true,
	} {
		if tree, doubt := Parse(source); tree == nil || (doubt == nil) != isSure {
			t.Errorf("%q: got %v, %v", source, tree, doubt)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	for _, step := range []string{"(", "-", "not ", "a+", "a.", "lambda:", "f'{", "a if a else ", "a**", "lambda a="} {
		if _, err := Parse(strings.Repeat(step, 5000) + "a"); err == nil || !err.TooDeep {
			t.Errorf("%q: got %v", step, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range samples {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if tree, err := Parse(source); tree == nil && err == nil {
			t.Error("there is neither a tree nor an error")
		}
	})
}
