package main

import (
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
)

// FuzzResourceTypes checks that no neighbour hides secrets in a list of resources.
func FuzzResourceTypes(f *testing.F) {
	f.Add("pods", "v1.")
	f.Add("deployments.apps,svc", "")
	f.Add("pods", pdk.Number)
	f.Fuzz(func(t *testing.T, other, suffix string) {
		spellings := [][]string{{"Secrets." + suffix}, {other, "secret/" + suffix}, {"secret", other}}
		if !strings.Contains(other, "/") {
			spellings = append(spellings, []string{other + ",secrets"})
		}
		for _, operands := range spellings {
			if !slices.ContainsFunc(resourceTypes(operands), mayBeSecrets) {
				t.Errorf("%q hides secrets", operands)
			}
		}
	})
}
