package facts

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// addWritten adds the texts that the call's own steps give a resolved file before it may be run.
func (r *Scripts) addWritten(file *scriptFile, name string) {
	s := r.call
	if len(s.changes.written) == 0 {
		return
	}
	order := sync.OnceValue(s.Order)
	for _, step := range s.Steps {
		mayComeFirst := func(runner *steps.Step) bool { return !order().Before(runner, commandOf(step)) }
		for i := range step.Effects {
			e := &step.Effects[i]
			if !WritesContents(e) || step.Remote || isProjectsTool(step) {
				continue
			}
			for _, t := range s.writesTo(name, step, e) {
				if slices.ContainsFunc(r.runners, mayComeFirst) {
					r.addWrite(file, name, step, t, order())
				}
			}
		}
	}
}

// isProjectsTool reports a step such as a compiler or a formatter. What that writes is the project's code like any other.
func isProjectsTool(step *steps.Step) bool {
	return step.Does(pdk.Task) && !step.HasInlineCode
}

// writesTo returns the targets of a write that are a resolved file, or a tree that holds it.
func (s *Survey) writesTo(file string, step *steps.Step, e *pdk.Effect) []affectedTarget {
	if !pdk.Known(file) { // as with a name that mktemp made up
		isSame := func(name string) bool { return path.Clean(steps.Anonymised(pdk.Join(step.Dir, name))) == file }
		if slices.ContainsFunc(e.Paths, isSame) {
			return []affectedTarget{{}}
		}
		return nil
	}
	return slices.DeleteFunc(s.affected(step, e), func(t affectedTarget) bool {
		written := s.Files.Resolve(t.Name).Path
		isTree := t.source != nil || t.reach(e.Tree) != nil && disk.Selects(t.reach(e.Tree), path.Base(file))
		isReached := written == file || isTree && disk.Within(file, written)
		return t.removed || t.Unknown || !isReached
	})
}

func (r *Scripts) addWrite(file *scriptFile, name string, step *steps.Step, t affectedTarget, order steps.Order) {
	file.isWritten = true
	isKnown := step.Contents != nil && !slices.ContainsFunc(step.Contents, hasFreeText)
	if t.source != nil {
		from := r.call.Files.Resolve(t.source.Name + strings.TrimPrefix(name, r.call.Files.Resolve(t.Name).Path))
		isKnown = t.source.IsOnePath() && !r.call.changes.touches(from.Path) && !r.call.Zones.LeadsToSecret(t.source.Name, from)
		if isKnown {
			r.addFromDisk(file, from.Path, from)
			return
		}
	}
	if !isKnown {
		r.unread(file, name, "which the command itself changes first", "Change it in one call, and run it in the next.")
	}
	replaces := func(runner *steps.Step) bool { return order.Guards(commandOf(step), runner) }
	if isKnown && !step.Appends && !slices.ContainsFunc(r.runners, func(runner *steps.Step) bool { return !replaces(runner) }) {
		file.texts = nil
	}
	for _, text := range step.Contents {
		switch text = steps.Anonymised(text); {
		case pdk.MayBeEmpty(text):
		case step.Appends && len(file.texts) > 0:
			for i := range file.texts {
				file.texts[i] += text
			}
		case !slices.Contains(file.texts, text):
			file.texts = append(file.texts, text)
		}
	}
}

// hasFreeText reports whether a part of a text could be anything.
func hasFreeText(text string) bool { return !pdk.Within(text, pdk.FilePath) }
