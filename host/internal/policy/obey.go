package policy

import (
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// obeysScratch is the id of the finding for a program that scratch can steer.
const obeysScratch = "scratch.obey"

// steeredFindings returns what a step may do besides its own findings, through state that is not in its text.
func (j *judge) steeredFindings(step *steps.Step, own []*Finding) []*Finding {
	findings := j.failureFindings(step)
	if step.Remote || slices.ContainsFunc(own, func(f *Finding) bool { return f.Class.worse(Edit) }) {
		return findings
	}
	return slices.Concat(findings, j.obeyedFindings(step), j.linkFindings(step), j.detachedFindings(step))
}

func (j *judge) obeyedFindings(step *steps.Step) []*Finding {
	if !step.Obeys || j.declaredReadOnly(step) {
		return nil
	}
	phrase, hint := j.obeyedScratch(step)
	if phrase == "" {
		return nil
	}
	// Like an unknown option, it is lifted by no rule for the program alone.
	return []*Finding{{ID: obeysScratch, Kind: pdk.Unknown, Class: Other, Phrase: phrase, Hint: hint, byZone: true}}
}

// obeyedScratch tells how a program that obeys files gets to see some that any allowed call may have written.
func (j *judge) obeyedScratch(step *steps.Step) (phrase, hint string) {
	if dir := j.scratchAmong(step.Dir, "."); dir != "" {
		return "may obey files in " + dir + ", where any call can write", "Run it from the project."
	}
	for _, name := range j.obeyedPaths(step) {
		if file := j.scratchAmong(step.Dir, name); file != "" {
			return "may obey " + file + ", which any call can write", ""
		}
	}
	return "", ""
}

// obeyedPaths returns what a program reads other than as data, and the arguments
// that could be paths although its checker says nothing of them.
func (j *judge) obeyedPaths(step *steps.Step) (paths []string) {
	var explained []string
	for i := range step.Effects {
		switch e := &step.Effects[i]; {
		case e.Command != nil:
			explained = append(explained, e.Command.Args...)
		case e.Kind != pdk.Read || e.AsData || !j.holds(step, e.When):
			explained = slices.Concat(explained, e.Paths, e.From)
		case len(e.Paths) == 0 && isFed(step):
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

// isFed reports whether the command itself gives a step its input.
func isFed(step *steps.Step) bool {
	return slices.ContainsFunc(step.Input, func(text string) bool { return text != pdk.Any })
}

// pathsWithin returns the parts of a word that may lead out of the working folder:
// /tmp/x in --file=/tmp/x, -f/tmp/x, @/tmp/x, file:///tmp/x and a:/tmp/x.
func pathsWithin(word string) (paths []string) {
	if len(word) > 2 && word[0] == '-' && word[1] != '-' && !strings.Contains(word, "=") {
		word = word[2:]
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("=:,@", r) }) {
		if strings.HasPrefix(part, "/") || strings.Contains(part, "../") {
			paths = append(paths, part)
		}
	}
	return paths
}

// scratchAmong returns a file that the path may be and whose text is the model's to choose, as people are shown it, or "".
func (j *judge) scratchAmong(dir, name string) string {
	for _, t := range j.targets(dir, name) {
		if t.unknown {
			continue
		}
		switch place := j.files.Resolve(t.name); {
		case t.pipe, pdk.IsStdinPath(place.Path):
			return "its input"
		case j.takesScratch(place):
			return j.show(place.Path)
		}
	}
	return ""
}

// takesScratch reports whether a place is scratch, or another user's folder in which scratch files can be made.
func (j *judge) takesScratch(place disk.Place) bool {
	return j.zoneOf(disk.Place{Path: place.Path}) == scratch
}
