package state

import (
	"slices"
	"strings"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

const DefaultIFS = " \t\n"

var initialIFS = value.Scalar(DefaultIFS)

func wordSet(names string) map[string]bool {
	members := map[string]bool{}
	for _, name := range strings.Fields(names) {
		members[name] = true
	}
	return members
}

var (
	numeric = wordSet(`COLUMNS LINES OPTIND SHLVL HISTSIZE SAVEHIST TMOUT MAILCHECK FUNCNEST KEYTIMEOUT LISTMAX
		LOGCHECK PERIOD REPORTTIME REPORTMEMORY DIRSTACKSIZE BAUD ERRNO ZLE_RPROMPT_INDENT MBEGIN MEND`)
	// counters are numbers that the shell keeps.
	counters = wordSet(`RANDOM SRANDOM SECONDS LINENO PPID UID EUID BASHPID EPOCHSECONDS HISTCMD`)
	// steering variables change how the shell finds, reads or runs commands, or are the shell's own.
	steering = wordSet(`PATH PWD CDPATH ENV PS0 PS1 PS2 PS3 PS4 PROMPT_COMMAND SHELLOPTS BASHOPTS GLOBIGNORE GLOBSORT
		EXECIGNORE POSIXLY_CORRECT HISTFILE HISTFILESIZE DIRSTACK GROUPS FUNCNAME PIPESTATUS EPOCHREALTIME
		TEXTDOMAIN TEXTDOMAINDIR LOCPATH _`)
	zshSteering = wordSet(`path cdpath fpath manpath mailpath module_path fignore psvar watch argv status pipestatus
		options commands functions aliases galiases saliases builtins reswords modules parameters nameddirs
		userdirs usergroups dirstack history historywords funcstack functrace jobdirs jobstates jobtexts
		mapfile signals termcap terminfo widgets keymaps histchars prompt ARGC ARGV0 FPATH MODULE_PATH NULLCMD
		READNULLCMD HISTCHARS PROMPT PROMPT2 PROMPT3 PROMPT4 STTY TMPPREFIX TMPSUFFIX GID EGID USERNAME
		TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT TTYIDLE ZDOTDIR`)
	consulted = wordSet(`HOME OLDPWD IFS TMPDIR TIMEFORMAT TIMEFMT LANG LANGUAGE TZ TERM TERMINFO TERMINFO_DIRS MAIL MAILPATH
		PSVAR MANPATH FIGNORE WATCH WATCHFMT`)
	// scriptMade variables start with text that the script itself can choose.
	scriptMade = wordSet(`REPLY OPTARG MATCH MBEGIN MEND match mbegin mend reply MAPFILE`)
)

// SteersShell reports whether a variable changes how the shell works, or is the shell's own.
func (tr *Tracker) SteersShell(name string) bool {
	if tr.Scope.IsZsh() && steersZsh(name) {
		return true
	}
	return steering[name] || counters[name] || strings.HasPrefix(name, "BASH_")
}

func steersZsh(name string) bool {
	return zshSteering[name] || match.AnyPrefix(name, "ZSH_", "zsh_", "dis_") || strings.HasSuffix(name, "_functions")
}

// IsNumeric reports whether some shell evaluates what the variable is assigned.
func IsNumeric(name string) bool { return numeric[name] }

// IsConsulted reports whether the shell itself reads the variable, and so may print it, as in an error.
func IsConsulted(name string) bool { return consulted[name] || strings.HasPrefix(name, "LC_") }

// HoldsScriptText reports whether the shell may fill the variable with text of the script's choice.
func HoldsScriptText(name string) bool { return scriptMade[name] || name == "OLDPWD" }

// MirrorsArguments reports whether the shell fills a variable with the arguments of commands.
func (tr *Tracker) MirrorsArguments(name string) bool {
	return name == "_" || strings.HasPrefix(name, "BASH_ARGV") || name == "argv" && tr.Scope.IsZsh()
}

// Initial returns what a name holds before the script sets it.
func (tr *Tracker) Initial(name string) Variable {
	believed := func(text string) Variable {
		if text == "" || !pdk.Known(text) {
			return tr.inherited(name)
		}
		return Variable{Value: value.Scalar(text), Attributes: Attributes{Exported: true}, SurelyExported: true}
	}
	switch {
	case name == OutputKey:
		return Variable{Value: value.EmptyText}
	case !IsVariable(name):
		return Variable{Value: value.Unset}
	case name == "IFS":
		return Variable{Value: initialIFS}
	case counters[name], name == "PIPESTATUS", name == "pipestatus" && tr.Scope.IsZsh():
		number := tr.Holes.Derive(name, pdk.Digits)
		if counters[name] {
			return Variable{Value: value.Scalar(number, "")}
		}
		return Variable{Value: value.AnyNumberOf(number), Attributes: Attributes{Array: true}}
	case name == "PATH":
	case scriptMade[name], tr.SteersShell(name):
		return Variable{Value: value.AnyNumberOf(tr.Holes.AnyText(name)), Attributes: Attributes{Array: !scriptMade[name]}}
	case name == "HOME" && tr.Scope.Remote:
		return believed(steps.RemoteHome)
	case tr.Scope.Remote:
	case name == "HOME":
		return believed(tr.Start.Home)
	case name == "USER":
		return believed(tr.Start.User)
	case name == "SHELL":
		return believed(tr.Start.Shell)
	case name == "TMPDIR" && tr.Start.TmpDir == "":
		return Variable{Value: value.Unset}
	case name == "TMPDIR":
		return believed(tr.Start.TmpDir)
	}
	return tr.inherited(name)
}

func (tr *Tracker) inherited(name string) Variable {
	// The wrapper's own cd may have set OLDPWD, to a folder of the model's choice.
	origin := steps.Origin{Inherited: name != "OLDPWD", Secret: pdk.SecretName(name)}
	text, _ := tr.Holes.At(name, pdk.AnyText, "inherited", origin)
	return Variable{Value: value.Scalar(text)}
}

// Environment returns the variables that the script has set for the programs that it runs.
func (tr *Tracker) Environment() []pdk.Variable {
	var env []pdk.Variable
	bindings := 0
	for s := tr.Current.latestExport(); s != nil; s = s.lastExport {
		if bindings++; tr.Current.binding(s.name) != s {
			continue
		}
		v, initial := s.Variable, tr.Initial(s.name)
		// Setting a toolchain's variable to what the toolchain says of it changes nothing.
		text, single := v.Value.Single()
		same := single && tr.Holes.IsToolchain(text) && tr.Holes.OriginOfText(text[1:]).Label == "$"+s.name
		if !same && !initial.Value.Covers(v.Value) {
			env = append(env, pdk.Variable{Name: s.name, Value: tr.Holes.Merge(s.name, v.Value.FirstElements())})
		}
	}
	tr.Budget.Spend(bindings / 4)
	slices.Reverse(env)
	return env
}

// VariablesOf returns the plain variables that are named after a program, as PROGRAM_OPTION is. The user's environment may export them.
func (tr *Tracker) VariablesOf(program string) (env []pdk.Variable) {
	prefix := strings.ToUpper(strings.ReplaceAll(program, "-", "_")) + "_"
	tr.Budget.Spend(len(tr.Unexported) / 8)
	for name := range tr.Unexported {
		if binding := tr.Current.binding(name); strings.HasPrefix(name, prefix) && binding != nil && !binding.Exported {
			env = append(env, pdk.Variable{Name: name, Value: tr.Holes.Merge(name, binding.Value.FirstElements())})
		}
	}
	slices.SortFunc(env, func(a, b pdk.Variable) int { return strings.Compare(a.Name, b.Name) })
	return env
}

// MayReachPrograms reports whether an assignment matters if the user's environment
// exports the name: programs obey it, or could print a secret under a name that hides it.
func (tr *Tracker) MayReachPrograms(name string, v value.Set) bool {
	if steps.MayBeObeyed(name) {
		return true
	}
	_, secret := tr.Holes.HoldsSecret(v.Texts()...)
	return secret && !pdk.SecretName(name)
}
