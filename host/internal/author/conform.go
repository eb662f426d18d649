package author

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/shell"
	"cchost/host/internal/steps"
	"cchost/pdk"
	"cchost/pdk/pack"
)

const (
	unknownFlag  = "--no-such-flag-of-any-program"
	unknownValue = `"$(cat notes.txt)"`
)

// conform checks what every checker must do, on the invocations that its cases make.
func (b *bench) conform(cases []pack.Case) {
	var invocations [][]string
	for _, c := range cases {
		a := shell.Analyze(c.Command, shell.Config{
			Dir: b.project, Home: b.engine.Home, Shell: "bash", Checkers: &engine.Checkers{Set: b.engine.Checkers},
			Index: disk.NewIndex(func(string) bool { return false }),
		})
		for _, step := range a.Steps {
			isNew := !slices.ContainsFunc(invocations, func(args []string) bool { return slices.Equal(args, step.Args) })
			isOwn := step.Checker == b.archive.Name && steps.ProgramName(step.Args[0]) != ""
			if isOwn && isNew && pdk.Known(strings.Join(step.Args, "")) {
				invocations = append(invocations, step.Args)
			}
		}
	}
	for _, command := range b.commands() {
		program := b.archive.Programs[command]
		covers := func(args []string) bool {
			// A language's cases start with the programs of other checkers.
			return b.archive.Programs[request(args).Program].Name == command || pack.LanguageOf(command) != ""
		}
		if program.Name == command && !slices.ContainsFunc(invocations, covers) {
			b.Problems = append(b.Problems, Problem{Where: "coverage", Command: command, Want: "a case for each program", Got: "none"})
		}
		if program.Name == command {
			b.withinLimits(command)
		}
	}
	b.sameReplies(invocations)
	for _, args := range invocations {
		b.probeUnknownWords(args)
	}
}

func request(args []string) pdk.Request {
	return pdk.Request{Program: steps.ProgramName(args[0]), Args: args[1:]}
}

func quoted(args []string) []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i], _ = syntax.Quote(arg, syntax.LangBash)
	}
	return words
}

// sameReplies asks two new instances, in opposite orders. Replies are memoised, so they may not depend on earlier calls.
func (b *bench) sameReplies(invocations [][]string) {
	ask := func(set *sandbox.Set, args []string) []byte {
		b.Probes++
		_, reply, err := set.Check(request(args))
		if err != nil {
			return []byte(err.Error())
		}
		return pdk.Marshal(reply)
	}
	forwards, backwards := b.withChecker("forwards"), b.withChecker("backwards")
	// So that no call has the same place in both. A failure is for other checks to report.
	_ = backwards.Probe(b.commands()[0], []string{unknownFlag})
	b.Probes++
	first := make([][]byte, len(invocations))
	for i, args := range invocations {
		first[i] = ask(forwards, args)
	}
	for i, args := range slices.Backward(invocations) {
		if second := ask(backwards, args); !bytes.Equal(first[i], second) {
			b.Problems = append(b.Problems, Problem{Where: "same reply twice", Command: strings.Join(quoted(args), " "), Want: string(first[i]), Got: string(second)})
		}
	}
}

// probeUnknownWords requires that a read stops being one with a flag that nobody knows, or a value that could be any flag.
func (b *bench) probeUnknownWords(args []string) {
	words := quoted(args)
	if b.decide(strings.Join(words, " ")).Class != finding.Read {
		return
	}
	req := request(args)
	var verb pdk.Syntax
	if readings, _ := b.engine.Checkers.Parse(req.Program, req.Args); len(readings) > 0 {
		if spec := b.src.Specs[b.archive.Programs[req.Program].Name][readings[0].Verb]; spec != nil {
			verb = spec.Syntax
		}
	}
	places := []int{1}
	takesFlagsLast := verb.Order != pdk.First && verb.Style != pdk.Raw && !slices.Contains(args, "--")
	if len(args) > 1 && takesFlagsLast {
		places = append(places, len(args))
	}
	for _, at := range places {
		for _, probe := range [][2]string{{"unknown flags", unknownFlag}, {"unknown values", unknownValue}} {
			if verb.Inert && probe[1] == unknownValue {
				continue
			}
			b.Probes++
			command := strings.Join(slices.Insert(slices.Clone(words), at, probe[1]), " ")
			if d := b.decide(command); d.Class == finding.Read || d.Class == finding.Failure {
				b.Problems = append(b.Problems, Problem{probe[0], command, "other, by an unknown effect", string(d.Class), d})
			}
		}
	}
}

// withinLimits requires an answer to input that is large or odd, as agents' commands can be.
func (b *bench) withinLimits(command string) {
	for _, probe := range []struct {
		what string
		args []string
	}{
		{"no arguments", nil},
		{"odd arguments", []string{"", "-", "--", "=", "é\U0001f600\"\\\n\t", pdk.Any, pdk.Number}},
		{"1,000 arguments", slices.Repeat([]string{"notes.txt"}, 1000)},
		{"an argument of 64 KiB", []string{strings.Repeat("word ", 64<<10/5)}},
	} {
		b.Probes++
		if err := b.engine.Checkers.Probe(command, probe.args); err != nil {
			b.Problems = append(b.Problems, Problem{Where: "limits", Command: fmt.Sprintf("%s, with %s", command, probe.what), Want: "a valid reply", Got: err.Error()})
		}
	}
}
