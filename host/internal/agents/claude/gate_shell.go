package claude

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// maxGateScript is the length of the longest command that is taken apart. The rest count as prompts.
const maxGateScript = 10_000

// A scriptGate goes through the commands of a list or a pipeline.
type scriptGate struct {
	gate
	lines []string
	// moves counts the changes of folder.
	moves int
	asks  bool
}

// judgeScript returns a script's commands, and whether all of them run unasked.
func (g gate) judgeScript(script string) (lines []string, runs bool) {
	s := &scriptGate{gate: g, lines: []string{script}}
	if g.hasRule(policy.Allow, "") { // a rule for the whole tool
		return s.lines, true
	} else if len(script) > maxGateScript {
		return s.lines, false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(script), "")
	if err != nil {
		return s.lines, false
	}
	for _, statement := range file.Stmts {
		s.statement(statement)
	}
	hasSeveralLines := len(file.Stmts) > 1 && file.End().Line() > file.Pos().Line()
	return s.lines, !s.asks && !hasSeveralLines && len(file.Last) == 0 && s.moves < 2
}

func (s *scriptGate) statement(statement *syntax.Stmt) {
	s.asks = s.asks || statement.Negated || statement.Background || len(statement.Comments) > 0
	for _, redirect := range statement.Redirs {
		s.asks = s.asks || !s.permitsRedirect(redirect)
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		s.statement(command.X)
		s.statement(command.Y)
	case *syntax.CallExpr:
		s.command(command)
	default:
		s.asks = true
	}
}

func (s *scriptGate) permitsRedirect(redirect *syntax.Redirect) bool {
	name, isPlain := plainWord(redirect.Word)
	switch redirect.Op {
	case syntax.DplOut:
		return isPlain
	case syntax.RdrIn:
		return isPlain && s.staysInside(name)
	case syntax.RdrOut, syntax.AppOut:
		return name == "/dev/null" || isPlain && s.Mode == policy.AcceptEdits && s.staysInside(name)
	}
	return false
}

var timeLimit = text.Regexp(`^timeout \d+\w? `)

func (s *scriptGate) command(call *syntax.CallExpr) {
	words, arePlain := make([]string, len(call.Args)), len(call.Assigns) == 0
	for i, arg := range call.Args {
		word, isPlain := plainWord(arg)
		words[i], arePlain = word, arePlain && isPlain
	}
	if timeLimit().MatchString(strings.Join(words, " ")) && words[0] == "timeout" && len(words) > 2 {
		words = words[2:]
	}
	line := strings.Join(words, " ")
	s.lines = append(s.lines, line)
	if !arePlain || len(words) == 0 || !s.isBuiltIn(words, line) && !s.hasRule(policy.Allow, line) {
		s.asks = true
		return
	}
	if len(words) == 2 && words[0] == "cd" && absolutePath(s.Dir, s.home, words[1]) != s.Dir {
		s.Dir, s.moves = absolutePath(s.Dir, s.home, words[1]), s.moves+1
	}
}

func (s *scriptGate) isBuiltIn(words []string, line string) bool {
	table, program := builtIn(), words[0]
	isListed := func(list string) bool {
		return slices.ContainsFunc(strings.Split(list, ","), func(start string) bool { return startsWithWords(line, strings.TrimSpace(start)) })
	}
	reads := isListed(table.Reads) && (table.Only[program] == nil || table.Only[program].MatchString(line))
	for _, exception := range table.Except {
		reads = reads && !exception.MatchString(line)
	}
	edits := s.Mode == policy.AcceptEdits && isListed(table.Edits)
	paths := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	if slices.Contains(table.Pathless, program) {
		paths = nil
	} else if slices.Contains(table.PatternFirst, program) {
		paths = paths[min(1, len(paths)):]
	}
	obeysOtherFolder := program == "git" && s.moves > 0
	return (reads || edits) && !obeysOtherFolder && !slices.ContainsFunc(paths, func(name string) bool { return !s.staysInside(name) })
}

func (s *scriptGate) staysInside(name string) bool {
	return s.isInside(absolutePath(s.Dir, s.home, name)) && !strings.Contains(name, "/../")
}

var braces = text.Regexp(`\{.*(,|\.\.).*\}`)

// plainWord returns a word without its quotes, and whether it expands to nothing but files' names.
func plainWord(word *syntax.Word) (plain string, ok bool) {
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if plain += part.Value; braces().MatchString(part.Value) {
				return plain, false
			}
		case *syntax.SglQuoted:
			plain += part.Value
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				literal, isLiteral := inner.(*syntax.Lit)
				if !isLiteral {
					return plain, false
				}
				plain += literal.Value
			}
		default:
			return plain, false
		}
	}
	return plain, true
}
