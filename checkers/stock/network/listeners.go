package network

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

var ssWords = []string{
	"state", "sport", "dport", "and", "or", "not", "eq", "ne", "gt", "lt",
	"all", "connected", "established", "listening", "time-wait", "close-wait", "syn-sent",
}

func ss(c *pdk.Call) {
	words := strings.FieldsFunc(strings.Join(c.Operands, " "), func(r rune) bool { return strings.ContainsRune(" ()=!", r) })
	for _, word := range words {
		if !is.Digits(strings.TrimPrefix(word, ":")) && !slices.Contains(ssWords, word) {
			lookUp(c, word)
		}
	}
}

func lsof(c *pdk.Call) {
	onlyIDs := false
	for _, arg := range c.Operands {
		// A value that stands apart from its option passes here as a file's name.
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			lsofAddress(c, arg)
			continue
		}
		// Left out: -D, which writes a cache; -A, -k and -m, which read files.
		rest := strings.TrimLeft(arg[1:], "abhlnNPRtUvVwX")
		onlyIDs = onlyIDs || strings.Contains(arg[:len(arg)-len(rest)], "t")
		switch {
		case rest == "", arg == "--", arg == "+D", arg == "+L1":
		case rest[0] == 'i':
			lsofAddress(c, rest[1:])
		case strings.IndexByte("cdpu", rest[0]) >= 0, rest[0] == 'F' && strings.Trim(rest[1:], "0cfnpt") == "":
		case rest[0] == 's' && (rest == "s" || strings.Contains(pdk.Prefix(rest), "P:")):
		default:
			c.DoubtFlag(arg)
		}
	}
	if onlyIDs && !slices.ContainsFunc(c.Operands, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "Fhv") }) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Number, Many: true}
	}
}

// lsofAddress judges [46][protocol][@host][:port].
func lsofAddress(c *pdk.Call, address string) {
	if !pdk.Within(address, pdk.FilePath) && !strings.ContainsAny(pdk.Prefix(address), "/:") {
		c.NotUnderstood(address + ", which could be an option or a host")
	}
	before, after, hasHost := strings.Cut(address, "@")
	if hasHost && !strings.ContainsAny(before, "/:") && !isLoopback(after) {
		lookUp(c, after)
	}
}

func lookUp(c *pdk.Call, host string) {
	c.Add(pdk.Effect{Kind: pdk.Fetch, ID: c.ID("lookup"), Data: []string{host}, Phrase: "can look up the name " + host})
}
