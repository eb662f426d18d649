// Package wrappers judges the programs that run other commands.
package wrappers
