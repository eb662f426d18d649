// Package bundled holds the checkers that ship inside cchost.
package bundled

import (
	"embed"
	"io/fs"

	"cchost/host/internal/sandbox"
)

//go:embed dist
var dist embed.FS

// Checkers has one folder for each packaged checker.
func Checkers() fs.FS {
	checkers, _ := fs.Sub(dist, "dist")
	return sandbox.Metered{FS: checkers}
}
