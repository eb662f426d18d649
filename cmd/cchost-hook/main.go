// Cchost-hook is the hook that agents run before each tool call.
package main

import "cchost/host/client"

func main() { client.Main() }
