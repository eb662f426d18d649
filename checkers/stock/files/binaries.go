package files

import (
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

func init() {
	for program := range strings.FieldsSeq("strings nm objdump otool readelf size addr2line ar c++filt dwarfdump clang-format") {
		pdk.Handle(program, argumentFiles)
	}
	for program := range strings.FieldsSeq("jar jdeps keytool apksigner") {
		pdk.Handle(program, javaTool)
	}
}

// argumentFiles is for programs that take more arguments from @file, and quote them in errors.
func argumentFiles(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			read(c, []string{file}, nil)
			c.NotUnderstood("the arguments in " + file)
		} else if mayStartWithAt(arg) {
			c.NotUnderstood("whether " + arg + " names a file of arguments")
		}
	}
}

func mayStartWithAt(arg string) bool {
	first, _ := utf8.DecodeRuneInString(arg)
	return pdk.IsHole(first) && (pdk.Hole(first).Shape() == pdk.AnyText || pdk.Hole(first).Shape() == pdk.RefName)
}

// javaTool minds that the JDK's launcher takes -J from anywhere, even where a value is due: -J-javaagent: runs code.
func javaTool(c *pdk.Call) {
	argumentFiles(c)
	for _, arg := range c.Request.Args {
		if start := pdk.Prefix(arg); strings.HasPrefix(start, "-J") || start == "-" && arg != "-" {
			c.NotUnderstood("the option " + arg)
		}
	}
}
