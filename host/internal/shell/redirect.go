package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// redirection is the redirects of one statement at work.
type redirection struct {
	*interp
	// sink is the statement's standard output before any redirect.
	sink *state.Sink
	// writes are the steps that receive the statement's output.
	writes  []*steps.Step
	mayFail bool
	inputs  int
	// filled is the write whose file gets standard output.
	filled *steps.Step
}

// redirected runs a statement's command with its redirects in place.
func (in *interp) redirected(s *syntax.Stmt, run func() state.Outcome) state.Outcome {
	if len(s.Redirs) == 0 {
		return run()
	}
	stdin := in.scope.Stdin
	r, firstRedirect := redirection{interp: in, sink: in.scope.Stdout}, len(in.record.Trail)
	for _, redirect := range s.Redirs {
		r.apply(redirect)
	}
	entry, firstStep := in.state.Current, len(in.record.Trail)
	in.state.LastPrinted = nil
	result := run()
	if r.filled != nil {
		printed := in.state.LastPrinted
		if len(in.record.Trail) != firstStep+1 || printed == nil {
			printed = []string{pdk.Any}
		}
		r.filled.Contents = value.AddTexts(r.filled.Contents, printed...)
	}
	for _, write := range r.writes {
		write.Sources = in.holes.AddSteps(write.Sources, in.record.Trail[firstStep:])
		for _, source := range write.Sources {
			source.Prints = false
		}
	}
	if len(r.writes) > 0 {
		in.runAlongside(r.writes, in.afterRedirects(s, in.record.Trail[firstRedirect:]))
	}
	if r.mayFail {
		result.Fail = in.state.Join(result.Fail, entry)
	}
	if slices.ContainsFunc(in.record.Trail[firstStep:], isBareExec) { // the redirects may stay
		stdin.Texts = []string{in.holes.AnyText(s, slices.Concat(stdin.Texts, in.scope.Stdin.Texts)...)}
		r.sink.MarkIncomplete()
		files := slices.DeleteFunc(r.writes, func(write *steps.Step) bool { return write.Effects[0].Kind != pdk.Write })
		in.record.OpenFiles = in.holes.AddSteps(in.record.OpenFiles, files)
	}
	in.scope.Stdin, in.scope.Stdout = stdin, r.sink
	return result
}

// afterRedirects leaves out the steps that expand the words of a simple command, which come before its files are opened.
func (in *interp) afterRedirects(s *syntax.Stmt, all []*steps.Step) []*steps.Step {
	if _, isSimple := s.Cmd.(*syntax.CallExpr); !isSimple {
		return all
	}
	text := in.scope.Script.Source(s.Cmd)
	return slices.DeleteFunc(slices.Clone(all), func(step *steps.Step) bool { return step.Args != nil && step.Text != text })
}

// runAlongside tells those of the steps that empty a file what runs at the same time.
func (in *interp) runAlongside(among, others []*steps.Step) {
	for _, step := range among {
		if slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Truncates }) {
			step.Alongside = in.holes.AddSteps(step.Alongside, others)
		}
	}
}

func isBareExec(step *steps.Step) bool {
	return step.Builtin && len(step.Args) == 1 && step.Args[0] == "exec"
}

func isInput(r *syntax.Redirect) bool {
	return match.OneOf(r.Op, syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc)
}

