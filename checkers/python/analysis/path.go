package analysis

import (
	"path"
	"slices"
	"strings"

	"cchost/pdk"
)

// Marks are holes that only this package knows, from a range that the ABI leaves free.
const (
	// These start an absolute path.
	workingFolder = "\U0010C000"
	homeFolder    = "\U0010C001"
	tempPath      = "\U0010C002" // a new one
	topFolder     = "\U0010C003" // "/", in a path that is resolved
	// resolved ends a path whose links have been followed: the same file, under a name that is not known.
	resolved = "\U0010C004"
	// subfolder is any of the folders that os.walk enters.
	subfolder = "\U0010C005"
	// interpreter is sys.executable.
	interpreter = "\U0010C006"
	// firstEntry and those after it are the names in each [listing].
	firstEntry = 0x10C010
	markSize   = len(resolved)
)

var roots = []string{workingFolder, homeFolder, tempPath, topFolder}

const pathClass = "pathlib.Path"

func isMark(r rune) bool { return r >= 0x10C000 }

// isShellPath reports whether a rune is a hole of the shell's that can hold slashes.
func isShellPath(r rune) bool {
	return !isMark(r) && string(r) != pdk.Any && !pdk.Within(string(r), pdk.PlainWord)
}

func hasShellPath(s string) bool { return !pdk.Known(s) && strings.ContainsFunc(s, isShellPath) }

// cutRoot parts a path from the mark that it starts with, if that is a whole folder.
func cutRoot(name string) (root, rest string) {
	top, _, _ := strings.Cut(name, "/")
	if slices.Contains(roots, top) {
		return top, name[len(top):]
	}
	return "", name
}

// names returns the paths that a value can stand for.
func (a *analyzer) names(v value) (all []string) {
	for _, x := range withoutNone(v) {
		all = append(all, a.name(x))
	}
	return all
}

func (a *analyzer) name(x atom) string {
	if x.sort == textSort || x.sort == pathSort {
		return x.text
	}
	a.look(value{x})
	switch {
	case x.sort != nameSort: // a number is a file descriptor
	case x.text == "sys.stdin":
		return "/dev/stdin"
	case x.text == "tempfile.NamedTemporaryFile().name": // like the next, it is never proved
		return tempPath
	case strings.HasSuffix(x.text, ".__file__"):
		return pdk.Any + ".py"
	}
	return pdk.Any
}

// paths makes Path objects.
func (a *analyzer) paths(names []string) (v value) {
	for _, name := range names {
		v = a.join(v, value{{sort: pathSort, text: tidy(name)}})
	}
	return v
}

// tidy spells a path as pathlib does.
func tidy(name string) string {
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	switch {
	case strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "///"):
		return "//" + strings.Join(parts, "/")
	case strings.HasPrefix(name, "/"):
		return "/" + strings.Join(parts, "/")
	case len(parts) == 0:
		return "."
	}
	return strings.Join(parts, "/")
}

// joinPath returns what os.path.join can make of two paths.
func joinPath(dir, name string) []string {
	startsWithRoot := len(name) >= markSize && slices.Contains(roots, name[:markSize])
	if dir == "" || strings.HasPrefix(name, "/") || startsWithRoot {
		return []string{name}
	}
	joined := concat(strings.TrimSuffix(dir, "/")+"/", name)
	mayBeAbsolute := strings.IndexFunc(name, isShellPath) == 0
	if mayBeAbsolute || pdk.MayBeEmpty(dir) && hasShellPath(dir) {
		return []string{joined, name}
	}
	return []string{joined}
}

func joinAll(dirs, names []string) (all []string) {
	if len(dirs)*len(names) > maxAtoms {
		return []string{pdk.Any}
	}
	for _, dir := range dirs {
		for _, name := range names {
			all = append(all, joinPath(dir, name)...)
		}
	}
	return all
}

func (a *analyzer) joinArguments(c *call) []string {
	all := []string{""}
	for _, v := range c.positional {
		all = joinAll(all, a.names(v))
	}
	if c.isOpen {
		a.look(c.more)
		return joinAll(all, []string{pdk.Any})
	}
	return all
}

// roughly is for a result that is mostly right. That will do for a script, whose text earns no allow.
func (a *analyzer) roughly(name string) string {
	if a.isScript {
		return name
	}
	return pdk.Any
}

func baseName(name string) string {
	if base := name[strings.LastIndexByte(name, '/')+1:]; pdk.Known(base) {
		return base
	}
	return pdk.Any
}

func (a *analyzer) dirName(name string) string {
	root, rest := cutRoot(name)
	base := baseName(name)
	switch dir := strings.TrimSuffix(name, base); {
	case root != "" && (rest == "" || base == ".."):
		return a.roughly(name + "/..")
	case base == pdk.Any, hasShellPath(name):
		return pdk.Any
	case strings.Trim(dir, "/") == "":
		return dir
	default:
		return strings.TrimRight(dir, "/")
	}
}

