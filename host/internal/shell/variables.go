package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

const defaultIFS = " \t\n"

// RemoteHome stands for the home folder on another machine.
const RemoteHome = "/home/~"

func set(names string) map[string]bool {
	members := map[string]bool{}
	for _, name := range strings.Fields(names) {
		members[name] = true
	}
	return members
}

var (
	// numeric variables evaluate what they are assigned, in at least one shell.
	numeric = set(`COLUMNS LINES OPTIND SHLVL HISTSIZE SAVEHIST TMOUT MAILCHECK FUNCNEST KEYTIMEOUT LISTMAX
		LOGCHECK PERIOD REPORTTIME REPORTMEMORY DIRSTACKSIZE BAUD ERRNO`)
	// counters are numbers that the shell keeps.
	counters = set(`RANDOM SRANDOM SECONDS LINENO PPID UID EUID BASHPID EPOCHSECONDS HISTCMD`)
	// steering variables change how the shell finds, reads or runs commands, or are the shell's own.
	steering = set(`PATH PWD CDPATH ENV PS0 PS1 PS2 PS3 PS4 PROMPT_COMMAND SHELLOPTS BASHOPTS GLOBIGNORE GLOBSORT
		EXECIGNORE POSIXLY_CORRECT HISTFILE HISTFILESIZE DIRSTACK GROUPS FUNCNAME PIPESTATUS EPOCHREALTIME
		TEXTDOMAIN TEXTDOMAINDIR LOCPATH _`)
	zshSteering = set(`path cdpath fpath manpath mailpath module_path fignore psvar watch argv status pipestatus
		options commands functions aliases galiases saliases builtins reswords modules parameters nameddirs
		userdirs usergroups dirstack history historywords funcstack functrace jobdirs jobstates jobtexts
		mapfile signals termcap terminfo widgets keymaps histchars prompt ARGC ARGV0 FPATH MODULE_PATH NULLCMD
		READNULLCMD HISTCHARS PROMPT PROMPT2 PROMPT3 PROMPT4 STTY TMPPREFIX TMPSUFFIX GID EGID USERNAME
		TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT TTYIDLE ZDOTDIR`)
	// scriptMade variables start with text that the script itself can choose.
	scriptMade = set(`REPLY OPTARG MATCH MBEGIN MEND match mbegin mend reply MAPFILE`)

	// A plain assignment reaches programs if the user's environment exports the
	// name. These are the names that it may well export, and that programs obey.
	obeyed = set(`HOME SHELL TMPDIR PAGER MANPAGER EDITOR VISUAL BROWSER LESS LESSOPEN LESSCLOSE KUBECONFIG
		GOFLAGS GOROOT GOPATH GOPROXY GOTOOLCHAIN GOENV CC CXX CFLAGS LDFLAGS MAKEFLAGS MANPATH CLASSPATH AWKPATH
		PERL5LIB PERL5OPT RUBYLIB RUBYOPT RUSTFLAGS VIRTUAL_ENV PGHOST PGSERVICE PSQLRC TAR_OPTIONS GREP_OPTIONS
		HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy`)
	obeyedPrefixes = strings.Fields(`LD_ DYLD_ XDG_ GIT_ GH_ SSH_ SSL_ CURL_ DOCKER_ AWS_ CLOUDSDK_ AZURE_ TF_ HELM_
		NODE_ NPM_ npm_ PYTHON PIP_ UV_ CARGO_ RUSTC RUSTUP_ JAVA_ RIPGREP_ BAT_`)
)

func (in *interp) steers(name string) bool {
	if in.dialect == zsh && (zshSteering[name] || strings.HasPrefix(name, "ZSH_") || strings.HasPrefix(name, "zsh_") ||
		strings.HasPrefix(name, "dis_") || strings.HasSuffix(name, "_functions")) {
		return true
	}
	return steering[name] || counters[name] || strings.HasPrefix(name, "BASH_")
}

// initial returns what a name holds before the script sets it.
func (in *interp) initial(name string) variable {
	believed := func(text string) variable {
		if text == "" || !pdk.Known(text) {
			return in.inherited(name)
		}
		return variable{value: scalar(text), attributes: attributes{exported: true}, surelyExported: true}
	}
	switch {
	case name == output:
		return variable{value: scalar("")}
	case !isVariable(name):
		return variable{value: unset}
	case name == "IFS":
		return variable{value: scalar(defaultIFS)}
	case counters[name], name == "PIPESTATUS", name == "pipestatus" && in.dialect == zsh:
		number := in.derive(name, pdk.Digits)
		if counters[name] {
			return variable{value: scalar(number, "")}
		}
		return variable{value: value{{{number, anyNumber}}}, attributes: attributes{array: true}}
	case name == "PATH":
	case scriptMade[name], in.steers(name):
		return variable{value: value{{{in.opaque(name), anyNumber}}}, attributes: attributes{array: true}}
	case name == "HOME" && in.remote:
		return believed(RemoteHome)
	case in.remote:
	case name == "HOME":
		return believed(in.Home)
	case name == "USER":
		return believed(in.User)
	case name == "SHELL":
		return believed(in.Shell)
	case name == "TMPDIR" && in.TmpDir == "":
		return variable{value: unset}
	case name == "TMPDIR":
		return believed(in.TmpDir)
	}
	return in.inherited(name)
}

func (in *interp) inherited(name string) variable {
	// The wrapper's own cd may have set OLDPWD, to a folder of the model's choice.
	origin := Origin{Inherited: name != "OLDPWD", Secret: pdk.SecretName(name)}
	text, _ := in.hole(holeKey{name, pdk.AnyText, "inherited"}, origin)
	return variable{value: scalar(text)}
}

