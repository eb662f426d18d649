package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// kinds gives each kind of effect its class where paths do not matter, and its words.
var kinds = map[pdk.Kind]struct {
	class  finding.Class
	phrase string
}{
	pdk.Compute:    {finding.Read, "touches nothing"},
	pdk.List:       {finding.Read, "lists"},
	pdk.Read:       {finding.Read, "reads"},
	pdk.Run:        {finding.Read, "runs a command"},
	pdk.Query:      {finding.Read, "queries a service"},
	pdk.Inspect:    {finding.WideRead, "shows data that may hold credentials"},
	pdk.Fetch:      {finding.WideRead, "fetches a URL"},
	pdk.Task:       {finding.Task, "runs the project's own code"},
	pdk.Repository: {finding.Task, "changes the repository"},
	pdk.Write:      {finding.Other, "writes"},
	pdk.Delete:     {finding.Other, "deletes"},
	pdk.Exec:       {finding.Other, "runs code"},
	pdk.Send:       {finding.Other, "sends data"},
	pdk.Service:    {finding.Other, "changes a service"},
	pdk.System:     {finding.Other, "changes the system"},
	pdk.Unknown:    {finding.Other, ""},
	pdk.Secret:     {finding.Danger, "reveals a credential"},
}

// An assessment is one effect being judged.
type assessment struct {
	*Survey
	step   *steps.Step
	effect *pdk.Effect
	// isMistake says that the step acts on these paths only because another has failed.
	isMistake bool
	// source is what a copy, move or link brings to the target in hand.
	source   *Target
	findings []*finding.Finding
	risks    []risk
}

func (s *Survey) findings(step *steps.Step) []*finding.Finding {
	var findings []*finding.Finding
	if step.Err != nil {
		findings = append(findings, failureOf(step))
	}
	effects := s.withOwnTool(step)
	if step.DeclaredReadOnly {
		effects = s.asReadOnly(step)
	}
	a := assessment{Survey: s, step: step}
	for i := range effects {
		if a.effect, a.findings = &effects[i], nil; !s.Holds(step, a.effect.When) {
			continue
		}
		a.assess()
		if targets := a.named(); targets != nil {
			for _, f := range a.findings {
				f.Targets = targets
			}
		}
		if findings == nil {
			findings = a.findings
		} else {
			findings = append(findings, a.findings...)
		}
	}
	if a.risks != nil {
		s.stakes().risks = append(s.stakes().risks, a.risks...)
	}
	findings = append(findings, s.steeredFindings(step, findings)...)
	if len(findings) == 0 { // rules need something to hold on to
		findings = []*finding.Finding{{ID: steps.ProgramName(step.Args[0]), Kind: pdk.Compute, Class: finding.Read, Phrase: kinds[pdk.Compute].phrase}}
	}
	return findings
}

func failureOf(step *steps.Step) *finding.Finding {
	return finding.Failed("could not be checked, because " + step.Checker + " failed: " + step.Err.Error())
}

func (a *assessment) assess() {
	e := a.effect
	class := kinds[e.Kind].class
	switch {
	case a.step.ForkBomb:
		class = finding.Catastrophe
	case e.Danger == pdk.High || e.Approval:
		class = finding.Danger
	case e.Danger == pdk.Medium && e.Kind == pdk.Repository, a.step.Remote:
		class = finding.Worst(class, finding.Other)
	case e.Kind == pdk.Fetch && e.Loopback:
		class = finding.Task
	}
	switch e.Kind {
	case pdk.Secret:
		a.flowOf(a.step).secret = "a credential"
	case pdk.Fetch:
		a.flowOf(a.step).download = true
	}
	paths := e.Paths
	if len(paths) == 0 && worksInFolder(e) {
		paths = []string{"."}
	}
	// Where a path decides the class, the effect needs a finding of its own only if it is worse.
	byPath := len(e.Paths) > 0 && (isOneOf(e, pdk.Read, pdk.List, pdk.Write, pdk.Delete) || steps.RunsCode(e))
	if !byPath || class == finding.Danger || a.step.Remote {
		a.findings = append(a.findings, a.own(class))
	}
	if e.Kind == pdk.Repository && e.Git != nil && e.Git.Discard != nil && !a.step.Remote {
		a.discard(a.findings[0])
	}
	if e.Kind == pdk.Write && len(e.From) > 0 {
		a.transfer()
		return
	}
	for _, t := range a.Targets(a.step.Dir, paths...) {
		a.placeWithIndex(t)
	}
	if e.Git != nil && !a.step.Remote {
		a.stored()
	}
	if len(a.findings) == 0 {
		a.findings = append(a.findings, a.own(finding.Read))
	}
}

