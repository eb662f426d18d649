package main

import (
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// checkCopy reports the side of `docker cp` that is on this machine.
func checkCopy(c *pdk.Call) {
	if len(c.Operands) != 2 {
		return
	}
	source, target := c.Operands[0], c.Operands[1]
	if source != "-" && isLocal(source) {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{source}, Tree: &pdk.Filter{}})
	}
	if target != "-" && isLocal(target) {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{target}})
	}
}

// isLocal tells a path from CONTAINER:PATH.
func isLocal(arg string) bool {
	return has.Prefix(arg, "/", ".") || !strings.Contains(arg, ":")
}
