package differential

var traps = []string{
	"p a # note \\\np hidden",
	"p $(p a # note \\\np hidden\n)",
	"p a\r#b; p hidden",
	"cat <<EOF\nx\nEO\\\nF\np hidden\nEOF",
	`p ""=p $e=p =p$e`,
	`a='x y'; p $=a`,
	`a=1; typeset -a a; p $a z`,
	`p "${@+set}" "${@-unset}"`,
	`p {a} >&2`,
	`{ a=1 || p & wait; }; p "$a"`,
	`< lines.txt`,
	`b=-**/*.txt; p $b`,
	`p "$#$e"`,
	`p "$(printf 'a\0')b"`,
	`q() { :; }; time { time q; }`,
	`p *//`,
}
