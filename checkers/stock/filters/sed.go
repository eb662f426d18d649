package filters

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// A sedReading is the arguments as one implementation takes them. GNU's -i
// takes an attached suffix and BSD's the next argument, so the two can
// disagree even about which argument is the script.
type sedReading struct {
	scripts, scriptFiles, files []string
	inPlace                     bool
	suffix                      string
	// letters holds the options that have no value.
	letters string
	unknown []string
	script  sedScript
}

func sed(c *pdk.Call) {
	if len(c.Operands) == 1 && is.OneOf(c.Operands[0], "--version --help") {
		return
	}
	checkLocale(c)
	gnu, bsd := readSed(c.Operands, false), readSed(c.Operands, true)
	for _, option := range gnu.unknown {
		c.NotUnderstood(option)
	}
	readings := []sedReading{gnu, bsd}
	bsdRunsFile := len(bsd.scripts) == 1 && slices.Contains(gnu.files, bsd.scripts[0])
	switch {
	case len(bsd.unknown) > 0 && c.Understood(): // BSD's stops at an option of GNU's
		readings = readings[:1]
	case gnu.changesNothing():
		readings = readings[1:]
	case gnu.inPlace && !gnu.script.invalid && bsdRunsFile:
		// BSD's takes GNU's first file for the script.
		readings[1].script = parseSed(withSampleNames(bsd.scripts[0]), true)
	}

	// A script that one sed rejects was meant for the other.
	someValid := slices.ContainsFunc(readings, func(r sedReading) bool { return !r.script.invalid })
	for i, r := range readings {
		// Only an edit may be BSD's alone: its labels hide the rest of a line.
		isEdit := r.inPlace && bsd.inPlace
		failsOnGNU := i == 0 && r.script.invalid && !isEdit
		if r.script.unsure || !someValid || failsOnGNU {
			c.NotUnderstood("the script " + strings.Join(r.scripts, "; "))
		}
		if i > 0 && r.sameAs(readings[0]) {
			continue
		}
		for _, file := range r.script.writes {
			report.ScriptOutput(c, file)
		}
		if !r.script.invalid || r.script.unsure || !someValid {
			r.report(c)
		}
	}
	if !slices.ContainsFunc(readings, func(r sedReading) bool { return !r.selectsLines() }) {
		c.Prints = &pdk.Output{Kind: pdk.InputLines}
	}
}

// withSampleNames fills the holes that stand for names, as in a path from find or a glob.
func withSampleNames(path string) string {
	return strings.Map(func(r rune) rune {
		if pdk.IsHole(r) && pdk.Hole(r).Shape() != pdk.AnyText {
			return 'x'
		}
		return r
	}, path)
}

// changesNothing recognises BSD's -i with an empty suffix, which gives GNU's sed an empty script.
func (r *sedReading) changesNothing() bool {
	hasEmptyScript := len(r.scriptFiles) == 0 && slices.Equal(r.scripts, []string{""})
	editsWithoutBackup := r.inPlace && r.suffix == ""
	return editsWithoutBackup && hasEmptyScript && !strings.Contains(r.letters, "n")
}

func (r *sedReading) printsNothing() bool {
	isAllRead := len(r.scriptFiles) == 0 && !r.script.invalid && !r.script.unsure
	return isAllRead && len(r.files) > 0 && strings.Contains(r.letters, "n") && !r.script.prints
}

func (r *sedReading) selectsLines() bool {
	return !r.script.rewrites && len(r.files)+len(r.scriptFiles) == 0 && strings.Trim(r.letters, "nEr") == ""
}

func (r *sedReading) report(c *pdk.Call) {
	report.Inputs(c, r.files)
	if len(r.script.reads) > 0 {
		report.Inputs(c, r.script.reads)
	}
	for _, file := range r.scriptFiles {
		runScriptFile(c, file)
	}
	for _, command := range r.script.commands {
		report.ScriptShell(c, command)
	}
	if r.script.runsInput {
		report.CommandsFromInput(c)
	}
	if !r.inPlace {
		return
	}
	// To BSD's, all from the second -e of `sed -i -e A -e B` on is files. No sed creates one that is missing.
	files := r.files
	if at := slices.Index(files, "-e"); at >= 0 && r.suffix == "-e" {
		for _, file := range files[at:] {
			when := &pdk.Condition{Test: pdk.Exists, Arg: file}
			c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: []string{file, file + r.suffix}, Phrase: "edits", When: when})
		}
		files = files[:at]
	}
	editInPlace(c, files)
	if r.suffix == "" {
		if r.printsNothing() {
			c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: files, Phrase: "empties", Truncates: true})
		}
		return
	}
	for _, file := range files {
		backup := file + r.suffix
		if strings.Contains(r.suffix, "*") {
			c.NotUnderstood("where the backup " + r.suffix + " goes")
			backup = strings.ReplaceAll(r.suffix, "*", file)
		}
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: []string{backup}, Phrase: "keeps a backup in"})
	}
}

