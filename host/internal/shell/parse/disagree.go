package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
)

// plainHashes removes each "#" on which shells agree in arithmetic.
var plainHashes = strings.NewReplacer("$#", "", "${#", "", "10#", "")

// findDisagreements looks for text that the parser and a real shell may split differently.
func (s *Script) findDisagreements() {
	var literal []span // where a backslash before a line end is plain text
	var sums, substitutions enclosing
	s.walk(func(node syntax.Node) {
		if len(sums) > 0 && mayUnbalance(node) && sums.around(s.spanOf(node)) != nil {
			s.addDoubt(node, "what may unbalance the parentheses of arithmetic, which bash then runs as a command")
		}
		switch n := node.(type) {
		case *syntax.SglQuoted:
			literal = append(literal, s.spanOf(n))
		case *syntax.DblQuoted:
			if n.Dollar {
				s.addDoubt(n, "a translated string")
			}
		case *syntax.ProcSubst:
			substitutions.enter(s.spanOf(n))
		case *syntax.CmdSubst:
			substitutions.enter(s.spanOf(n))
			// Shells find the closing backquote first, and parse afterwards.
			if text := s.Source(n); n.Backquotes && len(text) > 1 && match.AnySubstring(text[1:len(text)-1], "`", `\`, "#", "<<") {
				s.addDoubt(n, "backquotes around a backslash, a comment or a heredoc; use $(...)")
			} else if n.TempFile || n.ReplyVar {
				s.addDoubt(n, "a substitution that runs in the current shell")
			}
		case *syntax.ParamExp:
			s.checkParameter(n)
		case *syntax.CaseItem:
			if len(n.Patterns) > 0 && n.Patterns[0].Lit() == "esac" { // bash's printout of a substitution lacks the "(" before it
				s.addDoubt(n.Patterns[0], "the pattern esac; put it in quotes")
			}
		case *syntax.ArrayElem:
			s.checkTilde(n.Value)
		case *syntax.ArrayExpr:
			if end := s.spanOf(n).end; end < len(s.Text) && !s.hasAt(end, " \t\n;&|)<>") {
				s.doubtRestOfLine(n, "text directly after an array")
			}
		case *syntax.Word:
			if s.hasAt(s.spanOf(n).end, "#") {
				s.doubtRestOfLine(n, "a # that the parser takes for a comment, and shells for part of a word")
			}
		case *syntax.Stmt:
			if n.Background && s.hasAt(int(n.Semicolon.Offset())+1, "!") {
				s.addDoubt(n, "&!, which is one operator to zsh")
			}
		case *syntax.Assign:
			if n.Index != nil {
				if target, _, _ := strings.Cut(s.Source(n), "]="); strings.ContainsAny(target, " \t\n;&|<>") {
					s.addDoubt(n, "a subscript that zsh splits into words")
				}
			}
		case *syntax.Redirect:
			switch n.Op {
			case syntax.WordHdoc:
				s.checkTilde(n.Word)
			case syntax.Hdoc, syntax.DashHdoc:
				if s.checkHeredoc(n, substitutions.around(s.spanOf(n.Word))) && n.Hdoc != nil {
					literal = append(literal, s.spanOf(n.Hdoc))
				}
			}
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop:
			sums.enter(s.spanOf(n))
			if strings.Contains(plainHashes.Replace(s.Source(n)), "#") {
				s.addDoubt(n, "a # in arithmetic")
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
		return strings.ContainsAny(escapedParentheses.Replace(Skeleton(n.Parts)), "()")
	}
	return false
}

var escapedParentheses = strings.NewReplacer(`\\`, "", `\(`, "", `\)`, "")

// hasAt reports whether one of the characters stands at an offset.
func (s *Script) hasAt(offset int, chars string) bool {
	return offset < len(s.Text) && strings.IndexByte(chars, s.Text[offset]) >= 0
}

// doubtRestOfLine is for a word that the parser ends earlier than a shell does.
func (s *Script) doubtRestOfLine(word syntax.Node, what string) {
	const longest = 4096
	rest := s.Text[s.spanOf(word).end:]
	line, _, _ := strings.Cut(rest[:min(len(rest), longest)], "\n")
	s.Doubts = append(s.Doubts, Doubt{word, what, line})
}

func (s *Script) checkParameter(p *syntax.ParamExp) {
	name := ""
	if p.Param != nil {
		name = p.Param.Value
	}
	// In places, bash takes the second "$" for the start of an expansion.
	if p.Short && name == "$" && s.hasAt(s.spanOf(p).end, "{(['") {
		s.addDoubt(p, "$$ before a bracket")
	}
	// zsh reads ${#?:x} as the length of ${?:x}, and evaluates the x.
	if name == "#" && HasOperator(p) {
		s.addDoubt(p, "an operator after ${#")
	}
	var operands []*syntax.Word
	if p.Exp != nil {
		operands = append(operands, p.Exp.Word)
	} else if p.Repl != nil {
		operands = append(operands, p.Repl.Orig, p.Repl.With)
	}
	for _, w := range operands {
		if w != nil && match.AnySubstring(Skeleton(w.Parts), "<(", ">(") { // the parser takes it for plain text
			s.Doubts = append(s.Doubts, Doubt{p, "a process substitution inside ${...}", s.Source(w)})
		}
	}
}

// checkTilde is for a word that only some shells expand as if it were assigned.
func (s *Script) checkTilde(w *syntax.Word) {
	if w != nil && strings.Contains(Skeleton(w.Parts), ":~") {
		s.addDoubt(w, "a ~ after a colon, which shells differ on here")
	}
}

// HasOperator reports whether ${...} does more than to name a parameter.
func HasOperator(p *syntax.ParamExp) bool { return p.Exp != nil || p.Repl != nil || p.Slice != nil }

// ChangesWithoutQuotes reports whether taking the double quotes out of a word can
// make other text or another expansion of it, as bash does in "${a:-"$"(command)}".
func ChangesWithoutQuotes(parts []syntax.WordPart) bool {
	if !slices.ContainsFunc(parts, isDoubleQuoted) {
		return false
	}
	var joined []syntax.WordPart
	for _, part := range parts {
		if q, ok := part.(*syntax.DblQuoted); !ok {
			joined = append(joined, part)
		} else if joined = append(joined, q.Parts...); strings.ContainsAny(Skeleton(q.Parts), `$\'`) {
			return true
		}
	}
	for i := 1; i < len(joined); i++ {
		p, isParameter := joined[i-1].(*syntax.ParamExp)
		lit, isText := joined[i].(*syntax.Lit)
		followsName := isParameter && p.Short && isText
		if followsName && lit.Value != "" && (p.Param.Value == "$" || syntax.ValidName(p.Param.Value+lit.Value[:1])) {
			return true
		}
	}
	return false
}

// MayExposeBraces reports whether a part of a quoted string may hold braces that bash expands.
// It looks for them before all else, and takes the part's first quote for the end of the string.
func (s *Script) MayExposeBraces(part syntax.WordPart) bool {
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
	text := s.Source(part)
	return strings.Contains(text, `"`) && strings.ContainsAny(harmlessBraces.Replace(text), risky)
}

var harmlessBraces = strings.NewReplacer("${", "", `"{}"`, "")

func isDoubleQuoted(part syntax.WordPart) bool {
	_, ok := part.(*syntax.DblQuoted)
	return ok
}

// checkContinuations doubts a line continuation inside a token, where it can join an operator.
func (s *Script) checkContinuations(literal []span) {
	if !strings.Contains(s.Text, "\\\n") {
		return
	}
	text := []byte(s.Text)
	for _, l := range literal {
		clear(text[l.start:l.end])
	}
	isBlank := func(i int) bool { return i < 0 || i >= len(text) || strings.IndexByte(" \t\n", text[i]) >= 0 }
	for i := 0; i+1 < len(text); i++ {
		endsWord := text[i] == '\\' && text[i+1] == '\n' && !isBlank(i-1)
		if endsWord && (!isBlank(i+2) || match.OneOf(text[i-1], '\\', '$')) {
			s.addDoubt(nil, "a line continuation in the middle of a word")
			return
		}
	}
}

// HeredocDelimiter returns "" for a delimiter of a form that is not understood.
func HeredocDelimiter(source string) (delimiter string, quoted bool) {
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
func (s *Script) checkHeredoc(r *syntax.Redirect, substitution *span) (quoted bool) {
	delimiter, quoted := HeredocDelimiter(s.Source(r.Word))
	if delimiter == "" {
		s.addDoubt(r, "this heredoc delimiter")
		return false
	}
	afterWord := min(int(r.Word.End().Offset()), len(s.Text))
	header, rest, _ := strings.Cut(s.Text[afterWord:], "\n")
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
		mayEnd := strings.HasPrefix(content, delimiter) && strings.Contains(content, ")")
		if continues := !quoted && strings.HasSuffix(content, `\`); mayEnd || continues {
			s.addDoubt(r, "where this heredoc ends")
			return quoted
		}
		end += len(line)
	}
	parsed := span{start, start}
	if r.Hdoc != nil {
		parsed = s.spanOf(r.Hdoc)
	}
	// The parser's span may take in the delimiter's line, and no more.
	closing, _, _ := strings.Cut(s.Text[min(end, len(s.Text)):], "\n")
	if parsed.start != start || parsed.end < end || parsed.end > end+len(closing) {
		s.addDoubt(r, "where this heredoc starts and ends")
	}
	// bash 5.2 runs its own printout of a substitution, which lacks the first ";" after a heredoc.
	if substitution == nil {
		return quoted
	}
	after := end + len(closing)
	if after >= substitution.end || strings.Contains(header, ";") || strings.Trim(s.Text[after:substitution.end], " \t\n") != ")" {
		s.addDoubt(r, "a heredoc that is not the last thing in its $(...)")
	}
	return quoted
}

// Skeleton returns a word's unquoted text, with 1 for each $name and 0 for each other part.
func Skeleton(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			b.WriteString(lit.Value)
		} else if p, ok := part.(*syntax.ParamExp); ok && p.Short {
			b.WriteByte(1)
		} else {
			b.WriteByte(0)
		}
	}
	return b.String()
}
