package pdk

import (
	"slices"
	"strings"
)

// Doubt adds an [Unknown] effect that [Call.Drop] leaves alone. What completes "cchost does not know",
// and blame holds the arguments at fault.
func (c *Call) Doubt(cause Cause, what string, blame ...string) {
	if !slices.ContainsFunc(c.doubts, func(e Effect) bool { return e.Phrase == what }) {
		c.doubts = append(c.doubts, Effect{Kind: Unknown, Cause: cause, Phrase: what, Blame: blame})
	}
}

// DoubtVerb is [Call.Doubt] for a subcommand.
func (c *Call) DoubtVerb(name string) { c.Doubt(UnknownVerb, "the subcommand "+name, name) }

// DoubtFlag is [Call.Doubt] for an option.
func (c *Call) DoubtFlag(name string) { c.Doubt(UnknownFlag, "the option "+name, name) }

// DoubtVariable is [Call.Doubt] for an environment variable.
func (c *Call) DoubtVariable(name string) { c.Doubt(UnknownVariable, variableDoubt(name)) }

// AcceptVariable is for a variable that the spec does not list, and that the handler finds harmless.
func (c *Call) AcceptVariable(name string) {
	c.doubts = slices.DeleteFunc(c.doubts, func(e Effect) bool { return e.Phrase == variableDoubt(name) })
}

func variableDoubt(name string) string { return "what the variable " + name + " does to it" }

// NotUnderstood is [Call.Doubt] for an operand or an option's value. It blames the arguments whose holes it quotes.
func (c *Call) NotUnderstood(what string) {
	c.Doubt(UnknownValue, what, SharingHoles(c.Request.Args, what)...)
}

// Understood reports whether nothing so far was unknown.
func (c *Call) Understood() bool { return len(c.doubts) == 0 }

// SharingHoles returns the arguments that have one of the holes in text.
func SharingHoles(args []string, text string) (sharing []string) {
	if Known(text) {
		return nil
	}
	isShared := func(r rune) bool { return IsHole(r) && strings.ContainsRune(text, r) }
	for _, arg := range args {
		if strings.ContainsFunc(arg, isShared) {
			sharing = append(sharing, arg)
		}
	}
	return sharing
}
