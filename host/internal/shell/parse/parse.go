// Package parse reads shell text, and finds where a real shell may read it otherwise.
package parse

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/budget"
	"cchost/pdk"
)

// A Parser parses the scripts of one analysis.
type Parser struct {
	Budget *budget.Meter
	// scripts holds the computed ones, so that a loop meets the same syntax in each pass.
	scripts map[string]*Script
}

// A Script is parsed shell text.
type Script struct {
	Text  string
	Stmts []*syntax.Stmt
	// Doubts are the places where a shell may read the text otherwise than the parser did.
	Doubts []Doubt
	// Err says that Stmts is not all of the text, or not exactly.
	Err error
}

// A Doubt is one such place.
type Doubt struct {
	Site syntax.Node
	What string
	// Hidden is the rest of a word, and perhaps more commands, that the parser did not take for code.
	Hidden string
}

// Source returns the text of a node, or all the text for nil.
func (s *Script) Source(node syntax.Node) string {
	if node == nil {
		return s.Text
	}
	at := s.spanOf(node)
	if r, ok := node.(*syntax.Redirect); ok { // without a heredoc's body
		at.end = s.spanOf(r.Word).end
	}
	return s.Text[min(at.start, at.end):at.end]
}

type span struct{ start, end int }

func (s *Script) spanOf(node syntax.Node) span {
	end := min(int(node.End().Offset()), len(s.Text))
	return span{min(int(node.Pos().Offset()), end), end}
}

func (s *Script) addDoubt(site syntax.Node, what string) {
	s.Doubts = append(s.Doubts, Doubt{Site: site, What: what})
}

// Parse reads text as bash does; the other dialects refuse or adjust what
// differs. A computed script, such as eval's, may contain holes.
func (p *Parser) Parse(text string, computed bool) *Script {
	if s := p.scripts[text]; s != nil && computed {
		return s
	}
	if len(text) > budget.MaxScript {
		budget.Exceed("the command is longer than %d bytes", budget.MaxScript)
	}
	p.Budget.Spend(len(text) / 8)
	s := &Script{}
	s.Text = strings.Map(func(r rune) rune {
		switch {
		case computed && pdk.IsHole(r):
			if len(s.Doubts) == 0 {
				s.addDoubt(nil, "shell text that is only known when it runs")
			}
		case r < ' ' && r != '\n' && r != '\t', r == 0x7f, pdk.IsHole(r):
			if len(s.Doubts) == 0 {
				s.addDoubt(nil, "a control character, such as a carriage return, which shells take for part of a word")
			}
			s.Err = errNotPlain
			return utf8.RuneError
		}
		return r
	}, text)
	if !utf8.ValidString(text) {
		s.addDoubt(nil, "text that is not UTF-8")
		s.Err = errNotPlain
	}
	err := s.parseAs(syntax.LangBash)
	// The parser joins the line after a comment that ends in a backslash. Shells do not.
	var trimmed []span
	for line, found := s.trimComment(); found; line, found = s.trimComment() {
		p.Budget.Spend(len(text) / 2)
		trimmed, err = append(trimmed, line), s.parseAs(syntax.LangBash)
	}
	// In a statement that did not parse, any "#" has passed for a comment.
	if trimmed != nil {
		outside := s.outsideWords()
		if slices.ContainsFunc(trimmed, func(line span) bool { return bytes.IndexByte(outside[line.start:line.end], '#') < 0 }) {
			s.addDoubt(nil, "a line continuation in text that does not parse with it")
			s.Err = errNotPlain
		}
	}
	if errors.Is(err, errTooDeep) {
		budget.Exceed("the command nests too deeply")
	} else if err != nil {
		s.addDoubt(nil, "text that does not parse as shell ("+err.Error()+")")
		s.Err = err
		// zsh may get further, and a danger in the rest must still be seen.
		asZsh := &Script{Text: s.Text}
		p.Budget.Spend(len(text) / 8)
		if !errors.Is(asZsh.parseAs(syntax.LangZsh), errTooDeep) && len(asZsh.Stmts) > len(s.Stmts) {
			s.Stmts = append(s.Stmts, asZsh.Stmts[len(s.Stmts):]...)
		}
	}
	s.findDisagreements()
	if computed {
		if p.scripts == nil {
			p.scripts = map[string]*Script{}
		}
		p.scripts[text] = s
	}
	return s
}

