package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// startsCommands reports a function that is given a command, and options for it.
func startsCommands(a atom) bool {
	module, _, _ := strings.Cut(a.text, ".")
	isOfRuntime := is.OneOf(strings.TrimPrefix(a.text, "new "), "Bun.spawn Bun.spawnSync Deno.Command")
	return a.isNative() && (isOfRuntime || is.OneOf(module, "child_process execa cross-spawn") || a.text == "shelljs.exec")
}

// inheritedEnvironment returns the x.y of the options `{env: x.y}` or `{env: {...x.y}}`.
func inheritedEnvironment(options js.IExpr) *js.DotExpr {
	literal, ok := options.(*js.ObjectExpr)
	if !ok {
		return nil
	}
	for _, property := range literal.List {
		if property.Name == nil || !property.Name.IsIdent([]byte("env")) {
			continue
		}
		inherited := property.Value
		if copied, ok := inherited.(*js.ObjectExpr); ok && len(copied.List) > 0 && copied.List[0].Spread {
			inherited = copied.List[0].Value
		}
		if member, ok := inherited.(*js.DotExpr); ok && isSamePlace(member.Y, js.LiteralExpr{Data: []byte("env")}) {
			return member
		}
	}
	return nil
}

// A launch is how one call starts its commands.
type launch struct {
	dir string
	// shell is the program that is given the command as text, if any.
	shell string
	// variables holds the words NAME=value.
	variables []string
}

func (in *interpreter) spawn(name string, c call) value {
	l, commands := in.launchOf(c), c.at(0).without(atom.isNothing)
	switch strings.TrimSuffix(name[strings.LastIndexByte(name, '.')+1:], "Sync") {
	case "exec", "execaCommand":
		l.shell = cmp.Or(l.shell, "sh")
		in.runEach(l, commands, undefined)
	case "spawn", "execFile", "execa", "sync", "cross-spawn":
		if strings.HasPrefix(name, "Bun.") {
			in.runEach(l, nil, union(commands.where(isArray), in.option(commands.without(isArray), "cmd")))
		} else {
			in.runEach(l, commands, c.at(1))
		}
	case "Command":
		in.runEach(l, commands, in.option(c.at(1), "args"))
	case "fork":
		in.runEach(l, nil, in.tuple(c.site("command"), text("node"), commands))
	default:
		in.lose("calls " + name + ", which cchost does not follow")
	}
	in.handOver(c.from(0).where(atom.isCode))
	return foreign
}

func (in *interpreter) launchOf(c call) (l launch) {
	options := c.from(0).without(isArray).without(atom.isPrimitive)
	dirs := in.option(options, "cwd").without(atom.isNothing)
	if dir := oneWord(dirs); acts.Known(strings.TrimPrefix(dir, acts.Here)) {
		l.dir = dir
	} else if len(dirs) > 0 {
		in.lose("runs a command in a folder that cchost does not follow")
	}
	shells := in.option(options, "shell").without(atom.isData)
	if usesShell, _ := shells.truth(); usesShell {
		l.shell = "sh"
	}
	if in.Script {
		return l
	}
	if shells.may(isText) {
		l.shell = oneWord(shells)
	}
	environments := in.option(options, "env").without(atom.isNothing).without(atom.isNative)
	for _, a := range union(environments, in.assignedVariables().value()) {
		if !a.isObject() || len(a.object.any.value) > 0 {
			in.lose("gives a command variables that cchost does not follow")
			continue
		}
		for _, f := range a.object.fields {
			l.variables = append(l.variables, f.name+"="+oneWord(f.value))
		}
	}
	return l
}

func oneWord(v value) string {
	if words := v.strings(); len(words) == 1 {
		return words[0]
	}
	return pdk.Any
}

// maxCommands bounds the commands of one call.
const maxCommands = 64

// runEach records a command for each way to choose the program, if that is given apart, and the list of words.
func (in *interpreter) runEach(l launch, programs, lists value) {
	starts := [][]string{nil}
	if programs != nil {
		starts = in.extend(starts, programs)
	}
	for _, list := range lists {
		commands := starts
		switch {
		case isArray(list):
			for _, f := range list.object.fields {
				commands = in.extend(commands, f.value)
			}
			if _, exact := list.object.exactly(); !exact {
				commands = in.extend(commands, anyText)
			}
		case list.isData() || list.isOpaque():
			commands = in.extend(commands, anyText)
		}
		for _, command := range commands {
			in.start(l, command)
		}
	}
}

// extend returns each command with each of the next words.
func (in *interpreter) extend(commands [][]string, next value) (longer [][]string) {
	words := next.strings()
	if len(commands)*len(words) > maxCommands {
		words = []string{pdk.Any}
	}
	for _, command := range commands {
		for _, word := range words {
			longer = append(longer, append(slices.Clip(command), word))
		}
	}
	in.spend(len(longer))
	return longer
}

func (in *interpreter) start(l launch, command []string) {
	line := strings.Join(command, " ")
	if strings.ContainsAny(line+l.shell+strings.Join(l.variables, ""), pdk.Any+acts.AnyName) {
		in.lose("runs a command that it computes")
	}
	if l.shell == "" {
		in.Run(command, l.dir)
	} else {
		in.Shell(line, l.dir)
		command = []string{l.shell, "-c", line}
	}
	if len(l.variables) > 0 || l.shell != "" && l.shell != "sh" {
		in.Run(slices.Concat([]string{"env"}, l.variables, command), l.dir)
	}
}

// asOneWord is for a value in a tagged template, which Bun and zx quote for the shell.
func asOneWord(v value) (words value) {
	for _, word := range v.strings() {
		if !is.MadeOf(path.Clean(word), "._-/=:@"+acts.Home+acts.Here) {
			word = pdk.Any
		}
		words = union(words, text(word))
	}
	return words
}

func (in *interpreter) tagged(tag, template value) value {
	isShell := func(a atom) bool { return a.isNative() && is.OneOf(a.text, "Bun.$ zx.$ execa.$ execa.execa $") }
	for _, line := range template.strings() {
		if tag.may(isShell) {
			in.start(launch{shell: "sh"}, []string{line})
		} else {
			in.Query(line)
		}
	}
	in.handOver(tag.without(isShell))
	if tag.may(func(a atom) bool { return a.isOpaque() && a.kind != foreignKind }) {
		in.lose(mayCompile)
	}
	return union(foreign, template.where(atom.isMark))
}
