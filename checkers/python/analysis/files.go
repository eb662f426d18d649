package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

// fileRoutines are those that can be proved, although they touch files or the environment.
func fileRoutines() map[string]routine {
	lists := routine{"path", onFiles(pdk.Effect{Kind: pdk.List})}
	return map[string]routine{
		"open io.open pathlib.Path.open": {"file mode buffering encoding errors newline", (*analyzer).open},
		"gzip.open":                      {"filename mode compresslevel encoding errors newline", (*analyzer).open},
		"os.getenv":                      {"key default", (*analyzer).getenvOr},
		"ast.parse compile":              {"source filename mode", (*analyzer).parseSource},

		"pathlib.Path.read_text pathlib.Path.read_bytes":   {"path encoding errors newline", onFiles(reading)},
		"pathlib.Path.write_text pathlib.Path.write_bytes": {"path data encoding errors newline", onFiles(writing)},
		"pathlib.Path.mkdir":                               {"path ... parents exist_ok", (*analyzer).create},
		"os.mkdir os.makedirs":                             {"name ... exist_ok", (*analyzer).create},
		"pathlib.Path.touch":                               {"path ... exist_ok", (*analyzer).create},

		"os.path.exists os.path.lexists os.path.isfile os.path.isdir os.path.islink os.path.getsize os.path.getmtime": lists,
		"os.path.getctime os.stat os.lstat os.readlink pathlib.Path.exists pathlib.Path.is_file pathlib.Path.is_dir":  lists,
		"pathlib.Path.is_symlink pathlib.Path.stat pathlib.Path.lstat os.path.getatime":                               lists,
		"os.access": {"path mode", lists.run},

		xmlTree: {"source", (*analyzer).parseXML},
		xmlTree + "().getroot " + xmlTree + "().iter " + xmlTree + "().find " + xmlTree + "().findall": {"...", escapeArguments},

		"glob.glob glob.iglob":                   {"pathname recursive include_hidden", (*analyzer).glob},
		"pathlib.Path.glob pathlib.Path.iterdir": globBeneath(""),
		"pathlib.Path.rglob":                     globBeneath("**/"),
		"os.listdir":                             {"path", (*analyzer).listFolder},
		"os.scandir":                             {"path", func(a *analyzer, c *call) value { return a.look(a.listFolder(c)) }},
		"os.walk":                                {"top topdown", (*analyzer).walkTree},
	}
}

var (
	reading = pdk.Effect{Kind: pdk.Read, AsData: true}
	writing = pdk.Effect{Kind: pdk.Write}
)

// onFiles makes a function that has an effect on its first argument.
func onFiles(e pdk.Effect) func(*analyzer, *call) value {
	return func(a *analyzer, c *call) value {
		a.touchAll(e, c.first())
		return c.forAll(a.look)
	}
}

func (a *analyzer) open(c *call) value {
	if file, _ := c.first().known(literalSort); file == "0" && !c.has("mode") { // standard input
		return c.forAll(a.look)
	}
	for _, mode := range a.spellings(c.arg("mode", text("r"))) {
		if !pdk.Known(mode) {
			a.unproved("a computed mode")
		}
		changes := strings.ContainsAny(mode, "wax+")
		if changes {
			a.touchAll(writing, c.first())
		}
		if !changes || strings.Contains(mode, "+") {
			a.touchAll(reading, c.first())
		}
	}
	return c.forAll(a.look)
}

// parseSource minds that an error quotes its line from the file that is named.
func (a *analyzer) parseSource(c *call) value {
	for _, name := range a.names(c.arg("filename", nil)) {
		a.touch(reading, name)
		if base := baseName(name); pdk.Known(base) { // it is sought along sys.path too
			a.touch(reading, base)
		}
	}
	return c.forAll(a.escape)
}

const xmlTree = "xml.etree.ElementTree.parse"

// parseXML returns no data, since a tree's "write" takes a file's name.
func (a *analyzer) parseXML(c *call) value {
	a.touchAll(reading, c.first())
	return named(xmlTree + "()")
}

func escapeArguments(a *analyzer, c *call) value { return c.forAll(a.escape) }

// create makes a folder or an empty file.
func (a *analyzer) create(c *call) value {
	if len(c.positional) > 1 {
		a.unproved("permissions")
	}
	for _, name := range a.names(c.first()) {
		if strings.Contains(name, "..") { // each folder on the way is made too
			a.unproved("a new path with ..")
		}
		a.touch(pdk.Effect{Kind: pdk.Write, How: pdk.Create}, name)
	}
	return none
}

