package analysis

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cchost/checkers/python/syntax"
	"cchost/pdk"
)

// A listing is the names that a glob or a walk finds beneath a folder.
type listing struct {
	dir string
	// include is the pattern that the last part of each name fits.
	include    string
	depth      int
	skipHidden bool
	// isWalk says that the names come apart from their folders.
	isWalk bool
}

const maxListings = 1000

// entry returns the mark for a listing's names.
func (a *analyzer) entry(l listing) string {
	if !slices.Contains(a.listings, l) {
		if len(a.listings) == maxListings {
			return pdk.Any
		}
		a.listings = append(a.listings, l)
	}
	return string(rune(firstEntry + slices.Index(a.listings, l)))
}

// cutEntry parts a path from the mark of a listing at its end.
func (a *analyzer) cutEntry(name string) (before string, l listing, found bool) {
	last, size := utf8.DecodeLastRuneInString(name)
	if index := int(last - firstEntry); index >= 0 && index < len(a.listings) {
		return name[:len(name)-size], a.listings[index], true
	}
	return name, listing{}, false
}

// listingAround returns one that holds a path which goes on beneath a listed name, as in packages/*/package.json.
func (a *analyzer) listingAround(name string) (around listing, found bool) {
	isBounded, parts := true, strings.Split(name, "/")
	for i, part := range parts {
		before, l, isEntry := a.cutEntry(part)
		switch {
		case isEntry && before == "":
		case part == subfolder:
			l = listing{include: "*"}
		case !found:
			around.dir += part + "/"
			continue
		case !pdk.Known(part) || strings.Trim(part, ".") == "":
			return listing{}, false
		default:
			l = listing{include: part, depth: 1}
		}
		// A name alone is from another folder than the one before it, and an empty one would make the path absolute.
		mayBeEmpty := isEntry && l.depth == 0 && l.include == "*"
		if !found && i == len(parts)-1 || i == 0 && mayBeEmpty {
			return listing{}, false
		}
		found, isBounded = true, isBounded && l.depth > 0
		around.include, around.depth = l.include, around.depth+l.depth
	}
	if !isBounded {
		around.depth = 0
	}
	return around, found
}

// list reports a listing, and returns the mark for its names.
func (a *analyzer) list(l listing) string {
	mark := a.entry(l)
	a.touch(pdk.Effect{Kind: pdk.List}, joinPath(l.dir, mark)[0])
	return mark
}

// matches returns the path that stands for those that fit a pattern, from a folder that is taken as it is written.
func (a *analyzer) matches(folder, pattern string, skipHidden bool) string {
	root, rest := cutRoot(pattern)
	wild := strings.IndexAny(rest, "*?[")
	if !pdk.Within(rest, pdk.PlainWord) || wild >= 0 && strings.Contains(rest[wild:], "..") {
		a.touch(pdk.Effect{Kind: pdk.List}, pdk.Any)
		return pdk.Any
	}
	if wild < 0 {
		a.touch(pdk.Effect{Kind: pdk.List}, folder+pattern)
		return folder + pattern
	}
	start := strings.LastIndexByte(rest[:wild], '/') + 1
	parts := strings.Split(rest[start:], "/")
	l := listing{dir: folder + root + rest[:start], include: parts[len(parts)-1], depth: len(parts)}
	l.skipHidden = skipHidden && !slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, ".") })
	if strings.Contains(rest, "**") {
		l.depth = 0
	}
	if strings.Trim(l.include, ".*") == "" && l.include != ".*" || !pdk.Known(l.include) {
		l.include = "*"
	}
	return l.dir + a.list(l)
}

func (a *analyzer) glob(c *call) value {
	var found []string
	for _, pattern := range a.spellings(c.first()) {
		found = append(found, a.matches("", pattern, !c.has("include_hidden")))
	}
	return a.bag(c.node, texts(found))
}

// globBeneath makes the routine for a method of Path, whose patterns have the given start.
func globBeneath(start string) routine {
	return routine{"path pattern", func(a *analyzer, c *call) value {
		var found value
		for _, dir := range a.names(c.first()) {
			for _, pattern := range a.spellings(c.arg("pattern", text("*"))) {
				found = a.join(found, a.paths([]string{a.matches(folderOf(dir), start+pattern, false)}))
			}
		}
		return a.bag(c.node, found)
	}}
}

