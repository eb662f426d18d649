package rules

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// A form is one command line that an ask or deny rule stands for.
type form struct {
	// env holds the assignments before the words, and dir the folder that a flag such as -C named.
	env []pdk.Variable
	dir string
	// words start with the program, which name holds folded and without its folder. main is its checker's name for it.
	words      []string
	name, main string
	// parsed is how the program's spec reads the words, or nil, and operands has its verb and operands.
	parsed   *pdk.Parsed
	operands []string
	flags    []pdk.Flag
	// script says that the first word is a file, however it gets run.
	script bool
	// equivalent says that a checker gave it.
	equivalent bool
	// starred says that a star in a word is a wildcard, and closed that no further words may follow.
	starred, closed bool
}

// A meaning is what the text of an ask or deny rule stands for.
type meaning struct {
	set *Set
	// written is nil for a pattern that cannot be taken apart into words.
	written *form
	// ways is worked out when a call first needs it. A call matches if it fits every form of one way.
	ways atomic.Pointer[[][]*form]
}

// maxRespellings is how often one equivalent may lead to another, as from `uv run x.py` to `python x.py`.
const maxRespellings = 3

func (s *Set) meaningOf(r *Rule) *meaning {
	m := r.meaning.Load()
	if m == nil || m.set != s { // an agent's rule outlives a change of checkers
		m = &meaning{set: s, written: s.writtenForm(r)}
		r.meaning.Store(m)
	}
	return m
}

func (s *Set) writtenForm(r *Rule) *form {
	f, words := form{}, r.words
	if r.wildcard != "" {
		if strings.ContainsAny(r.wildcard, "\"'`|&;<>$") {
			return nil
		}
		f.starred = strings.Contains(r.wildcard, "*")
		f.closed, words = !f.starred, strings.Fields(r.wildcard)
	}
	for len(words) > 0 {
		name, value, assigns := strings.Cut(words[0], "=")
		if !assigns || !syntax.ValidName(name) {
			break
		}
		f.env, words = append(f.env, pdk.Variable{Name: name, Value: value}), words[1:]
	}
	if f.starred {
		if len(words) > 1 && strings.Contains(words[0], "*") && !namesScripts(words[0]) {
			return nil
		}
		words = slices.DeleteFunc(words, func(word string) bool { return word == "*" })
	}
	if len(words)+len(f.env) == 0 {
		return nil
	}
	return s.respelled(&f, words)
}

// namesScripts reports whether a path, which may have stars, is more particular than "./*" or "*.sh".
func namesScripts(word string) bool {
	fixed, _, _ := strings.Cut(word, "*")
	return strings.Trim(fixed, "./~") != "" && (fixed == word || strings.Contains(fixed, "/"))
}

// respelled returns a form with other words, which are not parsed yet.
func (s *Set) respelled(f *form, words []string) *form {
	other := &form{env: f.env, dir: f.dir, starred: f.starred, closed: f.closed, words: words}
	if len(words) > 0 {
		other.name, other.main = disk.Fold(path.Base(words[0])), s.mainName(words[0])
		other.script = strings.Contains(words[0], "/") && namesScripts(words[0])
	}
	return other
}

// waysOf returns every way to write what a rule means. While a checker fails, some may be missing.
func (s *Set) waysOf(m *meaning) [][]*form {
	if known := m.ways.Load(); known != nil {
		return *known
	}
	ways, err := s.ways(s.respelled(m.written, m.written.words), maxRespellings)
	// A star at the end of a word may stand for nothing, and only then can the checker tell what the word means.
	bare := slices.Clone(m.written.words)
	if last := len(bare) - 1; m.written.starred && last > 0 && strings.HasSuffix(bare[last], "*") {
		bare[last] = strings.TrimRight(bare[last], "*")
		more, failed := s.ways(s.respelled(m.written, bare), maxRespellings)
		ways, err = append(ways, more...), errors.Join(err, failed)
	}
	if err == nil {
		m.ways.Store(&ways)
	}
	return ways
}

