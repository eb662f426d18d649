// Cchost decides which of a coding agent's tool calls may run without asking.
package main

import (
	"os"

	"cchost/host/cli"
)

func main() { os.Exit(cli.Main()) }
