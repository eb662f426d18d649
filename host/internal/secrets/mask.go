package secrets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"

	"cchost/host/internal/text"
)

// Masked stands where a credential was.
const Masked = "***"

// maxKnown bounds the work of a [Masker]. Further credentials are masked only where their form gives them away.
const maxKnown = 2048

// A Masker hides the credentials in texts that belong together, such as a command and the reason that quotes it.
// One text may show by a name or a flag what another has bare.
type Masker struct {
	// known holds credentials without their quoting.
	known []string
}

// Mask hides what looks like a credential in a text that stands alone. It takes linear time.
func Mask(text string) string { return new(Masker).Mask(text) }

// Add has credentials hidden wherever they stand, however they are quoted.
func (m *Masker) Add(credentials ...string) {
	for _, credential := range credentials {
		for line := range strings.Lines(credential) {
			bare, _ := unquoted(strings.TrimSpace(line))
			if strings.Trim(bare, "* ") != "" && len(m.known) < maxKnown && !slices.Contains(m.known, bare) {
				m.known = append(m.known, bare)
			}
		}
	}
}

// Learn adds the credentials that text gives away, but for those that are common words too.
func (m *Masker) Learn(text string) {
	const shortest = 3
	for _, at := range typedIn(text) {
		if value := strings.Trim(text[at.start:at.end], `"'\`); len(value) >= shortest && !isStandIn(value) {
			m.Add(value)
		}
	}
}

// Mask hides the known credentials in text, and whatever else looks like one.
func (m *Masker) Mask(text string) string {
	spans := append(typedIn(text), m.knownIn(text)...)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var b strings.Builder
	done := 0
	for i, at := range spans {
		if i == 0 || at.start > done {
			b.WriteString(text[done:at.start] + Masked)
		}
		done = max(done, at.end)
	}
	return b.String() + text[done:]
}

// unquoted drops all that quotes or escapes in a shell, in JSON or in a printable line. offsets leads back from each byte.
func unquoted(text string) (bare string, offsets []int) {
	kept := make([]byte, 0, len(text))
	offsets = make([]int, 0, len(text))
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && strings.HasPrefix(text[i+1:], "\n"):
			i++
		case !hasPrefix(text[i:], `\`, `"`, "'", "$'"):
			kept, offsets = append(kept, c), append(offsets, i)
		}
	}
	return string(kept), offsets
}

func (m *Masker) knownIn(text string) (spans []span) {
	if len(m.known) == 0 {
		return nil
	}
	bare, offsets := unquoted(text)
	add := func(start, end int) { spans = append(spans, span{offsets[start], offsets[end-1] + 1}) }
	var cuts []int
	for at := range occurrences(bare, cut) {
		cuts = append(cuts, at)
	}
	for _, credential := range m.known {
		// A closing quote takes the dollar before it along.
		for _, form := range slices.Compact([]string{credential, strings.TrimRight(credential, "$")}) {
			for at := range occurrences(bare, form) {
				if standsApart(bare, span{at, at + len(form)}) {
					add(at, at+len(form))
				}
			}
		}
		for _, at := range cuts[:min(len(cuts), maxCuts)] {
			if size := overlap(bare[:at], credential); size > 0 && standsApart(bare, span{at - size, at}) {
				add(at-size, at)
			}
		}
	}
	return append(spans, m.escapedIn(text)...)
}

// cut ends a text that was cut short, perhaps in the middle of a credential. A reason has a few such texts.
const (
	cut     = "…"
	maxCuts = 8
)

// occurrences yields the offsets of part in text.
func occurrences(text, part string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; part != ""; at += len(part) {
			skipped := strings.Index(text[at:], part)
			if at += skipped; skipped < 0 || !yield(at) {
				return
			}
		}
	}
}

// overlap returns the size of the longest start of credential that text ends in.
func overlap(text, credential string) int {
	for size := min(len(text), len(credential)); size > 0; size-- {
		if strings.HasSuffix(text, credential[:size]) && utf8.ValidString(credential[:size]) {
			return size
		}
	}
	return 0
}

// standsApart keeps a short password from being found inside other words. It may follow a short option, or \n.
func standsApart(text string, at span) bool {
	const tooLongForChance = 8
	followsOption := at.start > 1 && text[at.start-2] == '-'
	startsWord := at.start == 0 || !isAlphanumeric(text[at.start-1])
	starts := startsWord || followsOption || text[at.start-1] == 'n'
	rest := strings.TrimPrefix(text[at.end:], "n")
	return at.end-at.start >= tooLongForChance || starts && runLength(rest, isAlphanumeric) == 0
}

var escapedText = text.Regexp(`\$'((?:[^'\\]|\\.)*)`)

// escapedIn finds known credentials that are spelled with the escapes of $'...'.
func (m *Masker) escapedIn(text string) (spans []span) {
	if !strings.Contains(text, "$'") {
		return nil
	}
	for _, at := range escapedText().FindAllStringSubmatchIndex(text, maxKnown) {
		decoded, _, _ := expand.Format(nil, text[at[2]:at[3]], nil)
		decoded, _ = unquoted(strings.TrimSpace(decoded))
		if decoded != "" && slices.ContainsFunc(m.known, func(known string) bool { return strings.Contains(known, decoded) || strings.Contains(decoded, known) }) {
			spans = append(spans, span{at[2], at[3]})
		}
	}
	return spans
}
