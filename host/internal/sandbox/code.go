package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cchost/pdk"
	"cchost/pdk/pack"
)

// Limits on the code that one invocation carries.
const (
	maxCodeDepth = 4
	maxCodeTexts = 1000
)

// carriesCode reports whether an effect has code to be judged now.
func (q *inquiry) carriesCode(e pdk.Effect) bool {
	return e.Code != nil && (q.readsScripts || !e.Code.IsStored())
}

// judgeCode returns a reply in which the effects of each piece of code stand for the effect that carries it.
// The code's paths start in dir.
func (q *inquiry) judgeCode(req pdk.Request, reply *pdk.Reply, dir string, depth int) (*pdk.Reply, error) {
	if !slices.ContainsFunc(reply.Effects, q.carriesCode) {
		return reply, nil
	}
	if depth == maxCodeDepth {
		return nil, fmt.Errorf("its code is nested more than %d deep", maxCodeDepth)
	}
	all := *reply
	all.Effects = nil
	var printed *pdk.Output
	// The code's doubts come last: after an unknown option, the text may not be the code at all.
	var doubts []pdk.Effect
	for _, carrier := range reply.Effects {
		if !q.carriesCode(carrier) {
			all.Effects = append(all.Effects, carrier)
			continue
		}
		code, err := q.checkCode(req, &carrier, dir, depth)
		if err != nil {
			return nil, err
		}
		if code == nil || staysBesideCode(&carrier) {
			all.Effects = append(all.Effects, carrier)
			all.ObeysNothing, all.IgnoresStdin = false, false
		} else {
			printed = code.Prints
		}
		if code != nil {
			for _, e := range onBehalfOf(&carrier, code.Effects) {
				if e.Kind == pdk.Unknown {
					doubts = append(doubts, e)
				} else {
					all.Effects = append(all.Effects, e)
				}
			}
			addClaims(&all, code)
		}
	}
	all.Effects = append(all.Effects, doubts...)
	all.Prints = q.outputWithCode(reply, &all, printed)
	return &all, nil
}

// checkCode returns nil if the language has no checker, or if the text cannot be had.
func (q *inquiry) checkCode(req pdk.Request, carrier *pdk.Effect, dir string, depth int) (*pdk.Reply, error) {
	language := q.program(pack.LanguageKey(carrier.Code.Language))
	if language == nil {
		return nil, nil
	}
	if q.texts++; q.texts > maxCodeTexts {
		return nil, fmt.Errorf("it carries more than %d pieces of code", maxCodeTexts)
	}
	code := *carrier.Code
	code.OnlyTightens = staysBesideCode(carrier)
	switch {
	case code.FromStdin && req.Stdin == nil:
		return nil, nil
	case code.FromStdin:
		code.Text, req.Stdin = *req.Stdin, nil
	case code.File != "":
		// The language's checker gets the text, so the question is its own.
		question := pdk.Question{Topic: pdk.FileText, Path: asPath(code.File)}
		if !language.checker.mayAsk(question) {
			return nil, nil
		}
		answer := q.answer(dir, question, language.checker)
		if answer.Status != pdk.Found {
			return nil, nil
		}
		code.Text = answer.Text
	}
	req.Code, req.Carrier = &code, carrier.ID

	// Its ids are those of the program that runs the code.
	judge := *language
	judge.Name = req.Program
	reply, err := q.askLanguage(&judge, req, dir)
	if err != nil || language.checker.Installed {
		q.speaker = language.checker
	}
	if err != nil {
		return nil, err
	}
	return q.judgeCode(req, reply, dir, depth+1)
}

func (q *inquiry) askLanguage(language *program, req pdk.Request, dir string) (*pdk.Reply, error) {
	if language.checker.Err != nil {
		return nil, language.checker.Err
	}
	reply, err := q.converse(withModule(language, dir), req)
	if err == nil && reply.Dir != "" {
		return nil, errors.New("its reply is malformed: code has no folder of its own")
	}
	return reply, err
}

// asPath keeps a file's name from standing for the home folder, as it would in a question.
func asPath(name string) string {
	if strings.HasPrefix(name, "~") {
		return "./" + name
	}
	return name
}

// staysBesideCode reports whether an effect holds whatever its code turns out to do.
func staysBesideCode(carrier *pdk.Effect) bool {
	return carrier.Code.OnlyTightens || carrier.Code.IsStored() || carrier.Approval || carrier.Danger == pdk.High
}

// onBehalfOf returns the effects of code, with what its carrier says of them all.
func onBehalfOf(carrier *pdk.Effect, effects []pdk.Effect) []pdk.Effect {
	effects = slices.Clone(effects)
	hasID := staysBesideCode(carrier)
	for i := range effects {
		e := &effects[i]
		hasID = hasID || e.When == nil && strings.HasPrefix(e.ID+".", carrier.ID+".")
		e.When = cmp.Or(e.When, carrier.When)
		if carrier.Replay == pdk.Unsafe {
			e.Replay = pdk.Unsafe
		}
		if carrier.Code.IsStored() {
			source := *cmp.Or(e.Source, &pdk.Source{})
			e.Source = &pdk.Source{File: cmp.Or(source.File, carrier.Code.File), Line: source.Line}
		} else {
			e.Source = carrier.Source
		}
		if e.Targets == nil && len(e.Paths) == 0 {
			e.Targets = carrier.Targets
		}
	}
	if !hasID { // rules on the carrier's id still hold
		effects = append(effects, pdk.Effect{Kind: pdk.Compute, ID: carrier.ID, When: carrier.When})
	}
	return effects
}

// outputWithCode returns what is left of a reply's promise about its output, once its code is judged.
func (q *inquiry) outputWithCode(before, after *pdk.Reply, printed *pdk.Output) *pdk.Output {
	if slices.ContainsFunc(after.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Unknown || q.carriesCode(e) }) {
		return nil
	}
	if before.Prints == nil || before.Prints.Kind != pdk.Nested {
		return before.Prints
	}
	nested := 0
	for _, e := range before.Effects {
		if e.Kind == pdk.Run || q.carriesCode(e) {
			nested++
		}
	}
	if nested > 1 {
		return nil
	}
	return printed
}

// JudgesCode reports whether it is the checker of a language.
func (c *Checker) JudgesCode() bool {
	for key := range c.Programs {
		if pack.LanguageOf(key) != "" {
			return true
		}
	}
	return false
}

// Probe sends a checker one request for a command or a language that it claims, and reports its failure.
func (s *Set) Probe(key string, args []string) error {
	language := pack.LanguageOf(key)
	if language == "" {
		_, _, err := s.Check(pdk.Request{Program: key, Args: args})
		return err
	}
	carrier := pdk.Effect{ID: language, Code: &pdk.Code{Language: language, Text: strings.Join(args, " ")}}
	_, err := (&inquiry{Set: s}).checkCode(pdk.Request{Program: language}, &carrier, "", 0)
	return err
}
