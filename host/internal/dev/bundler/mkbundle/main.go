// Mkbundle packages the checkers of a checkout into a folder, for embedding.
//
//	go run ./host/internal/dev/bundler/mkbundle . host/internal/embedded/dist
package main

import (
	"log"
	"os"

	"cchost/host/internal/dev/bundler"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: mkbundle CHECKOUT OUT")
	}
	if err := bundler.Build(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
