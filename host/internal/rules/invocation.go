package rules

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// An invocation is all that a step resolves to, for the ask and deny rules on commands.
type invocation struct {
	*Matcher
	step *steps.Step
	// lines starts with the step as it is written, if it is a command.
	lines   []*line
	scripts []script
	// texts are what a pattern with stars is matched on.
	texts []string
	// firstDecides says that the first operand picks what is done, and the others mean something else.
	firstDecides bool
	// respelled says that the step runs a script or has equivalents.
	respelled bool
	// argumentFiles saves looking an argument up for each rule.
	argumentFiles map[string]argumentFile
	// rule is the one being matched.
	rule *Rule
}

// A line is one command line that a step amounts to.
type line struct {
	args []string
	// name and main are as in [form].
	name, main string
	// equivalent says that a checker gave it, and guessed that it is the end of an unknown program's arguments.
	equivalent, guessed bool
	// readings is filled in when a rule first needs it.
	readings []reading
}

// A reading is one way in which the program takes a line apart.
type reading struct {
	*pdk.Parsed
	words []string
	flags []pdk.Flag
	// lacksOptions says that the line has options that the spec does not list.
	lacksOptions bool
}

// A script is a file that a step runs.
type script struct {
	// names are the file's resolved path, and the same in the project's other checkouts.
	names []string
	// given is the path as the step has it. If unknown is set, only its end is known.
	given   string
	unknown bool
	// args follow it. guessed says that it is an argument of an unknown program.
	args    []string
	guessed bool
}

// maxWrapperWords is how far into an unknown program's arguments a command is looked for.
const maxWrapperWords = 16

func (m *Matcher) resolve(step *steps.Step) *invocation {
	v := &invocation{Matcher: m, step: step, argumentFiles: map[string]argumentFile{}}
	for _, e := range step.Effects {
		interprets := steps.RunsCode(&e) && e.ID != steps.FileID
		v.firstDecides = v.firstDecides || e.Kind == pdk.Run || interprets
	}
	v.findScripts()
	if len(step.Args) == 0 {
		v.respelled = len(v.scripts) > 0
		return v
	}
	v.addText(v.addLine(step.Args).args)
	if step.Parent == nil {
		v.texts = append(v.texts, step.Text)
	}
	for _, args := range m.equivalents(step) {
		v.addEquivalent(args)
	}
	v.firstDecides = v.firstDecides || len(step.Equivalents) > 0
	if v.isUnknownProgram() {
		for i := 1; i < min(len(step.Args), maxWrapperWords); i++ {
			if arg := step.Args[i]; !isOption(arg) && pdk.Known(arg) {
				v.addGuess(i)
			}
		}
	} else if at := slices.Index(step.Args, "--"); at > 0 && at+1 < len(step.Args) && v.mayWrap() {
		v.addGuess(at + 1)
	}
	v.respelled = len(v.scripts) > 0 || len(v.lines) > 1
	return v
}

func (v *invocation) isUnknownProgram() bool {
	hasNoChecker := v.step.Checker == "" && !v.step.Builtin
	return hasNoChecker && len(v.step.Effects) > 0 && v.step.Effects[0].Kind == pdk.Unknown
}

// mayWrap reports whether a known program is not understood, and so may run a command that its checker does not tell of.
func (v *invocation) mayWrap() bool {
	return v.step.Does(pdk.Unknown) && !v.step.Does(pdk.Run)
}

func (v *invocation) addLine(args []string) *line {
	l := &line{args: args, name: disk.Fold(path.Base(args[0])), main: v.mainName(args[0])}
	v.lines = append(v.lines, l)
	return l
}

