package gitstate

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

var (
	// ErrTooLarge says that the history which a command asks for was not searched to its end.
	ErrTooLarge = errors.New("the history is too large to search")
	// errNotRuledOut is ErrTooLarge for a history of which the command shows some unknown part.
	errNotRuledOut = errors.New("a revision is not known, and the history is too large to search")
	errSHA256      = errors.New("its objects are named by SHA-256")
)

// A Query asks which of the files that matter a command shows.
type Query struct {
	pdk.Contents
	// WorkingDir is the resolved folder that the command runs in.
	WorkingDir string
	// Matters picks files by their path from the top. Memo serves only queries in which it picks the same.
	Matters func(name string) bool
	Memo    *Memo
	// Deadline ends the reading of objects.
	Deadline time.Time
	Pending
}

// A Memo keeps what was found in objects, which never change. The zero value is ready for use.
type Memo struct {
	mu      sync.Mutex
	matters map[string]bool
	kinds   map[plumbing.Hash]plumbing.ObjectType
	commits map[plumbing.Hash]commit
	changes map[comparison][]change
	// touches says whether two trees differ in some pathspecs.
	touches map[pathComparison]bool
	// entries are those of index that matter.
	index   *Index
	entries []*index.Entry
}

func (m *Memo) makeRoom() {
	const maxKept = 6 * maxCommits
	if m.matters == nil || len(m.matters)+len(m.kinds)+len(m.commits)+len(m.changes)+len(m.touches) > maxKept {
		m.matters, m.kinds = map[string]bool{}, map[plumbing.Hash]plumbing.ObjectType{}
		m.commits, m.changes = map[plumbing.Hash]commit{}, map[comparison][]change{}
		m.touches = map[pathComparison]bool{}
	}
}

// A Version is some contents of a file.
type Version struct {
	// Name is the path from the top. It is "" for contents that were asked for by hash, and that no file is known to have had.
	Name string
	// The contents are those on disk, or else the blob's.
	OnDisk bool
	blob   plumbing.Hash
}

// A Shown is a version that a command shows, or with Maybe can show.
type Shown struct {
	Version
	Maybe bool
}

// Read returns the contents of a version, which has at most limit bytes.
func (r *Repository) Read(v Version, limit int64) ([]byte, error) {
	if v.OnDisk {
		return disk.ReadFile(disk.Join(r.WorkTree, v.Name), limit)
	}
	store, err := r.objects()
	if err != nil {
		return nil, err
	}
	c, err := store.read(v.blob, limit)
	return c.data, err
}

// A search answers one query.
type search struct {
	*Repository
	Query
	// folder is WorkingDir from the top.
	folder string
	paths  pathspecs
	// guessing says that what is found now is only possible.
	guessing bool
	// usesIndex says that the view includes what is not committed.
	usesIndex bool
	found     []Shown
	positions map[Version]int
	shallow   func() map[plumbing.Hash]bool
	replaces  func() bool
}

// Shown answers a query. With an error, it returns what was found until then.
func (r *Repository) Shown(q Query) ([]Shown, error) {
	if r.usesSHA256() {
		return nil, errSHA256
	}
	q.Memo.mu.Lock()
	defer q.Memo.mu.Unlock()
	q.Memo.makeRoom()
	s := r.newSearch(q)
	err := s.run()
	return s.found, err
}

// freshSearch is for a question that shares no memo with others.
func (r *Repository) freshSearch(q Query) *search {
	q.Memo = &Memo{}
	q.Memo.makeRoom()
	return r.newSearch(q)
}

func (r *Repository) newSearch(q Query) *search {
	s := &search{Repository: r, Query: q, guessing: q.Partial, positions: map[Version]int{}}
	s.shallow, s.replaces = sync.OnceValue(r.shallowCommits), sync.OnceValue(r.replacesObjects)
	s.folder, _ = r.relative(q.WorkingDir)
	return s
}

func (r *Repository) usesSHA256() bool {
	settings, _ := readConfig(r.Common + "/config")
	return slices.ContainsFunc(settings.all("extensions.objectformat"), func(format string) bool { return format != "sha1" })
}

func (s *search) run() error {
	args, err := s.readArguments()
	if err != nil {
		return err
	}
	s.paths = s.pathspecs(s.folder, args.paths)
	if s.View == pdk.Files && len(s.paths.include) == 0 {
		s.paths.include = []pathspec{{name: s.folder}}
	}
	s.guessing = s.guessing || s.paths.vague
	if !args.unknown && !args.missing {
		err = s.showView(args)
	}
	unknown := args.unknown || errors.Is(err, errUnknown)
	if err != nil && !errors.Is(err, errUnknown) && !errors.Is(err, errMissing) {
		return err
	}
	if err := s.showPending(unknown || len(args.files) > 0); err != nil {
		return err
	}
	seesMovedRefs := s.moves() && s.View != pdk.Blobs
	if unknown || seesMovedRefs && !args.onlyFiles() {
		if err := s.showAnything(); err != nil {
			return err
		}
	}
	return s.showFilesByName(args.files)
}

