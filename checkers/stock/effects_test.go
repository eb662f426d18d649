package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
	"cchost/pdk/pack/packtest"
)

// holes lets a test spell holes in ASCII.
var holes = strings.NewReplacer("<any>", pdk.Any, "<n>", pdk.Number, "<token>", pdk.Token)

func ask(src *pack.Source, command string) pdk.Reply {
	return packtest.Check(src, holes.Replace(command))
}

// summary lists the effects on files, as in "read a; write/copy b from a".
func summary(reply pdk.Reply) string {
	var parts []string
	for _, e := range reply.Effects {
		if e.Kind == pdk.Compute {
			continue
		}
		words := []string{strings.TrimSuffix(string(e.Kind)+"/"+string(e.How), "/")}
		if e.Tree != nil {
			words = append(words, "tree")
		}
		if words = append(words, e.Paths...); e.From != nil {
			words = slices.Concat(words, []string{"from"}, e.From)
		}
		parts = append(parts, strings.Join(words, " "))
	}
	return strings.Join(parts, "; ")
}

func TestEffects(t *testing.T) {
	src := packtest.Read(t, ".")
	for command, want := range map[string]string{
		"uniq a b":                  "read a; write b",
		"xxd -ps a":                 "read a",
		"date -f a":                 "read a",
		"date -j -f %F 2024 +%s":    "",
		"date 0101":                 "system",
		"rm -rf a b":                "delete tree a b",
		"cp a b c":                  "read a b; write/copy c from a b",
		"cp -t c a":                 "read a; write/copy c/ from a",
		"cp -R a/ b":                "read tree a/; write/copy tree b from a/; write/copy tree b from a/.",
		"mv a b":                    "write/move b from a",
		"ln -s /a d/b":              "write/link d/b from /a",
		"ln -s ../a d/b":            "write/link d/b from d/../a d/b/../a",
		"chmod -x a":                "write/attributes a",
		"chmod -R 755 a":            "write/attributes tree a",
		"dd if=a of=b bs=1":         "write b; read a",
		"mktemp d/a.XXXXXX.md":      "write/create d/a.<token>.md",
		"split a":                   "read a; write x<token>",
		"rsync -a --delete a d":     "read tree a; write/copy tree d from a; delete tree d/a",
		"rsync -a --delete a/ d":    "read tree a/; write/copy tree d from a/.; delete tree d",
		"rsync a h:d":               "read a; send a",
		"tar czf o -C a -C b c":     "read tree a/b/c; write o",
		"tar -xf o -C d m":          "read o; write; write/create d/.; write d/m",
		"tar -tf h:o":               "list h:o; unknown",
		"zip -r o a -x b":           "read tree a; write o.zip",
		"unzip o m -x n -d d":       "read o; write; write/create d/.; write d/m",
		"gzip a":                    "read a; delete a; write/copy a.gz from a",
		"gzip -dk a.gz":             "read a.gz; write/copy a from a.gz",
		"gzip -dc a.gz":             "read a.gz",
		"mkfs.ext4 -L data /dev/sd": "write /dev/sd",
	} {
		if got := summary(ask(src, command)); got != holes.Replace(want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestPrints(t *testing.T) {
	src := packtest.Read(t, ".")
	line := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: holes.Replace(text)} }
	for command, want := range map[string]*pdk.Output{
		"date +%s":              line("<n>"),
		"date +%s%3N":           line("<n>"),
		"date -u +%Y%m%d_%-H":   line("<n>_<n>"),
		"date +%FT%TZ":          line("<n>-<n>-<n>T<n>:<n>:<n>Z"),
		"date -I":               line("<n>-<n>-<n>"),
		"date +%c":              nil,
		"date +%":               nil,
		"date":                  nil,
		"wc -l":                 line("<n>"),
		"wc -l a":               line("<n> a"),
		"wc -lw":                nil,
		"dirname a":             line("."),
		"dirname /a":            line("/"),
		"dirname a//b/":         line("a"),
		"dirname <any>/a":       line("<any>"),
		"dirname a/<any>":       line("<any>"),
		"basename a/b.c .c":     line("b"),
		"basename a/.c .c":      line(".c"),
		"basename /":            line("/"),
		"basename a/<token> .c": line("<any>"),
		"basename -a a b":       line("<any>"),
		"echo a b":              line("a b"),
		"echo -n a":             nil,
		"expr 1 + <n>":          line("<n>"),
		"expr 1 - 2":            nil,
		"mktemp -d":             {Kind: pdk.TempPath},
		"mktemp d/XXXXXX":       {Kind: pdk.TempPath, Text: "d"},
		"mktemp -t <any>":       nil,
		"head -3":               {Kind: pdk.InputLines},
		"head -c 3":             nil,
		"head -3 a":             nil,
		"sort -z":               {Kind: pdk.InputLines, Split: pdk.Nul},
		"uniq -c":               nil,
		"ls -l a":               nil,
	} {
		if got := ask(src, command).Prints; !reflect.DeepEqual(got, want) {
			t.Errorf("%s prints %+v, want %+v", command, got, want)
		}
	}
}

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	packtest.Open(t, "").WantIDs(map[string]string{
		"env":            "env.dump",
		"printenv":       "printenv.dump",
		"ps -ef -o args": "ps.environment",
		"kill -9 -1":     "kill.all",
		"pkill -u dev":   "pkill.all",
		"sysctl a.b=1":   "sysctl.write",
	})
}

func FuzzHandlers(f *testing.F) {
	src := packtest.Read(f, ".")
	programs := slices.DeleteFunc(slices.Sorted(maps.Keys(src.Specs)), func(name string) bool { return !pdk.Handles(name) })
	seeds := []string{
		"", "+%s%3N", "czf o -C a b", "-r o a -x b", "-a --delete h:a/ b", "-d a/XXX", "u+s a", "-- " + pdk.Any,
		"-eo a,b --sort c axe", "-s 0 -1", "send #{a} Enter", "-S a=b c", "-I{} -0 a {}", "-eo pipefail -c a b",
	}
	packtest.FuzzArguments(f, src, programs, " ", seeds...)
}
