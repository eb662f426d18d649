package filters

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

// yq judges both programs of that name: Mike Farah's, with a language of its
// own, and Andrey Kislyuk's, which hands the expression to jq.
func yq(c *pdk.Call) {
	operands := c.Operands
	if len(operands) > 0 && is.OneOf(operands[0], "e eval ea eval-all") {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		report.Inputs(c, nil)
		return
	}
	checkStrayOperands(c)
	expression, files := operands[0], operands[1:]
	report.Inputs(c, files)
	if c.Has("-i") {
		editInPlace(c, files)
	}
	// Farah's takes the expression for a file if there is one of that name.
	if expression != "." && expression != ".." && expression != "-" {
		exists := &pdk.Condition{Test: pdk.Exists, Arg: expression}
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: operands[:1], When: exists})
		if c.Has("-i") {
			c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: operands[:1], Phrase: "edits", When: exists})
		}
	}
	if strings.HasSuffix(expression, ".yq") || !pdk.Known(expression) && strings.HasSuffix(expression, "q") {
		c.NotUnderstood("the expression in the file " + expression)
	}
	if len(files) == 0 && isDocumentName(expression) {
		return
	}
	checkJQ(c, expression)
	checkYQ(c, expression)
}

// checkStrayOperands is for Kislyuk's, which hands jq the operands that follow an
// option ahead of the expression. One of them is then the filter.
func checkStrayOperands(c *pdk.Call) {
	args, afterOption := c.Request.Args, false
	for _, arg := range args[slices.Index(args, c.Operands[0])+1:] {
		if afterOption && slices.Contains(c.Operands, arg) && !isDocumentName(arg) {
			checkJQ(c, arg)
		}
		afterOption = afterOption || strings.HasPrefix(arg, "-")
	}
}

// isDocumentName reports whether arg, such as env/prod.yaml, can only be a file:
// as an expression it would have no way to name a variable or another file.
func isDocumentName(arg string) bool {
	rest := scan.Cursor{Rest: arg}
	rest.While(func(r rune) bool { return scan.IsWordPart(r) || strings.ContainsRune("./-", r) })
	extension := arg[strings.LastIndexByte(arg, '.')+1:]
	return rest.Done() && is.OneOf(extension, "yaml yml json toml xml") && !strings.Contains(arg, "envsubst") &&
		!strings.Contains(strings.TrimSuffix(arg, "."+extension), "env.")
}

// checkYQ finds the operators of Farah's yq that reach beyond the input. Its
// lexer needs no gap between two words, so any part of a word counts.
func checkYQ(c *pdk.Call, expression string) {
	// A field's name may hold a quote, which then starts no string.
	skipStrings := !strings.ContainsAny(expression, `\#`)
	for l := (scan.Cursor{Rest: expression}); !l.Done(); {
		before := l.Since(expression)
		name := l.While(scan.IsWordPart)
		if name == "" {
			if l.Next() != '"' {
				continue
			}
			skipStrings = skipStrings && startsYQString(before)
			if _, after, closed := strings.Cut(l.Rest, `"`); closed && skipStrings {
				l.Rest = after
			}
			continue
		}
		if isYQField(before) && !l.At("(") {
			continue
		}
		inside, _, _ := strings.Cut(l.Rest, ")")
		argument, called := strings.CutPrefix(inside, "(")
		switch {
		case strings.Contains(name, "envsubst"):
			readVariable(c, "")
		case strings.HasSuffix(name, "env") && called:
			readVariable(c, strings.TrimSpace(argument))
		case strings.Contains(name, "load"), strings.Contains(name, "eval"), strings.Contains(name, "system"):
			c.NotUnderstood("what " + name + " loads or runs")
			if file := strings.Trim(argument, `" `); called && file != "" && strings.Contains(name, "load") {
				report.Inputs(c, []string{file})
			}
		}
	}
}

func startsYQString(before string) bool {
	return before == "" || strings.IndexByte(" \n[(,|=:{.", before[len(before)-1]) >= 0
}

// isYQField reports whether a word after this text is part of a field's name.
func isYQField(before string) bool {
	before = strings.TrimRightFunc(before, func(r rune) bool { return scan.IsWordPart(r) || r == '-' })
	before, dotted := strings.CutSuffix(before, ".")
	return dotted && !strings.HasSuffix(before, ".") && strings.TrimRightFunc(before, is.Digit) == before
}
