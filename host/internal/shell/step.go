package shell

import (
	"hash/maphash"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

type stepKey struct {
	site   syntax.Node
	parent *Step
	digest uint64
}

// seed is random, so no script can be written to make two hashes collide.
var seed = maphash.MakeSeed()

// digest tells apart the steps of one site. size is how much text that took.
func digest(s *Step) (sum uint64, size int) {
	type link struct {
		before uint64
		text   string
	}
	add := func(texts ...string) {
		sum += uint64(len(texts))
		for _, text := range texts {
			sum, size = maphash.Comparable(seed, link{sum, text}), size+len(text)+1
		}
	}
	add(s.Dir)
	add(s.Args...)
	add(s.Shown...)
	for _, v := range s.Env {
		add(v.Name, v.Value)
	}
	for i := range s.Effects {
		e := &s.Effects[i]
		add(string(e.Kind), e.ID, e.Phrase, string(e.Danger))
		add(e.Paths...)
		add(e.Data...)
	}
	return sum, size
}

// record adds a step, unless the same site has yielded the same before.
func (in *interp) record(site syntax.Node, step Step) *Step {
	if step.Dir == "" {
		step.Dir = in.dir()
	}
	sum, size := digest(&step)
	in.spend(1 + size/32)
	key := stepKey{site, in.parent, sum}
	known := in.steps[key]
	if known == nil {
		if len(in.Steps) == maxSteps {
			overLimit("the command has more than %d steps", maxSteps)
		}
		step.Text, step.Parent, step.Remote = in.script.source(site), in.parent, in.remote
		known = new(step)
		in.steps[key], in.Steps = known, append(in.Steps, known)
	}
	if slices.ContainsFunc(step.Effects, mayChangeFiles) {
		in.learn(&in.filesChanged)
	}
	if slices.ContainsFunc(step.Effects, mayMakeFolder) {
		in.learn(&in.madeFolders)
	}
	for _, file := range in.openFiles {
		file.Sources = in.addSteps(file.Sources, []*Step{known})
	}
	in.trail = append(in.trail, known)
	return known
}

// mayChangeFiles reports whether a folder that exists could be gone after the effect.
func mayChangeFiles(e pdk.Effect) bool {
	switch e.Kind {
	case pdk.Compute, pdk.List, pdk.Read, pdk.Query, pdk.Inspect, pdk.Fetch, pdk.Run:
		return false
	case pdk.Write:
		return e.How != "" && e.How != pdk.Create || e.Tree != nil
	}
	return e.When == nil || e.Kind != pdk.Exec
}

func mayMakeFolder(e pdk.Effect) bool { return e.Kind == pdk.Write && e.How == pdk.Create }

// unknown records something that is not understood. What completes "cchost does not understand".
func (in *interp) unknown(site syntax.Node, what string, shown ...string) {
	in.record(site, Step{Shown: shown, Effects: []pdk.Effect{{Kind: pdk.Unknown, Cause: pdk.UnknownSyntax, ID: "shell.unknown", Phrase: what}}})
	in.garble()
}

// show records that the values can be told from what the script does, if any is a secret.
func (in *interp) show(site syntax.Node, texts ...string) {
	if _, secret := in.HoldsSecret(texts...); secret {
		in.record(site, Step{Shown: texts, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: "shell.expand"}}})
	}
}

// label names a hole after the syntax or the variable that yields it.
func (in *interp) label(site any) string {
	const longest = 40
	switch site := site.(type) {
	case string:
		if isVariable(site) {
			return "$" + site
		}
	case *syntax.CallExpr:
		if text := in.script.source(site); len(text) <= longest {
			return "$(" + text + ")"
		}
	case syntax.WordPart, *syntax.Word:
		if text := in.script.source(site.(syntax.Node)); len(text) <= longest {
			return text
		}
	}
	return steps.Anonymous.Label
}
