// Package embedded holds the checkers that ship inside cchost.
package embedded

import (
	"embed"
	"io/fs"

	"cchost/host/internal/fuel"
)

//go:embed dist
var dist embed.FS

// replacement stands in for the embedded checkers, if it is set.
var replacement fs.FS

// Checkers has one folder for each packaged checker.
func Checkers() fs.FS {
	if replacement != nil {
		return fuel.Metered{FS: replacement}
	}
	checkers, _ := fs.Sub(dist, "dist")
	return fuel.Metered{FS: checkers}
}

// Replace makes [Checkers] return what package bundler has built elsewhere. It is called before any engine is made.
func Replace(checkers fs.FS) { replacement = checkers }
