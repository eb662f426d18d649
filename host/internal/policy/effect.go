package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

// IDs lists the effect ids that the host itself gives.
var IDs = []string{
	obeysScratch, obeysLink, outlivesCall, "secret.read", "secret.write", "secret.variable", "secret.send", "protected.write", "tree.delete", "download.run",
	"shell.read", "shell.variable", "shell.write", "shell.network", "shell.file", "shell.computed", "shell.unknown", "eval.computed",
	"set.dump", "export.dump", "declare.dump", "typeset.dump", "local.dump", "readonly.dump", "tool.*",
}

// kinds gives each kind of effect its class where paths do not matter, and its words.
var kinds = map[pdk.Kind]struct {
	class  Class
	phrase string
}{
	pdk.Compute:    {Read, "touches nothing"},
	pdk.List:       {Read, "lists"},
	pdk.Read:       {Read, "reads"},
	pdk.Run:        {Read, "runs a command"},
	pdk.Query:      {Read, "queries a service"},
	pdk.Inspect:    {WideRead, "shows data that may hold credentials"},
	pdk.Fetch:      {WideRead, "fetches a URL"},
	pdk.Task:       {Task, "runs the project's own code"},
	pdk.Repository: {Task, "changes the repository"},
	pdk.Write:      {Other, "writes"},
	pdk.Delete:     {Other, "deletes"},
	pdk.Exec:       {Other, "runs code"},
	pdk.Send:       {Other, "sends data"},
	pdk.Service:    {Other, "changes a service"},
	pdk.System:     {Other, "changes the system"},
	pdk.Unknown:    {Other, ""},
	pdk.Secret:     {Danger, "reveals a credential"},
}

// An assessment is one effect being judged.
type assessment struct {
	*judge
	step     *steps.Step
	effect   *pdk.Effect
	findings []*Finding
}

func (j *judge) findings(step *steps.Step) []*Finding {
	var findings []*Finding
	if step.Err != nil {
		findings = append(findings, &Finding{
			ID: "cchost.failure", Kind: pdk.Unknown, Class: Failure, Phrase: "could not be checked, because " + step.Checker + " failed: " + step.Err.Error(),
		})
	}
	effects := step.Effects
	if j.declaredReadOnly(step) {
		effects = j.asReadOnly(step)
	}
	a := assessment{judge: j, step: step}
	for i := range effects {
		if a.effect, a.findings = &effects[i], nil; !j.holds(step, a.effect.When) {
			continue
		}
		if a.assess(); findings == nil {
			findings = a.findings
		} else {
			findings = append(findings, a.findings...)
		}
	}
	findings = append(findings, j.steeredFindings(step, findings)...)
	if len(findings) == 0 { // rules need something to hold on to
		findings = []*Finding{{ID: steps.ProgramName(step.Args[0]), Kind: pdk.Compute, Class: Read, Phrase: kinds[pdk.Compute].phrase}}
	}
	return findings
}

func (a *assessment) assess() {
	e := a.effect
	class := kinds[e.Kind].class
	switch {
	case a.step.ForkBomb:
		class = Catastrophe
	case e.Danger == pdk.High || e.Approval:
		class = Danger
	case e.Danger == pdk.Medium && e.Kind == pdk.Repository, a.step.Remote:
		class = worst(class, Other)
	}
	switch e.Kind {
	case pdk.Secret:
		a.flowOf(a.step).secret = "a credential"
	case pdk.Fetch:
		a.flowOf(a.step).download = true
	}
	paths := e.Paths
	if len(paths) == 0 && (e.Kind == pdk.Task || e.Kind == pdk.Repository) {
		paths = []string{"."}
	}
	// Where a path decides the class, the effect needs a finding of its own only if it is worse.
	byPath := len(e.Paths) > 0 && (e.Kind == pdk.Read || e.Kind == pdk.List || e.Kind == pdk.Write || e.Kind == pdk.Delete || e.Kind == pdk.Exec && e.When == nil)
	if !byPath || class == Danger || a.step.Remote {
		a.findings = append(a.findings, a.own(class))
	}
	if e.Kind == pdk.Write && len(e.From) > 0 {
		a.transfer()
		return
	}
	for _, name := range paths {
		for _, t := range a.targets(a.step.Dir, name) {
			a.placeWithIndex(t)
		}
	}
	if e.Git != nil && !a.step.Remote {
		a.stored()
	}
	if len(a.findings) == 0 {
		a.findings = append(a.findings, a.own(Read))
	}
}

// own is the finding for the effect as the checker states it.
func (a *assessment) own(class Class) *Finding {
	e := a.effect
	f := &Finding{ID: e.ID, Kind: e.Kind, Class: class, Hint: a.Show(e.Hint), quoted: e.Phrase != "" && a.step.Checker != ""}
	f.Phrase = cmp.Or(a.Show(e.Phrase), kinds[e.Kind].phrase)
	switch {
	case e.Kind == pdk.Unknown:
		f.Phrase, f.quoted = "is not understood: cchost does not know "+a.Show(e.Phrase), false
		f.blind = a.step.Args == nil || a.step.Builtin
	case e.Kind == pdk.Task && slices.Equal(e.Paths, []string{"."}): // that goes without saying
	case len(e.Paths) > 0 && (e.Phrase != "" || e.Kind != pdk.Task && e.Kind != pdk.Repository):
		f.Phrase += " " + a.Show(strings.Join(e.Paths[:min(3, len(e.Paths))], ", "))
	case e.Phrase == "" && e.Kind == pdk.Read:
		f.Phrase = "reads its input"
	case e.Phrase == "" && (e.Kind == pdk.List || e.Kind == pdk.Write || e.Kind == pdk.Delete):
		f.Phrase += " files"
	}
	if a.step.Remote {
		f.Phrase += ", on another machine"
	}
	return f
}

