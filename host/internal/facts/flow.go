package facts

import (
	"cmp"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A flow is what a step brings into the command's data, and the files through which data passes.
type flow struct {
	// secret names a secret file or credential that the step reads.
	secret              string
	download            bool
	reads, writes, runs []string
}

func (s *Survey) flowOf(step *steps.Step) *flow {
	if s.flows == nil {
		s.flows = map[*steps.Step]*flow{}
	}
	if s.flows[step] == nil {
		s.flows[step] = &flow{}
	}
	return s.flows[step]
}

// A trace follows data back through holes, steps and files.
type trace struct {
	*Survey
	// secret, variable and download are what may be mixed into the data.
	secret, variable string
	download         bool
	holes            map[pdk.Hole]bool
	steps            map[*steps.Step]bool
	// found has the same steps, in order.
	found []*steps.Step
	// writers has the steps that write files, once that is needed.
	writers []*steps.Step
}

func (s *Survey) trace(holes []pdk.Hole, among []*steps.Step, files []string) *trace {
	t := &trace{Survey: s, holes: map[pdk.Hole]bool{}, steps: map[*steps.Step]bool{}}
	t.followHoles(holes)
	t.followSteps(among)
	t.followFiles(files)
	return t
}

// Sources returns the steps whose output may be mixed into the holes, the steps' output or the files.
func (s *Survey) Sources(holes []pdk.Hole, among []*steps.Step, files []string) []*steps.Step {
	return s.trace(holes, among, files).found
}

// FilesRead returns the resolved paths that a step reads.
func (s *Survey) FilesRead(step *steps.Step) []string { return s.flowOf(step).reads }

// FilesRun returns the resolved paths of the code that a step runs.
func (s *Survey) FilesRun(step *steps.Step) []string { return s.flowOf(step).runs }

func (t *trace) followHoles(holes []pdk.Hole) {
	for _, h := range holes {
		if !t.holes[h] {
			t.holes[h] = true
			origin := t.Origin(h)
			if origin.Secret {
				t.variable = origin.Label
			}
			t.followHoles(origin.Parts)
			t.followSteps(origin.Steps)
		}
	}
}

func (t *trace) followSteps(among []*steps.Step) {
	for _, step := range among {
		if t.steps[step] {
			continue
		}
		t.steps[step], t.found = true, append(t.found, step)
		f := t.flowOf(step)
		t.download, t.secret = t.download || f.download, cmp.Or(f.secret, t.secret)
		// What a server answers is not what it was sent.
		if !f.download {
			t.followHoles(steps.Holes(slices.Concat(step.Shown, step.Input)...))
			t.followSteps(step.Sources)
			t.followFiles(f.reads)
		}
	}
}

func (t *trace) followFiles(files []string) {
	if len(files) == 0 || len(t.changes.written) == 0 {
		return
	}
	if t.writers == nil {
		t.writers = slices.DeleteFunc(slices.Clone(t.Steps), func(step *steps.Step) bool { return t.flows[step] == nil || t.flows[step].writes == nil })
	}
	for _, step := range t.writers {
		if !t.steps[step] && slices.ContainsFunc(t.flows[step].writes, func(written string) bool {
			return slices.ContainsFunc(files, func(file string) bool { return disk.Within(written, file) || disk.Within(file, written) })
		}) {
			t.followSteps([]*steps.Step{step})
		}
	}
}

// flowFindings judges what reaches a step: a secret that leaves, or a download that runs.
func (s *Survey) flowFindings(step *steps.Step) (findings []*finding.Finding) {
	add := func(class finding.Class, id string, kind pdk.Kind, phrase, hint string) {
		findings = append(findings, &finding.Finding{ID: id, Kind: kind, Class: class, Phrase: phrase, Hint: hint, ByZone: true, ByFlow: true})
	}
	name, found := s.HoldsSecret(step.Shown...)
	if !found {
		name, found = s.HoldsSecret(step.Input...)
	}
	if found {
		add(finding.Danger, finding.SecretVariable, pdk.Secret, "can reveal "+name, `To see whether it is set, use [ -n "`+name+`" ].`)
	} else if name := s.privateVariable(step); name != "" {
		add(finding.WideRead, finding.PrivateVariable, pdk.Inspect, "can show $"+name+", which may hold a credential", "")
	}
	for i := range step.Effects {
		switch e := &step.Effects[i]; {
		case e.Kind == pdk.Send || e.Kind == pdk.Fetch:
			if secret := s.sentSecret(step, e); secret != "" {
				add(finding.Catastrophe, finding.SecretSend, pdk.Send, "sends "+secret+" to the network", "")
			}
		case steps.RunsCode(e) && s.anyDownload():
			if s.trace(steps.Holes(step.Code(e)...), nil, s.flowOf(step).runs).download {
				add(finding.Danger, finding.DownloadRun, pdk.Exec, "runs code that the command downloads", "Save it to a file and read it first.")
			}
		}
	}
	return findings
}

// privateVariable names a variable of the user's that a step could disclose, and that is not known to be harmless.
func (s *Survey) privateVariable(step *steps.Step) string {
	for _, texts := range [][]string{step.Shown, step.Input} {
		for _, variable := range s.InheritedIn(texts...) {
			name := strings.TrimPrefix(variable.Label, "$")
			// What the command itself sets is inherited only where that part is skipped, and most likely empty there.
			if !pdk.PublicName(name) && (pdk.CarrierName(name) || !variable.Assigned) {
				return name
			}
		}
	}
	return ""
}

func isHTTPHeader(data string) bool {
	name, _, found := strings.Cut(data, ": ")
	return found && name != "" && strings.Trim(name, text.WordCharacters) == ""
}

// sentSecret names a secret that a step puts on the network. A token from the
// environment in a header or an address is how services are called, and is only a danger.
func (s *Survey) sentSecret(step *steps.Step, e *pdk.Effect) string {
	inArguments := s.trace(steps.Holes(slices.Concat(e.Data, step.Shown)...), nil, nil)
	if e.Kind == pdk.Fetch || inArguments.secret != "" {
		return inArguments.secret
	}
	var sources []*steps.Step
	if step.Args == nil { // a redirect
		sources = step.Sources
	}
	body := slices.DeleteFunc(slices.Clone(e.Data), isHTTPHeader)
	sent := s.trace(steps.Holes(slices.Concat(body, e.Paths, step.Input)...), sources, s.flowOf(step).reads)
	return cmp.Or(sent.secret, sent.variable)
}

func (s *Survey) anyDownload() bool {
	for _, f := range s.flows {
		if f.download {
			return true
		}
	}
	return false
}