func (r *redirection) apply(redirect *syntax.Redirect) {
	fd := "1"
	if redirect.N != nil {
		fd = redirect.N.Value
	} else if isInput(redirect) {
		fd = "0"
	}
	if len(fd) != 1 { // only bash has these
		r.record.Unknown(redirect, "the descriptor "+fd)
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		r.openInput(redirect, fd, r.expand.Heredoc(redirect))
	case syntax.WordHdoc:
		r.record.NotPOSIX(redirect)
		r.openInput(redirect, fd, r.holes.ConcatTexts(redirect, r.expand.Text(redirect.Word), []string{"\n"}))
	case syntax.DplIn, syntax.DplOut:
		r.duplicate(redirect, fd)
	case syntax.RdrIn:
		r.openInput(redirect, fd, r.readFile(redirect))
	case syntax.RdrInOut:
		r.writeFile(redirect, fd)
		r.openInput(redirect, fd, r.readFile(redirect))
	case syntax.RdrAll, syntax.AppAll:
		r.record.NotPOSIX(redirect)
		r.writeFile(redirect, fd)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
		r.writeFile(redirect, fd)
	default:
		r.record.Unknown(redirect, "this redirect")
	}
}

func (r *redirection) open(fd string, how state.Access) {
	if r.state.Descriptors[fd]&how != how {
		if r.state.Descriptors == nil {
			r.state.Descriptors = map[string]state.Access{}
		}
		r.state.Descriptors[fd] |= how
		r.state.Revision++
	}
}

func (r *redirection) openInput(redirect *syntax.Redirect, fd string, texts []string) {
	r.record.Disclosure(redirect, texts...) // descriptors are not followed to whatever reads them
	switch fd {
	case "0":
		// zsh reads each of several inputs in turn.
		if r.inputs++; r.scope.IsZsh() && (r.inputs > 1 || r.scope.Stdin.Pipe) {
			r.scope.Stdin.Consume(state.UsedBytes)
			texts = []string{r.holes.AnyText(redirect, slices.Concat(texts, r.scope.Stdin.Texts)...)}
		}
		r.scope.Stdin = &state.Stream{Texts: texts, MayFail: r.mayFail}
	case "1", "2": // writing to /dev/stdout would then open the file anew
		r.record.Unknown(redirect, "an output that is opened for reading")
	default:
		r.open(fd, state.ForReading)
	}
}

// targets returns the files that a redirect may open.
func (r *redirection) targets(redirect *syntax.Redirect) []string {
	source := r.scope.Script.Source(redirect.Word)
	isRange := isInput(redirect) && strings.Contains(source, "-") && strings.Trim(source, "0123456789-") == ""
	if r.scope.IsZsh() && (strings.HasPrefix(source, "!") || isRange) {
		r.record.Unknown(redirect, "what zsh makes of this redirect")
	}
	if r.scope.IsPOSIX() {
		return r.expand.Text(redirect.Word)
	}
	targets := value.AddTexts(nil, r.expand.Word(redirect.Word).Texts()...)
	if r.scope.IsBash() && r.scope.Parent != nil && strings.ContainsAny(source, "$`*?[") { // as sh, bash neither splits nor globs here
		targets = value.AddTexts(targets, r.expand.Text(redirect.Word)...)
	}
	return targets
}

func isNetwork(path string) bool { return match.AnyPrefix(path, "/dev/tcp/", "/dev/udp/") }

func (r *redirection) mayBeNetwork(target string) bool {
	paths, _ := r.files.Paths(target)
	return slices.ContainsFunc(paths, isNetwork)
}

func (r *redirection) recordAccess(redirect *syntax.Redirect, target string, e pdk.Effect) *steps.Step {
	if isNetwork(target) || !pdk.Known(target) && r.mayBeNetwork(target) {
		e = pdk.Effect{Kind: pdk.Send, ID: "shell.network", Data: []string{target}, Phrase: "opens a network connection"}
	}
	return r.record.Step(redirect, steps.Step{Shown: []string{target}, Effects: []pdk.Effect{e}})
}

