package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"cchost/pdk"
	"cchost/pdk/pack"
)

// Limits on what a checker may ask about one invocation.
const (
	maxRounds    = 8
	maxQuestions = 64
	// scriptsFactor raises both for code in files, where each file can name further ones.
	scriptsFactor = 8
)

// Facts answers the questions about one invocation.
type Facts interface {
	// Answer starts relative paths in dir, itself relative to the invocation's folder.
	Answer(dir string, question pdk.Question, asker *Checker) pdk.Answer
}

// A conversation is with one export of a module, about one program.
type conversation struct {
	*program
	module *module
	export string
	// dir is where the paths of questions start, unless the reply has a folder of its own.
	dir string
}

// withModule is the conversation with a checker's own code.
func withModule(p *program, dir string) conversation {
	return conversation{p, p.checker.module, "check", dir}
}

// converse calls a module until it has no more questions.
func (q *inquiry) converse(c conversation, req pdk.Request) (*pdk.Reply, error) {
	reply, answers, err := q.rounds(c, req, true)
	isText := func(a pdk.Answer) bool { return a.Question.Topic == pdk.FileText && a.Status != "" }
	if err != nil || q.readsScripts || !slices.ContainsFunc(answers, isText) {
		return reply, err
	}
	// A file can change before it is used, so all that holds without its text still does.
	blind, _, err := q.rounds(c, req, false)
	if err != nil {
		return nil, err
	}
	return tightened(blind, reply)
}

func (q *inquiry) rounds(c conversation, req pdk.Request, showsFiles bool) (*pdk.Reply, []pdk.Answer, error) {
	maxRounds, maxQuestions := maxRounds, maxQuestions
	if req.Code.IsStored() {
		maxRounds, maxQuestions = scriptsFactor*maxRounds, scriptsFactor*maxQuestions
	}
	for range maxRounds {
		reply, err := q.ask(c.module, c.export, c.program, req)
		if err != nil || len(reply.Questions) == 0 {
			return reply, req.Answers, err
		}
		if len(req.Answers)+len(reply.Questions) > maxQuestions {
			return nil, nil, fmt.Errorf("it asks more than %d questions", maxQuestions)
		}
		for _, question := range reply.Questions {
			if !c.checker.mayAsk(question) {
				return nil, nil, fmt.Errorf("it asks a question of the topic %q that its manifest does not declare", question.Topic)
			}
			answer := pdk.Answer{Question: question}
			if showsFiles || question.Topic != pdk.FileText {
				answer = q.answer(cmp.Or(reply.Dir, c.dir), question, c.checker)
			}
			req.Answers = append(req.Answers, answer)
		}
	}
	return nil, nil, fmt.Errorf("it still has questions after %d rounds", maxRounds)
}

func (q *inquiry) answer(dir string, question pdk.Question, asker *Checker) pdk.Answer {
	if q.facts == nil {
		return pdk.Answer{Question: question}
	}
	return q.facts.Answer(dir, question, asker)
}

func (c *Checker) mayAsk(question pdk.Question) bool {
	return !c.Installed || slices.ContainsFunc(c.Asks, func(a pack.Ask) bool { return a.Covers(question) })
}

// tightened returns a reply with all that is new in another, and none of the other's promises.
func tightened(reply, more *pdk.Reply) (*pdk.Reply, error) {
	if more.Dir != reply.Dir {
		return nil, errors.New("the folder that it works in depends on a file's text")
	}
	all := *reply
	all.Effects = slices.Clip(all.Effects)
	for _, e := range more.Effects {
		if !slices.ContainsFunc(reply.Effects, func(old pdk.Effect) bool { return reflect.DeepEqual(old, e) }) {
			all.Effects = append(all.Effects, e)
		}
	}
	if !reflect.DeepEqual(all.Prints, more.Prints) {
		all.Prints = nil
	}
	addClaims(&all, more)
	return &all, nil
}

// addClaims adds what another reply says besides its effects and its output.
func addClaims(all, more *pdk.Reply) {
	all.ObeysNothing = all.ObeysNothing && more.ObeysNothing
	all.IgnoresStdin = all.IgnoresStdin && more.IgnoresStdin
	all.Credentials = slices.Concat(all.Credentials, more.Credentials)
	all.Equivalents = slices.Concat(all.Equivalents, more.Equivalents)
}
