// The python checker reads the code that Python is given. See docs/code.md.
package main

import (
	"cchost/checkers/python/analysis"
	"cchost/pdk"
)

func init() { pdk.HandleLanguage("python", analysis.Check) }

func main() {}
