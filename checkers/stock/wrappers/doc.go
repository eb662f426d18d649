// Package wrappers judges the programs that run other commands. It finds the
// nested command and hands it back to the host, which judges it in turn. The
// programs that show or signal running processes are here too.
package wrappers
