package policy

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// rewriteFindings finds the files under ask and deny rules that a step changes by being given their folder, as a formatter is.
func (j *judge) rewriteFindings(step *steps.Step) (findings []*Finding) {
	if step.Remote || step.Args == nil || !slices.ContainsFunc(step.Effects, isPlainWrite) || !j.hasPathRules() {
		return nil
	}
	for _, e := range j.rewrites(step) {
		for _, name := range e.Paths {
			for _, t := range j.targets(step.Dir, name) {
				if dir := j.files.Resolve(t.name); !t.unknown && dir.IsDir() {
					findings = append(findings, j.ruledBeneath(dir.Path, &e)...)
				}
			}
		}
	}
	return findings
}

func isPlainWrite(e pdk.Effect) bool { return e.Kind == pdk.Write && e.How == "" && e.Tree == nil }

// rewrites returns, for each write, what the step lists under the same id: the files that it goes through.
// Where it lists nothing, a write to an operand reaches all beneath it. A flag's folder only gets new files.
func (j *judge) rewrites(step *steps.Step) (reached []pdk.Effect) {
	isWritten := func(id string) bool {
		return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return isPlainWrite(e) && e.ID == id })
	}
	for _, e := range step.Effects {
		if e.Kind == pdk.List && e.Tree != nil && isWritten(e.ID) && j.holds(step, e.When) {
			reached = append(reached, e)
		}
	}
	if reached != nil || !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Task }) && len(step.Effects) > 1 {
		return reached
	}
	readings, _ := j.checkers.Parse(j.mainName(step.Args[0]), step.Args[1:])
	for _, e := range step.Effects {
		isFlagValue := func(flag pdk.Flag) bool { return slices.Equal(flag.Values, e.Paths) }
		if isPlainWrite(e) && len(readings) > 0 && !slices.ContainsFunc(flagsOf(&readings[0]), isFlagValue) && j.holds(step, e.When) {
			e.Tree = &pdk.Filter{}
			reached = append(reached, e)
		}
	}
	return reached
}

// ruledBeneath returns a finding for the first file that is asked about, and for the first that is denied.
func (j *judge) ruledBeneath(dir string, e *pdk.Effect) (findings []*Finding) {
	ruled := func(name string, isDir bool) bool {
		return isWithinReach(e.Tree, dir, name, isDir) && j.restricts(name, true)
	}
	err := j.reached(dir, e.Tree, ruled, func(name string, isLink bool) bool {
		names := spellings(name, j.files.Resolve(name))
		if isLink && (!disk.Selects(e.Tree, path.Base(name)) || !slices.ContainsFunc(names, func(name string) bool { return j.restricts(name, true) })) {
			return true
		}
		f := &Finding{
			ID: e.ID, Kind: pdk.Write, Class: Edit, paths: names, changes: true, byZone: true,
			Phrase: "may rewrite " + j.show(name), Hint: "Name the files or folders that it is meant for.",
		}
		denied := slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Verdict == Deny && r.coversPaths(f) })
		if denied || findings == nil {
			findings = append(findings, f)
		}
		return !denied
	})
	if err != nil && findings == nil {
		return []*Finding{{ID: "cchost.failure", Kind: pdk.Unknown, Class: Failure, Phrase: "changes " + j.show(dir) + ", which has too many files to check against the rules"}}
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
