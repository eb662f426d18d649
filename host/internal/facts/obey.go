package facts

import (
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// steeredFindings returns what a step may do besides its own findings, through state that is not in its text.
func (s *Survey) steeredFindings(step *steps.Step, own []*finding.Finding) []*finding.Finding {
	findings := s.failureFindings(step)
	if step.Remote || slices.ContainsFunc(own, func(f *finding.Finding) bool { return f.Class.WorseThan(finding.Edit) }) {
		return findings
	}
	return slices.Concat(findings, s.obeyedFindings(step), s.linkFindings(step), s.detachedFindings(step))
}

func (s *Survey) obeyedFindings(step *steps.Step) []*finding.Finding {
	if !step.Obeys || step.DeclaredReadOnly {
		return nil
	}
	phrase, hint := s.obeyedScratch(step)
	if phrase == "" {
		return nil
	}
	// Like an unknown option, it is lifted by no rule for the program alone.
	return []*finding.Finding{{ID: finding.ObeysScratch, Kind: pdk.Unknown, Class: finding.Other, Phrase: phrase, Hint: hint, ByZone: true}}
}

// obeyedScratch tells how a program that obeys files gets to see some that any allowed call may have written.
func (s *Survey) obeyedScratch(step *steps.Step) (phrase, hint string) {
	if dir := s.scratchAmong(step.Dir, "."); dir != "" {
		return "may obey files in " + dir + ", where any call can write", "Run it from the project."
	}
	if file := s.scratchAmong(step.Dir, s.obeyedPaths(step)...); file != "" {
		return "may obey " + file + ", which any call can write", ""
	}
	return "", ""
}

// obeyedPaths returns what a program reads other than as data, and the arguments
// that could be paths although its checker says nothing of them.
func (s *Survey) obeyedPaths(step *steps.Step) (paths []string) {
	var explained []string
	for i := range step.Effects {
		switch e := &step.Effects[i]; {
		case e.Command != nil:
			explained = append(explained, e.Command.Args...)
		case e.Kind != pdk.Read || e.AsData || !s.Holds(step, e.When):
			explained = slices.Concat(explained, e.Paths, e.From)
		case len(e.Paths) == 0 && step.IsFed():
			paths = append(paths, pdk.StdinPath)
		default:
			paths = append(paths, e.Paths...)
		}
	}
	words := slices.Clone(step.Args[1:])
	for _, v := range step.Env {
		words = append(words, v.Value)
	}
	for _, word := range words {
		for _, name := range pathsWithin(word) {
			if !slices.Contains(explained, name) && !pdk.MayBeOption(name) {
				paths = append(paths, name)
			}
		}
	}
	return paths
}

// pathsWithin returns the parts of a word that may lead out of the working folder:
// /tmp/x in --file=/tmp/x, -f/tmp/x, @/tmp/x, file:///tmp/x and a:/tmp/x.
func pathsWithin(word string) (paths []string) {
	if mayAttachValue(word) && !strings.Contains(word, "=") {
		word = word[2:]
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("=:,@", r) }) {
		if strings.HasPrefix(part, "/") || strings.Contains(part, "../") {
			paths = append(paths, part)
		}
	}
	return paths
}

// mayAttachValue reports whether a word is a short option with more after its letter.
func mayAttachValue(word string) bool { return len(word) > 2 && word[0] == '-' && word[1] != '-' }

// scratchAmong returns a file that one of the paths may be and whose text is the model's to choose, as people are shown it, or "".
func (s *Survey) scratchAmong(dir string, names ...string) string {
	for _, t := range s.Targets(dir, names...) {
		if t.Unknown {
			continue
		}
		switch place := s.Files.Resolve(t.Name); {
		case t.Pipe, pdk.IsStdinPath(place.Path):
			return "its input"
		case s.Zones.TakesScratch(place):
			return s.ShowPath(place.Path)
		}
	}
	return ""
}

// RunsInScratch reports whether a step's folder may be one in which any call can write.
func (s *Survey) RunsInScratch(step *steps.Step) bool { return s.scratchAmong(step.Dir, ".") != "" }
