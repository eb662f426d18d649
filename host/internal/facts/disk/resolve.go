// Package disk answers questions about the file system: where a path leads,
// what a glob matches and what lies beneath a folder.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode"

	"cchost/host/internal/platform"

	"golang.org/x/text/unicode/norm"
)

// maxLinks is the kernel's own limit, so a longer chain cannot be opened either.
const maxLinks = 40

// A Place is where a path leads.
type Place struct {
	// Path is absolute, with links and ".." resolved. What does not exist is kept as written.
	Path string
	// Info is nil if nothing is there.
	Info fs.FileInfo
	// PerProcess says that the path goes through a link such as /proc/self or
	// /dev/fd, whose target depends on who asks, or through a file that could not be
	// looked at, as in a tree deeper than a path can be long. The rest of Path is as written.
	PerProcess bool
}

// IsDir reports whether a folder is there.
func (p Place) IsDir() bool { return p.Info != nil && p.Info.IsDir() }

// IsRegular reports whether a plain file is there.
func (p Place) IsRegular() bool { return p.Info != nil && p.Info.Mode().IsRegular() }

// A Resolver resolves paths for one call, looking at each file once.
// The zero value is ready to use.
type Resolver struct {
	seen map[string]lookup
	// Planned maps links that do not exist yet to their targets.
	Planned map[string]string
}

type lookup struct {
	info fs.FileInfo
	// failed says that a file may be there all the same.
	failed bool
}

// Lstat returns nil if the file is missing or out of reach.
func (r *Resolver) Lstat(name string) fs.FileInfo { return r.look(name).info }

func (r *Resolver) look(name string) lookup {
	l, ok := r.seen[name]
	if ok || r.beneathMissing(name) {
		return l
	}
	info, err := os.Lstat(name)
	l = lookup{info: info, failed: err != nil && !outOfReach(err)}
	if r.seen == nil {
		r.seen = map[string]lookup{}
	}
	r.seen[name] = l
	return l
}

// beneathMissing reports whether the nearest folder above name that was looked at is not there.
func (r *Resolver) beneathMissing(name string) bool {
	for end := strings.LastIndexByte(name, '/'); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if l, ok := r.seen[name[:end]]; ok {
			return l.info == nil && !l.failed
		}
	}
	return false
}

// outOfReach reports whether the command would meet the same error. Any other says nothing of what is there.
func outOfReach(err error) bool {
	return platform.IsAbsent(err) || os.IsPermission(err) || errors.Is(err, platform.ErrLinkLoop)
}

// Resolve follows an absolute path as the kernel would: links before "..".
func (r *Resolver) Resolve(name string) Place {
	at, rest, links := "", name, 0
	missing := 0 // how many of the last components of at do not exist
	for rest != "" {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		switch part {
		case "", ".":
			continue
		case "..":
			at, missing = at[:max(0, strings.LastIndexByte(at, '/'))], max(0, missing-1)
			continue
		}
		next := descend(name, at, part)
		target, isLink := r.Planned[next]
		if !isLink && missing == 0 {
			l := r.look(next)
			isLink = l.info != nil && l.info.Mode()&fs.ModeSymlink != 0
			dependsOnProcess := isLink && (Within(next, "/proc") || strings.HasPrefix(next, "/dev/std"))
			if l.failed || next == "/dev/fd" || dependsOnProcess {
				return Place{Path: strings.TrimSuffix(next+"/"+rest, "/"), PerProcess: true}
			}
			if isLink {
				target, _ = os.Readlink(next)
			} else if l.info == nil {
				missing = 1
			}
		} else if !isLink {
			missing++
		}
		if !isLink || links == maxLinks {
			at = next
			continue
		}
		links, rest = links+1, target+"/"+rest
		if path.IsAbs(target) {
			at, missing = "", 0
		}
	}
	if at == "" {
		at = "/"
	}
	if missing > 0 {
		return Place{Path: at}
	}
	return Place{Path: at, Info: r.Lstat(at)}
}

// descend returns dir/part. That is mostly the start of name, and then need not be made anew.
func descend(name, dir, part string) string {
	if end := len(dir) + 1 + len(part); end <= len(name) && name[len(dir)] == '/' && name[:len(dir)] == dir && name[len(dir)+1:end] == part {
		return name[:end]
	}
	return dir + "/" + part
}

// ResolveEntry is like Resolve, but does not follow a link that the path ends
// in: it finds what rm or mv would act on.
func (r *Resolver) ResolveEntry(name string) Place {
	dir, base := path.Split(name)
	if base == "" || base == "." || base == ".." {
		return r.Resolve(name)
	}
	parent := r.Resolve(dir)
	entry := Place{Path: descend(name, strings.TrimSuffix(parent.Path, "/"), base), PerProcess: parent.PerProcess}
	if parent.Info != nil {
		entry.Info = r.Lstat(entry.Path)
	}
	return entry
}

// WorkTree returns the nearest folder at or above the resolved path that has a ".git", or "".
func (r *Resolver) WorkTree(name string) string {
	for ; ; name = path.Dir(name) {
		if r.Lstat(Join(name, ".git")) != nil {
			return name
		}
		if name == path.Dir(name) {
			return ""
		}
	}
}

// Join returns name as seen from dir, keeping any "..".
func Join(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// Within reports whether the clean path name is dir or lies beneath it.
func Within(name, dir string) bool {
	endsAtSlash := dir != "" && len(name) > len(dir) && name[len(dir)] == '/'
	isBoundary := endsAtSlash || len(name) == len(dir) || dir == "/"
	return isBoundary && strings.HasPrefix(name, dir)
}

// Fold makes names equal that a case-insensitive disk takes for the same.
func Fold(name string) string {
	for i := range len(name) {
		if name[i] > unicode.MaxASCII {
			return strings.ToLower(norm.NFC.String(strings.ToUpper(name))) // so that ſ becomes s, and both forms of é are one
		}
	}
	return strings.ToLower(name)
}
