package filters

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/scan"
	"cchost/pdk"
)

func awk(c *pdk.Call) {
	checkLocale(c)
	operands := c.Operands
	for _, file := range c.Values("-f", "--file", "-E") {
		runScriptFile(c, file)
	}
	programs := c.Values("-e")
	if !c.Has("-f", "--file", "-E", "-e") && len(operands) > 0 {
		programs, operands = operands[:1], operands[1:]
	}
	for _, program := range programs {
		checkAwk(c, program)
	}
	if len(c.Flags)+len(operands) == 0 && len(programs) == 1 {
		printFirstField(c, programs[0])
	}
	files := slices.DeleteFunc(slices.Clone(operands), func(arg string) bool {
		return arg == "" || isAwkAssignment(arg) || opensSocket(c, arg)
	})
	report.Inputs(c, files)
	for _, library := range c.Values("-i", "--include") {
		if library != "inplace" {
			c.NotUnderstood("the library " + library)
			continue
		}
		editInPlace(c, files)
		// gawk looks in the current folder first.
		for _, file := range []string{"inplace", "inplace.awk"} {
			c.Add(pdk.Effect{Kind: pdk.Unknown, Cause: pdk.UnknownValue, Blame: []string{file}, Phrase: "the library " + file, When: &pdk.Condition{Test: pdk.Exists, Arg: file}})
		}
	}
}

// printFirstField follows a count through `wc -l file | awk '{print $1}'`.
func printFirstField(c *pdk.Call, program string) {
	if c.Request.Stdin == nil || !is.OneOf(strings.ReplaceAll(program, " ", ""), "{print$1} {print$1;}") || !strings.Contains(program, "print") {
		return
	}
	input := scan.Cursor{Rest: *c.Request.Stdin}
	switch count := input.While(is.Digit); {
	case *c.Request.Stdin == "":
		c.Prints = &pdk.Output{Kind: pdk.Input}
	case count != "" && input.AtAny(" \n") && isLastLine(input):
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: count}
	}
}

// isLastLine reports whether the rest is one known line.
func isLastLine(input scan.Cursor) bool { return pdk.Known(input.Line()) && input.Rest == "\n" }

func isAwkAssignment(arg string) bool {
	rest := scan.Cursor{Rest: arg}
	return scan.IsLetter(rest.Next()) && pdk.Known(rest.While(scan.IsWordPart)) && rest.At("=")
}

// opensSocket reports one of gawk's special files, such as /inet/tcp/0/host/80.
func opensSocket(c *pdk.Call, file string) bool {
	if !strings.HasPrefix(file, "/inet") {
		return false
	}
	c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("network"), Danger: pdk.Medium, Data: []string{file}, Phrase: "connects to " + file})
	c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("network"), Danger: pdk.Medium, Phrase: "can send its input"})
	return true
}

// checkAwk finds each way in which a program reaches beyond its input and output.
func checkAwk(c *pdk.Call, program string) {
	ts, sure := lexAwk(program)
	if !sure {
		c.NotUnderstood("the awk program")
	}
	for i, t := range ts {
		switch {
		case t.Kind > scan.Word:
		case t.Is("system"):
			awkCommand(c, ts.At(i+2), ts.At(i+3).Is(")"))
		case t.Is("| |&") && ts.At(i+1).Is("getline"):
			awkCommand(c, ts.At(i-1), ts.At(i-2).Kind == scan.Symbol)
		case t.Is("| |&"):
			awkCommand(c, ts.At(i+1), ts.At(i+2).Kind == scan.Symbol)
		case t.Is("print printf"):
			if file, ok := awkRedirect(c, ts[i+1:], "> >>"); ok {
				report.ScriptOutput(c, file)
			}
		case t.Is("getline"):
			if file, ok := awkRedirect(c, ts[i+1:], "<"); ok {
				report.Inputs(c, []string{file})
			}
		case t.Is("ENVIRON"):
			name := ""
			if key := ts.At(i + 2); ts.At(i+1).Is("[") && isPlainString(key) && ts.At(i+3).Is("]") {
				name = key.Text
			}
			readVariable(c, name)
		case t.Is("ARGV"):
			awkArguments(c, ts, i)
		case t.Is("SYMTAB FUNCTAB extension bindtextdomain"):
			c.NotUnderstood("what the awk program does with " + t.Text)
		}
	}
}

func isPlainString(t scan.Token) bool {
	return t.Kind == scan.Literal && !strings.Contains(t.Text, `\`)
}

func awkCommand(c *pdk.Call, command scan.Token, whole bool) {
	if command.Kind == scan.Literal {
		report.ScriptShell(c, strings.ReplaceAll(command.Text, `\"`, `"`))
	}
	if command.Kind != scan.Literal || !whole {
		report.CommandsFromInput(c)
	}
}

// awkRedirect returns the file, if there is one and it is known, that follows
// one of the operators in the statement that ts continues.
func awkRedirect(c *pdk.Call, ts scan.Tokens, operators string) (string, bool) {
	depth := 0
	for i, t := range ts {
		switch before := ts.At(i - 1); {
		case t.Is("( ["):
			depth++
		case t.Is(") ]"):
			depth--
		case t.Is("; { } print printf") || depth < 0:
			return "", false
		case depth > 0:
		case t.Is("\n") && !before.Is("\n , && || ? :"), t.Is("getline") && operators == "<":
			return "", false
		case t.Is(operators):
			file, after := ts.At(i+1), ts.At(i+2)
			if !isPlainString(file) || after != (scan.Token{}) && !after.Is("\n ; } ) >") {
				c.NotUnderstood("which file the awk program opens")
			}
			return file.Text, file.Kind == scan.Literal && file.Text != "" && !opensSocket(c, file.Text)
		}
	}
	return "", false
}

// awkArguments judges a use of ARGV, which lists the files that awk will read.
// Only the idiom FILENAME == ARGV[1] is known to leave it alone.
func awkArguments(c *pdk.Call, ts scan.Tokens, i int) {
	indexed := ts.At(i+1).Is("[") && ts.At(i+3).Is("]")
	if indexed && ts.At(i-1).Is("== !=") && ts.At(i+4).Is("{ ) && ||") {
		return
	}
	c.NotUnderstood("which files the awk program puts in ARGV")
	if file := ts.At(i + 5); indexed && ts.At(i+4).Is("=") && file.Kind == scan.Literal {
		report.Inputs(c, []string{file.Text})
	}
}
