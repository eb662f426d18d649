package pdk

// StdinPath is the usual name of standard input as a file.
const StdinPath = "/dev/stdin"

// IsStdinPath reports whether a path leads to the standard input of whoever opens it.
func IsStdinPath(path string) bool {
	return path == StdinPath || path == "/dev/fd/0" || path == "/proc/self/fd/0"
}

// IsStdin reports whether a file argument means standard input, for a program that takes "-" for it.
func IsStdin(arg string) bool { return arg == "-" || IsStdinPath(arg) }