// parsers are reused for their buffers, which are larger than most commands' trees.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parseAs keeps the statements before an error, since shells run them.
func (s *Script) parseAs(language syntax.LangVariant) (err error) {
	s.Stmts = nil
	parser := parsers.Get().(*syntax.Parser)
	defer func() {
		*parser = syntax.Parser{} // nothing of one script may reach the next
		parsers.Put(parser)
	}()
	syntax.Variant(language)(parser)
	for stmt, stmtErr := range parser.StmtsSeq(depthGuard{strings.NewReader(s.Text)}) {
		// The loop runs to its end, because the parser reads heredocs late.
		if stmtErr != nil {
			err = stmtErr
		} else if err == nil {
			s.Stmts = append(s.Stmts, stmt)
		}
		if len(s.Stmts) > budget.MaxSteps {
			budget.Exceed("the command has more than %d steps", budget.MaxSteps)
		}
	}
	return err
}

// trimComment blanks the backslashes that end the first such comment, and returns its line.
func (s *Script) trimComment() (_ span, found bool) {
	if !strings.Contains(s.Text, "\\\n") || !strings.Contains(s.Text, "#") {
		return span{}, false
	}
	outside, start := s.outsideWords(), 0
	for line := range strings.Lines(s.Text) {
		end := start + len(line)
		if strings.HasSuffix(line, "\\\n") && bytes.IndexByte(outside[start:end], '#') >= 0 {
			kept := strings.TrimRight(line, "\\\n")
			s.Text = s.Text[:start] + kept + strings.Repeat(" ", len(line)-len(kept)-1) + s.Text[end-1:]
			return span{start, end}, true
		}
		start = end
	}
	return span{}, false
}

// outsideWords returns the text with its words cleared. The parser drops some comments, so they are found as the "#" that is left.
func (s *Script) outsideWords() []byte {
	outside := []byte(s.Text)
	s.walk(func(node syntax.Node) {
		switch node.(type) {
		case *syntax.Lit, *syntax.SglQuoted, *syntax.ParamExp:
			at := s.spanOf(node)
			clear(outside[at.start:at.end])
		case *syntax.CmdSubst, *syntax.ProcSubst:
			at := s.spanOf(node)
			copy(outside[at.start:at.end], s.Text[at.start:])
		}
	})
	return outside
}

// Has reports whether a node of type N, at or beneath root, passes the test.
func Has[N syntax.Node](root syntax.Node, test func(N) bool) bool {
	for node := range syntax.Preorder(root) {
		if n, ok := node.(N); ok && test(n) {
			return true
		}
	}
	return false
}

// Decode replaces each backslash, and what escape takes after it, with a byte. It fails where escape takes nothing.
func Decode(text string, escape func(after string) (char byte, size int)) (string, bool) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String(), true
		} else if after == "" {
			return "", false
		}
		char, size := escape(after)
		if size == 0 {
			return "", false
		}
		b.WriteByte(char)
		text = after[size:]
	}
}

func (s *Script) walk(visit func(syntax.Node)) {
	depth := 0
	for _, stmt := range s.Stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if node == nil {
				depth--
				return true
			}
			if depth++; depth > 4*budget.MaxDepth+2*budget.MaxSteps { // each command of a list adds two levels
				budget.Exceed("the command nests too deeply")
			}
			visit(node)
			return true
		})
	}
}

var (
	errTooDeep  = errors.New("too deep")
	errNotPlain = errors.New("it has a control character, or is not UTF-8")
)

// depthGuard stops the parser, which has no limit of its own, before it exhausts the stack.
type depthGuard struct{ text *strings.Reader }

func (g depthGuard) Read(p []byte) (int, error) {
	const (
		maxFrames = 20 * budget.MaxDepth
		// shallow is text too short to be worth a look at the stack.
		shallow = 4096
	)
	if read := g.text.Size() - int64(g.text.Len()); read >= shallow && g.text.Len() > 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return g.text.Read(p)
}
