// Package cchost holds the source of the bundled checkers, so that a cchost from
// `go install` can build them after its checkout is gone. The Go API is [cchost/host].
package cchost

import "embed"

// Sources has every file on which the packaged checkers depend.
//
//go:embed go.mod go.sum pdk/*.go pdk/*/*.go host/internal/fuel/*.go host/internal/wasm/*.go
//go:embed checkers/*/checker.toml checkers/*/specs/*.toml checkers/*/*/specs/*.toml checkers/*/*.go checkers/*/*/*.go
var Sources embed.FS
