// Package analysis says what JavaScript does.
//
// Code that keeps to the syntax, globals and methods that are listed here, and whose paths are all known,
// is proved to have just the effects that were met. Any other code is a task, besides the dangers found in it,
// unless it could hide one: see power.go.
//
// The proof rests on one rule: only listed functions and the program's own are ever called. Reading a member is
// harmless, whatever the key. So `d[k]` is accepted, but its value is opaque: see [opaqueKind] and [interpreter.store].
package analysis

import (
	"slices"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

// printOption says that the value of the last statement is printed.
const printOption = "--print"

// Check is the handler of the language.
func Check(c *pdk.Call) {
	code := c.Request.Code
	in, err := interpret(code, c.Request.Env)
	for _, effect := range in.Effects {
		c.Add(effect)
	}
	switch {
	case code.OnlyTightens || code.File != "":
	case err == errLimit:
		c.Add(acts.OverLimit)
	case err != nil || !pdk.Within(code.Text, pdk.PlainWord):
		// A hole that can end a string can be any code. No hole parses outside strings, comments and patterns.
		c.Add(pdk.Effect{Kind: pdk.Exec, Phrase: "runs JavaScript that cchost cannot read", Data: []string{code.Text}})
	case in.unproved != "":
		addTask(c, "runs JavaScript that is not proved harmless, for "+in.unproved)
	case code.Dialect != "node" || slices.ContainsFunc(code.Options, func(option string) bool { return option != printOption }):
		// Bun, Deno and tsx let the folder's settings load code or redirect imports.
		addTask(c, "runs code with the project's settings")
	default:
		c.ObeysNothing = true
		c.Add(pdk.Effect{Kind: pdk.Read, AsData: true, Phrase: "runs JavaScript that only computes with its input and the files that it names"})
	}
}

func addTask(c *pdk.Call, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Phrase: phrase})
}
