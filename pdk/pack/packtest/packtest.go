// Package packtest helps with a checker's unit tests.
package packtest

import (
	"testing"

	"cchost/pdk/pack"
)

// Read compiles the checker in dir, or ends the test.
func Read(t testing.TB, dir string) *pack.Source {
	t.Helper()
	src, err := pack.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return src
}