func (s *Set) ways(f *form, depth int) ([][]*form, error) {
	ways := [][]*form{{f}}
	if err := s.parse(f); err != nil || depth == 0 || len(f.words) < 2 {
		return ways, err
	}
	if f.main == "" {
		// `source x.sh`, or an interpreter that has no checker.
		if path.Ext(f.words[1]) != "" || strings.Contains(f.words[1], "/") {
			ways = append(ways, s.asScript(f, 1)...)
		}
		return ways, nil
	}
	reply, err := s.checkers.Describe(f.main, f.words[1:])
	if err != nil {
		return ways, err
	}
	ways = append(ways, s.asScript(f, scriptAt(f.words, reply.Effects))...)
	others := s.equivalentForms(f, reply.Equivalents)
	if moved := s.inFolder(f, reply.Dir); moved != nil {
		others = append(others, []*form{moved})
	}
	var errs []error
	for _, way := range others {
		if len(way) == 1 {
			further, err := s.ways(way[0], depth-1)
			ways, errs = append(ways, further...), append(errs, err)
			continue
		}
		for _, part := range way {
			errs = append(errs, s.parse(part))
		}
		ways = append(ways, way)
	}
	return ways, errors.Join(errs...)
}

func (s *Set) parse(f *form) (err error) {
	if f.main == "" {
		return nil
	}
	if f.parsed, err = s.parseWords(f.main, f.words[1:]); f.parsed != nil {
		f.operands, f.flags = wordsOf(f.parsed), flagsOf(f.parsed)
	}
	return err
}

// equivalentForms groups a checker's equivalents by program. Each may be only a part of the command, so it takes a whole group to match.
func (s *Set) equivalentForms(f *form, equivalents [][]string) (ways [][]*form) {
	for _, words := range equivalents {
		if len(words) == 0 {
			continue
		}
		at := slices.IndexFunc(ways, func(way []*form) bool { return way[0].words[0] == words[0] })
		if at < 0 {
			at, ways = len(ways), append(ways, nil)
		}
		other := s.respelled(f, words)
		other.equivalent, ways[at] = true, append(ways[at], other)
	}
	hasHole := func(other *form) bool { return !pdk.Known(strings.Join(other.words, "")) }
	keepsFlags := func(other *form) bool {
		return other.main != f.main || f.parsed != nil && countOptions(other.words) >= len(f.flags)
	}
	return slices.DeleteFunc(ways, func(way []*form) bool {
		return slices.ContainsFunc(way, hasHole) || !slices.ContainsFunc(way, keepsFlags)
	})
}

// scriptAt returns which word is the script that an interpreter runs, or -1. To a task, such a file is only an input.
func scriptAt(words []string, effects []pdk.Effect) int {
	at := -1
	for _, e := range effects {
		switch {
		case e.When != nil:
		case e.Kind == pdk.Task:
			return -1
		case e.Kind == pdk.Exec && len(e.Paths) == 1:
			at = max(at, slices.Index(words, e.Paths[0]))
		}
	}
	return at
}

// asScript returns the way in which one word is run by any means, with the words after it and the flags before it.
func (s *Set) asScript(f *form, at int) [][]*form {
	if at < 1 || isOption(f.words[at]) || !namesScripts(f.words[at]) {
		return nil
	}
	flags := slices.DeleteFunc(slices.Clone(f.words[1:at]), func(word string) bool { return !isOption(word) || word == "--" })
	script := s.respelled(f, slices.Concat(f.words[at:], flags))
	script.script, script.main = true, ""
	if path.Ext(script.name) == "" { // on PATH, that name is likely another program's
		script.name = ""
	}
	return [][]*form{{script}}
}

// inFolder returns the form without the flag that makes the program change to dir, or nil.
func (s *Set) inFolder(f *form, dir string) *form {
	if dir == "" || f.dir != "" {
		return nil
	}
	for i := 1; i < len(f.words); i++ {
		end := i + 1
		switch _, value, _ := strings.Cut(f.words[i], "="); {
		case !isOption(f.words[i]):
			continue
		case value == dir:
		case end < len(f.words) && f.words[end] == dir:
			end++
		default:
			continue
		}
		moved := s.respelled(f, slices.Concat(f.words[:i], f.words[end:]))
		moved.dir = dir
		return moved
	}
	return nil
}
