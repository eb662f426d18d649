//go:build !wasm

package pdk

import "embed"

// Sources holds the kits' own source files, which `cchost checker new` copies into a new checker.
//
//go:embed *.go jq/*.go taskname/*.go variable/*.go rust/Cargo.toml rust/src/*.rs assemblyscript/assembly/*.ts
var Sources embed.FS
