package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/pdk"
)

// sourceVariable names the file that is being run or loaded.
const sourceVariable = "BASH_SOURCE"

// parseHere parses text that is about to run. The first after a new origin is the one that stands there.
func (in *interp) parseHere(text string) *parse.Script {
	script := in.parser.Parse(text, true)
	if o := &in.scope.Origin; o.Text == nil && o.FirstLine > 0 {
		o.Text = script
	}
	return script
}

// LoadScript runs a script's text in the current shell, as source does.
func (in *interp) LoadScript(name, text string, args value.List) state.Outcome {
	outerName, outerArgs := in.state.Lookup(sourceVariable), in.state.Lookup(state.ArgsKey)
	in.state.Set(sourceVariable, value.Scalar(name))
	if len(args) > 0 {
		in.state.Set(state.ArgsKey, value.Set{args})
	}
	return in.state.Scoped(func() state.Outcome {
		result := in.RunScript(in.parseHere(text))
		returned := in.state.Jumps[state.Return]
		in.state.Jumps[state.Return] = nil
		return state.Regardless(in.state.Join(in.state.After(result), returned))
	}, func(s *state.Snapshot) *state.Snapshot {
		if len(args) > 0 {
			s = s.With(state.ArgsKey, outerArgs)
		}
		return s.With(sourceVariable, outerName)
	})
}

// saves reports that scripts have cost so much that their repeats are left out: further passes of a loop, and a function's calls that are alike.
func (in *interp) saves() bool { return in.state.Following && in.budget.HasSpentMuch() }

func (in *interp) isRepeatedCall(f *function, args value.List) bool {
	if !in.state.Following {
		return false
	}
	// Calls that differ only in arguments which are not known are alike.
	known := slices.DeleteFunc(append(args.Texts(), in.state.Dir()), func(text string) bool { return !pdk.Known(text) })
	call := strings.Join(known, "\x00")
	isRepeated := f.calls[call]
	if f.calls == nil {
		f.calls = map[string]bool{}
	}
	f.calls[call] = true
	return isRepeated && in.saves()
}

// throughArguments runs the passes of a loop one by one for as long as they use up arguments, which keeps
// each option's effect exact. It returns the state in which the next pass begins.
func (in *interp) throughArguments(pass func() *state.Snapshot) *state.Snapshot {
	const most = 32
	at := in.state.Current
	for i := 0; in.state.Following && i < most && at != nil; i++ {
		before := at
		in.state.Current = before
		at = pass()
		isSame := func(name string) bool { return in.state.LookupIn(before, name).Equal(in.state.LookupIn(at, name)) }
		if at == nil || isSame(state.ArgsKey) && isSame("OPTIND") {
			break
		}
	}
	return at
}

// matchCase reports whether one of the subjects may match an item of a case, and returns those that may go on to the next.
func (in *interp) matchCase(item *syntax.CaseItem, subjects []string) (mayMatch bool, rest []string) {
	var globs []string
	for _, word := range item.Patterns {
		globs = append(globs, in.expand.Pattern(word))
	}
	for _, subject := range subjects {
		may, surely := false, false
		for _, glob := range globs {
			fits, isKnown := value.Fits(glob, subject)
			may, surely = may || fits || !isKnown, surely || fits && isKnown
		}
		if mayMatch = mayMatch || may; !surely || item.Op != syntax.Break {
			rest = append(rest, subject)
		}
	}
	return mayMatch, rest
}
