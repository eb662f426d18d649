// A program outside the module. It judges a command with the checkers that it embeds, or with the user's store.
package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"

	"cchost/host"
)

//go:embed checkers
var embedded embed.FS

func main() {
	options := host.Options{ManagedDir: os.Getenv("HOME") + "/managed"}
	if os.Args[1] == "embedded" {
		options.Checkers, _ = fs.Sub(embedded, "checkers")
		options.Bundled = true
	}
	engine, err := host.New(options)
	if err != nil {
		fmt.Print(err)
		return
	}
	defer engine.Close()
	session, err := engine.NewSession(host.SessionOptions{Project: "."})
	if err != nil {
		fmt.Print(err)
		return
	}
	fmt.Print(session.Check("git status").Verdict, " ", session.Check("cat .env").Verdict)
}
