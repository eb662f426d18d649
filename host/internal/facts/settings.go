package facts

import (
	"regexp"
	"slices"

	"cchost/host/internal/finding"
	"cchost/host/internal/secrets"
	"cchost/pdk"
)

// readSettings judges showing a resolved file that is no secret by its name.
func (a *assessment) readSettings(file string) {
	lines := a.Zones.CredentialLinesIn(file)
	if len(lines) == 0 || a.step.Remote || a.onlyUses() {
		return
	}
	if !shows(a.effect)(file) {
		return
	}
	likelihood := a.likelihoodShown(lines, compileAll(a.effect.Match))
	const hint = "Search it for the setting that you need."
	switch shown := a.ShowPath(file); {
	case likelihood == secrets.Certain && !a.step.Does(pdk.Write):
		a.note(finding.Danger, finding.SecretRead, "reads "+shown+", which spells out a credential", file).Hint = hint
	case likelihood != secrets.None:
		a.note(finding.WideRead, "", "reads "+shown+", which may spell out a credential", file).Hint = hint
	}
}

// likelihoodShown returns how surely those of a file's lines that the effect can show hold a credential.
func (a *assessment) likelihoodShown(lines []secrets.Line, expressions []*regexp.Regexp) (likelihood secrets.Likelihood) {
	showsAll := expressions == nil || !a.effect.MatchesOnly
	for _, line := range lines {
		if showsAll || line.Text == "" || anyMatches(expressions, line.Text) {
			likelihood = max(likelihood, line.Likelihood)
		}
	}
	return likelihood
}

// onlyUses reports whether the step reads its files to act on them or to change them in place, which is what settings are for.
func (a *assessment) onlyUses() bool {
	if a.step.Does(pdk.Task, pdk.Repository, pdk.Service, pdk.System) && a.effect.Kind == pdk.Read {
		return true
	}
	var written []string
	for i := range a.step.Effects {
		if e := &a.step.Effects[i]; e.Kind == pdk.Write {
			written = append(written, e.Paths...)
		}
	}
	return len(written) > 0 && !slices.ContainsFunc(written, func(name string) bool { return !slices.Contains(a.effect.Paths, name) }) &&
		!slices.ContainsFunc(a.effect.Paths, func(name string) bool { return !slices.Contains(written, name) })
}