func (s *search) matters(name string) bool {
	matters, ok := s.Memo.matters[name]
	if !ok {
		matters = s.Matters(name)
		s.Memo.matters[name] = matters
	}
	return matters
}

func (s *search) object(hash plumbing.Hash) (content, error) {
	if time.Now().After(s.Deadline) {
		return content{}, ErrTooLarge
	}
	store, err := s.objects()
	if err != nil {
		return content{}, err
	}
	return store.read(hash, maxObject)
}

func (s *search) kindOf(hash plumbing.Hash) (plumbing.ObjectType, error) {
	if kind, ok := s.Memo.kinds[hash]; ok {
		return kind, nil
	}
	c, err := s.object(hash)
	switch {
	case hash == emptyTree:
		return plumbing.TreeObject, nil
	case err != nil && c.kind != plumbing.BlobObject: // a file may be too large to read
		return c.kind, err
	}
	s.Memo.kinds[hash] = c.kind
	return c.kind, nil
}

// add shows a version whatever the pathspecs say.
func (s *search) add(v Version) {
	if at, ok := s.positions[v]; ok {
		s.found[at].Maybe = s.found[at].Maybe && s.guessing
		return
	}
	s.positions[v], s.found = len(s.found), append(s.found, Shown{v, s.guessing})
}

func (s *search) showBlob(name string, blob plumbing.Hash) {
	if !blob.IsZero() && s.paths.match(name) {
		s.add(Version{Name: name, blob: blob})
	}
}

func (s *search) showChange(c change) {
	s.showBlob(c.name, c.before)
	s.showBlob(c.name, c.after)
}

func (s *search) showChanges(c comparison) error {
	changes, err := s.changes(c)
	for _, changed := range changes {
		s.showChange(changed)
	}
	return err
}

// guessIf makes what is found only possible, until the function that it returns is called.
func (s *search) guessIf(unsure bool) (restore func()) {
	before := s.guessing
	s.guessing = before || unsure
	return func() { s.guessing = before }
}

// showAnything guesses at every version that a revision could lead to.
func (s *search) showAnything() error {
	defer s.guessIf(true)()
	s.Merges = "" // each version is new in some commit
	if err := s.showTracked(); err != nil {
		return err
	}
	if s.Untracked {
		if err := s.showUntracked(pathspecs{}); err != nil {
			return err
		}
	}
	tips, err := s.everyTip()
	if err == nil {
		err = s.showLog(tips, nil, 0)
	}
	if errors.Is(err, ErrTooLarge) {
		return errNotRuledOut
	}
	return err
}

func (s *search) everyTip() ([]plumbing.Hash, error) {
	if s.hasReftable() {
		return s.allCommits()
	}
	current, err := s.tips()
	former, failed := s.formerTips()
	if err := errors.Join(err, failed); err != nil {
		return nil, err
	}
	return s.commitsAmong(append(current, former...))
}

// commitsAmong leaves out what is gone, and what is no commit.
func (s *search) commitsAmong(hashes []plumbing.Hash) (commits []plumbing.Hash, err error) {
	for _, hash := range hashes {
		if hash.IsZero() {
			continue
		}
		switch o, err := s.peel(hash); {
		case errors.Is(err, errMissing), errors.Is(err, errUnknown):
		case err != nil:
			return nil, err
		case o.kind == plumbing.CommitObject:
			commits = append(commits, o.hash)
		}
	}
	return commits, nil
}

// showFilesByName guesses at every version of some files.
func (s *search) showFilesByName(names []string) error {
	if len(names) == 0 {
		return nil
	}
	var args []string
	for _, name := range names {
		args = append(args, ":(top,literal)"+name)
	}
	s.paths = s.pathspecs("", args)
	return s.showAnything()
}

// showWhole shows a blob that a revision names. One that is named by its hash is looked for under every name.
func (s *search) showWhole(o object) error {
	if o.placed {
		if s.matters(o.name) {
			s.add(Version{Name: o.name, blob: o.hash})
		}
		return nil
	}
	all := *s
	all.paths, all.found, all.positions = pathspecs{}, nil, map[Version]int{}
	err := all.showAnything()
	isIt := func(v Shown) bool { return v.blob == o.hash }
	if at := slices.IndexFunc(all.found, isIt); at >= 0 {
		s.add(all.found[at].Version)
		return nil
	}
	if x, _ := s.index(); !slices.ContainsFunc(x.Entries, func(e *index.Entry) bool { return e.Hash == o.hash }) {
		defer s.guessIf(true)()
		s.add(Version{blob: o.hash})
	}
	return err
}
