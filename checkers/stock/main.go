// The stock module holds the code for the everyday programs, one package a
// family, and runs the specs of every checker that has no code of its own.
package main

import (
	_ "cchost/checkers/stock/cloud"
	_ "cchost/checkers/stock/files"
	_ "cchost/checkers/stock/guard"
	_ "cchost/checkers/stock/network"
	_ "cchost/checkers/stock/scripts"
	_ "cchost/checkers/stock/search"
	_ "cchost/checkers/stock/toolchains"
	_ "cchost/checkers/stock/wrappers"
)

func main() {}
