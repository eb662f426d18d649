package engine

import (
	"fmt"
	"time"

	"cchost/host/internal/sandbox"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// maxCheckingTime is how long the checkers may take over one command, not counting the time to load them.
const maxCheckingTime = 5 * time.Second

// Checkers gives one analysis its answers.
type Checkers struct {
	*sandbox.Set
	// failed saves waiting for a broken checker again and again.
	failed map[string]*steps.Answer
	spent  time.Duration
}

// describer tells rules what their words mean, and provenance what a program would do.
type describer struct{ *sandbox.Set }

func (d describer) Describe(command string, args []string) (*pdk.Reply, error) {
	_, reply, err := d.Check(pdk.Request{Program: command, Args: args})
	return reply, err
}

func (d describer) Effects(program string, args []string) []pdk.Effect {
	checker, reply, err := d.Check(pdk.Request{Program: program, Args: args})
	switch {
	case checker == nil:
		return nil
	case err != nil:
		return []pdk.Effect{{Kind: pdk.Unknown, Danger: pdk.High}}
	}
	return reply.Effects
}

// Check implements [steps.Checkers].
func (c *Checkers) Check(req pdk.Request) *steps.Answer {
	checker := c.CheckerOf(req.Program)
	if answer := c.failed[req.Program]; answer != nil || checker == nil {
		return answer
	}
	answer := &steps.Answer{Checker: checker.Name, Digest: checker.Digest()}
	if start, loading := time.Now(), c.LoadingTime(); c.spent < maxCheckingTime {
		checker, answer.Reply, answer.Err = c.Set.Check(req)
		answer.Checker, answer.Digest = checker.Name, checker.Digest()
		c.spent += max(0, time.Since(start)-(c.LoadingTime()-loading))
	} else {
		answer.Err = fmt.Errorf("the checkers have taken more than %v over this command", maxCheckingTime)
	}
	if answer.Err != nil {
		if c.failed == nil {
			c.failed = map[string]*steps.Answer{}
		}
		c.failed[req.Program] = answer
	}
	return answer
}
