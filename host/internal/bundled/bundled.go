// Package bundled holds the checkers that ship inside cchost.
package bundled

import (
	"embed"
	"io/fs"
)

//go:embed dist
var dist embed.FS

// Checkers has one folder for each packaged checker.
func Checkers() fs.FS {
	checkers, _ := fs.Sub(dist, "dist")
	return metered{checkers}
}

// metered tells the sandbox that package bundle has given these modules a fuel limit.
type metered struct{ fs.FS }

func (metered) Metered() {}
