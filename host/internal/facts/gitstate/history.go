package gitstate

import (
	"bytes"
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// maxCommits bounds one walk.
const maxCommits = 100_000

type commit struct {
	hash, tree plumbing.Hash
	parents    []plumbing.Hash
	time       int64
}

func (s *search) commit(hash plumbing.Hash) (commit, error) {
	c, ok := s.Memo.commits[hash]
	if !ok {
		stored, err := s.object(hash)
		if err != nil {
			return c, err
		}
		c = parseCommit(hash, stored.data)
		s.Memo.commits[hash] = c
	}
	if s.shallow()[hash] {
		c.parents = nil
	}
	return c, nil
}

func parseCommit(hash plumbing.Hash, data []byte) commit {
	c := commit{hash: hash}
	header, _, _ := bytes.Cut(data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "tree" && c.tree.IsZero():
			c.tree = plumbing.NewHash(value)
		case key == "parent":
			c.parents = append(c.parents, plumbing.NewHash(value))
		case key == "committer":
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			c.time, _ = strconv.ParseInt(seconds, 10, 64)
			return c
		}
	}
	return c
}

// shallowCommits returns those whose parents a shallow clone lacks.
func (r *Repository) shallowCommits() map[plumbing.Hash]bool {
	data, _ := disk.ReadFile(r.Common+"/shallow", maxFile)
	commits := map[plumbing.Hash]bool{}
	for hash := range strings.FieldsSeq(string(data)) {
		commits[plumbing.NewHash(hash)] = true
	}
	return commits
}

// replacesObjects reports whether git would show some objects in the place of others.
func (r *Repository) replacesObjects() bool {
	replaced, err := r.refsUnder("refs/replace/")
	return err != nil || len(replaced) > 0 || r.files.Lstat(r.Common+"/info/grafts") != nil
}

// A queue yields commits in git's order: the newest first, and of equals the one that came first.
type queue struct {
	*search
	waiting []commit
	taken   int
}

func (q *queue) add(hash plumbing.Hash) error {
	c, err := q.commit(hash)
	at := sort.Search(len(q.waiting), func(i int) bool { return q.waiting[i].time >= c.time })
	q.waiting = slices.Insert(q.waiting, at, c)
	if q.taken > maxCommits {
		return ErrTooLarge
	}
	return err
}

func (q *queue) take() commit {
	last := len(q.waiting) - 1
	c := q.waiting[last]
	q.waiting, q.taken = q.waiting[:last], q.taken+1
	return c
}

// A side says from where a commit can be reached.
type side uint8

const (
	fromLeft side = 1 << iota
	fromRight
	// beyondBoth is reached through a commit that both sides reach.
	beyondBoth
)

// paint marks the ancestors of two sets of commits, until the right has none of its own left.
// With bothWays it goes on until neither has. A wrong clock can end it early, which makes a range larger.
func (s *search) paint(left, right []plumbing.Hash, bothWays bool) (map[plumbing.Hash]side, error) {
	sides, q := map[plumbing.Hash]side{}, queue{search: s}
	mark := func(hashes []plumbing.Hash, from side) (err error) {
		for _, hash := range hashes {
			if sides[hash]&from != from && err == nil {
				sides[hash] |= from
				err = q.add(hash)
			}
		}
		return err
	}
	isOpen := func(c commit) bool {
		return sides[c.hash] == fromRight || bothWays && sides[c.hash]&beyondBoth == 0
	}
	err := errors.Join(mark(left, fromLeft), mark(right, fromRight))
	// Commits of the same second come in no order, so one of them may yet reach the last that was open.
	lastOpen := int64(-1)
	isUnsettled := func() bool {
		return q.waiting[len(q.waiting)-1].time == lastOpen || slices.ContainsFunc(q.waiting, isOpen)
	}
	for err == nil && len(q.waiting) > 0 && isUnsettled() {
		c := q.take()
		if isOpen(c) {
			lastOpen = c.time
		}
		from := sides[c.hash]
		if from == fromLeft|fromRight {
			from |= beyondBoth
		}
		err = mark(c.parents, from)
	}
	return sides, err
}

