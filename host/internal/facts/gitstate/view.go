package gitstate

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
	"cchost/pdk/gitname"
)

// arguments are a query's revisions and operands, looked up.
type arguments struct {
	selection
	paths []string
	// files are named after a revision that cannot be looked up.
	files []string
	// given says that there is some revision, unknown that one cannot be told, and missing that git would refuse one.
	given, unknown, missing bool
}

func (a arguments) onlyFiles() bool { return a.given && len(a.objects) == 0 && !a.missing }

func (s *search) readArguments() (args arguments, err error) {
	args.paths = slices.Clone(s.Pathspecs)
	for _, arg := range s.Revisions {
		switch err := s.readRevision(&args, arg); {
		case errors.Is(err, errMissing) && len(s.Updates) > 0: // the command may make it
			args.unknown = true
		case errors.Is(err, errMissing):
			args.given = true
		case err != nil:
			return args, err
		}
	}
	// Git can be told to pass over a missing revision, so the others still count.
	args.missing = args.given && len(args.objects) == 0 && s.View != pdk.Patches
	for i, arg := range s.Operands {
		err := errMissing
		if !startsAsPath(arg) {
			err = s.readRevision(&args, arg)
		}
		switch {
		case errors.Is(err, errMissing) && len(s.Updates) > 0 && !s.isSurelyPath(arg):
			args.unknown, args.paths = true, append(args.paths, ":/")
		case errors.Is(err, errMissing):
			args.paths = append(args.paths, s.Operands[i:]...)
			return args, nil
		case err != nil:
			return args, err
		case strings.HasPrefix(arg, ":") && args.unknown, !pdk.Within(arg, pdk.RefName): // it may be a pathspec after all
			args.paths = append(args.paths, ":/")
		}
	}
	return args, nil
}

// startsAsPath reports whether an operand can be no revision, whatever its holes hold.
func startsAsPath(arg string) bool {
	return slices.ContainsFunc([]string{"/", "./", "../", ":("}, func(start string) bool { return strings.HasPrefix(arg, start) })
}

func (s *search) isSurelyPath(arg string) bool {
	isPathspec := strings.ContainsAny(arg, "*?[") || strings.HasPrefix(arg, ":")
	return startsAsPath(arg) || isPathspec || s.files.Lstat(s.files.ResolveEntry(disk.Join(s.WorkingDir, arg)).Path) != nil
}

// readRevision adds a revision or a range. It returns errMissing for what is neither.
func (s *search) readRevision(args *arguments, arg string) error {
	file, isFile := s.singleFile(arg)
	if isFile && pdk.Known(file) && !s.matters(file) {
		args.given = true
		return nil
	}
	sel, err := s.selectArg(arg)
	switch unknown := errors.Is(err, errUnknown) && !errors.Is(err, errMissing); {
	case isFile && (unknown || len(s.Updates) > 0):
		args.files = append(args.files, file)
	case unknown:
		args.unknown = true
	case err != nil:
		return err
	default:
		args.objects, args.others = append(args.objects, sel.objects...), append(args.others, sel.others...)
	}
	args.given = true
	return nil
}

// singleFile returns the path in a revision of which nothing can be shown but that one file.
func (s *search) singleFile(arg string) (string, bool) {
	revision, file, hasPath := gitname.CutPath(arg)
	showsFolders := s.View == pdk.Files || s.View == pdk.Changes
	isOneRef := revision != "" && pdk.Within(revision, pdk.RefName) && !strings.Contains(revision, "..")
	namesFile := hasPath && isOneRef && !strings.Contains(file, ":")
	if !namesFile || showsFolders {
		return "", false
	}
	if s.isSurelyPath(arg) || s.mayBeTree(revision) {
		return "", false
	}
	return s.fromTop(file), true
}

// mayBeTree reports whether a revision may name a folder other than the top, from which its path would start.
func (s *search) mayBeTree(revision string) bool {
	if !abbreviation().MatchString(strings.TrimSuffix(revision, "^{tree}")) {
		return false
	}
	o, err := s.resolve(revision)
	return err == nil && o.kind == plumbing.TreeObject
}

func (s *search) showView(args arguments) error {
	var rest []object
	for _, o := range args.objects {
		if o.kind != plumbing.BlobObject {
			rest = append(rest, o)
		} else if err := s.showWhole(o); err != nil {
			return err
		}
	}
	switch {
	case s.View == pdk.Blobs:
		return nil
	case s.View == pdk.Patches:
		return s.showPatches(append(rest, args.others...), args.given)
	case s.View == pdk.Files && !args.given:
		return s.showTracked()
	case s.View == pdk.Files:
		return s.showTrees(rest)
	case len(rest) < len(args.objects): // a blob is compared with another, or with a file
		return errors.Join(s.showTrees(rest), s.showComparedFile(args.paths))
	}
	return s.showDiff(rest)
}