func isOneOf(e *pdk.Effect, kinds ...pdk.Kind) bool { return slices.Contains(kinds, e.Kind) }

// worksInFolder reports whether an effect without paths is about its step's folder.
func worksInFolder(e *pdk.Effect) bool { return isOneOf(e, pdk.Task, pdk.Repository) }

// own is the finding for the effect as the checker states it.
func (a *assessment) own(class finding.Class) *finding.Finding {
	e := a.effect
	f := &finding.Finding{ID: e.ID, Kind: e.Kind, Class: class, Cause: e.Cause, Hint: a.Show(e.Hint), Quoted: e.Phrase != "" && a.step.Checker != ""}
	f.Phrase = cmp.Or(a.Show(e.Phrase), kinds[e.Kind].phrase)
	if e.Kind == pdk.Exec && len(e.Paths) == 0 {
		f.Runs = e.Data
	}
	switch {
	case e.Kind == pdk.Unknown:
		f.Phrase, f.Quoted = "is not understood: cchost does not know "+a.Show(e.Phrase), false
		f.Blind = a.step.Args == nil || a.step.Builtin
	case e.Kind == pdk.Task && slices.Equal(e.Paths, []string{"."}): // that goes without saying
	case len(e.Paths) > 0 && (e.Phrase != "" || !worksInFolder(e)):
		f.Phrase += " " + a.Show(strings.Join(e.Paths[:min(3, len(e.Paths))], ", "))
	case e.Phrase == "" && e.Kind == pdk.Read:
		f.Phrase = "reads its input"
	case e.Phrase == "" && isOneOf(e, pdk.List, pdk.Write, pdk.Delete):
		f.Phrase += " files"
	}
	if a.step.Remote {
		f.Phrase += ", on another machine"
	}
	return f
}

// note adds what one path makes of the effect. Paths of the same class and id share a finding.
func (a *assessment) note(class finding.Class, id, phrase string, paths ...string) *finding.Finding {
	id = cmp.Or(id, a.effect.ID)
	changes := a.effect.Kind == pdk.Write || a.effect.Kind == pdk.Delete
	if a.effect.Kind == pdk.List || a.step.Remote {
		paths = nil
	}
	ruled := a.Watched.Names(paths, changes)
	for _, f := range a.findings {
		isAlike := f.ByZone && f.Class == class && f.ID == id
		if isAlike && !ruled && f.Paths == nil {
			return f
		}
	}
	f := &finding.Finding{ID: id, EffectID: a.effect.ID, Kind: a.effect.Kind, Class: class, Phrase: phrase, Changes: changes, ByZone: true}
	if ruled {
		f.Paths = paths
	}
	mayBeDropped := ruled && len(a.findings) >= maxFindings && !class.WorseThan(finding.Other)
	if !mayBeDropped || !a.hasLike(a.findings, f) {
		a.findings = append(a.findings, f)
	}
	return f
}

// uncertain notes that it cannot be told which file the effect is about.
func (a *assessment) uncertain(phrase string) {
	a.note(finding.Other, finding.Unpredictable, phrase).Blind = true
}

// maxFindings is how many paths under rules one effect lists, as long as no other rule applies.
const maxFindings = 16

