package main

import (
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
	"cchost/pdk/pack/packtest"
)

// The specs of these checkers run on this module.
var served = []string{".", "../cloud", "../toolchains"}

func TestSpecsDeclareTheirHandlers(t *testing.T) {
	for _, dir := range served {
		for _, program := range packtest.Read(t, dir).Programs {
			if program.Handler != pdk.Handles(program.Name) {
				t.Errorf("the spec of %s must say handler = %v", program.Name, !program.Handler)
			}
		}
	}
}

// A copy of such a checker would run without this module's code, and take `python x.py` for a read.
func TestSpecsAreRefusedWithoutTheirHandlers(t *testing.T) {
	src, err := pack.Compile(packtest.Read(t, "../toolchains").Files)
	if err == nil {
		_, err = src.Archive("")
	}
	if err == nil || !strings.Contains(err.Error(), "declares a handler, and the checker has no code") {
		t.Errorf("got %v", err)
	}
}
