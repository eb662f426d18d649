package pdk

import (
	"cmp"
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
	// Replay, if set, holds for every effect of the call.
	Replay Replay
	// OwnSubject says that the call works on a repository, a database or the like, and not on its
	// standard input, even where it has a Read or List without paths.
	OwnSubject bool

	verb    *VerbSpec
	special []specialFlag
	// doubts stay apart from Effects, so that nothing can erase one.
	doubts    []Effect
	questions []Question
	// targetSpecs are the program's, and targets those that are named so far.
	targetSpecs []TargetSpec
	targets     []Target
}

type specialFlag struct {
	Flag
	spec *FlagSpec
}

// A Handler amends what the spec says of a call.
type Handler func(*Call)

// Handlers holds a checker's code: the handler of each program, by the name that its spec gives it.
// A program's aliases share its handler.
type Handlers map[string]Handler

var handlers = Handlers{}

// Register makes the module run these handlers. Call it from an init function.
func Register(sets ...Handlers) {
	for _, set := range sets {
		for program, handler := range set {
			Handle(program, handler)
		}
	}
}

// Handle is [Register] for one program.
func Handle(program string, h Handler) {
	if handlers[program] != nil { // replacing one would lose its checks
		panic("pdk: two handlers for " + program)
	}
	handlers[program] = h
}

var languages = map[string]Handler{}

// HandleLanguage registers the checker of a language that checker.toml lists. Call it from an init
// function. The handler finds the text in c.Request.Code, and c.ID starts with the carrying effect's id.
func HandleLanguage(language string, h Handler) {
	if languages[language] != nil {
		panic("pdk: two handlers for the language " + language)
	}
	languages[language] = h
}

// Handles reports whether a program's code is registered.
func Handles(program string) bool { return handlers[program] != nil }

// ID returns the id of the call's verb, with any further parts: "git.push.force".
func (c *Call) ID(parts ...string) string {
	id := cmp.Or(c.Request.Carrier, c.Request.Program)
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

// Ask returns the host's answer to a question. At first there is none, and the fact is not known:
// go on as if it could be anything. The handler then runs again, and gets the answer.
func (c *Call) Ask(q Question) Answer {
	for _, answer := range c.Request.Answers {
		if answer.Question.Equal(q) {
			return answer
		}
	}
	if !slices.ContainsFunc(c.questions, q.Equal) {
		c.questions = append(c.questions, q)
	}
	return Answer{Question: q}
}

// Equal reports whether two questions are the same.
func (q Question) Equal(other Question) bool {
	return q.Topic == other.Topic && q.Path == other.Path && q.Format == other.Format && slices.Equal(q.Key, other.Key)
}

// Getenv returns the value that the command gives a variable.
func (c *Call) Getenv(name string) (string, bool) {
	for _, v := range c.Request.Env {
		if v.Name == name {
			return v.Value, true
		}
	}
	return "", false
}
