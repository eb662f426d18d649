// Package differential tests the shell analysis against real bash and zsh.
//
// It generates scripts, runs them inside bubblewrap with recording stand-ins for
// programs, and requires that every invocation and every opened file was
// predicted, unless the analysis said that it did not understand the script.
package differential
