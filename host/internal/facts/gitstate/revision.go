package gitstate

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"cchost/host/internal/text"
	"cchost/pdk"
	"cchost/pdk/gitname"
)

// An object is what a revision names, past any tags.
type object struct {
	hash plumbing.Hash
	kind plumbing.ObjectType
	// name is the path of a file or folder, if placed says that it is known.
	name   string
	placed bool
	// excluded marks the start of a range.
	excluded bool
}

// A selection is what some revisions and ranges name.
type selection struct {
	objects []object
	// others are the left sides of symmetric ranges, which a log shows and a diff does not.
	others []object
}

var parentsShorthand = text.Regexp(`^(.+)\^(!|@|-(\d*))$`)

// selectArg reads a revision or a range.
func (s *search) selectArg(arg string) (selection, error) {
	if left, right, isRange := strings.Cut(arg, ".."); isRange && arg != ".." {
		if sel, err := s.selectRange(left, right); !errors.Is(err, errMissing) {
			return sel, err
		}
	}
	if match := parentsShorthand().FindStringSubmatch(arg); match != nil {
		if match[2][0] == '-' {
			return s.selectRange(match[1]+"^"+match[3], match[1])
		}
		return s.selectParents(match[1], match[2] == "!")
	}
	name, excluded := strings.CutPrefix(arg, "^")
	o, err := s.resolve(name)
	o.excluded = excluded
	return selection{objects: []object{o}}, err
}

func (s *search) selectRange(left, right string) (selection, error) {
	right, symmetric := strings.CutPrefix(right, ".")
	from, errFrom := s.resolve(cmp.Or(left, "HEAD"))
	to, errTo := s.resolve(cmp.Or(right, "HEAD"))
	if err := errors.Join(errFrom, errTo); err != nil {
		return selection{}, err
	}
	if !symmetric {
		from.excluded = true
		return selection{objects: []object{from, to}}, nil
	}
	bases, err := s.mergeBases(from, to)
	return selection{objects: append(bases, to), others: []object{from}}, err
}

// selectParents reads X^@, or with onlyItself X^!.
func (s *search) selectParents(name string, onlyItself bool) (sel selection, err error) {
	o, err := s.resolve(name + "^0")
	if err != nil {
		return sel, err
	}
	c, err := s.commit(o.hash)
	for _, parent := range c.parents {
		sel.objects = append(sel.objects, object{hash: parent, kind: plumbing.CommitObject, excluded: onlyItself})
	}
	if onlyItself {
		sel.objects = append(sel.objects, o)
	}
	return sel, err
}

// fromTop returns the path after a revision's colon as it is stored.
func (s *search) fromTop(file string) string {
	if strings.HasPrefix(file, "./") || strings.HasPrefix(file, "../") {
		file = s.folder + "/" + file
	}
	return path.Join("/", file)[1:]
}

var revisionSuffix = text.Regexp(`^(.+?)(?:([~^])(\d*)|\^\{(\w*)\})$`)

func (s *search) resolve(name string) (object, error) {
	revision, file, hasPath := gitname.CutPath(name)
	switch {
	case !pdk.Known(name), s.replaces(), strings.HasPrefix(name, ":/") && name != ":/", strings.Contains(revision, "^{/"):
		return object{}, errUnknown
	case hasPath && revision == "":
		return s.resolveInIndex(file)
	case hasPath:
		return s.resolveInTree(revision, s.fromTop(file))
	case s.commits() && strings.ContainsAny(name, "~^{"): // it counts from another commit by then
		return object{}, errUnknown
	}
	match := revisionSuffix().FindStringSubmatch(name)
	if match == nil {
		hash, err := s.resolveName(name)
		if err != nil {
			return object{}, err
		}
		return s.peel(hash)
	}
	o, err := s.resolve(match[1])
	switch sign, peeledTo := match[2], match[4]; {
	case err != nil:
		return o, err
	case sign != "":
		return s.ancestor(o, sign, cmp.Or(match[3], "1"))
	case peeledTo == "tree":
		return s.treeOf(o)
	}
	return o, nil
}

func (s *search) ancestor(o object, sign, digits string) (object, error) {
	count, err := strconv.Atoi(digits)
	if err != nil || o.kind != plumbing.CommitObject {
		return o, errMissing
	}
	steps, parent := count, 0
	if sign == "^" {
		steps, parent = min(1, count), count-1
	}
	for range steps {
		c, err := s.commit(o.hash)
		if err != nil {
			return o, err
		}
		if parent >= len(c.parents) {
			return o, errMissing
		}
		o.hash = c.parents[parent]
	}
	return o, nil
}

func (s *search) treeOf(o object) (object, error) {
	if o.kind != plumbing.CommitObject {
		return o, nil
	}
	c, err := s.commit(o.hash)
	return object{hash: c.tree, kind: plumbing.TreeObject, placed: true}, err
}

