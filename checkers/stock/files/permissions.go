package files

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

func chmod(c *pdk.Call) {
	changeTree(c)
	if len(c.Operands) > 1 {
		checkMode(c, c.Operands[0])
	}
	// Letting a script run is part of writing it, and like touch it keeps what is there.
	if len(c.Operands) > 1 && len(c.Flags) == 0 && is.OneOf(c.Operands[0], "+x u+x a+x") {
		for i := range c.Effects {
			if e := &c.Effects[i]; e.How == pdk.Attributes {
				e.How, e.Replay = pdk.Create, pdk.Unsafe
			}
		}
	}
}

func changeTree(c *pdk.Call) {
	for i := range c.Effects {
		if e := &c.Effects[i]; e.How == pdk.Attributes && c.Has("-R") {
			e.Tree = &pdk.Filter{Follow: c.Has("-L")}
		}
	}
}

func checkMode(c *pdk.Call, mode string) {
	if setsUserID(mode) {
		c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("setuid"), Danger: pdk.High, Phrase: "lets a program run with its owner's privileges"})
	}
}

func setsUserID(mode string) bool {
	if digits := strings.TrimLeft(mode, "+=0"); is.Number(digits) {
		return len(digits) == 4 && digits[0] >= '4' && digits[0] <= '7'
	}
	for clause := range strings.SplitSeq(mode, ",") {
		change := strings.TrimLeft(clause, "ugoa")
		who := clause[:len(clause)-len(change)]
		at := strings.LastIndexByte(change, 's')
		if at < 0 || who != "" && !strings.ContainsAny(who, "ua") {
			continue
		}
		if operator := strings.LastIndexAny(change[:at], "+-="); operator >= 0 && change[operator] != '-' {
			return true
		}
	}
	return false
}