func (s *search) showComparedFile(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return s.showTracked()
}

// showTrees shows every file of some commits or folders.
func (s *search) showTrees(objects []object) error {
	for _, o := range objects {
		tree, err := s.treeOf(o)
		switch {
		case err != nil:
			return err
		case !tree.placed:
			s.paths = pathspecs{}
			return errUnknown
		case tree.name != "": // pathspecs would start at that folder
			s.paths, tree.name = pathspecs{}, tree.name+"/"
		}
		if err := s.showChanges(comparison{folder: tree.name, after: tree.hash}); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) showDiff(sides []object) (err error) {
	if len(sides) == 0 && !s.Staged {
		return s.showUnstaged()
	}
	if len(sides) == 0 {
		head, err := s.resolve("HEAD")
		if errors.Is(err, errMissing) {
			head = object{hash: emptyTree, kind: plumbing.TreeObject, placed: true}
		} else if err != nil {
			return err
		}
		sides = []object{head}
	}
	if s.MergeBase {
		if sides, err = s.fromMergeBase(sides); err != nil {
			return err
		}
	}
	trees := make([]object, len(sides))
	for i, side := range sides {
		if trees[i], err = s.treeOf(side); err != nil {
			return err
		}
	}
	last := trees[len(trees)-1]
	switch {
	case slices.ContainsFunc(trees, func(tree object) bool { return !tree.placed || tree.name != "" }):
		return s.showFolderDiff(trees)
	case len(trees) == 1:
		return s.showUncommitted(last.hash)
	}
	for _, tree := range trees {
		err = errors.Join(err, s.showChanges(comparison{"", tree.hash, last.hash}))
	}
	return err
}

// showFolderDiff covers a comparison of folders, whose files lose their paths.
func (s *search) showFolderDiff(trees []object) error {
	defer s.guessIf(true)()
	if err := s.showTrees(trees); err != nil || len(trees) > 1 {
		return err
	}
	return s.showTracked()
}

func (s *search) fromMergeBase(sides []object) ([]object, error) {
	other, err := s.resolve("HEAD")
	if len(sides) > 1 {
		other, err = sides[1], nil
	}
	if err != nil {
		return nil, err
	}
	bases, err := s.mergeBases(sides[0], other)
	if err == nil && len(bases) != 1 {
		err = errUnknown
	}
	return append(bases, sides[1:]...), err
}

func (s *search) showPatches(objects []object, given bool) error {
	if !given && !s.AllRefs {
		head, err := s.resolve("HEAD")
		if err != nil {
			return err
		}
		objects = []object{head}
	}
	var tips, excluded []plumbing.Hash
	for _, o := range objects {
		if o.kind == plumbing.CommitObject && o.excluded {
			excluded = append(excluded, o.hash)
		} else if o.kind == plumbing.CommitObject {
			tips = append(tips, o.hash)
		}
	}
	if s.AllRefs {
		refs, err := s.tips()
		if err != nil || s.replaces() {
			return errUnknown
		}
		if refs, err = s.commitsAmong(refs); err != nil {
			return err
		}
		tips = append(tips, refs...)
	}
	if s.NoWalk && len(excluded) == 0 {
		return s.showEach(tips)
	}
	limit := s.Limit
	if limit > 0 && !s.canCount(tips) {
		defer s.guessIf(true)()
		limit = 0
	}
	return s.showLog(tips, excluded, limit)
}

// canCount reports whether it can be told which commits come first.
func (s *search) canCount(tips []plumbing.Hash) bool {
	isExact := !s.Partial && !s.paths.vague
	return isExact && (len(tips) == 1 || !s.haveSameTime(tips))
}

// haveSameTime reports whether two of the commits have no order but that of git's arguments and refs.
func (s *search) haveSameTime(hashes []plumbing.Hash) bool {
	byTime := map[int64]plumbing.Hash{}
	for _, hash := range hashes {
		c, _ := s.commit(hash)
		if other, ok := byTime[c.time]; ok && other != hash {
			return true
		}
		byTime[c.time] = hash
	}
	return false
}

func (s *search) showEach(commits []plumbing.Hash) error {
	for _, hash := range commits {
		c, err := s.commit(hash)
		if err == nil {
			err = s.showPatch(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
