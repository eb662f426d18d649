package scripts

import (
	"slices"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

func init() { pdk.Handle("awk", awk) }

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
	readInputs(c, files)
	for _, library := range c.Values("-i", "--include") {
		if library != "inplace" {
			c.NotUnderstood("the library " + library)
			continue
		}
		editInPlace(c, files)
		// gawk looks in the current folder first.
		for _, file := range []string{"inplace", "inplace.awk"} {
			c.Add(pdk.Effect{Kind: pdk.Unknown, Phrase: "the library " + file, When: &pdk.Condition{Test: pdk.Exists, Arg: file}})
		}
	}
}

// printFirstField follows a count through `wc -l file | awk '{print $1}'`.
func printFirstField(c *pdk.Call, program string) {
	if c.Request.Stdin == nil || !is.OneOf(strings.ReplaceAll(program, " ", ""), "{print$1} {print$1;}") || !strings.Contains(program, "print") {
		return
	}
	input := cursor{*c.Request.Stdin}
	switch count := input.while(is.Digit); {
	case *c.Request.Stdin == "":
		c.Prints = &pdk.Output{Kind: pdk.Input}
	case count != "" && input.atAny(" \n") && pdk.Known(input.line()) && input.rest == "\n":
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: count}
	}
}

func isAwkAssignment(arg string) bool {
	rest := cursor{arg}
	return isLetter(rest.next()) && pdk.Known(rest.while(isWordPart)) && rest.at("=")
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
		case t.kind > word:
		case t.is("system"):
			awkCommand(c, ts.at(i+2), ts.at(i+3).is(")"))
		case t.is("| |&") && ts.at(i+1).is("getline"):
			awkCommand(c, ts.at(i-1), ts.at(i-2).kind == symbol)
		case t.is("| |&"):
			awkCommand(c, ts.at(i+1), ts.at(i+2).kind == symbol)
		case t.is("print printf"):
			if file, ok := awkRedirect(c, ts[i+1:], "> >>"); ok {
				writeOutput(c, file)
			}
		case t.is("getline"):
			if file, ok := awkRedirect(c, ts[i+1:], "<"); ok {
				readInputs(c, []string{file})
			}
		case t.is("ENVIRON"):
			name := ""
			if key := ts.at(i + 2); ts.at(i+1).is("[") && isPlainString(key) && ts.at(i+3).is("]") {
				name = key.text
			}
			readVariable(c, name)
		case t.is("ARGV"):
			awkArguments(c, ts, i)
		case t.is("SYMTAB FUNCTAB extension bindtextdomain"):
			c.NotUnderstood("what the awk program does with " + t.text)
		}
	}
}

func isPlainString(t token) bool { return t.kind == literal && !strings.Contains(t.text, `\`) }

func awkCommand(c *pdk.Call, command token, whole bool) {
	if command.kind == literal {
		runShell(c, strings.ReplaceAll(command.text, `\"`, `"`))
	}
	if command.kind != literal || !whole {
		runInput(c)
	}
}

// awkRedirect returns the file, if there is one and it is known, that follows
// one of the operators in the statement that ts continues.
func awkRedirect(c *pdk.Call, ts tokens, operators string) (string, bool) {
	depth := 0
	for i, t := range ts {
		switch before := ts.at(i - 1); {
		case t.is("( ["):
			depth++
		case t.is(") ]"):
			depth--
		case t.is("; { } print printf") || depth < 0:
			return "", false
		case depth > 0:
		case t.is("\n") && !before.is("\n , && || ? :"), t.is("getline") && operators == "<":
			return "", false
		case t.is(operators):
			file, after := ts.at(i+1), ts.at(i+2)
			if !isPlainString(file) || after != (token{}) && !after.is("\n ; } ) >") {
				c.NotUnderstood("which file the awk program opens")
			}
			return file.text, file.kind == literal && file.text != "" && !opensSocket(c, file.text)
		}
	}
	return "", false
}

// awkArguments judges a use of ARGV, which lists the files that awk will read.
// Only the idiom FILENAME == ARGV[1] is known to leave it alone.
func awkArguments(c *pdk.Call, ts tokens, i int) {
	indexed := ts.at(i+1).is("[") && ts.at(i+3).is("]")
	if indexed && ts.at(i-1).is("== !=") && ts.at(i+4).is("{ ) && ||") {
		return
	}
	c.NotUnderstood("which files the awk program puts in ARGV")
	if file := ts.at(i + 5); indexed && ts.at(i+4).is("=") && file.kind == literal {
		readInputs(c, []string{file.text})
	}
}
