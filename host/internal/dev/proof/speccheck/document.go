package main

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A page is what a program says of one verb.
type page struct {
	help   *document
	manual func() *document
}

func newPage(help string, manual func() string) *page {
	return &page{parseDocument(help), sync.OnceValue(func() *document { return parseDocument(manual()) })}
}

// main returns the help, or the manual where the help says next to nothing.
func (p *page) main() *document {
	if p.help.empty() {
		return p.manual()
	}
	return p.help
}

func (p *page) empty() bool { return p.main().empty() }

func (p *page) mentions(flag string) bool { return p.help.mentions(flag) || p.manual().mentions(flag) }

// A document is a help text or a manual.
type document struct {
	text string
	// defined holds the flags that start a line, and sketched those in a usage line's brackets.
	defined, sketched map[string]*definition
	// words holds every word, and every flag that is named anywhere.
	words map[string]bool
	verbs map[string]bool
	// verbLines holds the spellings of each verb that is listed.
	verbLines [][]string
}

var (
	wordPattern    = regexp.MustCompile(`-{0,2}\w[\w.+-]*\w|-{0,2}\w|-[?@#%,:]`)
	negatable      = regexp.MustCompile(`(--?)[\[(]no-?[\])]-?([\w-]+)`)
	abbreviable    = regexp.MustCompile(`(-[\w-]+)\[([a-z-]+)\]`)
	usageCluster   = regexp.MustCompile(`\[ ?-([\w@%,?]{2,}) ?\]`)
	usageGroup     = regexp.MustCompile(`\[ ?(-[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*)\]`)
	usageLine      = regexp.MustCompile(`(?im)^\s*(usage|synopsis)\b`)
	typesAtLineEnd = regexp.MustCompile(`(?m)\[(boolean|string)\]( \[.*\])?$|^type: boolean`)
	verbHeading    = regexp.MustCompile(`(?i)^ {0,2}(\w[^.]*)?commands( \(.*\)|[^.]*:| / .*)?$`)
	verbLine       = regexp.MustCompile(`^\s+([a-z][\w-]*(?:(?:, ?|\|)[a-z][\w-]*)*)[*:,]?(?:$|\t|  | [\[{<A-Z-])`)
	verbSeparator  = regexp.MustCompile(`, ?|\|`)
)

// maxIndent is the deepest that a definition starts. Beyond it are descriptions.
const maxIndent = 16

func parseDocument(text string) *document {
	d := &document{
		text: text, defined: map[string]*definition{}, sketched: map[string]*definition{},
		words: map[string]bool{}, verbs: map[string]bool{},
	}
	d.readWords()
	previous := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		if indent(line) <= maxIndent && !continues(line, previous) {
			define(d.defined, strings.TrimSpace(line))
		}
		previous = line
	}
	for _, group := range usageGroup.FindAllStringSubmatch(text, -1) {
		if !usageCluster.MatchString(group[0]) {
			for choice := range strings.SplitSeq(group[1], " | ") {
				define(d.sketched, strings.TrimSpace(choice))
			}
		}
	}
	for name, def := range d.sketched {
		if other := d.defined[name]; other != nil && other.arities == anyArity {
			other.arities = def.arities
		} else if other != nil && def.arities != anyArity {
			other.arities |= def.arities
		}
	}
	if typesAtLineEnd.MatchString(text) {
		for _, def := range d.defined {
			def.arities = anyArity
		}
	}
	d.readVerbs()
	return d
}

func (d *document) readWords() {
	spelled := negatable.ReplaceAllString(d.text, "$1$2 ${1}no-$2 ${1}no$2")
	for _, word := range wordPattern.FindAllString(spelled, -1) {
		d.words[word] = true
	}
	for _, m := range abbreviable.FindAllStringSubmatch(spelled, -1) {
		for i := range len(m[2]) + 1 {
			d.words[m[1]+m[2][:i]] = true
		}
	}
	for _, m := range usageCluster.FindAllStringSubmatch(spelled, -1) {
		for _, letter := range m[1] {
			d.words["-"+string(letter)] = true
		}
	}
}

// continues reports whether a line is the rest of a sentence, which may happen to start with a flag.
func continues(line, previous string) bool {
	before := strings.TrimSpace(previous)
	return before != "" && before[0] != '-' && !strings.HasSuffix(before, ":") && indent(line) == indent(previous) && strings.Count(before, " ") > 3
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// readVerbs reads the lists under headings such as "Available Commands:".
func (d *document) readVerbs() {
	inList, depth := false, 0
	for line := range strings.Lines(d.text) {
		line = strings.TrimRight(line, " \t\n")
		m := verbLine.FindStringSubmatch(line)
		switch {
		case m == nil && verbHeading.MatchString(line):
			inList, depth = true, 0
		case line != "" && (indent(line) == 0 || line == strings.ToUpper(line)):
			inList = false
		case inList && m != nil && (depth == 0 || depth == indent(line)):
			depth = indent(line)
			spellings := verbSeparator.Split(m[1], -1)
			for _, word := range spellings {
				d.verbs[word] = true
			}
			if len(spellings) > 4 || strings.HasSuffix(line, m[1]+",") { // a run of verbs, not aliases
				d.verbLines = slices.AppendSeq(d.verbLines, slices.Chunk(spellings, 1))
			} else {
				d.verbLines = append(d.verbLines, spellings)
			}
		}
	}
}

func (d *document) empty() bool {
	return len(d.defined)+len(d.sketched)+len(d.verbs) == 0 && !usageLine.MatchString(d.text)
}

func (d *document) mentions(flag string) bool {
	// Many parsers take --no-X for every --X, and their help shows one of the two.
	name, negated := strings.CutPrefix(flag, "--no-")
	return d.words[flag] || d.definition(flag) != nil || negated && d.defined["--"+name] != nil
}

func (d *document) definition(flag string) *definition {
	if def := d.defined[flag]; def != nil {
		return def
	}
	return d.sketched[flag]
}
