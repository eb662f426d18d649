// Package toolchains judges compilers, package managers and interpreters.
package toolchains
