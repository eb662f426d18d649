package main

import (
	"regexp"
	"slices"
	"strings"

	"cchost/pdk"
)

// neverRun lists programs of which some implementation acts on any arguments, or
// asks for privilege, or fetches itself. Only their manuals are read, whatever the notes say.
var neverRun = strings.Fields(`
	shutdown reboot halt poweroff init telinit killall5 killall kill pkill sync swapoff
	sudo sudoedit doas pkexec su login passwd open xdg-open osascript pbcopy pbpaste caffeinate
	diskutil csrutil launchctl xcode-select softwareupdate yes gradlew mvnw`)

var (
	advertisesFlag = regexp.MustCompile(`(?i)command[>\]]?(\.\.\.)? (--help|-h)\b|help of the given subcommand|<subcommand> -help`)
	helpTopic      = regexp.MustCompile(`['"](\w+) help (\w+)['"]`)
	advertisesVerb = regexp.MustCompile(`(?i)\bhelp [<\[]?(sub)?command\b`)
)

// A library gathers the help of one program.
type library struct {
	*program
	room    *room
	command string
	// askVerbs is nil for a program with one help for all its verbs.
	askVerbs []string
	// pages holds the verbs that have help of their own, and the program as "".
	pages map[string]*page
	// probed holds whether a verb answers probes.
	probed map[string]bool
}

// helpFlag returns the option that, by the spec, only prints help.
func (l *library) helpFlag() []string {
	for _, flag := range []string{"--help", "-help"} {
		if slices.Contains(l.verbs[""].Info, flag) {
			return []string{flag}
		}
	}
	return nil
}

func (l *library) ask(verb string, questions []string) (text string) {
	if slices.Contains(neverRun, l.command) || slices.Contains(neverRun, l.name) {
		return ""
	}
	for _, question := range questions {
		answer, _ := l.room.output(l.command, strings.Fields(strings.ReplaceAll(question, "VERB", verb))...)
		text += answer + "\n\n"
	}
	return text
}

// newPage reads the manuals only when they are needed: they are slow to format.
func (l *library) newPage(verb, help string, manuals []string) *page {
	name := strings.Join(append([]string{l.command}, strings.Fields(verb)...), "-")
	return newPage(help, func() (text string) {
		for _, name := range append([]string{name}, manuals...) {
			text += l.room.manual(name) + "\n\n"
		}
		// As in "see 'go help build'".
		for _, m := range helpTopic.FindAllStringSubmatch(help, -1) {
			if m[1] == l.command && verb != "" && slices.Contains(l.askVerbs, "help VERB") {
				text += l.ask(m[2], l.askVerbs)
			}
		}
		return text
	})
}

func (l *library) gather() {
	questions := l.notes.Ask
	if questions == nil {
		questions = l.helpFlag()
	}
	help := l.ask("", questions)
	root := l.newPage("", help, l.notes.Manuals)
	l.pages, l.probed = map[string]*page{"": root}, map[string]bool{}
	// `redis-cli flushall --help` would not print help, so a program must offer it.
	switch {
	case l.notes.AskVerbs != nil:
		l.askVerbs = l.notes.AskVerbs
	case l.helpFlag() != nil && (advertisesFlag.MatchString(help) || l.verbs[""].Syntax.Style == pdk.Cobra && root.help.verbs["help"]):
		l.askVerbs = []string{"VERB " + l.helpFlag()[0]}
	case advertisesVerb.MatchString(help) || root.help.verbs["help"]:
		l.askVerbs = []string{"help VERB"}
	}
	l.gatherBeneath("", root)
}

func (l *library) gatherBeneath(parent string, above *page) {
	for _, verb := range l.children(parent) {
		if listed(l.notes.Never, verb, "") {
			continue
		}
		var help string
		// A word that the program does not list could be a script, or a plugin, to run.
		if spelling := l.spellingIn(above.help, verb); spelling != "" {
			help = l.ask(strings.TrimSpace(parent+" "+spelling), l.askVerbs)
		} else if listed(l.notes.Hidden, verb, "") {
			help = l.ask(verb, l.askVerbs)
		}
		if help == above.help.text {
			help = ""
		}
		more := l.notes.further(verb)
		p := l.newPage(verb, help+l.ask(verb, more.Ask), more.Manuals)
		if !p.empty() {
			l.pages[verb] = p
		}
		if !p.empty() || listed(l.notes.Hidden, verb, "") {
			l.gatherBeneath(verb, p)
		}
	}
}

var (
	unknownFlag  = regexp.MustCompile(`(?i)unknown (shorthand )?flag`)
	missingValue = regexp.MustCompile(`(?i)flag needs an argument`)
)

// probe has a program that is built on pflag, which reads all flags before it
// shows help, tell a flag's arity, or 0 if there is no such flag. That finds hidden ones too.
func (l *library) probe(verb, flag string) (a arity, ok bool) {
	p := l.pages[verb]
	if p == nil || l.verbs[""].Syntax.Style != pdk.Cobra || !slices.Equal(l.askVerbs, []string{"VERB --help"}) {
		return 0, false
	}
	if _, tried := l.probed[verb]; !tried {
		l.probed[verb] = unknownFlag.MatchString(l.ask(verb, []string{"VERB --help --no-such-flag"}))
	}
	if !l.probed[verb] {
		return 0, false
	}
	switch answer := l.ask(verb, []string{"VERB --help " + flag}); {
	case missingValue.MatchString(answer):
		return oneValue, true
	case unknownFlag.MatchString(answer):
		return 0, true
	case parseDocument(answer).empty():
		return 0, false
	}
	return noValue | attachedValue, true
}

// spellingIn returns the word by which the help of its parent lists a verb, or "".
func (l *library) spellingIn(d *document, verb string) string {
	for _, word := range l.spellings(verb) {
		if d.verbs[word] {
			return word
		}
	}
	return ""
}

// spellings returns the last word of a verb, and then its aliases.
func (p *program) spellings(verb string) []string {
	parent, last := split(verb)
	var aliases []string
	for word, path := range p.verbs[parent].Verbs {
		if path == verb && word != last {
			aliases = append(aliases, word)
		}
	}
	slices.Sort(aliases)
	return append([]string{last}, aliases...)
}

func (p *program) children(verb string) (paths []string) {
	for _, path := range p.verbs[verb].Verbs {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func split(verb string) (parent, last string) {
	at := strings.LastIndexByte(verb, ' ')
	return verb[:max(at, 0)], verb[at+1:]
}
