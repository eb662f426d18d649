package pdk

import (
	"slices"
	"strings"
)

// A Call is one reading of a request, with the effects found so far.
type Call struct {
	Request *Request
	Parsed

	// These become the [Reply]. A handler may change them all.
	Effects      []Effect
	Dir          string
	Prints       *Output
	ObeysNothing bool
	Credentials  []string
	Equivalents  [][]string

	verb    *VerbSpec
	special []specialFlag
	// doubts stay apart from Effects, so that nothing can erase one.
	doubts []string
}

type specialFlag struct {
	Flag
	spec *FlagSpec
}

// A Handler amends what the spec says of a call.
type Handler func(*Call)

var handlers = map[string]Handler{}

// Handle registers the code for a program and its aliases, by the name that
// the spec gives it. Call it from an init function.
func Handle(program string, h Handler) {
	if handlers[program] != nil { // replacing one would lose its checks
		panic("pdk: two handlers for " + program)
	}
	handlers[program] = h
}

// Handles reports whether a program's code is registered.
func Handles(program string) bool { return handlers[program] != nil }

// ID returns the id of the call's verb, with any further parts: "git.push.force".
func (c *Call) ID(parts ...string) string {
	id := c.Request.Program
	if c.Verb != "" {
		id += "." + strings.ReplaceAll(c.Verb, " ", ".")
	}
	for _, part := range parts {
		id += "." + part
	}
	return id
}

// Add records an effect. An empty ID becomes the verb's.
func (c *Call) Add(e Effect) {
	e.ID = c.completeID(e.ID)
	c.Effects = append(c.Effects, e)
}

// completeID puts the verb's id before one that a [Rule] left without a start.
func (c *Call) completeID(id string) string {
	if id == "" || id[0] == '.' {
		return c.ID() + id
	}
	return id
}

// Does reports whether there is an effect of the given kind.
func (c *Call) Does(kind Kind) bool {
	return slices.ContainsFunc(c.Effects, func(e Effect) bool { return e.Kind == kind })
}

// Drop removes the effects of the given kind.
func (c *Call) Drop(kind Kind) {
	c.Effects = slices.DeleteFunc(c.Effects, func(e Effect) bool { return e.Kind == kind })
}

// NotUnderstood adds an [Unknown] effect. What completes "cchost does not understand".
func (c *Call) NotUnderstood(what string) {
	if !slices.Contains(c.doubts, what) {
		c.doubts = append(c.doubts, what)
	}
}

// Understood reports whether nothing so far was unknown.
func (c *Call) Understood() bool { return len(c.doubts) == 0 }

// Getenv returns the value that the command gives a variable.
func (c *Call) Getenv(name string) (string, bool) {
	for _, v := range c.Request.Env {
		if v.Name == name {
			return v.Value, true
		}
	}
	return "", false
}