// mergeBases returns them as the starts of a range.
func (s *search) mergeBases(a, b object) (bases []object, err error) {
	if a.kind != plumbing.CommitObject || b.kind != plumbing.CommitObject {
		return nil, errUnknown
	}
	sides, err := s.paint([]plumbing.Hash{a.hash}, []plumbing.Hash{b.hash}, true)
	for hash, from := range sides {
		if from == fromLeft|fromRight {
			bases = append(bases, object{hash: hash, kind: plumbing.CommitObject, excluded: true})
		}
	}
	return bases, err
}

// A walk goes through history as git log does.
type walk struct {
	queue
	sides map[plumbing.Hash]side
	seen  map[plumbing.Hash]bool
	// limit is how many commits git shows, or 0 for all.
	limit int
}

func (s *search) showLog(tips, excluded []plumbing.Hash, limit int) (err error) {
	w := walk{queue: queue{search: s}, seen: map[plumbing.Hash]bool{}, limit: limit}
	if len(excluded) > 0 {
		if w.sides, err = s.paint(excluded, tips, false); err != nil {
			return err
		}
	}
	err = w.visit(tips)
	for shown := 0; err == nil && len(w.waiting) > 0 && (limit == 0 || shown < limit); {
		c := w.take()
		parents, counts, err := w.simplify(c)
		if err != nil {
			return err
		}
		if counts {
			shown++
		}
		if counts || len(c.parents) != 1 {
			err = s.showPatch(c)
		}
		if err := errors.Join(err, w.visit(parents)); err != nil {
			return err
		}
	}
	return err
}

func (w *walk) isExcluded(hash plumbing.Hash) bool { return w.sides[hash]&fromLeft != 0 }

func (w *walk) visit(hashes []plumbing.Hash) error {
	for _, hash := range hashes {
		if !w.seen[hash] && !w.isExcluded(hash) {
			w.seen[hash] = true
			if err := w.add(hash); err != nil {
				return err
			}
		}
	}
	return nil
}

// simplify returns the parents that git goes on with, and whether the commit surely counts towards the limit.
func (w *walk) simplify(c commit) (parents []plumbing.Hash, counts bool, err error) {
	isMerge := len(c.parents) > 1
	if w.limit == 0 || w.paths.selectAll() {
		return c.parents, !isMerge || w.Merges != pdk.SkipMerges, nil
	}
	for _, parent := range c.parents {
		p, err := w.commit(parent)
		if err != nil {
			return nil, false, err
		}
		differs, err := w.touchesPaths(p.tree, c.tree)
		if err != nil {
			return nil, false, err
		}
		if !differs && !w.isExcluded(parent) {
			return []plumbing.Hash{parent}, false, nil
		}
		counts = differs && !isMerge
	}
	return c.parents, counts, nil
}

// showPatch shows what a commit changes.
func (s *search) showPatch(c commit) error {
	if len(c.parents) == 0 {
		return s.showChanges(comparison{after: c.tree})
	}
	if len(c.parents) > 1 && s.Merges == pdk.SkipMerges {
		return nil
	}
	var all []change
	differsFrom := map[string]int{}
	for _, parent := range c.parents {
		p, err := s.commit(parent)
		if err != nil {
			return err
		}
		changes, err := s.changes(comparison{"", p.tree, c.tree})
		if err != nil {
			return err
		}
		for _, changed := range changes {
			all = append(all, changed)
			differsFrom[changed.name]++
		}
	}
	for _, changed := range all {
		if s.Merges == pdk.EachParent || differsFrom[changed.name] == len(c.parents) {
			s.showChange(changed)
		}
	}
	return nil
}
