package sandbox

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cchost/host/internal/text"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// maxPhrase is how much of a checker's own words reaches people and models.
const maxPhrase = 200

// shortSpec is how much of their digests tells the bundled specs apart.
const shortSpec = 12

// Check asks the program's checker what an invocation would do, and answers its questions with "not known".
// The checker is nil if the program has none. The reply is shared, and must not be changed.
func (s *Set) Check(req pdk.Request) (*Checker, *pdk.Reply, error) {
	outcome, err := s.CheckWith(req, nil)
	return outcome.Checker, outcome.Reply, err
}

// An Outcome is what the checkers make of an invocation.
type Outcome struct {
	Checker *Checker
	Reply   *pdk.Reply
	// HasInlineCode says that the invocation carries code that is in no file.
	HasInlineCode bool
}

// CheckWith is [Set.Check] with facts to answer questions from. Where the invocation carries code,
// the checker is that of the language, if it has failed or is an installed one.
func (s *Set) CheckWith(req pdk.Request, facts Facts) (Outcome, error) {
	return (&inquiry{Set: s, facts: facts}).run(req)
}

// CheckWithScripts is [Set.CheckWith] that also judges code in files. Each effect that is found there has a source.
// The reply rests on files that can change, so it must not loosen a verdict.
func (s *Set) CheckWithScripts(req pdk.Request, facts Facts) (Outcome, error) {
	return (&inquiry{Set: s, facts: facts, readsScripts: true}).run(req)
}

func (q *inquiry) run(req pdk.Request) (Outcome, error) {
	p := q.program(req.Program)
	if p == nil || pack.LanguageOf(req.Program) != "" {
		return Outcome{}, nil
	}
	q.speaker = p.checker
	reply, err := q.check(p, req)
	hasInlineCode := false
	if err == nil {
		hasInlineCode = slices.ContainsFunc(reply.Effects, func(e pdk.Effect) bool { return e.Code != nil && !e.Code.IsStored() })
		req.Program = p.Name
		reply, err = q.judgeCode(req, reply, reply.Dir, 0)
	}
	return Outcome{q.speaker, reply, hasInlineCode}, err
}

// An inquiry is all the calls to checkers about one invocation.
type inquiry struct {
	*Set
	facts Facts
	// speaker is the checker that people are told of.
	speaker *Checker
	// texts counts the pieces of code so far.
	texts        int
	readsScripts bool
}

func (q *inquiry) check(p *program, req pdk.Request) (*pdk.Reply, error) {
	c := p.checker
	if c.Err != nil {
		return nil, c.Err
	}
	// The stock module's own code is for the bundled specs only.
	if c.Module == "" && c.Installed {
		return q.converse(conversation{program: p, module: c.module, export: "parse"}, req)
	}
	hasEngine := c.Module == "" || p.Spec == ""
	if !hasEngine {
		var err error
		if hasEngine, err = c.module.exports("parse"); err != nil {
			return nil, err
		}
	}
	if hasEngine {
		return q.converse(withModule(p, ""), req)
	}
	return q.afterSpec(p, req)
}

