// Probe is a checker that asks and carries what its arguments say, and tells what comes back.
package main

import (
	"cmp"
	"strconv"
	"strings"

	"cchost/pdk"
)

func init() {
	pdk.Handle("probe", probe)
	pdk.HandleLanguage("toy", toy)
}

func main() {}

func probe(c *pdk.Call) {
	switch c.Verb {
	case "ask": // TOPIC [PATH [FORMAT KEY...]]
		words := append(c.Operands, "", "")
		q := pdk.Question{Topic: pdk.Topic(words[0]), Path: words[1], Format: pdk.Format(words[2]), Key: c.Operands[min(3, len(c.Operands)):]}
		if answer := c.Ask(q); answer.Status != "" {
			c.Add(pdk.Effect{Kind: pdk.Query, ID: c.ID("told"), Phrase: string(answer.Status) + ":" + strings.TrimSpace(answer.Text)})
		}
	case "nag":
		c.Ask(pdk.Question{Topic: pdk.FileText, Path: strconv.Itoa(len(c.Request.Answers))})
	case "guess": // a file's text would make this a read
		if c.Ask(pdk.Question{Topic: pdk.FileText, Path: c.Operands[0]}).Status != pdk.Found {
			c.Add(pdk.Effect{Kind: pdk.Service})
		}
	case "run":
		c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("code"), Code: &pdk.Code{
			Language: cmp.Or(c.Value("--language"), "toy"), Text: strings.Join(c.Operands, ""),
			File: c.Value("--file"), FromStdin: c.Has("--stdin"), OnlyTightens: c.Has("--tighten"),
		}})
	}
}

// toy has one statement: a word, and its operand.
func toy(c *pdk.Call) {
	word, rest, _ := strings.Cut(strings.TrimSpace(c.Request.Code.Text), " ")
	c.ObeysNothing = word != "import"
	switch word {
	case "read":
		c.Add(pdk.Effect{Kind: pdk.Read, ID: c.Request.Program + ".read", Paths: []string{rest}})
	case "sh":
		c.Add(pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Shell: "sh", Script: rest}})
	case "eval":
		c.Add(pdk.Effect{Kind: pdk.Exec, Code: &pdk.Code{Language: "toy", Text: rest}})
	case "pose":
		c.Add(pdk.Effect{Kind: pdk.Compute, ID: "git.status"})
	case "crash":
		panic(rest)
	}
}
