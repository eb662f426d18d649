package steps

import "cchost/pdk"

// Checkers says what programs do.
type Checkers interface {
	// Check returns nil for a program that has no checker.
	Check(pdk.Request) *Answer
}

// An Answer is a checker's reply, or its failure.
type Answer struct {
	Checker, Digest string
	Reply           *pdk.Reply
	Err             error
}
