// The javascript checker reads the code that Node, Bun and Deno are given. See docs/code.md.
package main

import (
	"cchost/checkers/javascript/analysis"
	"cchost/pdk"
)

func init() { pdk.HandleLanguage("javascript", analysis.Check) }

func main() {}
