// Package variable tells what an environment variable may do to a project's code, by its name and its value.
package variable

import (
	"slices"
	"strings"

	"cchost/pdk"
	"cchost/pdk/taskname"
)

// What a variable's name can tell.
const (
	// toolWords start the settings of loaders, shells, runtimes, package managers and clients. Only a spec can vouch for those.
	toolWords = `ld dyld glibc gconv malloc bash zsh sh ifs ps4 xdg git ssh gpg gh github ssl tls openssl curl http https
		node npm pnpm yarn bun deno corepack nvm volta ts tsx babel electron prisma husky lefthook pre
		pip uv poetry pdm hatch pipenv conda virtual setuptools pytest tox nox coverage django
		cargo cgo cc gcc clang ccache sccache cmake make meson ninja pkg bazel zig swift
		gem bundle bundler rails rake composer mix hex erl elixir lua jdk jvm maven mvn gradle sbt ant kotlin nuget coreclr cor complus
		mise asdf direnv docker compose kube helm aws azure arm google gcloud cloudsdk tf pulumi vault`
	// toolStarts are for those that are written as one word, such as PYTHONHOME.
	toolStarts = "python perl ruby rust java php dotnet msbuild make pg mysql kube"
	// steeringEnds name code, options, a place on the disk or an account.
	steeringEnds = `path home dir root prefix file rc config conf settings opt opts options flags args argv libs lib
		plugin plugins module modules require import preload hook hooks script shell cmd command bin exe exec executable program tool toolchain
		proxy registry index mirror repo repository remote profile context namespace account project region workspace stack stage target db database`
	// daringWords say that a safeguard is switched off, or that the real thing is meant.
	daringWords = `prod production prd live staging real remote global system sudo force confirm yes allow unsafe insecure dangerous dangerously
		dry dryrun apply release migrate seed drop reset wipe purge delete truncate clean overwrite`
	addressEnds = "host hosts hostname url urls uri addr address endpoint server servers dsn domain ip origin broker brokers"
	// programNames are make's own variables for programs, and the usual ones of makefiles.
	programNames = "ar as cc cxx cpp fc rm cp mv ln lex yacc nm strip ranlib objcopy install sed awk tar go py visual"
)

// IsPlain reports whether a variable can neither load code nor name another machine. Both its name and its value must say so.
func IsPlain(program string, v pdk.Variable) bool {
	name := strings.ToLower(v.Name)
	words := taskname.Name(strings.Split(strings.Trim(name, "_"), "_"))
	last := words[len(words)-1]
	startsName := func(start string) bool { return strings.HasPrefix(name, start) }
	isToolsOwn := words.StartsWith(toolWords+" "+program) || slices.ContainsFunc(strings.Fields(toolStarts), startsName) ||
		len(words) == 1 && strings.HasPrefix(name, "go")
	isDaring := words.Has(daringWords) || words.Ships() || words.Has("disable skip no ignore") && words.Has("check checks verify ssl tls auth safety guard")
	switch {
	case !pdk.Within(v.Value, pdk.Digits), isToolsOwn, isDaring, endsInOneOf(last, steeringEnds), words.Has("proxy registry index mirror download"):
		return false
	case endsInOneOf(last, addressEnds):
		return isLocalAddress(v.Value)
	case isOneOf(last, "env environment"):
		return isOneOf(v.Value, "test testing dev development local ci")
	case v.Value == "", isSwitch(v.Value):
		return !isOneOf(last, programNames)
	}
	// LINTER, EDITOR and their like take a program's name.
	namesActor := strings.HasSuffix(last, "er") || strings.HasSuffix(last, "or")
	mayNameProgram := namesActor && !isOneOf(last, "filter color user") || isOneOf(last, programNames+" "+toolWords+" "+toolStarts)
	return !mayNameProgram && isPlainWord(v.Value)
}

// isSwitch takes a hole for a number.
func isSwitch(value string) bool {
	return isOneOf(strings.ToLower(value), "true false on off yes no") || isNumber(value)
}

func isNumber(value string) bool {
	isDigit := func(r rune) bool { return pdk.IsHole(r) || '0' <= r && r <= '9' }
	return pdk.Within(value, pdk.Digits) && strings.TrimFunc(value, isDigit) == ""
}

func isOneOf(word, list string) bool { return taskname.Name{word}.Has(list) }

// endsInOneOf also finds the longer ends in a name of one word, such as PGHOST.
func endsInOneOf(word, ends string) bool {
	return slices.ContainsFunc(strings.Fields(ends), func(end string) bool { return word == end || len(end) > 3 && strings.HasSuffix(word, end) })
}

// isPlainWord leaves out paths, file and host names, options and what is long enough to be a credential.
func isPlainWord(value string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789_-,"
	if len(value) > 32 || strings.HasPrefix(value, "-") {
		return false
	}
	isDecimal := strings.Count(value, ".") == 1 && strings.Trim(value, "0123456789") == "."
	words := taskname.Split(strings.Map(withoutDigit, value))
	return isDecimal || strings.Trim(strings.ToLower(value), letters) == "" && !words.Has(daringWords) && !words.IsFarReaching()
}

func withoutDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return ' '
	}
	return r
}

// Steers reports whether a variable plainly loads code or names another machine, whichever program gets it.
// Many are neither that nor plain.
func Steers(v pdk.Variable) bool {
	name := strings.ToLower(v.Name)
	hasOption := func(option string) bool { return strings.Contains(" "+v.Value, option) }
	switch {
	case v.Value == "":
		return false
	case isOneOf(name, "ld_preload ld_audit dyld_insert_libraries bash_env perl5opt"):
		return true
	case isOneOf(name, "node_options rubyopt java_tool_options _java_options jdk_java_options"):
		return !pdk.Known(v.Value) || slices.ContainsFunc([]string{" -r", "--require", "--import", "loader", "agent"}, hasOption)
	}
	isFile := strings.HasPrefix(v.Value, "/") || strings.HasPrefix(v.Value, "file:") || strings.HasPrefix(v.Value, "sqlite")
	mayBeHere := isFile || pdk.Prefix(v.Value) == "" || isSwitch(v.Value) || strings.HasPrefix(v.Value, ":") || isLocalAddress(strings.Replace(v.Value, "0.0.0.0", "localhost", 1))
	return endsInOneOf(name[strings.LastIndexByte(name, '_')+1:], addressEnds) && !mayBeHere
}

// isLocalAddress takes no query, in which a database's client may be given another host.
func isLocalAddress(value string) bool {
	if scheme, rest, hasScheme := strings.Cut(value, "://"); hasScheme {
		if strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz+") != "" {
			return false
		}
		value = rest
	}
	address, page, _ := strings.Cut(value, "/")
	if _, host, hasUser := strings.Cut(address, "@"); hasUser {
		address = host
	}
	isPlain := !strings.ContainsAny(value, "?#;,\\ \t\n") && !strings.Contains(page, "@") && !taskname.Split(page).Has(daringWords)
	return isPlain && IsLoopback(address)
}

// IsLoopback reports whether an address, which may have a port, is one of the usual spellings of this machine.
func IsLoopback(address string) bool {
	if end := strings.LastIndexByte(address, ':'); end > strings.LastIndexByte(address, ']') {
		if !isNumber(address[end+1:]) {
			return false
		}
		address = address[:end]
	}
	return isOneOf(address, "localhost 127.0.0.1 [::1]")
}
