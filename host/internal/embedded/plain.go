//go:build !prebuilt

package embedded

// Prebuilt is false after a plain `go build` or `go install`: the embedded checkers may be missing or stale.
const Prebuilt = false
