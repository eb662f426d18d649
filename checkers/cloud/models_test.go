package cloud

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

// TestAWSModels holds the rules against every operation that the installed botocore knows.
func TestAWSModels(t *testing.T) {
	if os.Getenv("CCHOST_TEST_ALL") == "" {
		t.Skip("set CCHOST_TEST_ALL to read all of botocore's models")
	}
	python := cmp.Or(os.Getenv("CCHOST_TEST_BOTOCORE_PYTHON"), "python3")
	listing, err := exec.CommandContext(t.Context(), python, "testdata/operations.py").Output()
	if err != nil {
		t.Fatalf("needs %s with botocore: %v", python, err)
	}
	// By their manuals, these leave the field empty, or put a file's name or a password that opens nothing into it.
	harmless := []string{
		"elbv2 describe-listeners", "elbv2 describe-rules", "appmesh describe-virtual-gateway", "appmesh describe-virtual-node",
		"secretsmanager get-random-password",
	}
	src := packtest.Read(t, ".")
	queries := 0
	for line := range strings.Lines(string(listing)) {
		operation, facts, _ := strings.Cut(strings.TrimSpace(line), ":")
		effects := packtest.Check(src, "aws "+operation).Effects
		isQuery := !slices.ContainsFunc(effects, func(e pdk.Effect) bool { return e.Kind != pdk.Query })
		isDanger := slices.ContainsFunc(effects, func(e pdk.Effect) bool { return e.Danger == pdk.High })
		if isQuery {
			queries++
		}
		switch {
		case isQuery && facts != "" && !slices.Contains(harmless, operation):
			t.Errorf("%s is taken for a query, but has%s", operation, facts)
		case !isDanger && (strings.Contains(operation, " delete-") || strings.Contains(facts, " sessiontoken") && operation != "datazone get-connection"):
			t.Errorf("%s is not taken for a danger", operation)
		}
	}
	t.Logf("%d of %d operations are queries", queries, strings.Count(string(listing), "\n"))
	if queries == 0 {
		t.Error("no operation is a query")
	}
}
