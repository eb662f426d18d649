package zone

import (
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/secrets"
)

// A pattern is a run of path components, in which "*" is the only wildcard.
// Letter case is ignored, as some disks ignore it.
type pattern struct {
	// text is as it was written, and parts are folded.
	text  string
	parts []string
	// anchored patterns start at the root; the others match in any folder.
	anchored bool
	// folder patterns cover all beneath them; the others match only files.
	folder bool
	except bool
	// mixed patterns match only a file that holds a credential.
	mixed bool
	order int
}

// A starredPattern has stars in its last part. That part's first and last byte rule out most names without a look at the pattern.
type starredPattern struct {
	*pattern
	first, last byte
}

func (p starredPattern) mayEndIn(name string) bool {
	fits := func(want, got byte) bool { return want == '*' || want == got }
	return fits(p.first, name[0]) && fits(p.last, name[len(name)-1])
}

// patterns decides by the match that ends deepest in a path, and then by the latest.
type patterns struct {
	all []*pattern
	// coverBackups says that a file's or folder's backup matches as its original does.
	coverBackups bool
	// By their last part: those without stars, and the others, which are few for a folder.
	byName                       map[string][]*pattern
	starredFiles, starredFolders []starredPattern
}

func (ps *patterns) add(text string, homes []string) {
	text, except := strings.CutPrefix(text, "!")
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		for _, home := range homes {
			ps.insert(home+"/"+rest, except)
		}
		return
	}
	ps.insert(text, except)
}

func (ps *patterns) insert(text string, except bool) *pattern {
	p := &pattern{text: text, parts: components(text), anchored: text[0] == '/', folder: strings.HasSuffix(text, "/"), except: except, order: len(ps.all)}
	if len(p.parts) == 0 {
		return p
	}
	ps.all = append(ps.all, p)
	last := p.parts[len(p.parts)-1]
	switch starred := (starredPattern{p, last[0], last[len(last)-1]}); {
	case strings.Contains(last, "*") && p.folder:
		ps.starredFolders = append(ps.starredFolders, starred)
	case strings.Contains(last, "*"):
		ps.starredFiles = append(ps.starredFiles, starred)
	default:
		if ps.byName == nil {
			ps.byName = map[string][]*pattern{}
		}
		ps.byName[last] = append(ps.byName[last], p)
	}
	return p
}

func components(name string) []string {
	return strings.FieldsFunc(disk.Fold(name), func(r rune) bool { return r == '/' })
}

// cutLast splits a path at its last slash.
func cutLast(name string) (dir, last string) {
	slash := strings.LastIndexByte(name, '/')
	return name[:max(0, slash)], name[slash+1:]
}

// ends reports whether the folded, clean path ends in the pattern.
func (p *pattern) ends(name string) bool {
	for _, part := range slices.Backward(p.parts) {
		var last string
		if name, last = cutLast(name); last == "" || !disk.MatchStars(part, last) {
			return false
		}
	}
	return !p.anchored || name == ""
}

// latest returns the last pattern that a folded, clean path ends in, or nil.
func (ps *patterns) latest(name string, isFile bool) (best *pattern) {
	_, last := cutLast(name)
	if last == "" {
		return nil
	}
	consider := func(p *pattern) {
		isLater := best == nil || p.order > best.order
		if (p.folder || isFile) && isLater && p.ends(name) {
			best = p
		}
	}
	for _, p := range ps.byName[last] {
		consider(p)
	}
	starred := [][]starredPattern{ps.starredFolders, nil}
	if isFile {
		starred[1] = ps.starredFiles
	}
	for _, list := range starred {
		for _, p := range list {
			if p.mayEndIn(last) {
				consider(p.pattern)
			}
		}
	}
	return best
}

// deciding returns the pattern that covers a clean path, or nil.
func (ps *patterns) deciding(file string, isDir bool) *pattern {
	if len(ps.all) == 0 {
		return nil
	}
	isFile := !isDir
	for name := disk.Fold(file); name != ""; name, _ = cutLast(name) {
		p := ps.latest(name, isFile)
		for original := name; p == nil && ps.coverBackups && original != ""; {
			original = secrets.OriginalOf(original)
			p = ps.latest(original, isFile)
		}
		switch {
		case p == nil, p.mixed && !holdsCredential(file):
		case !p.except:
			return p
		// An exception for a file's name alone does not open a folder such as .ssh, but for public keys.
		case p.folder || len(p.parts) > 1 || p.parts[0] == "*.pub":
			return nil
		}
		isFile = false
	}
	return nil
}

func (ps *patterns) match(name string, isDir bool) bool { return ps.deciding(name, isDir) != nil }

// notable reports whether a file or folder of that folded name can match.
func (ps *patterns) notable(name string, isDir bool) bool {
	fits := func(p starredPattern) bool {
		return p.mayEndIn(name) && !p.except && disk.MatchStars(p.parts[len(p.parts)-1], name)
	}
	fitsFolder := ps.byName[name] != nil || slices.ContainsFunc(ps.starredFolders, fits)
	return fitsFolder || !isDir && slices.ContainsFunc(ps.starredFiles, fits)
}

// mayName reports whether a name with stars for its unknown parts can be a part of a pattern.
func (ps *patterns) mayName(glob string) bool {
	glob = disk.Fold(glob)
	head, _, _ := strings.Cut(glob, "*")
	tail := glob[strings.LastIndexByte(glob, '*')+1:]
	return slices.ContainsFunc(ps.all, func(p *pattern) bool {
		goesByName := !p.except && !p.mixed && !p.anchored
		return goesByName && slices.ContainsFunc(p.parts, func(part string) bool {
			start, _, starred := strings.Cut(part, "*")
			if !starred {
				return disk.MatchStars(glob, part)
			}
			end := part[strings.LastIndexByte(part, '*')+1:]
			return start != "" && strings.HasPrefix(head, start) && disk.EndsAgree(end, tail)
		})
	})
}
