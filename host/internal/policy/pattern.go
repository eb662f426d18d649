package policy

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cchost/host/internal/disk"
)

// A pattern is a run of path components, in which "*" is the only wildcard.
// Letter case is ignored, as some disks ignore it.
type pattern struct {
	parts []string
	// anchored patterns start at the root; the others match in any folder.
	anchored bool
	// folder patterns cover all beneath them; the others match only files.
	folder bool
	except bool
	order  int
	// head and tail are the fixed ends of a last part with stars. They rule out most names quickly.
	head, tail string
}

// patterns decides by the match that ends deepest in a path, and then by the latest.
type patterns struct {
	byName  map[string][]*pattern
	starred []*pattern
	all     []*pattern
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

func (ps *patterns) insert(text string, except bool) {
	p := &pattern{parts: components(text), anchored: text[0] == '/', folder: strings.HasSuffix(text, "/"), except: except, order: len(ps.all)}
	if len(p.parts) == 0 {
		return
	}
	ps.all = append(ps.all, p)
	if last := p.parts[len(p.parts)-1]; strings.Contains(last, "*") {
		p.head, p.tail = last[:strings.IndexByte(last, '*')], last[strings.LastIndexByte(last, '*')+1:]
		ps.starred = append(ps.starred, p)
	} else {
		if ps.byName == nil {
			ps.byName = map[string][]*pattern{}
		}
		ps.byName[last] = append(ps.byName[last], p)
	}
}

// fold makes names equal that a case-insensitive disk takes for the same.
func fold(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		name = norm.NFC.String(strings.ToUpper(name)) // so that ſ becomes s, and both forms of é are one
	}
	return strings.ToLower(name)
}

func components(name string) []string {
	return strings.FieldsFunc(fold(name), func(r rune) bool { return r == '/' })
}

func (p *pattern) endsAt(parts []string) bool {
	start := len(parts) - len(p.parts)
	if start < 0 || p.anchored && start > 0 {
		return false
	}
	for i, part := range slices.Backward(p.parts) {
		if !disk.MatchStars(part, parts[start+i]) {
			return false
		}
	}
	return true
}

// deciding returns the pattern that covers a clean path, or nil.
func (ps *patterns) deciding(name string, isDir bool) *pattern {
	parts := components(name)
	for end := len(parts); end > 0; end-- {
		var best *pattern
		isFile := end == len(parts) && !isDir
		for _, candidates := range [][]*pattern{ps.byName[parts[end-1]], ps.starred} {
			for _, p := range candidates {
				if (p.folder || isFile) && (best == nil || p.order > best.order) && p.endsAt(parts[:end]) {
					best = p
				}
			}
		}
		// An exception for a file's name alone does not open a folder such as .ssh, but for public keys.
		if best != nil && best.except && !best.folder && len(best.parts) == 1 && best.parts[0] != "*.pub" {
			continue
		}
		if best != nil && !best.except {
			return best
		} else if best != nil {
			return nil
		}
	}
	return nil
}

func (ps *patterns) match(name string, isDir bool) bool { return ps.deciding(name, isDir) != nil }

// notable reports whether a file of that folded name can match.
func (ps *patterns) notable(name string) bool {
	return ps.byName[name] != nil || slices.ContainsFunc(ps.starred, func(p *pattern) bool {
		return !p.except && strings.HasPrefix(name, p.head) && strings.HasSuffix(name, p.tail) && disk.MatchStars(p.parts[len(p.parts)-1], name)
	})
}

// mayName reports whether a name with stars for its unknown parts can be a part of a pattern.
func (ps *patterns) mayName(glob string) bool {
	glob = fold(glob)
	head, _, _ := strings.Cut(glob, "*")
	tail := glob[strings.LastIndexByte(glob, '*')+1:]
	return slices.ContainsFunc(ps.all, func(p *pattern) bool {
		return !p.except && !p.anchored && slices.ContainsFunc(p.parts, func(part string) bool {
			start, _, starred := strings.Cut(part, "*")
			if !starred {
				return disk.MatchStars(glob, part)
			}
			end := part[strings.LastIndexByte(part, '*')+1:]
			return start != "" && strings.HasPrefix(head, start) && (strings.HasSuffix(end, tail) || strings.HasSuffix(tail, end))
		})
	})
}
