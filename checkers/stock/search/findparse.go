package search

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// maxNesting bounds the parentheses of an expression.
const maxNesting = 32

// A node is a part of find's expression: an operator over children, or a primary with values.
type node struct {
	word     string
	children []*node
	values   []string
	// batch says that a command ends in "{} +".
	batch bool
}

// A findSearch is find's command line, taken apart.
type findSearch struct {
	roots      []string
	expression *node
	// names holds the globs that the expression tests base names against.
	names                      []string
	maxDepth                   string
	follow, depthFirst, prunes bool
}

// The primaries of GNU and BSD, other than those that run a command. Settings are always true.
const (
	findSettings = "-d -depth -daystart -follow -ignore_readdir_race -noignore_readdir_race -maxdepth -mindepth -mount" +
		" -noleaf -nowarn -warn -regextype -xdev -true -prune"
	findActions = "-print -print0 -printf -ls -delete -fprint -fprint0 -fprintf -fls -exec -execdir -ok -okdir" +
		" -help --help -version --version"
	findWithoutValue = "-acl -empty -executable -false -nogroup -nouser -quit -readable -sparse -writable -xattr"
	findWithValue    = "-amin -anewer -atime -Bmin -Bnewer -Btime -cmin -cnewer -context -ctime -flags -fstype -gid -group" +
		" -ilname -iname -inum -ipath -iregex -iwholename -links -lname -maxdepth -mindepth -mmin -mnewer -mtime -name" +
		" -newer -path -perm -regex -regextype -samefile -size -type -uid -used -user -wholename -xattrname -xtype" +
		" -printf -fprint -fprint0 -fls -files0-from"
)

type findParser struct {
	*findSearch
	call *pdk.Call
	rest []string
}

func parseFind(c *pdk.Call) *findSearch {
	p := findParser{findSearch: &findSearch{}, call: c, rest: c.Operands}
	p.options()
	for len(p.rest) > 0 && !startsExpression(p.rest[0]) {
		p.root(p.next())
	}
	p.expression = p.list(0)
	for p.accept(")") {
		c.NotUnderstood("an unmatched )")
		p.expression = &node{word: ",", children: []*node{p.expression, p.list(0)}}
	}
	if len(p.roots) == 0 {
		p.roots = []string{"."}
	}
	return p.findSearch
}

func startsExpression(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' || is.OneOf(arg, "! (")
}

func (p *findParser) next() string {
	arg := p.rest[0]
	p.rest = p.rest[1:]
	return arg
}

func (p *findParser) at(words ...string) bool {
	return len(p.rest) > 0 && slices.Contains(words, p.rest[0])
}

func (p *findParser) accept(words ...string) bool {
	found := p.at(words...)
	if found {
		p.next()
	}
	return found
}

// options reads what comes before the starting points.
func (p *findParser) options() {
	for len(p.rest) > 0 && !p.accept("--") {
		switch arg := p.rest[0]; {
		case arg == "-f" && len(p.rest) > 1:
			p.next()
			p.root(p.rest[0])
		case len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "EHLPXdsx") == "":
			p.follow = p.follow || strings.ContainsAny(arg, "LH")
			p.depthFirst = p.depthFirst || strings.Contains(arg, "d")
		case !p.at("-O1", "-O2", "-O3"):
			return
		}
		p.next()
	}
}

func (p *findParser) root(arg string) {
	if pdk.MayBeOption(arg) {
		p.call.NotUnderstood(arg + ", which could be an action")
	}
	p.roots = append(p.roots, arg)
}

func (p *findParser) list(depth int) *node {
	n := &node{word: ",", children: []*node{p.or(depth)}}
	for p.accept(",") {
		n.children = append(n.children, p.or(depth))
	}
	if len(n.children) == 1 {
		return n.children[0]
	}
	return n
}

func (p *findParser) or(depth int) *node {
	n := &node{word: "-o", children: []*node{p.and(depth)}}
	for p.accept("-o", "-or") {
		n.children = append(n.children, p.and(depth))
	}
	return n
}

