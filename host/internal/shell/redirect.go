package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// access is how a descriptor above 2 may have been opened.
type access int

const (
	forReading access = 1 << iota
	forWriting
)

// redirection is the redirects of one statement at work.
type redirection struct {
	*interp
	// sink is the statement's standard output before any redirect.
	sink *sink
	// writes are the steps that receive the statement's output.
	writes   []*Step
	fallible bool
	inputs   int
}

// redirected runs a statement's command with its redirects in place.
func (in *interp) redirected(s *syntax.Stmt, run func() outcome) outcome {
	if len(s.Redirs) == 0 {
		return run()
	}
	stdin := in.stdin
	r := redirection{interp: in, sink: in.stdout}
	for _, redirect := range s.Redirs {
		r.apply(redirect)
	}
	entry, firstStep := in.st, len(in.trail)
	result := run()
	for _, write := range r.writes {
		write.Sources = in.addSteps(write.Sources, in.trail[firstStep:])
	}
	if r.fallible {
		result.fail = in.join(result.fail, entry)
	}
	if slices.ContainsFunc(in.trail[firstStep:], isBareExec) { // the redirects may stay
		stdin.texts = []string{in.opaque(s, slices.Concat(stdin.texts, in.stdin.texts)...)}
		in.stdout = r.sink
		in.garble()
		in.openFiles = in.addSteps(in.openFiles, slices.DeleteFunc(r.writes, func(write *Step) bool { return write.Effects[0].Kind != pdk.Write }))
	}
	in.stdin, in.stdout = stdin, r.sink
	return result
}

func isBareExec(step *Step) bool {
	return step.Builtin && len(step.Args) == 1 && step.Args[0] == "exec"
}

func isInput(r *syntax.Redirect) bool {
	switch r.Op {
	case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return true
	}
	return false
}

func (r *redirection) apply(redirect *syntax.Redirect) {
	fd := "1"
	if redirect.N != nil {
		fd = redirect.N.Value
	} else if isInput(redirect) {
		fd = "0"
	}
	if len(fd) != 1 { // only bash has these
		r.unknown(redirect, "the descriptor "+fd)
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		r.openInput(redirect, fd, r.heredoc(redirect))
	case syntax.WordHdoc:
		r.notPOSIX(redirect)
		r.openInput(redirect, fd, r.concatTexts(redirect, r.text(redirect.Word), []string{"\n"}))
	case syntax.DplIn, syntax.DplOut:
		r.duplicate(redirect, fd)
	case syntax.RdrIn:
		r.openInput(redirect, fd, r.readFile(redirect))
	case syntax.RdrInOut:
		r.writeFile(redirect, fd)
		r.openInput(redirect, fd, r.readFile(redirect))
	case syntax.RdrAll, syntax.AppAll:
		r.notPOSIX(redirect)
		r.writeFile(redirect, fd)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
		r.writeFile(redirect, fd)
	default:
		r.unknown(redirect, "this redirect")
	}
}

func (r *redirection) open(fd string, how access) {
	if r.descriptors[fd]&how != how {
		put(&r.descriptors, fd, r.descriptors[fd]|how)
		r.revision++
	}
}

func (r *redirection) openInput(redirect *syntax.Redirect, fd string, texts []string) {
	r.show(redirect, texts...) // descriptors are not followed to whatever reads them
	switch fd {
	case "0":
		// zsh reads each of several inputs in turn.
		if r.inputs++; r.dialect == zsh && (r.inputs > 1 || r.stdin.pipe) {
			r.consume(usedBytes)
			texts = []string{r.opaque(redirect, slices.Concat(texts, r.stdin.texts)...)}
		}
		r.stdin = &stream{texts: texts, mayFail: r.fallible}
	case "1", "2": // writing to /dev/stdout would then open the file anew
		r.unknown(redirect, "an output that is opened for reading")
	default:
		r.open(fd, forReading)
	}
}

// targets returns the files that a redirect may open.
func (r *redirection) targets(redirect *syntax.Redirect) []string {
	source := r.script.source(redirect.Word)
	if r.dialect == zsh && (strings.HasPrefix(source, "!") || isInput(redirect) && strings.Contains(source, "-") && strings.Trim(source, "0123456789-") == "") {
		r.unknown(redirect, "what zsh makes of this redirect")
	}
	if r.dialect == posix {
		return r.text(redirect.Word)
	}
	targets := addText(nil, r.word(redirect.Word).texts()...)
	if r.dialect == bash && r.parent != nil && strings.ContainsAny(source, "$`*?[") { // as sh, bash neither splits nor globs here
		targets = addText(targets, r.text(redirect.Word)...)
	}
	return targets
}