// assign gives a variable a plain value, as name=value does.
func (in *interp) assign(site syntax.Node, name string, v value) {
	old := in.lookup(name)
	if old.array && !scriptMade[name] { // bash keeps the other elements
		v = v.union(value{{{in.opaque(name, old.value.union(v).texts()...), oneOrMore}}})
	}
	in.store(site, name, v, old.array && !scriptMade[name])
}

// store checks and makes any change to a variable's value.
func (in *interp) store(site syntax.Node, name string, v value, array bool) {
	changed := in.lookup(name)
	switch {
	case !syntax.ValidName(name):
		in.unknown(site, "the variable name "+name)
		return
	case in.steers(name):
		in.unknown(site, "what setting "+name+" does to the shell")
		if name == cwd {
			return
		}
	case (numeric[name] || changed.integer) && slices.ContainsFunc(v.texts(), func(text string) bool { return !isInteger(text) }):
		in.unknown(site, "setting "+name+" to something other than a number")
	case isLocale(name) && slices.ContainsFunc(v.texts(), func(text string) bool { return !isPlainLocale(text) }):
		in.unknown(site, "a locale that changes how the shell reads bytes")
	case changed.readonly:
		in.jump(aborts)
		v = v.union(changed.value)
	}
	if in.tracing {
		in.show(site, v.texts()...)
	}
	changed.value, changed.array = in.bounded(name, v), array
	changed.exported = changed.exported || obeyed[name] ||
		slices.ContainsFunc(obeyedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	in.st = in.st.with(name, changed)
}

// isInteger reports whether evaluating text leaves it as it is.
func isInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return isDigits(digits) && (digits[0] != '0' || text == "0")
}

func isLocale(name string) bool { return name == "LC_ALL" || name == "LC_CTYPE" || name == "LANG" }

// In encodings such as GBK a quote or backslash can be the second half of a character.
func isPlainLocale(locale string) bool {
	lower := strings.ToLower(locale)
	return pdk.Known(locale) && !strings.Contains(locale, "/") && (strings.HasSuffix(lower, "utf-8") || strings.HasSuffix(lower, "utf8") ||
		!strings.ContainsAny(locale, ".@") && !strings.HasPrefix(lower, "zh") && !strings.HasPrefix(lower, "ja") && !strings.HasPrefix(lower, "ko"))
}

// assignment carries out name=value in any of its forms.
func (in *interp) assignment(a *syntax.Assign) { in.assignValue(a, in.assigned(a)) }

// assigned expands the right side of an assignment.
func (in *interp) assigned(a *syntax.Assign) value {
	if a.Array == nil {
		return scalar(in.assignedText(a.Value)...)
	}
	in.notPOSIX(a)
	elements := unset
	for _, element := range a.Array.Elems {
		if element.Index != nil {
			in.unknown(a, "an array with explicit indexes")
		}
		if element.Value != nil {
			elements = in.concat(a, elements, in.word(element.Value))
		}
	}
	return elements
}

func (in *interp) assignValue(a *syntax.Assign, v value) {
	name := a.Name.Value
	old := in.lookup(name)
	if a.Append {
		in.notPOSIX(a)
	}
	switch {
	case a.Index != nil:
		in.notPOSIX(a)
		in.arithmetic(a, a.Index)
		in.jump(aborts)
		in.store(a, name, value{{{in.opaque(a, old.value.union(v).texts()...), anyNumber}}}, true)
	case a.Array != nil && a.Append:
		in.store(a, name, in.concat(a, in.mayBeUnset(old.value), v), true)
	case a.Array != nil:
		in.store(a, name, v, true)
	case a.Append:
		in.assign(a, name, scalar(in.concatTexts(a, in.firstElements(old.value), v.texts())...))
	default:
		in.assign(a, name, v)
	}
}

// mayBeUnset spells out that an inherited variable need not exist.
func (in *interp) mayBeUnset(v value) value {
	for _, l := range v {
		if len(l) == 1 && pdk.MayBeEmpty(l[0].text) && l[0].text != "" {
			return v.union(unset)
		}
	}
	return v
}

// firstElements returns what $name may be.
func (in *interp) firstElements(v value) []string {
	var texts []string
	for _, l := range v {
		sure := slices.IndexFunc(l, func(f field) bool { return f.count != anyNumber })
		if sure < 0 {
			texts = addText(texts, "")
			sure = len(l) - 1
		}
		texts = addText(texts, l[:sure+1].texts()...)
	}
	return texts
}

// environment returns the variables that the script has set for the programs that it runs.
func (in *interp) environment() []pdk.Variable {
	var env []pdk.Variable
	in.spend(in.st.depth / 64)
	for s := in.st; s.parent != nil; s = s.parent {
		if !s.exported || slices.ContainsFunc(env, func(v pdk.Variable) bool { return v.Name == s.name }) {
			continue
		}
		v, initial := in.lookup(s.name), in.initial(s.name)
		// GOPATH=$(go env GOPATH) changes nothing.
		text, single := v.value.single()
		if same := single && in.isToolchain(text) && in.only(text[1:]).Label == "$"+s.name; v.exported && !same && !initial.value.covers(v.value) {
			env = append(env, pdk.Variable{Name: s.name, Value: in.merged(s.name, in.firstElements(v.value))})
		}
	}
	slices.Reverse(env)
	return env
}
