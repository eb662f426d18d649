package formats

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// doubtAddresses is for programs that also take a URL, or decode a name as one.
func doubtAddresses(c *pdk.Call) {
	for _, name := range slices.Concat(c.Operands, c.Values("--output", "-i")) {
		if strings.ContainsAny(name, ":%") {
			c.NotUnderstood("whether " + name + " is a file or an address")
		}
	}
}

// doubtOddNames accepts letters, digits and the given punctuation.
func doubtOddNames(c *pdk.Call, punctuation string) {
	for _, name := range c.Operands {
		if !pdk.Within(name, pdk.PlainWord) || !is.MadeOf(name, punctuation) {
			c.NotUnderstood("what it makes of the name " + name)
		}
	}
}

func cloc(c *pdk.Call) { doubtOddNames(c, "._+-@/") }

func man(c *pdk.Call) { doubtOddNames(c, "._+-:") }

func pdftotext(c *pdk.Call) {
	doubtAddresses(c)
	switch {
	case len(c.Operands) == 1:
		report.WriteUnnamed(c, "write", "writes the text beside the document")
	case len(c.Operands) > 1 && c.Operands[1] != "-":
		report.Write(c, "", c.Operands[1])
	}
}

func plistBuddy(c *pdk.Call) {
	if !c.Has("-c") {
		c.NotUnderstood("the commands on its standard input")
	}
	for _, command := range c.Values("-c") {
		switch verb, _, _ := strings.Cut(strings.ToLower(command), " "); {
		case strings.Contains(command, "\n") || !pdk.Within(command, pdk.RefName) || !is.OneOf(verb, "print set add copy delete"):
			c.NotUnderstood("the command " + command)
		case verb != "print":
			report.Write(c, "", c.Operands...)
		}
	}
}

// plutil rewrites nothing if it converts to standard output.
func plutil(c *pdk.Call) {
	if c.Understood() && c.Only("-convert", "-o", "-r") && slices.Equal(c.Values("-o"), []string{"-"}) {
		c.Drop(pdk.Write)
	}
}