func isNetwork(path string) bool {
	return strings.HasPrefix(path, "/dev/tcp/") || strings.HasPrefix(path, "/dev/udp/")
}

func (r *redirection) mayBeNetwork(target string) bool {
	paths, _ := r.enumerate(target)
	return slices.ContainsFunc(paths, isNetwork)
}

func (r *redirection) access(redirect *syntax.Redirect, target string, e pdk.Effect) *Step {
	if isNetwork(target) || !pdk.Known(target) && r.mayBeNetwork(target) {
		e = pdk.Effect{Kind: pdk.Send, ID: "shell.network", Data: []string{target}, Phrase: "opens a network connection"}
	}
	return r.record(redirect, Step{Shown: []string{target}, Effects: []pdk.Effect{e}})
}

func (r *redirection) readFile(redirect *syntax.Redirect) []string {
	if p, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok && len(redirect.Word.Parts) == 1 && p.Op == syntax.CmdIn {
		_, texts := r.processSubstitution(p)
		return texts
	}
	targets := r.targets(redirect)
	if slices.Equal(targets, []string{"/dev/null"}) {
		return []string{""}
	}
	r.fallible = true
	contents := r.opaque(redirect, targets...)
	for _, target := range targets {
		r.printedBy(contents, r.access(redirect, target, pdk.Effect{Kind: pdk.Read, ID: "shell.read", Paths: []string{target}}))
		if pdk.MayBeStdin(target) {
			r.addParts(r.OriginOfText(contents), r.stdin.texts...)
			r.consume(usedBytes)
		}
	}
	return []string{contents}
}

func (r *redirection) writeFile(redirect *syntax.Redirect, fd string) {
	targets := r.targets(redirect)
	if fd == "0" {
		r.stdin = &stream{texts: []string{r.opaque(redirect)}, mayFail: true}
	}
	r.open(fd, forWriting)
	if slices.Equal(targets, []string{"/dev/null"}) {
		r.divert(fd)
		return
	}
	r.fallible = true
	r.garbleSink() // the file may be the output itself
	for _, target := range targets {
		r.writes = append(r.writes, r.access(redirect, target, pdk.Effect{Kind: pdk.Write, ID: "shell.write", Paths: []string{target}}))
	}
}

// divert sends a descriptor somewhere that is not used.
func (r *redirection) divert(fd string) {
	if fd != "1" {
		return
	}
	if r.dialect == zsh && r.sink != nil && r.sink.pipe { // there the pipe gets a copy
		r.garbleSink()
	}
	r.stdout = nil
}

func (r *redirection) garbleSink() {
	if r.sink != nil {
		r.sink.garbled = true
	}
}

func (r *redirection) duplicate(redirect *syntax.Redirect, fd string) {
	from := redirect.Word.Lit()
	if from != "-" && (len(from) != 1 || !isDigits(from)) {
		// bash expands the name of such a file twice, and starts a new word after a "-".
		if redirect.Op == syntax.DplIn || redirect.N != nil || from == "" || from == "p" || from[0] == '-' || strings.ContainsAny(from, `\$~*?[{`) || isDigits(strings.TrimSuffix(from, "-")) {
			r.unknown(redirect, "which descriptor this copies")
		}
		r.notPOSIX(redirect)
		r.writeFile(redirect, fd)
		return
	}
	how := r.descriptors[from]
	switch from {
	case "-":
		how, r.fallible = forWriting, true
		if fd == "1" || fd == "2" { // the next file that is opened takes its place
			r.unknown(redirect, "what follows from closing an output; send it to /dev/null")
		}
	case "0":
		how = forReading
		r.consume(usedBytes)
	case "1", "2":
		how = forWriting
	default:
		r.fallible = true
	}
	if fd == "1" && from == "2" {
		r.divert(fd)
	} else if fd != "0" {
		r.garbleSink()
	}
	switch {
	case how == 0:
		r.unknown(redirect, "a descriptor that the command did not open")
	case fd == "0" || how&forReading != 0:
		r.openInput(redirect, fd, []string{r.printedBy(r.opaque(redirect, r.stdin.texts...), r.trail...)})
	default:
		r.open(fd, forWriting)
	}
}
