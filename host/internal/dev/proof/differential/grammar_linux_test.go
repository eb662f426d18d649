package differential

import (
	"regexp"
	"strings"

	"pgregory.net/rapid"
)

// grammar maps each symbol to its forms, in which «name» is another symbol. Past
// the depth limit only the first form is used, so that one must end.
var grammar = map[string][]string{
	"script": {"«setup»«list»«end»«probe»"},
	"setup":  {"", "a=«word»; b=«word»\n", "a='x y' b=sub c=3\n", "a=1 b=2 c=a.txt; set -- «words»\n", "f() { «list»; }\n", "a=(«words») b=1 c=2\n"},
	"probe":  {`p "$a" $b "$@"`, `p $a "$c"`, `p "${a[@]}" "$PWD"`, "p"},
	"end":    {"; ", "\n"},
	"list":   {"«command»", "«command»«end»«list»", "«command»«end»«list»", "«command» && «command»", "«command» || «command»", "«command» && «command» || «command»"},
	"command": {
		"p «words»", "p «words»", "p «words»", "q «words» «redirect»", "«assignment»", "«assignment»", "«assignment»", "«builtin»", "«builtin»",
		"«compound»", "«compound»", "«compound» «redirect»", "«producer» | «consumer»", "«wrapper»", "«name»=«word» «prefixed»", "! p «word»", "«heredoc»",
	},
	"prefixed": {`p "$a"`, "f «words»", "eval 'p $a $b'", ": «word»", "read -r c < lines.txt", "cd sub", `sh -c 'p "$a"'`, "$e", "export c", "declare -x «name»"},
	"compound": {
		"{ «list»; }", "(«list» )", "if «list»; then «list»; fi", "if p «words»; then «list»; elif «test»; then «list»; else «list»; fi",
		"for «name» in «words»; do «body»; done", "for «name» in «words»; do «body»; done", "for «name»; do «body»; done",
		"for ((i=0; i<3; i++)); do p $i; «body»; done", "{ i=0; while [ $i -lt 3 ]; do i=$((i+1)); «body»; done; }",
		"{ while «read»; do «body»; done < «input»; }", "{ until p; do «list»; break; done; }",
		"case «word» in a*) «list»;; «word») «list»;; esac", "case «word» in x) «list»;& y) «list»;; *) «list»;; esac",
		"{ f() { «function»; }; f «words»; }", "{ g() { «function»; }; f() { «function»; g «words»; p $a; }; f «words»; }",
		"{ «list» & wait; }", "{ «command» &! «command»; wait; }", "{ time «command»; }", "( trap 'p $a «literal»' EXIT; «list» )",
		"{ set -E; trap 'echo «literal» $a' ERR; «list»; }", "{ shopt -s nullglob; «list»; }", "{ shopt -s globstar\np «glob»; }",
		"for a in «glob»; do p \"${a«trim»«pattern»}\" \"$(basename \"$a\" .txt)\" $(dirname $a); done",
		"{ declare -A m«table»; m[«key»]=«word»; p \"${m[«key»]}\" \"${!m[@]}\" $m; }",
	},
	"table":    {"", "=([k]=1 [«key»]=«literal»)", "=(k 1)"},
	"key":      {"k", "a", "$a", `"x y"`, "1", "«word»"},
	"body":     {`p "$a" $b`, "«list»", `«list»; p "$a" "$b"`, "«test» && «leave»; «list»", "b=$a; a=«word»; p $b", "c=$c$a; p $c"},
	"leave":    {"break", "continue", "break 2", "continue 2", "return", "exit", "return 1"},
	"function": {`p "$1"`, "«list»", "local «name»=«word»; «list»", "local «name»; p $a $b; «list»", `p "$@"; shift; p $* $#`, "«test» && return; «list»", "«test» && local a; a=«word»", "unset «name»; p $a"},
	"test":     {"p «word»", "[ «word» = «word» ]", `[ -n "$«name»" ]`, "[[ «word» == «word» ]]", "[[ -f «word» ]]", "(( «sum» ))", "[[ «word» -eq 1 ]]", "true", "false", "test «words»", "[ «word» '=~' . ]", "[[ «word» =~ ^(a|x) ]]"},
	"assignment": {
		"«name»=«word»", "«name»=«word»", "«name»=«word» «name»=«word»", "«name»+=«word»", "«name»=(«words»)", "«name»+=(«words»)", "«name»[1]=«word»", "«name»=(«words»\n)", "OLDPWD=«folder»",
		"export «name»=«word»", "declare «name»=«word» «name»=$a", "readonly «name»=«word»", "unset «name»", "IFS=«separators»", "unset IFS", "typeset -a «name»", "export «name»",
		"declare -i «name»=«word»", "let «name»=2+c", "let c++ «name»+=1", `let "«sum»"`,
	},
	"separators": {",", "''", "' '", "/", "$'\\n'", "': '", "1", "."},
	"builtin": {
		"cd «folder»", "cd «folder»", "cd «word»", "cd -", "cd -P «folder»", "pushd «folder»", "popd", "set -- «words»", "shift", "shift 2", "set -e", "set -u", "set -o pipefail",
		"«read» <<< «word»", "«read» < «input»", "printf -v «name» «format» «words»", "eval «word»", "eval 'a=«literal»; p $a'", "command p «words»", "builtin cd «folder»",
		"«test»", ": «words»", "(( «sum» ))", "«leave»", "exec p «words»", "exec «redirect»", "mapfile -t «name» < «input»", "f «words»", "unset -f f", "«words»",
	},
	"read":   {"read -r a", "read a", "read -r a b", "IFS= read -r a", "IFS=«separators» read -r a b c", "read -r -d '' a", "read -n 1 a", "read -r _ a", "read"},
	"input":  {"lines.txt", "<(«producer»)", "<(«producer»)", "«word»", "/dev/null", "sub"},
	"folder": {"sub", "..", "link", "link/..", "missing", "sub/deep", ".", `"$b"`, "~", "''", "../work"},
	"producer": {
		"echo «words»", "echo «words»", "printf «format» «words»", "q", "pwd", "{ «producer»; «producer»; }", "«producer» | «filter»", "«producer» 2>&1", "«producer» >/dev/null",
		"find «folder» -name '*.txt'", "find sub -type f -print0", "ls", "cat «word»", "dirname «word»", "basename «word»", "wc -l < lines.txt", "echo -n «word»", "«list»",
		"for c in «words»; do echo $c; done", "«test» && echo «word» || echo «word»", "cd «folder» && pwd", "env dirname «word»", "«producer» >&2", "seq 2",
		"ls «folder»", "ls -t «glob»", "ls «words»", "wc -l lines.txt | «filter»", "wc -l < «input» | «filter»", "grep -c x lines.txt || echo 0", "command -v «literal»", "which «literal»", "realpath «word»",
	},
	"format": {`'%s\n'`, "%s", `'%s\0'`, `'%s-%s\n'`, "'%d'", "«word»", `'%b'`, `'a\tb\n'`},
	"filter": {"cat", "sort", "head -n 1", "tail -n 2", "grep a", "head -c 3", "uniq", "tr a b", "tail -1", "tr -d ' '", "xargs", "cut -d' ' -f1", "cut -d, -f2", "awk '{print $1}'"},
	"consumer": {
		"xargs p", "xargs -0 p", "xargs -I{} p x{}", "xargs -n 1 p -- a", "while «read»; do «body»; done", "{ «read»; p $a; «read»; p \"$a\"; }", "«read»", "«filter» | «consumer»",
		"{ «filter» >/dev/null; «read»; p $a; }", "«command»", `p "$(cat)"`, `xargs sh -c 'p "$0" "$@"'`,
	},
	"wrapper": {
		"env p «words»", "env «name»=«word» sh -c 'p $a'", "timeout 5 p «words»", `sh -c 'p "$1" $a «literal»' x «words»`, "bash -c «word»", `zsh -c 'p $1 "$a"' x «words»`,
		"find sub -name '*.txt' -exec p {} +", `find «folder» -type f -exec p x {} \;`, "env -C sub p «words»", `sh -c 'a=$(echo «literal»); cd «folder»; p $a «literal» > out'`,
	},
	"heredoc": {
		"{ «consumer» <<EOF\n«text»\nEOF\n}", "{ «consumer» <<'EOF'\n«text»\nEOF\n}", "{ «consumer» <<-EOF\n\t«text»\n\tEOF\n}", "a=$(cat <<EOF\n«text»\nEOF\n)", "{ sh <<'EOF'\np «literal»\nEOF\n}",
	},
	"text":     {"one two", "$a", "«text»\n«text»", "$(p «word»)", `\$a \\ \" '$b'`, "${a:-«word»}", "`p x`", "«word»", "p hidden", "EOF)", " EOF"},
	"redirect": {"> out", ">> «word»", "> «word»", "< «word»", "2> /dev/null", "2>&1", "&> out2", "3< lines.txt", "<&3", ">| sub/out", "<> out", "> >(«consumer»)", "<<< «word»", ">&2", "< lines.txt > out", ">& out", ">&-«literal»"},
	"words":    {"«word»", "«word»", "«word» «word»", "«word» «word» «word»", ""},
	"word":     {"«literal»", "«part»", "«part»", "«part»«part»", "«part»«literal»", "«literal»«part»«part»"},
	"part": {
		"«literal»", "$«name»", "$«name»", `"$«name»"`, `"«quoted»"`, `"«quoted»«quoted»"`, "'«plain»'", "«expansion»", "«expansion»", "«glob»", "«brace»", `\«char»`, `$'a\tb'`, `$'\x2e\56\'«plain»'`, `""`,
		`"${«name»«default»«requoted»«requoted»}"`, `"${«name»«trim»«requoted»}"`, "$«name»$",
	},
	"requoted": {"x", `"$«name»"`, `"$"`, "(p hidden)", `"\«char»"`, `"«plain»"`, "$«name»"},
	"quoted":   {"«plain»", "$«name»", "«expansion»", "«expansion»", `\«char»`},
	"plain":    {"x", "x y", " x ", "*.txt", "a,b", "", "-n", "1 2", "sub/", "~", `x\ny`, "a[$(p hidden)]", "p z", "[ab].txt", "a:b::c", "{x,y}", "$a"},
	"literal":  {"x", "a.txt", "sub", "1", "2", "-n", "-", "b", "/", "sub/c.txt", "a,b", "~", "~/x", "k=~", "08", ":h", "=p", "..", "%s", "c"},
	"char":     {"$", " ", "*", `"`, `\`, "a", "'", "#", "~", "{"},
	"glob":     {"*.txt", "*", "sub/*", "?.txt", "[ab].txt", "*/", "*.none", "s*/*.txt", "**/*.txt", ".*", "[!a]*", "l*s.txt", "**", "sub/**"},
	"brace":    {"{x,y}", "{1..3}", "{,a}", "{a}", "{«word»,«word»}", "{}", "{a..c}", "{03..1}", "{x,{y,z}}"},
	"name":     {"a", "b", "c", "a", "b", "e", "USERS", "REPLY", "MATCH"},
	"expansion": {
		"${«name»}", "$(«producer» )", "$(«producer» )", "`echo «literal»`", "$((«sum»))", "$@", "$*", "$1", "${2}", "$#", "${«name»[@]}", "${«name»[*]}", "${«name»[1]}", "${#«name»}", "${#«name»[@]}",
		"${«name»«default»«word»}", "${«name»«default»«word»}", "${1«default»«word»}", "${@«default»«word»}", "${«name»«trim»«pattern»}", "${«name»«trim»«pattern»}", "${@«trim»«pattern»}",
		"${«name»/«pattern»/«word»}", "${«name»//«pattern»}", "${«name»:1}", "${«name»:0:2}", "${«name»: -1}", "${@:2}", "${«name»[@]:1}", "${«name»^^}", "${!«name»}", "${!«name»«default»«word»}", "${«name»«default»«unparsed»}", "${«name»«trim»«unparsed»}", "$PWD", "$HOME", "$OLDPWD", "$?", "$REPLY",
	},
	"default":  {":-", "-", ":+", "+", ":=", "=", ":?"},
	"unparsed": {"<(p hidden)", ".(e:p hidden:)", "(a|b).txt", "=(p hidden)", "<1-9>", "<x>", "a;b"},
	"trim":     {"#", "##", "%", "%%"},
	"pattern":  {".txt", "*/", "/*", "x", "?", "*", "$«name»", `"$«name»"`, "' '", ".*", "[a-x]"},
	"sum":      {"1", "«name»", "$«name»", "«sum» + «sum»", "«sum» - «sum»", "«sum» * 2", "«name» = «sum»", "«name»++", "--«name»", "«sum» / «sum»", "«sum» < 2 ? «sum» : 5", "(«sum»)", "«name» += 2", "«sum» && «sum»", "-«sum»", "010"},
}

const maxDepth = 7

var symbol = regexp.MustCompile(`«\w+»`)

func derive(t *rapid.T, name string, depth int) string {
	forms := grammar[name]
	form := forms[0]
	// Scripts stay short, since one construct that is not understood wastes the rest.
	if nests := strings.Contains(strings.Join(forms, ""), "«"); !nests || depth < maxDepth {
		form = forms[uniform(t, len(forms))]
	}
	return symbol.ReplaceAllStringFunc(form, func(s string) string { return derive(t, strings.Trim(s, "«»"), depth+1) })
}

// uniform undoes rapid's liking for small numbers, and still shrinks to 0.
func uniform(t *rapid.T, n int) int {
	return int(rapid.Uint32().Draw(t, "choice") * 2654435761 >> 8 % uint32(n))
}

// noise is what the parser and a shell are most likely to read differently.
var noise = []string{
	`\`, "\\\n", " \\\n", "#", " #", "\n", "'", `"`, "`", "$", "(", ")", "{", "}", "[", "]", ";", "&", "|", "<", ">", "!", "=", " ", "\t", "\r", "~", "*", ":", "-", "%", "^", "é",
	"; p hidden;", "\np hidden\n", "$(p hidden)", " # \\\n", "\nEOF\n", "((", "))", "<<", "$'", "${", "0",
}

func genScript(t *rapid.T) string {
	script := derive(t, "script", 0)
	for uniform(t, 4) == 3 {
		runes := []rune(script)
		at := uniform(t, len(runes))
		script = string(runes[:at]) + noise[uniform(t, len(noise))] + string(runes[at+uniform(t, 2):])
	}
	return script
}