func (a *analyzer) parent(name string) string { return tidy(a.dirName(name)) }

// absolute is os.path.abspath, which removes ".." without a look at the disk.
func (a *analyzer) absolute(name string) string {
	if strings.HasPrefix(name, "//") || !pdk.Within(strings.Map(withoutMarks, name), pdk.PlainWord) {
		return pdk.Any
	}
	root, rest := cutRoot(joinPath(workingFolder, name)[0])
	cleaned := path.Clean(rest)
	if root != "" {
		cleaned = tidy(root + "/" + path.Clean("."+rest))
	}
	if strings.Contains(rest, "..") && !pdk.Known(cleaned+rest) {
		return a.roughly(cleaned)
	}
	return cleaned
}

func withoutMarks(r rune) rune {
	if isMark(r) {
		return -1
	}
	return r
}

func (a *analyzer) real(name string) string {
	if a.isScript || strings.Contains(name, "..") {
		return a.roughly(a.absolute(name))
	}
	if name = a.absolute(name); strings.HasPrefix(name, "/") {
		name = topFolder + name
	}
	return name + resolved
}

func (a *analyzer) expandUser(name string) string {
	root, _ := cutRoot(name)
	switch top, _, _ := strings.Cut(name, "/"); {
	case top == "~":
		return homeFolder + name[1:]
	case root == "" && name != "" && (name[0] == '~' || pdk.Prefix(name) == ""):
		return pdk.Any
	}
	return name
}

func (a *analyzer) withName(c *call, rename func(old, given string) string) value {
	c.forAll(a.look)
	return a.each(c.first(), func(x atom) value {
		base := baseName(x.text)
		given, isKnown := c.at(1).known(textSort)
		if !isKnown || x.sort != pathSort || base == pdk.Any {
			return a.paths([]string{pdk.Any})
		}
		return a.paths([]string{strings.TrimSuffix(x.text, base) + rename(base, given)})
	})
}

func withSuffix(base, suffix string) string {
	if strings.HasSuffix(base, ".") || strings.HasPrefix(base, "..") { // versions differ
		return pdk.Any
	}
	if dot := strings.LastIndexByte(base, '.'); dot > 0 {
		base = base[:dot]
	}
	return base + suffix
}

// respell makes a routine that turns one path into another.
func respell(result sort, change func(*analyzer, string) string) routine {
	return routine{"path", func(a *analyzer, c *call) value {
		names := a.names(c.first())
		if result == textSort {
			names = a.spellings(c.first())
		}
		for i, name := range names {
			names[i] = change(a, name)
		}
		if result == pathSort {
			return a.paths(names)
		}
		return texts(names)
	}}
}

// pathRoutines are those that compute paths.
func pathRoutines() map[string]routine {
	fixed := func(v value) routine { return routine{"", func(*analyzer, *call) value { return v }} }
	return map[string]routine{
		"pathlib.Path pathlib.PosixPath pathlib.Path.joinpath": {"...", func(a *analyzer, c *call) value { return a.paths(a.joinArguments(c)) }},
		"os.path.join": {"...", (*analyzer).joinTexts},

		"os.getcwd":                       fixed(text(workingFolder)),
		"pathlib.Path.cwd":                fixed(value{{sort: pathSort, text: workingFolder}}),
		"pathlib.Path.home":               fixed(value{{sort: pathSort, text: homeFolder}}),
		"os.path.basename":                respell(textSort, func(_ *analyzer, name string) string { return baseName(name) }),
		"os.path.dirname":                 respell(textSort, (*analyzer).dirName),
		"os.path.abspath":                 respell(textSort, (*analyzer).absolute),
		"os.path.realpath":                respell(textSort, (*analyzer).real),
		"os.path.expanduser":              respell(textSort, (*analyzer).expandUser),
		"pathlib.Path.resolve":            respell(pathSort, (*analyzer).real),
		"pathlib.Path.expanduser":         respell(pathSort, (*analyzer).expandUser),
		"pathlib.Path.absolute":           {"path", func(a *analyzer, c *call) value { return a.paths(joinAll([]string{workingFolder}, a.names(c.first()))) }},
		"os.fspath pathlib.Path.as_posix": {"path", func(a *analyzer, c *call) value { return texts(a.spellings(c.first())) }},
		"pathlib.Path.with_suffix":        {"path suffix", func(a *analyzer, c *call) value { return a.withName(c, withSuffix) }},
		"pathlib.Path.with_name": {"path name", func(a *analyzer, c *call) value {
			return a.withName(c, func(_, given string) string { return given })
		}},
	}
}

// joinTexts is os.path.join, which takes a Path by its str.
func (a *analyzer) joinTexts(c *call) value {
	spelled := &call{isOpen: c.isOpen, more: c.more}
	for _, v := range c.positional {
		spelled.positional = append(spelled.positional, texts(a.spellings(v)))
	}
	return texts(a.joinArguments(spelled))
}
