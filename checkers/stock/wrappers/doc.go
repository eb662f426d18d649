// Package wrappers judges the programs that run other commands. It finds the
// nested command and hands it back to the host, which judges it in turn.
package wrappers
