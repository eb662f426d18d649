package search

import (
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestWiden(t *testing.T) {
	for _, tc := range []struct {
		dialect       dialect
		pattern, want string
	}{
		{basic, `a\|b`, `a|b`},
		{basic, `f(a|b){}`, `f\(a\|b\)\{\}`},
		{basic, `^ab*c\.d$`, `.*a.*c\.d.*`},
		{basic, `\(ab\)\?c`, `.*c`},
		{extended, `(a|b)c{2}[[:alpha:]]\w+`, `(?:a|b).*`},
		{extended, `(?i)a\(`, `(?i)a\(`},
		{fixed, `a.*\|`, `a\.\*\\\|`},
		{extended, `\x41`, ""},
		{extended, `(?x)a b`, ""},
		{extended, `[\]a]`, ""},
		{extended, `a)`, ""},
		{basic, "a\nb", ""},
	} {
		if got := strings.Join(widen([]string{tc.pattern}, tc.dialect, false), ""); got != tc.want {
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
		for option, d := range map[string]dialect{"-G": basic, "-E": extended, "-P": extended, "-F": fixed} {
			widened := widen([]string{pattern}, d, false)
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
		for _, d := range []dialect{basic, extended, fixed} {
			widened := widen([]string{pattern}, d, false)
			if widened == nil {
				continue
			}
			re, err := regexp.Compile(widened[0])
			if err != nil {
				t.Fatal(err)
			}
			exact, err := regexp.Compile(pattern)
			if d == extended && err == nil && !strings.Contains(line, "\n") && exact.MatchString(line) && !re.MatchString(line) {
				t.Errorf("%q matches %q, which %q misses", pattern, line, re)
			}
		}
	})
}