// hasLike reports whether one of the findings has the same class as f, and is under the same rules.
func (s *Survey) hasLike(findings []*finding.Finding, f *finding.Finding) bool {
	covering := s.Watched.Covering(f.Paths, f.Changes)
	return slices.ContainsFunc(findings, func(other *finding.Finding) bool {
		return other.Class == f.Class && slices.Equal(covering, s.Watched.Covering(other.Paths, other.Changes))
	})
}

// placeWithIndex adds to a target what only git's index can tell of it.
func (a *assessment) placeWithIndex(t Target) {
	if a.step.Remote || t.Unknown {
		a.byName(t)
		return
	}
	// Which versions of a file of settings are shown, and whether they hold a credential, is for stored to say.
	if a.effect.Git != nil && a.effect.Kind == pdk.Read && t.Tree == nil {
		if place := a.Files.Resolve(t.Name); a.dependsOnContents(place.Path) && a.Zones.Of(place) == zone.InProject && !place.IsDir() {
			return
		}
	}
	a.place(t)
	if filter := cmp.Or(t.Tree, a.effect.Tree); filter != nil && filter.Tracked && a.effect.Kind != pdk.List {
		for _, ignored := range a.trackedButIgnored(t.Name, filter) {
			a.place(ignored)
		}
	}
}

// place judges the effect on one target.
func (a *assessment) place(t Target) {
	if a.step.Remote || t.Unknown {
		a.byName(t)
		return
	}
	switch a.effect.Kind {
	case pdk.List:
		a.note(finding.Read, "", "lists "+a.ShowPath(path.Clean(t.Name)))
	case pdk.Read, pdk.Send:
		a.read(t)
	case pdk.Write:
		a.write(t)
	case pdk.Delete:
		a.delete(t)
	case pdk.Exec, pdk.Task, pdk.Repository:
		a.run(t)
	}
}

// byName judges a path that cannot be looked up.
func (a *assessment) byName(t Target) {
	kind, name := a.effect.Kind, path.Clean(t.Name)
	// An unknown start must not pass for a part of the name.
	if at := strings.LastIndexFunc(name, pdk.IsHole); at >= 0 && t.Unknown {
		name = "/" + name[at:]
	}
	verb, shown := kinds[kind].phrase, a.ShowPath(path.Clean(t.Name))
	changes, deletesTree := isOneOf(a.effect, pdk.Write, pdk.Delete), kind == pdk.Delete && a.effect.Tree != nil
	isTopFolder := !t.Unknown && strings.Count(name, "/") <= 1
	isVital := isTopFolder || t.Everything != "" || name == steps.RemoteHome
	switch {
	case kind == pdk.List:
		a.note(finding.Read, "", "lists "+shown)
		return
	case a.Zones.IsSecret(name, false) && kind != pdk.Exec && kind != pdk.Task:
		a.secret(shown, changes)
	case changes && a.Zones.IsProtected(name, false):
		a.note(finding.Danger, finding.ProtectedWrite, "changes the protected path "+shown)
	case kind == pdk.Write && a.step.Remote && isDisk(name):
		a.note(finding.Danger, "", "overwrites the disk "+shown)
	case deletesTree && a.step.Remote && isVital:
		a.note(finding.Danger, finding.TreeDelete, "deletes all of "+shown+", on another machine")
	case deletesTree && !a.step.Remote:
		a.note(finding.Danger, finding.TreeDelete, "deletes all beneath "+shown+", which could be any folder").Hint = "Name the folder in the command."
	}
	if !a.step.Remote {
		a.uncertain(strings.TrimSuffix(verb, " code") + " " + shown + ", which could be any path")
	}
}

func (a *assessment) secret(shown string, changes bool, paths ...string) {
	if changes {
		a.note(finding.Danger, finding.SecretWrite, "changes the secret "+shown, paths...)
		return
	}
	a.flowOf(a.step).secret = shown
	if a.effect.Kind == pdk.Send {
		a.note(finding.Catastrophe, finding.SecretSend, "sends the secret "+shown+" to the network")
	} else {
		a.note(finding.Danger, finding.SecretRead, "reads the secret "+shown, paths...)
	}
}
