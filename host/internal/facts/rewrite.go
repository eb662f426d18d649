package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// rewriteFindings finds the files under ask and deny rules that a step changes by being given their folder, as a formatter is.
func (s *Survey) rewriteFindings(step *steps.Step) (findings []*finding.Finding) {
	isLocalProgram := !step.Remote && step.Args != nil
	if !isLocalProgram || !slices.ContainsFunc(step.Effects, isPlainWrite) || !s.Watched.RestrictsAny() {
		return nil
	}
	for _, e := range s.rewrites(step) {
		for _, t := range s.Targets(step.Dir, e.Paths...) {
			if dir := s.Files.Resolve(t.Name); !t.Unknown && dir.IsDir() {
				findings = append(findings, s.rewrittenBeneath(dir.Path, &e)...)
			}
		}
	}
	return findings
}

func isPlainWrite(e pdk.Effect) bool { return e.Kind == pdk.Write && e.How == "" && e.Tree == nil }

// rewrites returns, for each write, what the step lists under the same id: the files that it goes through.
// Where it lists nothing, a write to an operand reaches all beneath it. A flag's folder only gets new files.
func (s *Survey) rewrites(step *steps.Step) (reached []pdk.Effect) {
	isWritten := func(id string) bool {
		return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return isPlainWrite(e) && e.ID == id })
	}
	for _, e := range step.Effects {
		listsTree := e.Kind == pdk.List && e.Tree != nil
		if listsTree && isWritten(e.ID) && s.Holds(step, e.When) {
			reached = append(reached, e)
		}
	}
	if reached != nil || !step.MayDo(pdk.Task) && len(step.Effects) > 1 {
		return reached
	}
	if len(step.Readings) == 0 {
		return nil
	}
	flags := slices.Concat(step.Readings[0].Flags, step.Readings[0].Outer)
	for _, e := range step.Effects {
		isFlagValue := func(flag pdk.Flag) bool { return slices.Equal(flag.Values, e.Paths) }
		if isPlainWrite(e) && !slices.ContainsFunc(flags, isFlagValue) && s.Holds(step, e.When) {
			e.Tree = &pdk.Filter{}
			reached = append(reached, e)
		}
	}
	return reached
}

// rewrittenBeneath returns a finding for the first file under each set of rules.
func (s *Survey) rewrittenBeneath(dir string, e *pdk.Effect) (findings []*finding.Finding) {
	ruled := func(name string, isDir bool) bool {
		return isWithinReach(e.Tree, dir, name, isDir) && s.Watched.Restricts(name, true)
	}
	err := s.reached(dir, e.Tree, ruled, func(name string, isLink bool) bool {
		names := zone.Spellings(name, s.Files.Resolve(name))
		if isLink && (!disk.Selects(e.Tree, path.Base(name)) || !slices.ContainsFunc(names, func(name string) bool { return s.Watched.Restricts(name, true) })) {
			return true
		}
		f := &finding.Finding{
			ID: e.ID, Kind: pdk.Write, Class: finding.Edit, Paths: names, Changes: true, ByZone: true,
			Phrase: "may rewrite " + s.ShowPath(name), Hint: "Name the files or folders that it is meant for.",
		}
		if !s.hasLike(findings, f) {
			findings = append(findings, f)
		}
		return true
	})
	if err != nil && findings == nil {
		return []*finding.Finding{finding.Failed("changes " + s.ShowPath(dir) + ", which has too many files to check against the rules")}
	}
	return findings
}

// isWithinReach applies a filter's depth and pruned folders, which are not minded inside a folder that matters as a whole.
func isWithinReach(filter *pdk.Filter, root, name string, isDir bool) bool {
	folders := strings.FieldsFunc(name[len(root):], func(r rune) bool { return r == '/' })
	if !isDir && len(folders) > 0 {
		folders = folders[:len(folders)-1]
	}
	isPruned := func(folder string) bool { return slices.Contains(filter.Prune, folder) }
	return (filter.Depth == 0 || len(folders) < filter.Depth) && !slices.ContainsFunc(folders, isPruned)
}
