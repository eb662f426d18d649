package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
func (s *script) checkHeredoc(r *syntax.Redirect, substitution *span) (quoted bool) {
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
	// bash 5.2 runs its own printout of a substitution, which lacks the first ";" after a heredoc.
	if after := end + len(closing); substitution != nil && (after >= substitution.end || strings.Contains(header, ";") ||
		strings.Trim(s.text[after:substitution.end], " \t\n") != ")") {
		s.doubt(r, "a heredoc that is not the last thing in its $(...)")
	}
	return quoted
}

func (r *redirection) heredoc(redirect *syntax.Redirect) []string {
	if redirect.Hdoc == nil {
		return []string{""}
	}
	parts := redirect.Hdoc.Parts
	if redirect.Op == syntax.DashHdoc {
		parts = withoutLeadingTabs(parts)
	}
	if _, quoted := heredocDelimiter(r.script.source(redirect.Word)); quoted {
		return []string{(&syntax.Word{Parts: parts}).Lit()}
	}
	var texts []string
	for _, way := range r.expand(redirect, parts, place{quoted: true, heredoc: true}) {
		texts = addText(texts, r.joinPieces(redirect, way))
	}
	return texts
}

func withoutLeadingTabs(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			lines := strings.SplitAfter(lit.Value, "\n")
			for j := range lines {
				if i == 0 || j > 0 {
					lines[j] = strings.TrimLeft(lines[j], "\t")
				}
			}
			parts[i] = &syntax.Lit{Value: strings.Join(lines, "")}
		}
	}
	return parts
}