// note adds what one path makes of the effect. Paths of the same class and id share a finding.
func (a *assessment) note(class Class, id, phrase string, paths ...string) *Finding {
	id = cmp.Or(id, a.effect.ID)
	changes := a.effect.Kind == pdk.Write || a.effect.Kind == pdk.Delete
	if a.effect.Kind == pdk.List || a.step.Remote {
		paths = nil
	}
	ruled := slices.ContainsFunc(a.rules, func(r *Rule) bool {
		return slices.ContainsFunc(paths, func(name string) bool { return r.matchesPath(name, changes) })
	})
	for _, f := range a.findings {
		if f.byZone && f.Class == class && f.ID == id && !ruled && f.paths == nil {
			return f
		}
	}
	f := &Finding{ID: id, effectID: a.effect.ID, Kind: a.effect.Kind, Class: class, Phrase: phrase, changes: changes, byZone: true}
	if ruled {
		f.paths = paths
	}
	if !ruled || len(a.findings) < maxFindings || class.worse(Other) || !slices.ContainsFunc(a.findings, f.sameRules(a.rules)) {
		a.findings = append(a.findings, f)
	}
	return f
}

// maxFindings is how many paths under rules one effect lists, as long as no other rule applies.
const maxFindings = 16

func (f *Finding) sameRules(rules []*Rule) func(*Finding) bool {
	return func(other *Finding) bool {
		return f.Class == other.Class && !slices.ContainsFunc(rules, func(r *Rule) bool { return r.coversPaths(f) != r.coversPaths(other) })
	}
}

// placeWithIndex adds to a target what only git's index can tell of it.
func (a *assessment) placeWithIndex(t target) {
	isKnown := !a.step.Remote && !t.unknown
	// Which versions of a file of settings are shown, and whether they hold a credential, is for stored to say.
	if isKnown && a.effect.Git != nil && a.effect.Kind == pdk.Read && t.tree == nil {
		if place := a.files.Resolve(t.name); a.dependsOnContents(place.Path) && a.zoneOf(place) == inProject && !place.IsDir() {
			return
		}
	}
	a.place(t)
	if filter := cmp.Or(t.tree, a.effect.Tree); isKnown && filter != nil && filter.Tracked && a.effect.Kind != pdk.List {
		for _, ignored := range a.trackedButIgnored(t.name, filter) {
			a.place(ignored)
		}
	}
}

// place judges the effect on one target.
func (a *assessment) place(t target) {
	if a.step.Remote || t.unknown {
		a.byName(t)
		return
	}
	switch a.effect.Kind {
	case pdk.List:
		a.note(Read, "", "lists "+a.show(path.Clean(t.name)))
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
func (a *assessment) byName(t target) {
	kind, name := a.effect.Kind, path.Clean(t.name)
	// An unknown start must not pass for a part of the name.
	if at := strings.LastIndexFunc(name, pdk.IsHole); at >= 0 && t.unknown {
		name = "/" + name[at:]
	}
	verb, shown := kinds[kind].phrase, a.show(path.Clean(t.name))
	changes := kind == pdk.Write || kind == pdk.Delete
	switch {
	case kind == pdk.List:
		a.note(Read, "", "lists "+shown)
		return
	case a.zones.isSecret(name, false) && kind != pdk.Exec && kind != pdk.Task:
		a.secret(shown, changes)
	case changes && a.zones.isProtected(name, false):
		a.note(Danger, "protected.write", "changes the protected path "+shown)
	case kind == pdk.Write && a.step.Remote && isDisk(name):
		a.note(Danger, "", "overwrites the disk "+shown)
	case kind == pdk.Delete && a.effect.Tree != nil && a.step.Remote && (t.everything != "" || strings.Count(name, "/") <= 1 && !t.unknown || name == steps.RemoteHome):
		a.note(Danger, "tree.delete", "deletes all of "+shown+", on another machine")
	case kind == pdk.Delete && a.effect.Tree != nil && !a.step.Remote:
		a.note(Danger, "tree.delete", "deletes all beneath "+shown+", which could be any folder").Hint = "Name the folder in the command."
	}
	if !a.step.Remote {
		a.note(Other, "shell.unknown", strings.TrimSuffix(verb, " code")+" "+shown+", which could be any path").blind = true
	}
}

func (a *assessment) secret(shown string, changes bool, paths ...string) {
	if changes {
		a.note(Danger, "secret.write", "changes the secret "+shown, paths...)
		return
	}
	a.flowOf(a.step).secret = shown
	if a.effect.Kind == pdk.Send {
		a.note(Catastrophe, "secret.send", "sends the secret "+shown+" to the network")
	} else {
		a.note(Danger, "secret.read", "reads the secret "+shown, paths...)
	}
}
