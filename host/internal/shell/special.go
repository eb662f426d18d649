package shell

import (
	"strings"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

const defaultIFS = " \t\n"

var initialIFS = scalar(defaultIFS)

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
		LOGCHECK PERIOD REPORTTIME REPORTMEMORY DIRSTACKSIZE BAUD ERRNO ZLE_RPROMPT_INDENT MBEGIN MEND`)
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
	// consulted variables are read by the shell itself, which may print them, as in an error.
	consulted = set(`HOME OLDPWD IFS TMPDIR TIMEFORMAT TIMEFMT LANG LANGUAGE TZ TERM TERMINFO TERMINFO_DIRS MAIL MAILPATH
		PSVAR MANPATH FIGNORE WATCH WATCHFMT`)
	// scriptMade variables start with text that the script itself can choose.
	scriptMade = set(`REPLY OPTARG MATCH MBEGIN MEND match mbegin mend reply MAPFILE`)

	// A plain assignment reaches programs if the user's environment exports the
	// name. These are the names that it may well export, and that programs obey.
	obeyed = set(`HOME SHELL TMPDIR PAGER MANPAGER EDITOR VISUAL BROWSER LESS LESSOPEN LESSCLOSE KUBECONFIG
		GOFLAGS GOROOT GOPATH GOPROXY GOTOOLCHAIN GOENV CC CXX CFLAGS LDFLAGS MAKEFLAGS MANPATH CLASSPATH AWKPATH
		PERL5LIB PERL5OPT RUBYLIB RUBYOPT RUSTFLAGS VIRTUAL_ENV PGHOST PGSERVICE PSQLRC TAR_OPTIONS GREP_OPTIONS
		HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy
		GOCACHEPROG GEM_HOME GEM_PATH BUNDLE_GEMFILE VOLTA_HOME DEVELOPER_DIR PKG_CONFIG_PATH CPATH
		LIBRARY_PATH GNUPGHOME MANOPT MANROFFOPT PGHOSTADDR PGOPTIONS MYSQL_HOST GITLAB_HOST CONTAINER_HOST VAULT_ADDR
		GOOGLE_APPLICATION_CREDENTIALS`)
	obeyedPrefixes = strings.Fields(`LD_ DYLD_ XDG_ GIT_ GH_ SSH_ SSL_ CURL_ DOCKER_ AWS_ CLOUDSDK_ AZURE_ TF_ HELM_
		NODE_ NPM_ npm_ PYTHON PIP_ UV_ CARGO_ RUSTC RUSTUP_ JAVA_ RIPGREP_ BAT_
		DBUS_ SYSTEMD_ HOMEBREW_ ASDF_ MISE_ PYENV_ RBENV_ CONDA_`)
)

func (in *interp) steers(name string) bool {
	if in.dialect == zsh && (zshSteering[name] || strings.HasPrefix(name, "ZSH_") || strings.HasPrefix(name, "zsh_") ||
		strings.HasPrefix(name, "dis_") || strings.HasSuffix(name, "_functions")) {
		return true
	}
	return steering[name] || counters[name] || strings.HasPrefix(name, "BASH_")
}

// mirrorsArguments reports whether the shell fills a variable with the arguments of commands.
func (in *interp) mirrorsArguments(name string) bool {
	return name == "_" || strings.HasPrefix(name, "BASH_ARGV") || name == "argv" && in.dialect == zsh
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
		return variable{value: emptyText}
	case !isVariable(name):
		return variable{value: unset}
	case name == "IFS":
		return variable{value: initialIFS}
	case counters[name], name == "PIPESTATUS", name == "pipestatus" && in.dialect == zsh:
		number := in.derive(name, pdk.Digits)
		if counters[name] {
			return variable{value: scalar(number, "")}
		}
		return variable{value: value{{{number, anyNumber}}}, attributes: attributes{array: true}}
	case name == "PATH":
	case scriptMade[name], in.steers(name):
		return variable{value: value{{{in.opaque(name), anyNumber}}}, attributes: attributes{array: !scriptMade[name]}}
	case name == "HOME" && in.remote:
		return believed(steps.RemoteHome)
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

func isLocale(name string) bool { return name == "LC_ALL" || name == "LC_CTYPE" || name == "LANG" }

// In encodings such as GBK a quote or backslash can be the second half of a character.
func isPlainLocale(locale string) bool {
	lower := strings.ToLower(locale)
	return pdk.Known(locale) && !strings.Contains(locale, "/") && (strings.HasSuffix(lower, "utf-8") || strings.HasSuffix(lower, "utf8") ||
		!strings.ContainsAny(locale, ".@") && !strings.HasPrefix(lower, "zh") && !strings.HasPrefix(lower, "ja") && !strings.HasPrefix(lower, "ko"))
}