func (s *search) resolveInTree(revision, file string) (object, error) {
	o, err := s.resolve(revision)
	if err == nil {
		o, err = s.treeOf(o)
	}
	switch {
	case err != nil || file == "":
		return o, err
	case o.kind != plumbing.TreeObject:
		return o, errMissing
	}
	entry, err := s.lookUp(o.hash, file)
	found := object{hash: entry.hash(), kind: plumbing.BlobObject, name: file, placed: o.placed}
	if entry.isFolder() {
		found.kind = plumbing.TreeObject
	}
	return found, err
}

// cutStage splits "2:file".
func cutStage(name string) (stage int, file string) {
	if len(name) > 1 && name[1] == ':' && strings.Contains("0123", name[:1]) {
		return int(name[0] - '0'), name[2:]
	}
	return 0, name
}

func (s *search) resolveInIndex(name string) (object, error) {
	stage, file := cutStage(name)
	file = s.fromTop(file)
	x, err := s.index()
	if err != nil {
		return object{}, err
	}
	for _, e := range x.Entries {
		switch {
		case e.Mode == filemode.Dir && strings.HasPrefix(file, e.Name):
			return object{}, errUnknown
		case e.Name == file && int(e.Stage) == stage && file != "":
			return object{hash: e.Hash, kind: plumbing.BlobObject, name: file, placed: true}, nil
		}
	}
	return object{}, errMissing
}

var (
	abbreviation = text.Regexp(`^(?:.*-g)?([0-9a-fA-F]{4,40})$`) // alone, or as git describe prints it
	otherTreeRef = text.Regexp(`^(?:main-worktree|worktrees)/`)
)

// resolveName reads a ref or a hash.
func (s *search) resolveName(name string) (plumbing.Hash, error) {
	if ref, selector, ok := strings.Cut(name, "@{"); ok {
		return s.resolveSelector(ref, strings.TrimSuffix(selector, "}"))
	}
	switch {
	case plumbing.IsHash(name):
		return plumbing.NewHash(name), nil
	case otherTreeRef().MatchString(name):
		return plumbing.ZeroHash, errUnknown
	case name == "@":
		name = "HEAD"
	}
	_, hash, err := s.findRef(name)
	match := abbreviation().FindStringSubmatch(name)
	if match == nil || !errors.Is(err, errMissing) {
		return hash, err
	}
	store, err := s.objects()
	if err != nil {
		return hash, err
	}
	found, err := store.withPrefix(strings.ToLower(match[1]))
	if len(found) > 1 {
		return hash, errUnknown
	}
	for hash := range found {
		return hash, nil
	}
	return hash, cmp.Or(err, errMissing)
}

// resolveSelector reads name@{upstream} and name@{2}.
func (s *search) resolveSelector(name, selector string) (hash plumbing.Hash, err error) {
	isUpstream := strings.EqualFold(selector, "u") || strings.EqualFold(selector, "upstream")
	isHead := name == "HEAD" || name == "@"
	if name == "" || isUpstream && isHead {
		if name, err = s.Branch(); err != nil || name == "" {
			return hash, errUnknown
		}
	}
	if isUpstream {
		if name, err = s.Upstream(name); err != nil {
			return hash, err
		}
		return s.resolveName(name)
	}
	back, err := strconv.ParseUint(selector, 10, 16) // a large number is a date
	if err != nil || name == "@" {
		return hash, errUnknown
	}
	ref, hash, err := s.findRef(name)
	if err != nil || back == 0 {
		return hash, err
	}
	moves, _ := readReflog(s.homeOf(ref) + "/logs/" + ref)
	// Versions of git differ on a log with gaps.
	if at := len(moves) - 1 - int(back); at >= 0 && moves[at].to == moves[at+1].from {
		return moves[at].to, nil
	}
	return hash, errUnknown
}

// peel follows tags.
func (s *search) peel(hash plumbing.Hash) (object, error) {
	const maxTags = 16
	for range maxTags {
		kind, err := s.kindOf(hash)
		switch {
		case errors.Is(err, errNoObject) && s.isPartialClone():
			return object{}, errUnknown
		case errors.Is(err, errNoObject):
			return object{}, errMissing
		case err != nil || kind != plumbing.TagObject:
			return object{hash: hash, kind: kind, placed: hash == emptyTree}, err
		}
		tag, err := s.object(hash)
		if err != nil {
			return object{}, err
		}
		line, _, _ := bytes.Cut(tag.data, []byte("\n"))
		hash = plumbing.NewHash(strings.TrimPrefix(string(line), "object "))
	}
	return object{}, errUnknown
}

// isPartialClone reports whether git would fetch an object that is missing.
func (r *Repository) isPartialClone() bool {
	config, err := r.config()
	for _, s := range config {
		if s.Key == "extensions.partialclone" || strings.HasSuffix(s.Key, ".promisor") {
			return true
		}
	}
	return err != nil
}
