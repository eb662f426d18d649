// Cchost-hook is the hook that agents run before each tool call.
// The Makefile gives it further settings, which cannot be made here.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import "cchost/host/client"

func main() { client.Main() }
