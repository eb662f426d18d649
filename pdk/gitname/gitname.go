// Package gitname takes apart the names by which git knows its objects.
package gitname

// CutPath cuts a name such as "HEAD:src/a.go" at its colon. One between braces, as in "main@{10:30}", does not count.
func CutPath(name string) (revision, file string, found bool) {
	depth := 0
	for i, r := range name {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == ':' && depth == 0:
			return name[:i], name[i+1:], true
		}
	}
	return name, "", false
}

// A pushed tag is a target under its full name, so that a rule for branches does not allow it. AllTags stands for any number.
const (
	Tags    = "refs/tags/"
	AllTags = Tags + "*"
)
