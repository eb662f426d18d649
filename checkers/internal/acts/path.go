package acts

import (
	"path"
	"strings"

	"cchost/pdk"
)

// Runes that stand for parts of a path which the code gets from its surroundings. Unlike holes, the host never sees them.
const (
	// AnyName is a part of one name, which as a whole is neither empty nor "." nor "..".
	AnyName = "\U000F0000"
	// AnyDepth is any number of folders. A slash and a name always follow it.
	AnyDepth = "\U000F0001"
	// Here is the working folder, and Home the user's.
	Here = "\U000F0002"
	Home = "\U000F0003"

	wildcards = AnyName + AnyDepth + Here + Home
)

// IsWildcard reports whether r is one of those runes.
func IsWildcard(r rune) bool { return r >= 0xF0000 && strings.ContainsRune(wildcards, r) }

// Known reports whether s has neither holes nor wildcards.
func Known(s string) bool {
	return pdk.Known(s) && (strings.IndexByte(s, wildcards[0]) < 0 || !strings.ContainsAny(s, wildcards))
}

// FoldWildcards gives all the depths of a recursive walk one spelling.
func FoldWildcards(s string) string {
	s = strings.ReplaceAll(s, "/"+AnyName+"/"+AnyName, "/"+AnyDepth+"/"+AnyName)
	if rest, found := strings.CutPrefix(s, AnyName+"/"+AnyName); found {
		s = AnyDepth + "/" + AnyName + rest
	}
	return strings.ReplaceAll(s, AnyDepth+"/"+AnyDepth, AnyDepth)
}

// Clean resolves ".." by the text alone, as the libraries of most languages do.
func Clean(name string) string {
	root, rest, _ := strings.Cut(name, "/")
	if root != Here && root != Home {
		root, rest = "", name
	}
	switch {
	case strings.ContainsAny(rest, Here+Home), strings.Contains(rest, "..") && !Known(rest):
		return pdk.Any
	case !pdk.Within(rest, pdk.RefName): // a hole may hold "..", so the host must not take it for the same path
		return strings.Map(forgetHole, name)
	case root != "":
		return strings.TrimSuffix(root+"/"+FoldWildcards(path.Clean("./"+rest)), "/.")
	}
	return FoldWildcards(path.Clean(name))
}

func forgetHole(r rune) rune {
	if pdk.IsHole(r) {
		return rune(pdk.NewHole(pdk.AnyText, 0))
	}
	return r
}

// A place is a path in the host's terms.
type place struct {
	path   string
	inHome bool
	tree   *pdk.Filter
	// exact is false if the path is only a likely one.
	exact bool
}

// locate returns false if it knows nothing of use about a path.
func locate(name string) (p place, ok bool) {
	switch root, rest, _ := strings.Cut(name, "/"); root {
	case Here:
		name = "./" + rest
	case Home:
		name, p.inHome = "./"+rest, true
	}
	p.exact = !strings.Contains(name, pdk.Any)
	if strings.HasPrefix(name, pdk.Any) { // its end may still name a secret
		_, name, _ = strings.Cut(name[strings.LastIndex(name, pdk.Any):], "/")
	}
	if name == "" || strings.ContainsAny(name, Here+Home+"\x00") {
		return p, false
	}
	p.path = strings.ReplaceAll(name, pdk.Any, "…")
	first := strings.IndexAny(p.path, AnyName+AnyDepth)
	if first < 0 {
		return p, true
	}
	folder, beneath := path.Split(p.path[:first])
	beneath += p.path[first:]
	if p.path = folder; folder == "" {
		p.path = "."
	}
	p.tree = &pdk.Filter{Include: []string{strings.ReplaceAll(path.Base(beneath), AnyName, "*")}, Follow: true}
	if !strings.Contains(beneath, AnyDepth) {
		p.tree.Depth = strings.Count(beneath, "/") + 1
	}
	staysBeneath := !strings.Contains(beneath, "..") && path.Clean(beneath) == beneath && pdk.Known(beneath)
	return p, staysBeneath
}