// addText adds a line's text, also with each variable before it and as the flag that it may stand for.
func (v *invocation) addText(args []string) {
	text := strings.Join(args, " ")
	if name := steps.ProgramName(args[0]); name != "" {
		text = text[len(args[0])-len(name):]
	}
	v.texts = append(v.texts, text)
	for _, variable := range v.step.Env {
		v.texts = append(v.texts, variable.Name+"="+variable.Value+" "+text)
		if at := strings.LastIndexByte(variable.Name, '_'); at > 0 && isOn(variable.Value) {
			flag := text + " --" + strings.ToLower(variable.Name[at+1:])
			v.texts = append(v.texts, flag+" "+variable.Value, flag+"="+variable.Value)
		}
	}
}

func (v *invocation) addEquivalent(args []string) {
	switch {
	case len(args) == 0:
	case strings.Contains(args[0], "/"):
		v.addScript(args[0], args[1:], false)
		v.addText(args)
	default:
		l := v.addLine(args)
		l.equivalent = true
		if l.main != "" {
			v.addText(args)
		}
	}
}

// addGuess minds that an unknown program may be a wrapper or an interpreter.
func (v *invocation) addGuess(at int) {
	args := v.step.Args[at:]
	if len(args) > 1 || v.step.Args[at-1] == "--" {
		v.addLine(args).guessed = true
	}
	if strings.ContainsAny(args[0], "./") {
		v.addScript(args[0], args[1:], true)
	}
}

func (v *invocation) findScripts() {
	for _, e := range v.step.Effects {
		if !steps.RunsCode(&e) {
			continue
		}
		for _, name := range e.Paths {
			v.addScript(name, v.step.Args[min(len(v.step.Args), 1+max(0, slices.Index(v.step.Args, name))):], false)
		}
		if holes := steps.Holes(v.step.Code(&e)...); holes != nil {
			v.addScriptsBehind(holes)
		}
	}
}

// addScriptsBehind adds the files that code is read from, as in `bash < x.sh`.
func (v *invocation) addScriptsBehind(holes []pdk.Hole) {
	for _, source := range v.Sources(holes, nil, nil) {
		for _, name := range v.FilesRead(source) {
			v.addScript(name, v.step.Args[min(1, len(v.step.Args)):], false)
		}
	}
}

func (v *invocation) addScript(name string, args []string, guessed bool) {
	if v.step.Remote { // where the project lies there is not known
		v.scripts = append(v.scripts, script{given: name, args: args, guessed: guessed})
		return
	}
	for _, t := range v.Targets(v.step.Dir, name) {
		s := script{given: name, args: args, guessed: guessed, unknown: !t.IsOnePath()}
		switch place := v.Files.Resolve(t.Name); {
		case t.IsStandIn():
			continue
		case s.unknown:
		case place.IsDir() && !slices.Contains(v.step.Args, name): // it only holds the code
			continue
		default:
			s.given, s.names = t.Name, v.Watched.InEveryCheckout(place.Path)
		}
		v.scripts = append(v.scripts, s)
	}
}

// An argumentFile is where an argument leads if it is a path. names is as in [script].
type argumentFile struct {
	names  []string
	exists bool
}

func (v *invocation) fileAt(arg string) argumentFile {
	file, known := v.argumentFiles[arg]
	if !known {
		place := v.Files.Resolve(disk.Join(v.step.Dir, arg))
		file = argumentFile{v.Watched.InEveryCheckout(place.Path), place.Info != nil}
		v.argumentFiles[arg] = file
	}
	return file
}

func (v *invocation) readingsOf(l *line) ([]reading, error) {
	if l.readings != nil {
		return l.readings, nil
	}
	all, err := v.checkers.Parse(l.main, l.args[1:])
	for i := range all {
		got := reading{Parsed: &all[i], words: wordsOf(&all[i]), flags: flagsOf(&all[i])}
		explained := len(got.flags) + countOptions(got.words)
		for _, flag := range got.flags {
			explained += countOptions(flag.Values)
		}
		got.lacksOptions = countOptions(l.args) > explained && !got.Separated
		l.readings = append(l.readings, got)
	}
	return l.readings, err
}