func (p *findParser) and(depth int) *node {
	n := &node{word: "-a"}
	negated := false
	for len(p.rest) > 0 && !p.at("-o", "-or", ",", ")") {
		switch {
		case p.accept("-a", "-and"):
		case p.accept("!", "-not"):
			negated = !negated
		case negated:
			n.children, negated = append(n.children, &node{word: "!", children: []*node{p.term(depth)}}), false
		default:
			n.children = append(n.children, p.term(depth))
		}
	}
	return n
}

func (p *findParser) term(depth int) *node {
	if depth >= maxNesting || !p.accept("(") {
		return p.primary()
	}
	n := p.list(depth + 1)
	if !p.accept(")") {
		p.call.NotUnderstood("an unmatched (")
	}
	return n
}

func (p *findParser) primary() *node {
	n := &node{word: p.next()}
	count := 0
	switch word := n.word; {
	case is.OneOf(word, "-exec -execdir -ok -okdir"):
		return p.command(n)
	case word == "-fprintf":
		count = 2
	case is.OneOf(word, findWithValue), len(word) == len("-newerXY") && strings.HasPrefix(word, "-newer"):
		count = 1
	case word == "-depth" && len(p.rest) > 0 && depthOf(strings.TrimLeft(p.rest[0], "+-")) > 0:
		p.next() // BSD's test of a file's depth
		return &node{}
	case is.OneOf(word, findSettings), is.OneOf(word, findActions), is.OneOf(word, findWithoutValue):
	case startsExpression(word):
		p.call.DoubtFlag(word)
		return &node{}
	default:
		// GNU and BSD refuse a path here, and bfs takes it for one more starting point.
		p.root(word)
		return &node{word: "-true"}
	}
	if len(p.rest) < count {
		p.call.NotUnderstood(n.word + " without a value")
		return &node{}
	}
	n.values, p.rest = p.rest[:count:count], p.rest[count:]
	p.note(n)
	return n
}

// note records what a primary says about the whole search.
func (p *findParser) note(n *node) {
	switch n.word {
	case "-maxdepth":
		p.maxDepth = n.values[0]
	case "-prune":
		p.prunes = true
	case "-follow":
		p.follow = true
	case "-d", "-depth", "-delete":
		p.depthFirst = true
	case "-mindepth":
		// No test, and so no -prune, applies above that depth.
		p.depthFirst = p.depthFirst || n.values[0] != "0" && n.values[0] != "1"
	case "-files0-from":
		p.call.Add(pdk.Effect{Kind: pdk.Read, Paths: n.values})
		p.call.NotUnderstood("which files the list names")
	}
	if glob, ok := n.exactName(); ok {
		p.names = append(p.names, glob)
	}
}

func (p *findParser) command(n *node) *node {
	for !p.accept(";") {
		if len(p.rest) == 0 {
			p.call.NotUnderstood(n.word + " without an end")
			break
		}
		if n.batch = len(n.values) > 0 && n.values[len(n.values)-1] == "{}" && p.accept("+"); n.batch {
			break
		}
		n.values = append(n.values, p.next())
	}
	switch {
	case len(n.values) == 0:
		p.call.NotUnderstood(n.word + " without a command")
		return &node{}
	case endsEarly(n.values):
		p.call.NotUnderstood("where the command of " + n.word + " ends")
	case n.word == "-ok":
		p.call.NotUnderstood("-ok, which asks at the terminal")
	case n.word != "-exec":
		p.call.NotUnderstood("in which folders " + n.word + " runs its command")
	}
	return n
}

// endsEarly reports whether a hole could end a nested command, so that the words after it become options.
func endsEarly(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool {
		return !pdk.Within(arg, pdk.PlainWord) && strings.TrimFunc(arg, func(r rune) bool { return pdk.IsHole(r) || strings.ContainsRune(";+{}", r) }) == ""
	})
	return at >= 0 && slices.ContainsFunc(args[at+1:], func(arg string) bool { return strings.HasPrefix(arg, "-") || pdk.MayBeOption(arg) })
}
