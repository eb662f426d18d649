package shell

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// A script is parsed shell text.
type script struct {
	text  string
	stmts []*syntax.Stmt
	// doubts are the places where a shell may read the text otherwise than the parser did.
	doubts []doubt
	// flaw says that stmts is not all of the text, or not exactly.
	flaw error
}

type doubt struct {
	site syntax.Node
	what string
	// hidden is the rest of a word, and perhaps more commands, that the parser did not take for code.
	hidden string
}

// source returns the text of a node, or all the text for nil.
func (s *script) source(node syntax.Node) string {
	if node == nil {
		return s.text
	}
	at := s.span(node)
	if r, ok := node.(*syntax.Redirect); ok { // without a heredoc's body
		at.end = s.span(r.Word).end
	}
	return s.text[min(at.start, at.end):at.end]
}

type span struct{ start, end int }

func (s *script) span(node syntax.Node) span {
	end := min(int(node.End().Offset()), len(s.text))
	return span{min(int(node.Pos().Offset()), end), end}
}

func (s *script) doubt(site syntax.Node, what string) {
	s.doubts = append(s.doubts, doubt{site: site, what: what})
}

// parse reads text as bash does; the other dialects refuse or adjust what
// differs. A computed script, such as eval's, may contain holes.
func (in *interp) parse(text string, computed bool) *script {
	if s := in.scripts[text]; s != nil && computed {
		return s
	}
	if len(text) > MaxScript {
		overLimit("the command is longer than %d bytes", MaxScript)
	}
	in.spend(len(text) / 8)
	s := &script{}
	s.text = strings.Map(func(r rune) rune {
		switch {
		case computed && pdk.IsHole(r):
			if len(s.doubts) == 0 {
				s.doubt(nil, "shell text that is only known when it runs")
			}
		case r < ' ' && r != '\n' && r != '\t', r == 0x7f, pdk.IsHole(r):
			if len(s.doubts) == 0 {
				s.doubt(nil, "a control character, such as a carriage return, which shells take for part of a word")
			}
			s.flaw = errNotPlain
			return utf8.RuneError
		}
		return r
	}, text)
	if !utf8.ValidString(text) {
		s.doubt(nil, "text that is not UTF-8")
		s.flaw = errNotPlain
	}
	err := s.read(syntax.LangBash)
	// The parser joins the line after a comment that ends in a backslash. Shells do not.
	var trimmed []span
	for line, found := s.trimComment(); found; line, found = s.trimComment() {
		in.spend(len(text) / 2)
		trimmed, err = append(trimmed, line), s.read(syntax.LangBash)
	}
	// In a statement that did not parse, any "#" has passed for a comment.
	if trimmed != nil {
		outside := s.outsideWords()
		if slices.ContainsFunc(trimmed, func(line span) bool { return bytes.IndexByte(outside[line.start:line.end], '#') < 0 }) {
			s.doubt(nil, "a line continuation in text that does not parse with it")
			s.flaw = errNotPlain
		}
	}
	if errors.Is(err, errTooDeep) {
		overLimit("the command nests too deeply")
	} else if err != nil {
		s.doubt(nil, "text that does not parse as shell ("+err.Error()+")")
		s.flaw = err
		// zsh may get further, and a danger in the rest must still be seen.
		asZsh := &script{text: s.text}
		in.spend(len(text) / 8)
		if !errors.Is(asZsh.read(syntax.LangZsh), errTooDeep) && len(asZsh.stmts) > len(s.stmts) {
			s.stmts = append(s.stmts, asZsh.stmts[len(s.stmts):]...)
		}
	}
	s.findDisagreements()
	if computed {
		put(&in.scripts, text, s)
	}
	return s
}

// parsers are reused for their buffers, which are larger than most commands' trees.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// read keeps the statements before an error, since shells run them.
func (s *script) read(language syntax.LangVariant) (err error) {
	s.stmts = nil
	parser := parsers.Get().(*syntax.Parser)
	defer func() {
		*parser = syntax.Parser{} // nothing of one script may reach the next
		parsers.Put(parser)
	}()
	syntax.Variant(language)(parser)
	for stmt, stmtErr := range parser.StmtsSeq(depthGuard{strings.NewReader(s.text)}) {
		// The loop runs to its end, because the parser reads heredocs late.
		if stmtErr != nil {
			err = stmtErr
		} else if err == nil {
			s.stmts = append(s.stmts, stmt)
		}
		if len(s.stmts) > maxSteps {
			overLimit("the command has more than %d steps", maxSteps)
		}
	}
	return err
}

// trimComment blanks the backslashes that end the first such comment, and returns its line.
func (s *script) trimComment() (_ span, found bool) {
	if !strings.Contains(s.text, "\\\n") || !strings.Contains(s.text, "#") {
		return span{}, false
	}
	outside, start := s.outsideWords(), 0
	for line := range strings.Lines(s.text) {
		end := start + len(line)
		if strings.HasSuffix(line, "\\\n") && bytes.IndexByte(outside[start:end], '#') >= 0 {
			kept := strings.TrimRight(line, "\\\n")
			s.text = s.text[:start] + kept + strings.Repeat(" ", len(line)-len(kept)-1) + s.text[end-1:]
			return span{start, end}, true
		}
		start = end
	}
	return span{}, false
}

// outsideWords returns the text with its words cleared. The parser drops some comments, so they are found as the "#" that is left.
func (s *script) outsideWords() []byte {
	outside := []byte(s.text)
	s.walk(func(node syntax.Node) {
		switch node.(type) {
		case *syntax.Lit, *syntax.SglQuoted, *syntax.ParamExp:
			at := s.span(node)
			clear(outside[at.start:at.end])
		case *syntax.CmdSubst, *syntax.ProcSubst:
			at := s.span(node)
			copy(outside[at.start:at.end], s.text[at.start:])
		}
	})
	return outside
}

func (s *script) walk(visit func(syntax.Node)) {
	depth := 0
	for _, stmt := range s.stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if node == nil {
				depth--
				return true
			}
			if depth++; depth > 4*maxDepth+2*maxSteps { // each command of a list adds two levels
				overLimit("the command nests too deeply")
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
		maxFrames = 20 * maxDepth
		// shallow is text too short to be worth a look at the stack.
		shallow = 4096
	)
	if read := g.text.Size() - int64(g.text.Len()); read >= shallow && g.text.Len() > 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return g.text.Read(p)
}
