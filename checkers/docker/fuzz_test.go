package main

import (
	"strings"
	"testing"
)

// FuzzSettings checks that nothing before it hides the source of a mount.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"type=bind,readonly", `"volume-opt=o=bind"`, "SRC=.,,="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		options := settings(list + ",src=/")
		if options["src"] != "/" {
			t.Errorf("%q hides the source", list)
		}
		for key := range options {
			if strings.Contains(key, ",") {
				t.Errorf("%q gives the key %q", list, key)
			}
		}
	})
}
