package search

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// fdOptions is the spec of what is left once the commands are cut out.
var fdOptions = &pdk.VerbSpec{
	Syntax: pdk.Syntax{Style: pdk.Cobra, Order: pdk.Anywhere},
	Flags: `-h|--help -V|--version -H|--hidden -I|--no-ignore --no-ignore-vcs -u|--unrestricted -s|--case-sensitive
		-i|--ignore-case -g|--glob --regex -F|--fixed-strings --and= -a|--absolute-path -l|--list-details -L|--follow
		-p|--full-path -0|--print0 -d|--max-depth|--maxdepth= --min-depth= --exact-depth= -E|--exclude= --prune -t|--type=
		-e|--extension= -S|--size= --changed-within|--newer= --changed-before|--older= -o|--owner= -c|--color= -j|--threads=
		--max-results= -1 -q|--quiet --show-errors --search-path= --strip-cwd-prefix --one-file-system --format=`,
	Does:     &pdk.Effect{Kind: pdk.Compute},
	Operands: []pdk.Operand{{Repeats: true}},
}

var fdPlaceholders = []string{"{/.}", "{//}", "{/}", "{.}"}

func fd(c *pdk.Call) {
	options, commands := cutCommands(c.Operands)
	reply := pdk.Check(&pdk.Request{Args: options}, func(string) *pdk.VerbSpec { return fdOptions })
	for _, e := range reply.Effects {
		if e.Kind == pdk.Unknown {
			c.Doubt(e.Cause, e.Phrase, e.Blame...)
		}
	}
	parsed := &reply.Readings[0]
	found := pdk.Output{Kind: pdk.PathList, Paths: parsed.Values("--search-path"), Filter: fdFilter(parsed), Bare: true}
	if len(parsed.Operands) > 1 {
		found.Paths = append(found.Paths, parsed.Operands[1:]...)
	}
	if len(found.Paths) == 0 {
		found.Paths = []string{"."}
	}
	c.Add(pdk.Effect{Kind: pdk.List, Paths: found.Paths})
	for _, command := range commands {
		command.Args, command.Items = fdArguments(c, command.Args), &found
		c.Add(pdk.Effect{Kind: pdk.Run, ID: c.ID("exec"), Command: &command})
	}
	if len(commands) == 0 && !parsed.Has("-h", "-V", "-l", "-a", "-c", "--format") {
		if c.Prints = &found; parsed.Has("-0") {
			found.Split = pdk.Nul
		}
	}
}

// cutCommands takes out each -x and -X, whose words run to a semicolon or to the end.
func cutCommands(args []string) (options []string, commands []pdk.Command) {
	for len(args) > 0 && args[0] != "--" {
		arg := args[0]
		args = args[1:]
		batch := arg == "-X" || arg == "--exec-batch"
		if !batch && arg != "-x" && arg != "--exec" {
			options = append(options, arg)
			continue
		}
		end := slices.Index(args, ";")
		if end < 0 {
			end = len(args)
		}
		commands = append(commands, pdk.Command{Args: args[:end], Batch: batch})
		args = args[min(end+1, len(args)):]
	}
	return append(options, args...), commands
}

func fdArguments(c *pdk.Call, words []string) []string {
	if endsEarly(words) {
		c.NotUnderstood("where the command ends")
	}
	var args []string
	for _, word := range words {
		for _, placeholder := range fdPlaceholders {
			word = strings.ReplaceAll(word, placeholder, pdk.Any)
		}
		args = append(args, strings.ReplaceAll(word, "{}", pdk.Item))
	}
	if slices.Equal(args, words) {
		args = append(args, pdk.Item)
	}
	return args
}

func fdFilter(p *pdk.Parsed) *pdk.Filter {
	types, pattern := p.Values("-t"), p.OperandsOr("")[0]
	hasPattern := pattern != "" && pattern != "."
	filter := &pdk.Filter{
		SkipHidden:  !p.Has("-H", "-u", "--no-ignore-vcs"),
		SkipIgnored: !p.Has("-I", "-u", "--no-ignore-vcs"),
		Follow:      p.Has("-L"),
		FilesOnly:   len(types) > 0 && !slices.ContainsFunc(types, func(t string) bool { return t != "f" && t != "file" }),
		Partial:     !p.Only("-H", "-I", "-u", "-L", "-d", "-e", "-0") || hasPattern,
	}
	if !p.Has("--exact-depth") {
		filter.Depth = depthOf(p.Value("-d"))
	}
	for _, extension := range p.Values("-e") {
		filter.Include = append(filter.Include, "*."+strings.TrimLeft(extension, "."))
	}
	isNameGlob := p.Has("-g") && !p.Has("-p", "--regex", "-F") && !strings.Contains(pattern, "/")
	if filter.Include == nil && len(p.Operands) > 0 && isNameGlob {
		filter.Include = including(expandBraces(pattern))
	}
	for _, pattern := range p.Values("-E") {
		exclude(filter, pattern)
	}
	return filter
}
