package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// acceptPlainVariables is for the project's own code, which takes its switches from the environment.
func acceptPlainVariables(c *pdk.Call) {
	runsOwnCode := slices.ContainsFunc(c.Effects, func(e pdk.Effect) bool {
		return e.When == nil && (e.Kind == pdk.Task || e.Kind == pdk.Exec && len(e.Paths) > 0)
	})
	if !runsOwnCode {
		return
	}
	for _, v := range c.Request.Env {
		// It may be given more than once.
		steers := func(other pdk.Variable) bool {
			return other.Name == v.Name && !isPlainVariable(c.Request.Program, other)
		}
		if !slices.ContainsFunc(c.Request.Env, steers) {
			c.AcceptVariable(v.Name)
		}
	}
}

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

// isPlainVariable reports whether a variable can neither load code nor name another machine. Both its name and its value must say so.
func isPlainVariable(program string, v pdk.Variable) bool {
	name := strings.ToLower(v.Name)
	words := taskname.Name(strings.Split(strings.Trim(name, "_"), "_"))
	last := words[len(words)-1]
	endsInOneOf := func(ends string) bool {
		return slices.ContainsFunc(strings.Fields(ends), func(end string) bool {
			return last == end || len(end) > 3 && strings.HasSuffix(last, end)
		})
	}
	isToolsOwn := words.StartsWith(toolWords+" "+program) || has.Prefix(name, strings.Fields(toolStarts)...) ||
		len(words) == 1 && strings.HasPrefix(name, "go")
	isDaring := words.Has(daringWords) || words.Ships() || words.Has("disable skip no ignore") && words.Has("check checks verify ssl tls auth safety guard")
	switch {
	case !pdk.Within(v.Value, pdk.Digits), isToolsOwn, isDaring, endsInOneOf(steeringEnds), words.Has("proxy registry index mirror download"):
		return false
	case endsInOneOf(addressEnds):
		return isLocalAddress(v.Value)
	case is.OneOf(last, "env environment"):
		return is.OneOf(v.Value, "test testing dev development local ci")
	case v.Value == "", isSwitch(v.Value) && len(v.Value) <= 6, isNumberHole(v.Value):
		return !is.OneOf(last, programNames)
	}
	// LINTER, EDITOR and their like take a program's name.
	mayNameProgram := has.Suffix(last, "er", "or") && !is.OneOf(last, "filter color user") || is.OneOf(last, programNames+" "+toolWords+" "+toolStarts)
	return !mayNameProgram && isPlainWord(v.Value)
}

func isNumberHole(value string) bool {
	return !pdk.Known(value) && strings.TrimFunc(value, pdk.IsHole) == ""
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
	return isPlain && is.Loopback(address)
}
