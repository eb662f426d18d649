package steps

import "cchost/pdk"

// Checkers says what programs do.
type Checkers interface {
	// Check returns nil for a program that has no checker.
	Check(pdk.Request, Place) *Answer
}

// A Place is where a program starts. With the zero value, no question of its checker has an answer.
type Place struct {
	Dir    string
	Remote bool
}

// A Fact is an answer that a checker was given. The path of its question starts in Dir.
type Fact struct {
	pdk.Answer
	Dir string
}

// An Answer is a checker's reply, or its failure.
type Answer struct {
	Checker, Digest string
	Reply           *pdk.Reply
	Err             error
	// Facts are those that the reply rests on.
	Facts []Fact
	// HasInlineCode is as in [Step].
	HasInlineCode bool
}