func folderOf(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

func (a *analyzer) listFolder(c *call) value {
	dirs := a.each(c.arg("path", none), func(x atom) value {
		if x == none[0] {
			return text(".")
		}
		return value{x}
	})
	var found []string
	for _, dir := range a.names(dirs) {
		found = append(found, a.list(listing{dir: dir, include: "*", depth: 1}))
	}
	return a.bag(c.node, texts(found))
}

// walkTree is os.walk. It enters the folders that the code leaves in, or puts into, the list that it is given.
func (a *analyzer) walkTree(c *call) value {
	var tops, names []string
	for _, dir := range a.spellings(c.first()) {
		tops = append(tops, folderOf(dir)+subfolder)
		names = append(names, a.list(listing{dir: dir, include: "*", isWalk: true}))
	}
	folders := a.boxAt(c.node, "folders")
	a.store(folders, texts(names), nil)
	if slices.ContainsFunc(folders.items, func(x atom) bool { return !a.isWalkedName(x) }) {
		a.touch(pdk.Effect{Kind: pdk.List}, pdk.Any)
		tops = append(tops, pdk.Any)
	}
	files := a.boxAt(c.node, "files")
	a.store(files, texts(names), nil)
	return a.bag(c.node, a.row(c.node, texts(tops), folders.value(), files.value()))
}

func (a *analyzer) isWalkedName(x atom) bool {
	before, l, found := a.cutEntry(x.text)
	return found && before == "" && l.isWalk
}

// A narrowing is a variable's value from before a test told more of it.
type narrowing struct {
	variable *variable
	wider    value
}

// narrow uses a test such as name.endswith(".py"), which has had the given outcome, to tell which files of a listing are meant.
func (a *analyzer) narrow(test *syntax.Node, outcome bool) {
	switch {
	case test.Kind == syntax.Unary && test.Text == "not":
		a.narrow(test.Kids[0], !outcome)
	case test.Kind == syntax.Logic && (test.Text == "and") == outcome:
		for _, operand := range test.Kids {
			a.narrow(operand, outcome)
		}
	case test.Kind == syntax.Call && outcome && isAttribute(test.Kids[0], "endswith") && len(test.Kids) == 2:
		a.narrowTo(test.Kids[0].Kids[0], test.Kids[1])
	case test.Kind == syntax.Compare && isAttribute(test.Kids[0], "suffix"):
		isEqual := outcome && test.Text == "==" || !outcome && test.Text == "!="
		isAmong := outcome && test.Text == "in" || !outcome && test.Text == "not in"
		if isEqual || isAmong && test.Kids[1].Kind != syntax.String {
			a.narrowTo(test.Kids[0].Kids[0], test.Kids[1])
		}
	}
}

func isAttribute(n *syntax.Node, name string) bool {
	return n.Kind == syntax.Attribute && n.Text == name
}

// narrowTo takes a literal ending, or a collection of them.
func (a *analyzer) narrowTo(subject, endings *syntax.Node) {
	choices := []*syntax.Node{endings}
	if endings.Kind == syntax.Tuple || endings.Kind == syntax.List || endings.Kind == syntax.Set {
		choices = endings.Kids
	}
	isUnfit := func(n *syntax.Node) bool {
		return n.Kind != syntax.String || !pdk.Known(n.Text) || strings.ContainsAny(n.Text, "/*?[") || strings.Trim(n.Text, ".") == ""
	}
	v, isInStep := a.scope.find(subject.Text)
	if subject.Kind != syntax.Name || !isInStep || slices.ContainsFunc(choices, isUnfit) {
		return
	}
	a.narrowed = append(a.narrowed, narrowing{v, v.last})
	v.last = a.each(v.last, func(x atom) (narrower value) {
		before, l, found := a.cutEntry(x.text)
		if !found || l.include != "*" || before != "" && !strings.HasSuffix(before, "/") {
			return value{x}
		}
		for _, ending := range choices {
			l.include = "*" + ending.Text
			narrower = append(narrower, atom{sort: x.sort, text: before + a.entry(l)})
		}
		return narrower
	})
}

// widenFrom ends the narrowings since there were so many.
func (a *analyzer) widenFrom(mark int) {
	for _, n := range a.narrowed[mark:] {
		n.variable.last = a.join(n.variable.last, n.wider)
	}
	a.narrowed = a.narrowed[:mark]
}