// afterSpec serves a module that has no spec engine. It gets each reading of the
// arguments, and adds to what the spec says.
func (q *inquiry) afterSpec(p *program, req pdk.Request) (*pdk.Reply, error) {
	spec, err := q.converse(conversation{program: p, module: q.stock, export: "parse"}, req)
	if err != nil {
		return nil, err
	}
	all := &pdk.Reply{Effects: slices.Clone(spec.Effects), Dir: spec.Dir, ObeysNothing: spec.ObeysNothing, IgnoresStdin: spec.IgnoresStdin, Credentials: slices.Clone(spec.Credentials)}
	for i := range spec.Readings {
		req.Parsed = &spec.Readings[i]
		reply, err := q.converse(withModule(p, spec.Dir), req)
		if err != nil {
			return nil, err
		}
		addsNothing := len(reply.Effects) == 1 && reply.Effects[0].Kind == pdk.Compute
		all.IgnoresStdin = all.IgnoresStdin && (reply.IgnoresStdin || addsNothing)
		all.Credentials, all.Equivalents = append(all.Credentials, reply.Credentials...), append(all.Equivalents, reply.Equivalents...)
		if all.Effects = append(all.Effects, reply.Effects...); reply.Dir != "" && reply.Dir != all.Dir {
			all.Effects = append(all.Effects, pdk.Effect{Kind: pdk.Unknown, Cause: pdk.UnknownValue, ID: p.Name, Phrase: "which folder it works in"})
		}
		if len(spec.Readings) == 1 && !slices.ContainsFunc(all.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Unknown }) {
			all.Prints = cmp.Or(reply.Prints, spec.Prints)
		}
	}
	return all, nil
}

// Parse returns the ways in which a program's spec reads the arguments.
func (s *Set) Parse(command string, args []string) ([]pdk.Parsed, error) {
	p := s.program(command)
	if p == nil || p.Spec == "" {
		return nil, nil
	}
	parser := s.stock
	if p.checker.module.metered { // it is likely to be loaded already
		parser = p.checker.module
	}
	reply, err := s.ask(parser, "parse", p, pdk.Request{Args: args})
	if err != nil {
		return nil, err
	}
	return reply.Readings, nil
}

func (s *Set) ask(m *module, function string, p *program, req pdk.Request) (*pdk.Reply, error) {
	if m == nil {
		return nil, errors.New("the stock checker, which runs its spec, is missing")
	}
	input := p.input(m, req)
	key := sha256.Sum256(append([]byte(m.digest+function+m.scope+"\x00"), input...))
	if reply, ok := s.memo.Get(key); ok {
		return reply, nil
	}
	config, err := p.config()
	if err != nil {
		return nil, err
	}
	reply, size := new(pdk.Reply), 0
	if err := m.call(function, config, input, func(output []byte) error {
		size = len(output)
		return decode(output, reply, p.Name)
	}); err != nil {
		return nil, errors.New(text.Line(err.Error(), maxPhrase))
	}
	if reply.ABI == 1 || p.checker.Installed && p.checker.ABI == 1 {
		upgrade(reply, req.Args)
	}
	if size <= maxMemoised {
		s.memo.Add(key, reply)
	}
	return reply, nil
}

func (p *program) input(m *module, req pdk.Request) []byte {
	req.ABI, req.Program, req.Spec = p.checker.ABI, p.Name, p.Spec
	if !p.checker.Installed && m.metered { // each eight bytes cost a call into the host
		req.Spec = req.Spec[max(0, len(req.Spec)-shortSpec):]
	}
	if !p.Stdin {
		req.Stdin = nil
	}
	return pdk.Marshal(req)
}

func decode(output []byte, reply *pdk.Reply, program string) error {
	if err := pdk.Unmarshal(output, reply); err != nil {
		return fmt.Errorf("its reply is malformed: %w", err)
	}
	if err := reply.Validate(); err != nil {
		return fmt.Errorf("its reply is malformed: %w", err)
	}
	for i := range reply.Effects {
		e := &reply.Effects[i]
		// Rules match on ids, so a checker may use only its program's own.
		if e.ID != program && !strings.HasPrefix(e.ID, program+".") || !validID(e.ID) {
			return fmt.Errorf("its reply has the id %q, which is not one of %s", e.ID, program)
		}
		e.Phrase, e.Hint = text.Line(e.Phrase, maxPhrase), text.Line(e.Hint, maxPhrase)
	}
	return nil
}

func validID(id string) bool {
	first, rest, dotted := strings.Cut(id, ".")
	return len(id) <= maxPhrase && first != "" && (!dotted || rest != "") &&
		!strings.ContainsFunc(id, func(r rune) bool { return r == ' ' || unicode.Is(unicode.C, r) })
}