// sedLongOptions gives each of GNU's long options its letter; "u" stands for any harmless one.
var sedLongOptions = [][2]string{
	{"--expression", "e"},
	{"--file", "f"},
	{"--in-place", "i"},
	{"--line-length", "l"},
	{"--quiet", "n"},
	{"--silent", "n"},
	{"--regexp-extended", "E"},
	{"--separate", "s"},
	{"--null-data", "z"},
	{"--unbuffered", "u"},
	{"--binary", "u"},
	{"--debug", "u"},
	{"--sandbox", "u"},
	{"--follow-symlinks", "u"},
}

func readSed(args []string, bsd bool) sedReading {
	var r sedReading
	next := func() (arg string) {
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		return arg
	}
	for len(args) > 0 && (!bsd || len(r.files) == 0) {
		switch arg := next(); {
		case arg == "--":
			r.files, args = append(r.files, args...), nil
		case strings.HasPrefix(arg, "--") && !bsd:
			r.longOption(arg, next)
		case len(arg) > 1 && arg[0] == '-':
			r.cluster(arg[1:], next, bsd)
		default:
			if pdk.MayBeOption(arg) {
				r.unknown = append(r.unknown, arg+", which could be an option")
			}
			r.files = append(r.files, arg)
		}
	}
	r.files = append(r.files, args...)
	if len(r.scripts)+len(r.scriptFiles) == 0 && len(r.files) > 0 {
		r.scripts, r.files = r.files[:1], r.files[1:]
	}
	r.files = slices.DeleteFunc(r.files, func(file string) bool { return file == "" })
	r.script = parseSed(strings.Join(r.scripts, "\n"), bsd)
	return r
}

func (r *sedReading) longOption(arg string, next func() string) {
	name, value, attached := strings.Cut(arg, "=")
	i := slices.IndexFunc(sedLongOptions, func(o [2]string) bool { return strings.HasPrefix(o[0], name) })
	if i < 0 || sedLongOptions[i][0] != name {
		r.unknown = append(r.unknown, "the option "+name)
	}
	if i < 0 {
		return
	}
	letter := sedLongOptions[i][1]
	if !attached && is.OneOf(letter, "e f l") {
		value = next()
	}
	r.set(letter, value)
}

func (r *sedReading) cluster(letters string, next func() string, bsd bool) {
	plain, valued := "nErsuzb", "efli"
	if bsd {
		plain, valued = "nErsuzbalH", "efiI"
	}
	for rest := (scan.Cursor{Rest: letters}); !rest.Done(); {
		start := rest.Rest
		rest.Next()
		switch letter := rest.Since(start); {
		case strings.Contains(plain, letter):
			r.letters += letter
		case strings.Contains(valued, letter):
			value := rest.Rest
			if value == "" && (bsd || letter != "i") {
				value = next()
			} else if value != "" && pdk.MayBeEmpty(value) {
				r.unknown = append(r.unknown, "the value of -"+letter+", which could be empty")
			}
			r.set(letter, value)
			return
		default:
			r.unknown = append(r.unknown, "the option -"+letter)
		}
	}
}

func (r *sedReading) set(letter, value string) {
	switch letter {
	case "e":
		r.scripts = append(r.scripts, value)
	case "f":
		r.scriptFiles = append(r.scriptFiles, value)
	case "i", "I":
		r.inPlace, r.suffix = true, value
	default:
		r.letters += letter
	}
}

func (r *sedReading) sameAs(other sedReading) bool {
	sameMode := r.inPlace == other.inPlace && r.suffix == other.suffix && r.script.invalid == other.script.invalid
	sameFiles := slices.Equal(r.files, other.files) && slices.Equal(r.scriptFiles, other.scriptFiles)
	sameScriptFiles := slices.Equal(r.script.writes, other.script.writes) && slices.Equal(r.script.reads, other.script.reads)
	return sameMode && sameFiles && sameScriptFiles
}
