// Buildcheckers packages the checkers of a checkout into a folder, for embedding.
//
//	go run ./host/internal/dev/buildcheckers . host/internal/embedded/dist
package main

import (
	"log"
	"os"

	"cchost/host/internal/bundler"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: buildcheckers CHECKOUT OUT")
	}
	if err := bundler.Build(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
