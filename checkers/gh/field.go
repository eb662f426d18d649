package main

import (
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// A field is one -f or -F parameter of a request.
type field struct {
	key, value string
	// typed marks -F, which reads @FILE and fills in placeholders.
	typed bool
}

func fields(c *pdk.Call) []field {
	var all []field
	for _, flag := range c.Flags {
		if flag.Is("--field", "--raw-field", "--form") {
			key, value, _ := strings.Cut(flag.Value(), "=")
			all = append(all, field{key: key, value: value, typed: !flag.Is("--raw-field")})
		}
	}
	return all
}

// file returns the name of the file that holds the field's value, if one does.
func (f field) file() (name string, ok bool) {
	name, ok = strings.CutPrefix(f.value, "@")
	return name, ok && f.typed
}

// mayHideFile reports whether a hole could bring the "@" that names a file.
func (f field) mayHideFile() bool {
	first := f.value
	for _, r := range f.value {
		first = string(r)
		break
	}
	return f.typed && !pdk.Within(f.key+first, pdk.PlainWord)
}

func readFieldFiles(c *pdk.Call) {
	for _, f := range fields(c) {
		f.readFile(c)
	}
}

func (f field) readFile(c *pdk.Call) {
	if name, ok := f.file(); ok {
		report.Read(c, []string{name}, nil)
	} else if f.mayHideFile() {
		c.NotUnderstood("the -F field " + f.key + ", which could name a file to send")
	}
}

// placeholders are what gh replaces in a typed field. A branch's name may hold
// quotes and braces.
var placeholders = [][2]string{
	{"{owner}", pdk.Token},
	{":owner", pdk.Token},
	{"{repo}", pdk.Token},
	{":repo", pdk.Token},
	{"{branch}", pdk.Name},
	{":branch", pdk.Name},
}

// text returns the value as it is sent, with holes for what is not known.
func (f field) text(stdin *string) string {
	if name, ok := f.file(); ok {
		if name == "-" && stdin != nil {
			return *stdin
		}
		return pdk.Any
	}
	text := f.value
	if f.typed {
		for _, p := range placeholders {
			text = strings.ReplaceAll(text, p[0], p[1])
		}
	}
	return text
}
