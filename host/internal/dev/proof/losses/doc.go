// Package losses proves against the real git that no allowed command loses work. It has only tests.
//
// It generates work trees and commands, runs the commands in a sandbox, and compares what can be had before and after.
package losses