func (a *analyzer) touchAll(e pdk.Effect, v value) {
	for _, name := range a.names(v) {
		a.touch(e, name)
	}
}

// touch reports an effect on a path.
func (a *analyzer) touch(e pdk.Effect, name string) {
	if root, _ := cutRoot(name); name == "" || root == tempPath && !strings.Contains(name, "..") {
		return
	}
	before, l, isListed := a.cutEntry(strings.TrimSuffix(name, resolved))
	if isListed && a.touchListed(e, before, l) {
		return
	}
	if l, found := a.listingAround(strings.TrimSuffix(name, resolved)); found && e.Kind == pdk.Read && a.touchListed(e, l.dir, l) {
		return
	}
	isCovered := false
	switch name = a.locate(name); e.Kind {
	case pdk.List: // the names of any file may be known
		isCovered = a.log.List(name) || a.listAnything()
	case pdk.Read:
		isCovered = a.log.Read(name)
	case pdk.Write:
		isCovered = a.log.Write(name, e.How)
	default:
		a.log.Delete(name, e.Tree != nil || isListed)
	}
	if !isCovered {
		a.unproved("a computed path")
	}
	if hasKnownType := isListed && l.include != "*"; !isCovered && !hasKnownType {
		a.doubtFile(e, name)
	}
}

// doubtFile keeps inline code from being a task if it opens what could be any file, as far as the end of the name tells.
func (a *analyzer) doubtFile(e pdk.Effect, name string) {
	last := strings.LastIndex(name, pdk.Any)
	opens := e.Kind == pdk.Read || e.Kind == pdk.Write && e.How != pdk.Create
	if opens && !a.isScript && last >= 0 && !strings.ContainsAny(name[last:], "./") {
		a.log.Add(pdk.Any, pdk.Effect{Kind: e.Kind, Paths: []string{pdk.Any}})
	}
}

func (a *analyzer) listAnything() bool {
	a.log.Add(pdk.Any, pdk.Effect{Kind: pdk.List, Paths: []string{pdk.Any}})
	return true
}

// touchListed reports an effect on the names of a listing, if they are put after the folder in which they were found.
func (a *analyzer) touchListed(e pdk.Effect, before string, l listing) bool {
	if l.isWalk {
		before = strings.TrimSuffix(before, subfolder+"/")
	}
	plain := func(dir string) string { return tidy(a.locate(cmp.Or(dir, "."))) }
	dir, isFolder := plain(l.dir), before == "" || strings.HasSuffix(before, "/")
	if !isFolder || strings.ContainsAny(dir, pdk.Any+acts.Here+acts.Home+"\x00") || plain(before) != dir {
		return false
	}
	if e.Kind == pdk.Write && (l.isWalk || !pdk.Known(dir)) {
		a.unproved("a write to a name that may be from another folder")
	}
	filter := pdk.Filter{Depth: l.depth, SkipHidden: l.skipHidden, Follow: e.Kind != pdk.Delete, Partial: e.Tree == nil}
	if l.include != "*" {
		filter.Include = []string{l.include}
	}
	switch {
	case e.Kind == pdk.List:
		filter = pdk.Filter{}
	case a.isScript && (l.include == "*" || e.Kind == pdk.Delete): // most likely it has tests that are not followed
		return true
	}
	e.Paths, e.Tree = []string{dir}, &filter
	a.log.Add(fmt.Sprint(dir, filter), e)
	return true
}

// unmarked gives a text the wildcards of package acts for its marks.
func unmarked(s string) string {
	if pdk.Known(s) {
		return s
	}
	s = strings.TrimSuffix(strings.ReplaceAll(s, resolved+"/", "/"), resolved)
	s = strings.TrimPrefix(s, topFolder)
	return strings.Map(func(r rune) rune {
		if isMark(r) {
			return rune(pdk.NewHole(pdk.AnyText, 0))
		}
		return r
	}, startMarks.Replace(s))
}

// asCommand is unmarked for a word or the text of a command.
func asCommand(s string) string { return unmarked(strings.ReplaceAll(s, interpreter, "python3")) }

var startMarks = strings.NewReplacer(workingFolder, acts.Here, homeFolder, acts.Home, tempPath, "/tmp/"+pdk.Token)

// locate returns a path as seen from the folder in which the interpreter has started.
func (a *analyzer) locate(name string) string {
	name = unmarked(name)
	if name == acts.Here || strings.HasPrefix(name, acts.Here+"/") {
		name = "." + name[len(acts.Here):]
	}
	if strings.HasPrefix(name, acts.Home) || name == "" {
		return name
	}
	return pdk.Join(a.dir, name)
}
