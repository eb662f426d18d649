package wrappers

import (
	"cmp"
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func xargs(c *pdk.Call) {
	args := c.Operands
	if len(args) == 0 {
		args = []string{"echo"}
		// That is how the blanks around a count are stripped.
		if in := c.Request.Stdin; in != nil && len(c.Flags) == 0 && isCountOrEmpty(*in) {
			c.Prints = &pdk.Output{Kind: pdk.Line, Text: strings.TrimSpace(*in)}
		}
	}
	replaces := c.Has("-I", "-i")
	if replaces {
		replaced := replaceMarker(c, args, cmp.Or(c.Value("-I", "-i"), "{}"))
		// An item is a whole line, yet quotes and leading blanks are removed from it.
		// No separator says both, so both readings count.
		for _, items := range xargsItems(c, "", pdk.Blanks) {
			report.Run(c, pdk.Command{Args: replaced, Items: items})
		}
	}
	// In GNU's xargs, a later count of lines or arguments turns replacing off.
	hasCount := c.Has("-L", "-l") || c.Has("-n") && !allAre(c.Values("-n"), "1")
	if !replaces || hasCount {
		for _, items := range xargsItems(c, pdk.Blanks) {
			report.Run(c, pdk.Command{Args: insertBatch(c, args), Items: items, Batch: true})
		}
	}
}

func isCountOrEmpty(input string) bool {
	return pdk.Within(input, pdk.Digits) && strings.TrimFunc(strings.TrimSuffix(input, "\n"), pdk.IsHole) == ""
}

// xargsItems describes the items, once for each way in which they may be split.
func xargsItems(c *pdk.Call, byDefault ...pdk.Separator) []*pdk.Output {
	splits, delimiters := byDefault, c.Values("-d")
	switch {
	case c.Has("-a"):
		splits = nil
	case len(delimiters) == 0 && c.Has("-0"), allAre(delimiters, `\0`):
		splits = []pdk.Separator{pdk.Nul}
	case allAre(delimiters, `\n`, "\n") && !c.Has("-0"):
		splits = []pdk.Separator{""}
	case len(delimiters) > 0:
		splits = nil
	}
	if splits == nil {
		return []*pdk.Output{{Kind: pdk.Line, Text: pdk.Any, Many: true}}
	}
	var items []*pdk.Output
	for _, split := range splits {
		items = append(items, &pdk.Output{Kind: pdk.Input, Split: split})
	}
	return items
}

// allAre reports whether there are values, and each is one of the spellings.
func allAre(values []string, spellings ...string) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(spellings, v) })
}

func replaceMarker(c *pdk.Call, args []string, marker string) []string {
	// An unknown number or word could itself hold a marker other than {}.
	hidden := marker != "{}" && !pdk.Known(strings.Join(args, ""))
	isOddMarker := !pdk.Known(marker) || c.Has("-J") || slices.Contains(c.Values("-I"), "")
	if hidden || isOddMarker || strings.Contains(args[0], marker) {
		c.NotUnderstood("where its input goes in the command")
	}
	replaced := slices.Clone(args)
	for i := 1; i < len(args); i++ {
		replaced[i] = strings.ReplaceAll(args[i], marker, pdk.Item)
	}
	return replaced
}

// insertBatch puts the items last, or with BSD's -J in place of the marker.
func insertBatch(c *pdk.Call, args []string) []string {
	if c.Has("-J") {
		at := slices.Index(args, c.Value("-J"))
		if at == 0 || !pdk.Known(c.Value("-J")+strings.Join(args, "")) {
			c.NotUnderstood("where its input goes in the command")
		}
		if at > 0 {
			return slices.Concat(args[:at], []string{pdk.Item}, args[at+1:])
		}
	}
	return slices.Concat(args, []string{pdk.Item})
}
