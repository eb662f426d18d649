// Package kits holds only tests. They hold the JSON Schemas, docs/abi.md and the Rust and
// AssemblyScript kits to the Go wire types. .ci/kits takes each kit through publishing.
package kits
