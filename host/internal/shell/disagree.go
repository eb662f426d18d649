package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// plainHashes removes each "#" on which shells agree in arithmetic.
var plainHashes = strings.NewReplacer("$#", "", "${#", "", "10#", "")

// findDisagreements looks for text that the parser and a real shell may split differently.
func (s *script) findDisagreements() {
	var literal []span // where a backslash before a line end is plain text
	s.walk(func(node syntax.Node) {
		switch n := node.(type) {
		case *syntax.SglQuoted:
			literal = append(literal, s.span(n))
		case *syntax.DblQuoted:
			if n.Dollar {
				s.doubt(n, "a translated string")
			}
		case *syntax.CmdSubst:
			// Shells find the closing backquote first, and parse afterwards.
			if text := s.source(n); n.Backquotes && len(text) > 1 && (strings.ContainsAny(text[1:len(text)-1], "`\\#") || strings.Contains(text, "<<")) {
				s.doubt(n, "backquotes around a backslash, a comment or a heredoc; use $(...)")
			} else if n.TempFile || n.ReplyVar {
				s.doubt(n, "a substitution that runs in the current shell")
			}
		case *syntax.ParamExp:
			s.checkParameter(n)
		case *syntax.ArrayExpr:
			if end := s.span(n).end; end < len(s.text) && !s.hasAt(end, " \t\n;&|)<>") {
				s.doubtRestOfLine(n, "text directly after an array")
			}
		case *syntax.Word:
			if s.hasAt(s.span(n).end, "#") {
				s.doubtRestOfLine(n, "a # that the parser takes for a comment, and shells for part of a word")
			}
		case *syntax.Stmt:
			if n.Background && s.hasAt(int(n.Semicolon.Offset())+1, "!") {
				s.doubt(n, "&!, which is one operator to zsh")
			}
		case *syntax.Assign:
			if n.Index != nil {
				if target, _, _ := strings.Cut(s.source(n), "]="); strings.ContainsAny(target, " \t\n;&|<>") {
					s.doubt(n, "a subscript that zsh splits into words")
				}
			}
		case *syntax.Redirect:
			if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
				if s.checkHeredoc(n) && n.Hdoc != nil {
					literal = append(literal, s.span(n.Hdoc))
				}
			}
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop:
			if strings.Contains(plainHashes.Replace(s.source(n)), "#") {
				s.doubt(n, "a # in arithmetic")
			}
		}
	})
	s.checkContinuations(literal)
}

// hasAt reports whether one of the characters stands at an offset.
func (s *script) hasAt(offset int, chars string) bool {
	return offset < len(s.text) && strings.IndexByte(chars, s.text[offset]) >= 0
}

// doubtRestOfLine is for a word that the parser ends earlier than a shell does.
func (s *script) doubtRestOfLine(word syntax.Node, what string) {
	const longest = 4096
	rest := s.text[s.span(word).end:]
	line, _, _ := strings.Cut(rest[:min(len(rest), longest)], "\n")
	s.doubts = append(s.doubts, doubt{word, what, line})
}

func (s *script) checkParameter(p *syntax.ParamExp) {
	// In places, bash takes the second "$" for the start of an expansion.
	if p.Short && p.Param != nil && p.Param.Value == "$" && s.hasAt(s.span(p).end, "{(['") {
		s.doubt(p, "$$ before a bracket")
	}
	var operands []*syntax.Word
	if p.Exp != nil {
		operands = append(operands, p.Exp.Word)
	} else if p.Repl != nil {
		operands = append(operands, p.Repl.Orig, p.Repl.With)
	}
	for _, w := range operands {
		if w != nil && hasProcessSubstitution(outlineOf(w.Parts)) { // the parser takes it for plain text
			s.doubts = append(s.doubts, doubt{p, "a process substitution inside ${...}", s.source(w)})
		}
	}
}

func hasProcessSubstitution(text string) bool {
	return strings.Contains(text, "<(") || strings.Contains(text, ">(")
}

// checkContinuations doubts a line continuation inside a token, where it can join an operator.
func (s *script) checkContinuations(literal []span) {
	if !strings.Contains(s.text, "\\\n") {
		return
	}
	text := []byte(s.text)
	for _, l := range literal {
		clear(text[l.start:l.end])
	}
	isBlank := func(i int) bool { return i < 0 || i >= len(text) || strings.IndexByte(" \t\n", text[i]) >= 0 }
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '\\' && text[i+1] == '\n' && !isBlank(i-1) && (!isBlank(i+2) || strings.IndexByte(`\$`, text[i-1]) >= 0) {
			s.doubt(nil, "a line continuation in the middle of a word")
			return
		}
	}
}

// heredocDelimiter returns "" for a delimiter of a form that is not understood.
func heredocDelimiter(source string) (delimiter string, quoted bool) {
	delimiter = strings.TrimPrefix(source, `\`)
	if last := len(source) - 1; last > 0 && source[0] == source[last] && strings.IndexByte(`'"`, source[0]) >= 0 {
		delimiter = source[1:last]
	}
	if strings.ContainsAny(delimiter, "'\"\\$`()\n\t") {
		return "", false
	}
	return delimiter, delimiter != source
}

// checkHeredoc makes sure that the body is the lines that a shell would take.
func (s *script) checkHeredoc(r *syntax.Redirect) (quoted bool) {
	delimiter, quoted := heredocDelimiter(s.source(r.Word))
	if delimiter == "" {
		s.doubt(r, "this heredoc delimiter")
		return false
	}
	afterWord := min(int(r.Word.End().Offset()), len(s.text))
	header, rest, _ := strings.Cut(s.text[afterWord:], "\n")
	start := afterWord + len(header) + 1
	end := start
	for line := range strings.Lines(rest) {
		content := strings.TrimSuffix(line, "\n")
		if r.Op == syntax.DashHdoc {
			content = strings.TrimLeft(content, "\t")
		}
		if content == delimiter {
			break
		}
		// Inside $(...), bash also ends the body at "EOF)".
		if strings.HasPrefix(content, delimiter) && strings.Contains(content, ")") || !quoted && strings.HasSuffix(content, `\`) {
			s.doubt(r, "where this heredoc ends")
			return quoted
		}
		end += len(line)
	}
	parsed := span{start, start}
	if r.Hdoc != nil {
		parsed = s.span(r.Hdoc)
	}
	// The parser's span may take in the delimiter's line, and no more.
	closing, _, _ := strings.Cut(s.text[min(end, len(s.text)):], "\n")
	if parsed.start != start || parsed.end < end || parsed.end > end+len(closing) {
		s.doubt(r, "where this heredoc starts and ends")
	}
	return quoted
}
