package gitstate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// pathspecs select files as git's do. Where that cannot be told, they select more.
type pathspecs struct {
	include, exclude []pathspec
	// vague says that they may select more than git would.
	vague bool
	// text is what they were read from.
	text string
}

type pathspec struct {
	// name is a file or folder, from the top. The top itself is "".
	name string
	// pattern is set if name has wildcards, or if letter case is ignored.
	pattern *regexp.Regexp
}

// pathspecs reads arguments that are given in a folder, which is "" for the top.
func (r *Repository) pathspecs(folder string, args []string) (specs pathspecs) {
	specs.text = folder + "\x00" + strings.Join(args, "\x00")
	for _, arg := range args {
		magic, name := cutMagic(arg)
		spec, exact := r.pathspec(folder, name, magic)
		specs.vague = specs.vague || !exact
		switch {
		case !slices.Contains(magic, "exclude"):
			specs.include = append(specs.include, spec)
		case exact:
			specs.exclude = append(specs.exclude, spec)
		}
	}
	return specs
}

func cutMagic(arg string) (magic []string, name string) {
	if long, ok := strings.CutPrefix(arg, ":("); ok {
		words, name, _ := strings.Cut(long, ")")
		return strings.Split(words, ","), name
	}
	short, ok := strings.CutPrefix(arg, ":")
	if !ok {
		return nil, arg
	}
	name = strings.TrimLeft(short, "/!^")
	for _, sign := range short[:len(short)-len(name)] {
		magic = append(magic, map[rune]string{'/': "top", '!': "exclude", '^': "exclude"}[sign])
	}
	return magic, strings.TrimPrefix(name, ":")
}

var knownMagic = []string{"", "top", "exclude", "icase", "glob", "literal"}

func (r *Repository) pathspec(folder, name string, magic []string) (spec pathspec, exact bool) {
	has := func(word string) bool { return slices.Contains(magic, word) }
	if slices.ContainsFunc(magic, func(word string) bool { return !slices.Contains(knownMagic, word) }) || !pdk.Within(name, pdk.RefName) {
		return pathspec{}, false
	}
	exact = pdk.Known(name)
	if !exact {
		name, _ = path.Split(pdk.Prefix(name))
	}
	// These name only a folder, or nothing at all, so they must not take a file away.
	isUnclean := name != "" && path.Clean(name) != strings.TrimSuffix(name, "/")
	isOdd := strings.HasSuffix(name, "/.") || has("top") && isUnclean
	onlyFolder := strings.HasSuffix(name, "/") && has("exclude")
	if has("top") {
		folder = ""
	}
	spec.name = path.Join("/", folder, name)[1:]
	if path.IsAbs(name) {
		place := r.files.ResolveEntry(name).Path
		if _, inside := r.relative(place); !inside {
			place = r.files.Resolve(name).Path
		}
		var inside bool
		if spec.name, inside = r.relative(place); !inside {
			return r.outside(place, exact)
		}
	}
	if onlyFolder && spec.name != "" {
		spec.name += "/"
	}
	isWild := !has("literal") && strings.ContainsAny(name, `*?[\`)
	if !isWild && !has("icase") {
		return spec, exact && !isOdd
	}
	var err error
	if spec.pattern, err = compileWildcards(spec.name, isWild, has("glob"), has("icase")); err != nil {
		return pathspec{}, false
	}
	// Git takes the working folder's own name as it is.
	mayMisreadFolder := strings.ContainsAny(folder, `*?[\`) || folder != "" && has("icase")
	return spec, exact && !isOdd && !mayMisreadFolder
}

// outside is for a path that is not in the work tree, and so selects nothing, unless it is a mere part or spelling of one that is.
func (r *Repository) outside(place string, whole bool) (spec pathspec, exact bool) {
	if disk.Within(strings.ToLower(place), strings.ToLower(r.WorkTree)) || !whole && disk.Within(r.WorkTree, place) {
		return pathspec{}, false
	}
	return pathspec{name: place}, true
}

func compileWildcards(pattern string, isWild, isGlob, foldCase bool) (*regexp.Regexp, error) {
	expression := regexp.QuoteMeta(bytewise(pattern))
	if isWild {
		expression = wildcards().ReplaceAllStringFunc(bytewise(pattern), func(part string) string { return translate(part, isGlob) })
	}
	if foldCase {
		expression = "(?i)" + expression
	}
	return regexp.Compile("(?s)^" + expression + "$")
}

var wildcards = text.Regexp(`(?s)^\*\*/|/\*\*/|/\*\*$|\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|.`)

// translate turns one wildcard or character into an expression. In a glob, only ** crosses a slash.
func translate(part string, isGlob bool) string {
	one := "."
	if isGlob {
		one = "[^/]"
	}
	switch {
	case part == "*":
		return one + "*"
	case part == "?":
		return one
	case strings.Contains(part, "**") && part[0] != '[':
		if isGlob {
			part = strings.Replace(part, "**/", "(?:**/)?", 1)
		}
		return strings.Replace(part, "**", ".*", 1)
	case part[0] == '[' && strings.Contains(part, `\`):
		return "(" // the two syntaxes differ, so this does not compile
	case part[0] == '[' && len(part) > 1:
		return strings.Replace(part[:2], "[!", "[^", 1) + part[2:]
	}
	return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
}

// bytewise makes a character of each byte, since git's wildcards count bytes.
func bytewise(name string) string {
	chars := make([]rune, len(name))
	for i := range chars {
		chars[i] = rune(name[i])
	}
	return string(chars)
}

// names reports whether the pathspec is the file, a folder above it, or a pattern that it fits.
func (p pathspec) names(file string) bool {
	isWithin := p.name == "" || file == p.name || strings.HasPrefix(file, strings.TrimSuffix(p.name, "/")+"/")
	return isWithin || p.pattern != nil && p.pattern.MatchString(bytewise(file))
}

// reaches also lets a pattern fit a folder above the file.
func (p pathspec) reaches(file string) bool {
	mayFitFolder := p.pattern != nil && strings.Contains(file, "/")
	return p.names(file) || mayFitFolder && p.reaches(path.Dir(file))
}

func (ps pathspecs) match(file string) bool {
	isIncluded := len(ps.include) == 0 || slices.ContainsFunc(ps.include, func(p pathspec) bool { return p.reaches(file) })
	return isIncluded && !slices.ContainsFunc(ps.exclude, func(p pathspec) bool { return p.names(file) })
}

// mayEnter reports whether anything beneath a folder, whose name ends in a slash, can match.
func (ps pathspecs) mayEnter(folder string) bool {
	return len(ps.include) == 0 || slices.ContainsFunc(ps.include, func(p pathspec) bool {
		return p.pattern != nil || p.names(folder) || strings.HasPrefix(p.name, folder)
	})
}

func (ps pathspecs) selectAll() bool { return len(ps.include)+len(ps.exclude) == 0 }
