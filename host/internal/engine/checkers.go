package engine

import (
	"fmt"
	"time"

	"cchost/host/internal/facts"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// maxCheckingTime is how long the checkers may take over one command, not counting the time to load them.
const maxCheckingTime = 5 * time.Second

// Checkers gives one analysis its answers.
type Checkers struct {
	*sandbox.Set
	// Answerer, unless it is nil, answers the checkers' questions.
	Answerer *facts.Answerer
	// Scripts, unless it is nil, has code in files judged too.
	Scripts *facts.Scripts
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
func (c *Checkers) Check(req pdk.Request, place steps.Place) *steps.Answer {
	checker := c.CheckerOf(req.Program)
	if answer := c.failed[req.Program]; answer != nil || checker == nil {
		return answer
	}
	answer := &steps.Answer{Checker: checker.Name, Digest: checker.Digest()}
	if start, loading := time.Now(), c.LoadingTime(); c.spent < maxCheckingTime {
		given, check := givenFacts{answerer: c.Answerer, scripts: c.Scripts, place: place}, c.CheckWith
		if c.Scripts != nil && !place.Remote {
			check = c.CheckWithScripts
		}
		outcome, err := check(req, &given)
		answer.Reply, answer.HasInlineCode, answer.Err = outcome.Reply, outcome.HasInlineCode, err
		answer.Checker, answer.Digest, answer.Facts = outcome.Checker.Name, outcome.Checker.Digest(), given.facts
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

// givenFacts answers the questions about one invocation, and keeps what it has told.
type givenFacts struct {
	answerer *facts.Answerer
	scripts  *facts.Scripts
	place    steps.Place
	facts    []steps.Fact
}

// Answer implements [sandbox.Facts].
func (g *givenFacts) Answer(dir string, question pdk.Question, asker *sandbox.Checker) pdk.Answer {
	if g.answerer == nil || g.place.Remote || g.place.Dir == "" {
		return pdk.Answer{Question: question}
	}
	dir = pdk.Join(g.place.Dir, dir)
	if asker.Installed && !g.answerer.Permits(asker.Asks, dir, question) {
		return pdk.Answer{Question: question}
	}
	switch isForText := question.Topic == pdk.FileText; {
	case g.scripts == nil:
	case !asker.Installed && (isForText || question.Topic == pdk.Matches):
		return g.scripts.Answer(dir, question)
	case isForText && asker.JudgesCode():
		return g.scripts.AnswerInstalled(dir, question)
	}
	fact := g.answerer.Answer(dir, question)
	g.facts = append(g.facts, fact)
	return fact.Answer
}
