package search

import (
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"cchost/pdk/widen"
)

func TestWiden(t *testing.T) {
	for _, tc := range []struct {
		dialect       widen.Dialect
		pattern, want string
	}{
		{widen.Basic, `a\|b`, `a|b`},
		{widen.Basic, `f(a|b){}`, `f\(a\|b\)\{\}`},
		{widen.Basic, `^ab*c\.d$`, `.*a.*c\.d.*`},
		{widen.Basic, `\(ab\)\?c`, `.*c`},
		{widen.Extended, `(a|b)c{2}[[:alpha:]]\w+`, `(?:a|b).*`},
		{widen.Extended, `(?i)a\(`, `(?i)a\(`},
		{widen.Fixed, `a.*\|`, `a\.\*\\\|`},
		{widen.Extended, `\x41`, ""},
		{widen.Extended, `(?x)a b`, ""},
		{widen.Extended, `[\]a]`, ""},
		{widen.Extended, `a)`, ""},
		{widen.Basic, "a\nb", ""},
	} {
		if got := strings.Join(widen.Patterns([]string{tc.pattern}, tc.dialect, false), ""); got != tc.want {
			t.Errorf("%q widens to %q, want %q", tc.pattern, got, tc.want)
		}
	}
}

func randomText(r *rand.Rand, pieces []string, most int, separator string) string {
	words := make([]string, 1+r.IntN(most))
	for i := range words {
		words[i] = pieces[r.IntN(len(pieces))]
	}
	return strings.Join(words, separator)
}

func TestWidenCoversGrep(t *testing.T) {
	if _, err := exec.LookPath("grep"); err != nil {
		t.Skip(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	var lines strings.Builder
	for range 500 {
		lines.WriteString(randomText(r, names(`a a b b ( ) | * + ? { } [ ] \ . 1`), 5, "") + "\n")
	}
	pieces := names(`a a a b b b . * + ? | ( ) \( \) \| \? \+ {1} \{0\} {0} [ ] [ab] ^ $ \ \w \b`)
	for range 300 {
		pattern := randomText(r, pieces, 6, "")
		for option, d := range map[string]widen.Dialect{"-G": widen.Basic, "-E": widen.Extended, "-P": widen.Extended, "-F": widen.Fixed} {
			widened := widen.Patterns([]string{pattern}, d, false)
			if widened == nil {
				continue
			}
			grep := exec.Command("grep", option, "-e", pattern)
			grep.Stdin = strings.NewReader(lines.String())
			shown, _ := grep.Output() // a bad pattern shows nothing
			re := regexp.MustCompile(widened[0])
			for line := range strings.Lines(string(shown)) {
				if !re.MatchString(line) {
					t.Fatalf("grep %s %q shows %q, which %q misses", option, pattern, line, re)
				}
			}
		}
	}
}

func FuzzWiden(f *testing.F) {
	f.Add(`(a|b)+c[^d]\.`, "ac1.")
	f.Add(`(?i)é{2}|\bx`, "X")
	f.Fuzz(func(t *testing.T, pattern, line string) {
		for _, d := range []widen.Dialect{widen.Basic, widen.Extended, widen.Fixed} {
			widened := widen.Patterns([]string{pattern}, d, false)
			if widened == nil {
				continue
			}
			re, err := regexp.Compile(widened[0])
			if err != nil {
				t.Fatal(err)
			}
			exact, err := regexp.Compile(pattern)
			if d == widen.Extended && err == nil && !strings.Contains(line, "\n") && exact.MatchString(line) && !re.MatchString(line) {
				t.Errorf("%q matches %q, which %q misses", pattern, line, re)
			}
		}
	})
}
