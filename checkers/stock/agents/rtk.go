package agents

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// rtkPassesOn lists the verbs that run the program of their name. Not npm, lint, format, find or
// diff, which choose a command of their own or read their arguments in their own way.
const rtkPassesOn = "aws bun cargo cat curl docker dotnet gh git go golangci-lint head kubectl ls make mvn mypy pnpm psql pytest rg ruff tail tree uv wc"

func rtk(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	verb, rest := c.Operands[0], c.Operands[1:]
	hasOptions := slices.ContainsFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, "-") || pdk.MayBeOption(arg) })
	switch {
	case is.OneOf(verb, "--version --help gain") && len(rest) == 0:
	case is.OneOf(verb, rtkPassesOn):
		runThroughClap(c, c.Operands)
	case is.OneOf(verb, "jest playwright prettier tsc vitest"):
		runThroughClap(c, slices.Concat([]string{"npx"}, c.Operands))
	case verb == "proxy" && len(rest) > 0:
		runThroughClap(c, rest)
	case is.OneOf(verb, "err summary test"):
		report.Shell(c, "sh", strings.Join(rest, " "))
	case is.OneOf(verb, "json log read") && !hasOptions:
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: rest})
	case verb == "grep" && len(rest) > 1 && !hasOptions:
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: rest[1:], Tree: &pdk.Filter{}})
	case verb == "env":
		report.EnvironmentDump(c)
	default:
		c.NotUnderstood("this use of " + verb)
	}
}

// runThroughClap allows for the parser of rtk's own arguments, which can drop the first "--".
func runThroughClap(c *pdk.Call, args []string) {
	report.Run(c, pdk.Command{Args: args})
	if at := slices.Index(args, "--"); at > 0 {
		report.Run(c, pdk.Command{Args: slices.Concat(args[:at], args[at+1:])})
	}
}
