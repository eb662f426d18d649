package search

import (
	"slices"
	"strings"

	"cchost/checkers/internal/settings"
	"cchost/pdk"
	"cchost/pdk/widen"
)

// ripgrepSelecting lists the options that leave a list of file names as it is.
var ripgrepSelecting = []string{
	"--files", "-l", "--files-without-match", "-0", "-e", "-f", "-F", "-P", "-i", "-s", "-S", "-w", "-x", "-v", "-U", "-a",
	"-n", "-N", "-m", "-g", "--iglob", "-t", "-T", "-d", "-L", "-u", "--hidden", "--no-ignore", "--no-ignore-vcs",
	"--no-messages", "--no-config", "--no-heading", "--max-filesize", "--sort", "--sortr",
}

// ripgrepTypes holds globs that cover the commonest of ripgrep's file types.
var ripgrepTypes = map[string]string{
	"c": "*.c *.h *.in *.cats", "cpp": "*.c *.h *.cc *.hh *.cpp *.hpp *.cxx *.hxx *.inl *.in",
	"cs": "*.cs", "csharp": "*.cs", "css": "*.css *.scss", "dart": "*.dart", "go": "*.go", "html": "*.htm *.html *.ejs",
	"java": "*.java *.jsp *.jspx *.properties", "js": "*.js *.jsx *.cjs *.mjs *.vue", "json": "*.json *.sarif composer.lock",
	"kotlin": "*.kt *.kts", "lua": "*.lua", "markdown": markdownGlobs, "md": markdownGlobs, "php": "*.php* *.pht *.phtml",
	"py": "*.py *.pyi", "python": "*.py *.pyi", "ruby": "*.rb *.rbw *.rake *.gemspec .irbrc Gemfile Rakefile config.ru",
	"rust": "*.rs", "sql": "*.sql *.psql", "swift": "*.swift", "toml": "*.toml Cargo.lock", "ts": typescriptGlobs,
	"txt": "*.txt", "typescript": typescriptGlobs, "yaml": "*.yaml *.yml",
}

const (
	markdownGlobs   = "*.md *.mdx *.markdown *.mdown *.mdwn *.mkd *.mkdn"
	typescriptGlobs = "*.ts *.tsx *.cts *.mts"
)

func ripgrep(c *pdk.Call) {
	// With no path it searches standard input if that is a pipe, and else the folder.
	q, patterns := newQuery(c, ripgrepFilter(c))
	// A later --json overrides the other modes.
	onlyNames := !c.Has("--json")
	q.quiet = onlyNames && c.Has("-l", "--files-without-match", "-c", "--count-matches", "-q")
	if !c.Has("-f", "-v", "-U", "--passthru", "--null-data", "-z", "-E", "--pre") {
		d := widen.Extended
		if c.Has("-F") {
			d = widen.Fixed
		}
		q.match = widen.Patterns(patterns, d, c.Has("-i") || slices.ContainsFunc(patterns, foldsWhenSmart))
	}
	if onlyNames && c.Has("--files") {
		c.Add(pdk.Effect{Kind: pdk.List, Paths: q.paths})
	} else {
		q.report(c)
	}
	if c.Has("--files", "-l", "--files-without-match") && c.Only(ripgrepSelecting...) && q.searchesFiles() {
		q.printNames(c)
	}
}

// foldsWhenSmart reports whether smart case, which many users configure, could
// ignore the pattern's case. A capital after a backslash does not count.
func foldsWhenSmart(pattern string) bool {
	for i := range len(pattern) {
		isEscaped := i > 0 && pattern[i-1] == '\\'
		if 'A' <= pattern[i] && pattern[i] <= 'Z' && !isEscaped {
			return false
		}
	}
	return true
}

func ripgrepFilter(c *pdk.Call) *pdk.Filter {
	unrestricted := len(c.Values("-u"))
	// With only some ignore files off, the others can still bring dot files back.
	mixed := c.Has("--no-ignore-vcs", "--no-ignore-parent", "--ignore-file")
	filter := &pdk.Filter{
		SkipIgnored: !mixed && unrestricted == 0 && !c.Has("--no-ignore"),
		SkipHidden:  !mixed && unrestricted < 2 && !c.Has("--hidden"),
		Follow:      c.Has("-L"),
		Depth:       depthOf(c.Value("-d")),
	}
	// A type or a glob that names a dot file brings it back, and a glob an ignored file too.
	if types := c.Values("-t"); len(types) > 0 {
		filter.SkipHidden = false
		if !c.Has("--type-add") {
			filter.Include = globsOfTypes(types)
		}
	}
	var include []string
	for _, glob := range slices.Concat(c.Values("-g"), c.Values("--iglob")) {
		if pattern, negated := strings.CutPrefix(glob, "!"); negated {
			exclude(filter, pattern)
			continue
		}
		// The last glob that matches wins.
		filter.Exclude, filter.Prune = nil, nil
		for _, choice := range expandBraces(strings.TrimSpace(glob)) {
			include = append(include, choice[strings.LastIndexByte(choice, '/')+1:])
		}
		// A comment is no glob, and a set of characters can hide a slash.
		if strings.HasPrefix(glob, "#") || strings.Contains(glob, "[") || !pdk.Known(glob) {
			include = append(include, "*")
		}
	}
	if include != nil {
		filter.Include, filter.SkipHidden, filter.SkipIgnored = including(include), false, false
	}
	return filter
}

func globsOfTypes(types []string) []string {
	var globs []string
	for _, name := range types {
		if ripgrepTypes[name] == "" {
			return nil
		}
		globs = append(globs, strings.Fields(ripgrepTypes[name])...)
	}
	return globs
}

// silverSearcher does not rely on .gitignore, which ag reads in its own way,
// nor on the pattern, which can match across lines.
func silverSearcher(c *pdk.Call) {
	for _, lines := range c.Values("-A", "-B", "-C") {
		if lines != "0" && depthOf(lines) == 0 {
			c.NotUnderstood("whether " + lines + " is the pattern")
		}
	}
	q, _ := newQuery(c, &pdk.Filter{SkipHidden: !c.Has("--hidden", "-u"), Follow: c.Has("-f")})
	q.quiet = c.Has("-l", "-L", "-c")
	q.report(c)
	if c.Has("-l") && c.Only("-l", "-0", "-i", "-s", "-S", "-w", "-Q", "-G", "--hidden", "--ignore", "--ignore-dir") && q.searchesFiles() {
		q.printNames(c)
		c.Prints.Bare = true
	}
}

// astGrep leaves out ignored files. It may search dot files, which the names of a language bring back.
func astGrep(c *pdk.Call) {
	if c.Has("--help", "--version") {
		settings.Above(c, settings.RunsCode, "sgconfig.yml", "sgconfig.yaml")
	}
	for _, e := range c.Effects {
		if e.Kind == pdk.Read && e.Tree != nil {
			e.Tree.SkipIgnored = true
		}
	}
}
