// Package toolchains judges compilers, package managers and interpreters. Their
// specs are in checkers/toolchains; this is the part that a table cannot say.
//
// Most of it answers one question: whose code would run? A task or a script
// names the files or folders that hold the code, and the host decides whether
// they are the project's.
package toolchains
