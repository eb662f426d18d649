package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// plainHashes removes each "#" on which shells agree in arithmetic.
var plainHashes = strings.NewReplacer("$#", "", "${#", "", "10#", "")

// findDisagreements looks for text that the parser and a real shell may split differently.
func (s *script) findDisagreements() {
	var literal []span // where a backslash before a line end is plain text
	var sums, substitutions enclosing
	s.walk(func(node syntax.Node) {
		if len(sums) > 0 && mayUnbalance(node) && sums.around(s.span(node)) != nil {
			s.doubt(node, "what may unbalance the parentheses of arithmetic, which bash then runs as a command")
		}
		switch n := node.(type) {
		case *syntax.SglQuoted:
			literal = append(literal, s.span(n))
		case *syntax.DblQuoted:
			if n.Dollar {
				s.doubt(n, "a translated string")
			}
		case *syntax.ProcSubst:
			substitutions.enter(s.span(n))
		case *syntax.CmdSubst:
			substitutions.enter(s.span(n))
			// Shells find the closing backquote first, and parse afterwards.
			if text := s.source(n); n.Backquotes && len(text) > 1 && (strings.ContainsAny(text[1:len(text)-1], "`\\#") || strings.Contains(text, "<<")) {
				s.doubt(n, "backquotes around a backslash, a comment or a heredoc; use $(...)")
			} else if n.TempFile || n.ReplyVar {
				s.doubt(n, "a substitution that runs in the current shell")
			}
		case *syntax.ParamExp:
			s.checkParameter(n)
		case *syntax.CaseItem:
			if len(n.Patterns) > 0 && n.Patterns[0].Lit() == "esac" { // bash's printout of a substitution lacks the "(" before it
				s.doubt(n.Patterns[0], "the pattern esac; put it in quotes")
			}
		case *syntax.ArrayElem:
			s.checkTilde(n.Value)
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
			switch n.Op {
			case syntax.WordHdoc:
				s.checkTilde(n.Word)
			case syntax.Hdoc, syntax.DashHdoc:
				if s.checkHeredoc(n, substitutions.around(s.span(n.Word))) && n.Hdoc != nil {
					literal = append(literal, s.span(n.Hdoc))
				}
			}
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop:
			sums.enter(s.span(n))
			if strings.Contains(plainHashes.Replace(s.source(n)), "#") {
				s.doubt(n, "a # in arithmetic")
			}
		}
	})
	s.checkContinuations(literal)
}

// enclosing holds the spans of one kind of node, from the outermost in, as a walk goes through the tree.
type enclosing []span

func (e *enclosing) enter(inner span) {
	e.around(inner)
	*e = append(*e, inner)
}

// around returns the innermost span in which that one starts, or nil.
func (e *enclosing) around(inner span) *span {
	for ; len(*e) > 0; *e = (*e)[:len(*e)-1] {
		if last := &(*e)[len(*e)-1]; last.start <= inner.start && inner.start < last.end {
			return last
		}
	}
	return nil
}

// mayUnbalance reports whether a node can have a parenthesis or a quote without a partner.
func mayUnbalance(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.CaseClause, *syntax.ExtGlob:
		return true
	case *syntax.Redirect:
		return n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc
	case *syntax.SglQuoted:
		return n.Dollar && strings.Contains(n.Value, "'")
	case *syntax.Word:
		return strings.ContainsAny(escapedParentheses.Replace(outlineOf(n.Parts)), "()")
	}
	return false
}

var escapedParentheses = strings.NewReplacer(`\\`, "", `\(`, "", `\)`, "")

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
	// zsh reads ${#?:x} as the length of ${?:x}, and evaluates the x.
	if p.Param != nil && p.Param.Value == "#" && (p.Exp != nil || p.Repl != nil || p.Slice != nil) {
		s.doubt(p, "an operator after ${#")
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

// checkTilde is for a word that only some shells expand as if it were assigned.
func (s *script) checkTilde(w *syntax.Word) {
	if w != nil && strings.Contains(outlineOf(w.Parts), ":~") {
		s.doubt(w, "a ~ after a colon, which shells differ on here")
	}
}

func hasProcessSubstitution(text string) bool {
	return strings.Contains(text, "<(") || strings.Contains(text, ">(")
}

// changesWithoutQuotes reports whether taking the double quotes out of a word can
// make other text or another expansion of it, as bash does in "${a:-"$"(command)}".
func changesWithoutQuotes(parts []syntax.WordPart) bool {
	if !slices.ContainsFunc(parts, isDoubleQuoted) {
		return false
	}
	var joined []syntax.WordPart
	for _, part := range parts {
		if q, ok := part.(*syntax.DblQuoted); !ok {
			joined = append(joined, part)
		} else if joined = append(joined, q.Parts...); strings.ContainsAny(outlineOf(q.Parts), `$\'`) {
			return true
		}
	}
	for i := 1; i < len(joined); i++ {
		p, isParameter := joined[i-1].(*syntax.ParamExp)
		lit, isText := joined[i].(*syntax.Lit)
		if isParameter && isText && p.Short && lit.Value != "" && (p.Param.Value == "$" || syntax.ValidName(p.Param.Value+lit.Value[:1])) {
			return true
		}
	}
	return false
}

// mayExposeBraces reports whether a part of a quoted string may hold braces that bash expands.
// It looks for them before all else, and takes the part's first quote for the end of the string.
func (s *script) mayExposeBraces(part syntax.WordPart) bool {
	risky := "{"
	switch p := part.(type) {
	case *syntax.ParamExp:
	case *syntax.CmdSubst:
		if risky = "{'"; !p.Backquotes {
			return false
		}
	default:
		return false
	}
	text := s.source(part)
	return strings.Contains(text, `"`) && strings.ContainsAny(harmlessBraces.Replace(text), risky)
}

var harmlessBraces = strings.NewReplacer("${", "", `"{}"`, "")

func isDoubleQuoted(part syntax.WordPart) bool {
	_, ok := part.(*syntax.DblQuoted)
	return ok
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