func (r *redirection) readFile(redirect *syntax.Redirect) []string {
	if p, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok && len(redirect.Word.Parts) == 1 && p.Op == syntax.CmdIn {
		_, texts := r.ProcessSubstitution(p)
		return texts
	}
	targets := r.targets(redirect)
	if slices.Equal(targets, []string{"/dev/null"}) {
		return []string{""}
	}
	r.mayFail = true
	contents := r.holes.AnyText(redirect, targets...)
	for _, target := range targets {
		r.holes.MarkPrinted(contents, r.recordAccess(redirect, target, pdk.Effect{Kind: pdk.Read, ID: "shell.read", Paths: []string{target}}))
		if pdk.MayBeStdin(target) {
			r.holes.AddParts(r.holes.OriginOfText(contents), r.scope.Stdin.Texts...)
			r.scope.Stdin.Consume(state.UsedBytes)
		}
	}
	return []string{contents}
}

func (r *redirection) writeFile(redirect *syntax.Redirect, fd string) {
	targets := r.targets(redirect)
	if fd == "0" {
		r.scope.Stdin = &state.Stream{Texts: []string{r.holes.AnyText(redirect)}, MayFail: true}
	}
	r.open(fd, state.ForWriting)
	if slices.Equal(targets, []string{"/dev/null"}) {
		r.divert(fd)
		return
	}
	r.mayFail = true
	r.sink.MarkIncomplete() // the file may be the output itself
	for _, target := range targets {
		write := pdk.Effect{Kind: pdk.Write, ID: "shell.write", Paths: []string{target}}
		write.Truncates = !match.OneOf(redirect.Op, syntax.AppOut, syntax.AppAll, syntax.RdrInOut)
		r.writes = append(r.writes, r.recordAccess(redirect, target, write))
	}
	if fd == "1" && len(targets) == 1 && match.OneOf(redirect.Op, syntax.RdrOut, syntax.RdrClob, syntax.AppOut) {
		r.filled = r.writes[len(r.writes)-1]
		r.filled.Appends = redirect.Op == syntax.AppOut
	}
}

// divert sends a descriptor somewhere that is not used.
func (r *redirection) divert(fd string) {
	if fd != "1" {
		return
	}
	if r.scope.IsZsh() && r.sink != nil && r.sink.Pipe { // there the pipe gets a copy
		r.sink.MarkIncomplete()
	}
	r.scope.Stdout = nil
}

// isPlainFileName is for the word after ">&". bash expands it twice, and starts a new word after a "-".
func isPlainFileName(word string) bool {
	isDescriptor := match.OneOf(word, "", "p") || word[0] == '-' || value.IsDigits(strings.TrimSuffix(word, "-"))
	return !isDescriptor && !strings.ContainsAny(word, `\$~*?[{`)
}

func (r *redirection) duplicate(redirect *syntax.Redirect, fd string) {
	from := redirect.Word.Lit()
	if from != "-" && (len(from) != 1 || !value.IsDigits(from)) {
		if redirect.Op == syntax.DplIn || redirect.N != nil || !isPlainFileName(from) {
			r.record.Unknown(redirect, "which descriptor this copies")
		}
		r.record.NotPOSIX(redirect)
		r.writeFile(redirect, fd)
		return
	}
	how := r.state.Descriptors[from]
	switch from {
	case "-":
		how, r.mayFail = state.ForWriting, true
		if fd == "1" || fd == "2" { // the next file that is opened takes its place
			r.record.Unknown(redirect, "what follows from closing an output; send it to /dev/null")
		}
	case "0":
		how = state.ForReading
		r.scope.Stdin.Consume(state.UsedBytes)
	case "1", "2":
		how = state.ForWriting
	default:
		r.mayFail = true
	}
	if fd == "1" && from == "2" {
		r.divert(fd)
	} else if fd != "0" {
		r.sink.MarkIncomplete()
	}
	switch {
	case how == 0:
		r.record.Unknown(redirect, "a descriptor that the command did not open")
	case fd == "0" || how&state.ForReading != 0:
		r.openInput(redirect, fd, []string{r.holes.MarkPrinted(r.holes.AnyText(redirect, r.scope.Stdin.Texts...), r.record.Trail...)})
	default:
		r.open(fd, state.ForWriting)
	}
}
