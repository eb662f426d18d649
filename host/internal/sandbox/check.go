package sandbox

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// maxPhrase is how much of a checker's own words reaches people and models.
const maxPhrase = 200

var validID = regexp.MustCompile(`^[^.\s\pC]+(\.[^\s\pC]+)?$`)

// Check asks the program's checker what an invocation would do. The checker is
// nil if the program has none. The reply is shared, and must not be changed.
func (s *Set) Check(req pdk.Request) (*Checker, *pdk.Reply, error) {
	p := s.programs[req.Program]
	if p == nil {
		return nil, nil, nil
	}
	reply, err := s.ask(p.checker.module, "check", p, req)
	return p.checker, reply, err
}

// Parse returns the ways in which a program's spec reads the arguments.
func (s *Set) Parse(command string, args []string) ([]pdk.Parsed, error) {
	p := s.programs[command]
	if p == nil || p.Spec == "" {
		return nil, nil
	}
	parser := p.checker.module
	if own, err := parser.exports("parse"); err != nil {
		return nil, err
	} else if !own {
		parser = s.stock
	}
	if parser == nil {
		return nil, errors.New("the stock checker, which parses its arguments, is missing")
	}
	reply, err := s.ask(parser, "parse", p, pdk.Request{Args: args})
	if err != nil {
		return nil, err
	}
	return reply.Readings, nil
}

func (s *Set) ask(m *module, function string, p *program, req pdk.Request) (*pdk.Reply, error) {
	req.ABI, req.Program, req.Spec = pdk.ABI, p.Name, p.Spec
	if !p.Stdin {
		req.Stdin = nil
	}
	input := pdk.Marshal(req)
	key := sha256.Sum256(append([]byte(m.digest+function), input...))
	if reply, ok := s.memo.Get(key); ok {
		return reply, nil
	}
	inputs, err := s.withReadings(m, p, req, input)
	if err != nil {
		return nil, err
	}
	config, err := p.config()
	if err != nil {
		return nil, err
	}
	var all *pdk.Reply
	size := 0
	for _, input := range inputs {
		reply := new(pdk.Reply)
		if err := m.call(function, config, input, func(output []byte) error {
			size += len(output)
			return decode(output, reply, p.Name)
		}); err != nil {
			return nil, errors.New(text.Line(err.Error(), maxPhrase))
		}
		if all == nil {
			all = reply
		} else if all.Effects, all.Prints = append(all.Effects, reply.Effects...), nil; all.Dir != reply.Dir {
			all.Effects = append(all.Effects, pdk.Effect{Kind: pdk.Unknown, ID: p.Name, Phrase: "which folder it works in"})
		}
	}
	if size <= maxMemoised {
		s.memo.Add(key, all)
	}
	return all, nil
}

// withReadings returns one request for each reading of the arguments, for a module that has no spec engine.
func (s *Set) withReadings(m *module, p *program, req pdk.Request, plain []byte) ([][]byte, error) {
	if own, err := m.exports("parse"); err != nil || own || p.Spec == "" {
		return [][]byte{plain}, err
	}
	readings, err := s.Parse(p.Name, req.Args)
	if err == nil && len(readings) == 0 {
		err = errors.New("its arguments could not be parsed")
	}
	inputs := make([][]byte, len(readings))
	for i := range readings {
		req.Parsed = &readings[i]
		inputs[i] = pdk.Marshal(req)
	}
	return inputs, err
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
		if e.ID != program && !strings.HasPrefix(e.ID, program+".") || len(e.ID) > maxPhrase || !validID.MatchString(e.ID) {
			return fmt.Errorf("its reply has the id %q, which is not one of %s", e.ID, program)
		}
		e.Phrase, e.Hint = text.Line(e.Phrase, maxPhrase), text.Line(e.Hint, maxPhrase)
	}
	return nil
}
