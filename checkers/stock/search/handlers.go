// Package search judges the programs that search trees: grep, rg, find.
package search

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/search.toml
	"ag":       silverSearcher,
	"ast-grep": astGrep,
	"egrep":    grepWith("-E"),
	"fd":       fd,
	"fgrep":    grepWith("-F"),
	"find":     find,
	"grep":     grep,
	"rg":       ripgrep,
	"zgrep":    zgrep,
}
