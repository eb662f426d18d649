package filters

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
	"cchost/pdk/jq"
)

func jqCommand(c *pdk.Call) {
	if len(c.Operands) == 0 {
		report.Inputs(c, nil)
		return
	}
	if filter := c.Operands[0]; c.Has("-f") {
		runScriptFile(c, filter)
	} else {
		checkJQ(c, filter)
	}
	files := c.Operands[1:]
	files = files[:max(0, len(files)-countJQArguments(c))]
	if len(files) > 0 || !c.Has("-n") {
		report.Inputs(c, files)
	}
}

// countJQArguments returns how many operands surely are data because they follow --args.
func countJQArguments(c *pdk.Call) int {
	if !c.Has("--args", "--jsonargs") || c.Separated {
		return 0
	}
	for i, arg := range slices.Backward(c.Request.Args) {
		if is.OneOf(arg, "--args --jsonargs") {
			return len(c.Request.Args) - i - 1
		}
		if strings.HasPrefix(arg, "-") {
			break
		}
	}
	return 0
}

func checkJQ(c *pdk.Call, filter string) {
	reach := jq.Scan(filter)
	if reach.Unsure {
		c.NotUnderstood("the filter " + filter)
	}
	if reach.Modules {
		c.NotUnderstood("the modules that the filter loads")
	}
	if reach.Private != "" {
		c.ShowVariable(reach.Private)
	}
	if reach.Secret {
		readVariable(c, "")
	}
}
