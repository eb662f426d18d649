package policy

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/secrets"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// noteSensitive only keeps the analysis, since the log is written after the reply.
func (j *judge) noteSensitive(d *Decision) { d.judge = j }

// SensitiveTexts returns the parts of a decided call that the analysis knows to be credentials.
func SensitiveTexts(d *Decision) []string {
	if d.judge == nil {
		return nil
	}
	s := sensitive{judge: d.judge}
	for _, step := range s.Steps {
		for _, credential := range step.Credentials {
			_, password, _ := strings.Cut(credential, ":") // which may have been typed apart from its user
			s.addValues(secrets.WithoutName(credential), password)
		}
		for _, v := range step.Env {
			if secrets.IsName(v.Name) {
				s.addValues(v.Value)
			}
		}
		if len(step.Args) > 0 && !step.Builtin {
			s.addArguments(step)
		}
		if s.writesSecret(step) {
			s.addContents(step, d)
		}
	}
	return s.texts
}

// sensitive collects the credentials of a call.
type sensitive struct {
	*judge
	texts []string
}

// addValues adds what is known of the values, and the text that other steps made them from.
func (s *sensitive) addValues(values ...string) {
	s.texts = append(s.texts, s.typedTexts(values, nil)...)
}

// typedTexts returns the known parts of values, and of the values and input that the shell or a filter turned into them.
func (s *sensitive) typedTexts(values []string, sources []*steps.Step) (texts []string) {
	if len(sources) == 0 && !slices.ContainsFunc(values, func(value string) bool { return !pdk.Known(value) }) {
		return values
	}
	t := s.newTrace()
	t.followHoles(steps.Holes(values...))
	t.followSteps(sources)
	for h := range t.holes {
		values = slices.Concat(values, s.Origin(h).OneOf)
	}
	for step := range t.steps {
		if values = slices.Concat(values, step.Input); step.Builtin && len(step.Args) > 1 {
			values = append(values, step.Args[1:]...)
		}
	}
	for _, value := range values {
		for _, part := range strings.FieldsFunc(strings.ReplaceAll(value, `\n`, "\n"), pdk.IsHole) {
			// Beside a variable stands mostly a name or a format.
			if pdk.Known(value) && !strings.HasPrefix(part, "-") && !strings.HasPrefix(part, "%s") || strings.Contains(part, "\n") || secrets.IsPasswordLike(part) {
				texts = append(texts, part)
			}
		}
	}
	return texts
}

// credentialWords, in a command, say that it deals with credentials. So do the names of credentials.
var credentialWords = []string{"login", "signin", "authenticate", "chpasswd", "kinit", "cryptsetup", "unseal", "unlock"}

func isCredentialWord(word string) bool {
	isPlain := strings.Trim(word, wordCharacters+".:") == ""
	return isPlain && (slices.Contains(credentialWords, word) || secrets.IsName(word))
}

// addArguments is for what no checker has named: a step that is no routine work, and that says it deals with credentials.
func (s *sensitive) addArguments(step *steps.Step) {
	isRoutine := func(e pdk.Effect) bool {
		return slices.Contains([]pdk.Kind{pdk.Compute, pdk.List, pdk.Read, pdk.Query, pdk.Inspect, pdk.Run, pdk.Task, pdk.Repository, pdk.Write, pdk.Delete}, e.Kind)
	}
	if !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return !isRoutine(e) && e.When == nil }) {
		return
	}
	dealsWithCredentials := isCredentialWord(path.Base(step.Args[0])) || slices.ContainsFunc(step.Args[1:], isCredentialWord)
	storesVariable := slices.Contains(step.Args, "env") || slices.Contains(step.Args, "variable")
	if (dealsWithCredentials || storesVariable) && !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Exec }) {
		s.addSettings(s.typedTexts(step.Input, nil))
	}
	for i, arg := range step.Args[1:] {
		before := step.Args[i]
		isAfterShortOption := step.Checker == "" && slices.Contains([]string{"-p", "-P", "-w", "-a", "-k", "-t"}, before)
		_, value, isSetting := strings.Cut(arg, "=")
		if !isSetting {
			value = arg
		}
		switch {
		case i > 0 && secrets.IsPasswordName(before) && !strings.HasPrefix(arg, "-") && !isSetting:
			s.addValues(arg)
		case (dealsWithCredentials || isAfterShortOption) && secrets.IsPasswordLike(value):
			s.addValues(value)
		}
	}
}

func (s *sensitive) writesSecret(step *steps.Step) bool {
	f := s.flows[step]
	if f != nil && slices.ContainsFunc(f.writes, s.zones.holdsOnlySecrets) {
		return true
	}
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { // on another machine, or in a folder that is not known
		return e.Kind == pdk.Write && slices.ContainsFunc(e.Paths, func(name string) bool { return s.zones.holdsOnlySecrets("/" + name) })
	})
}

// holdsOnlySecrets also counts a file that is named as if it did, since masking too much costs little.
func (z *zones) holdsOnlySecrets(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".txt")
	return z.isSecret(path.Clean(name), false) || isCredentialWord(strings.TrimPrefix(stem, "."))
}

// addContents adds what a step writes to a secret file.
func (s *sensitive) addContents(step *steps.Step, d *Decision) {
	if s.Tool == PatchTool && d.Metadata != nil {
		patch, _ := s.Input[d.Metadata.Path].(string)
		for line := range strings.Lines(patch) {
			if strings.IndexByte("+- ", line[0]) >= 0 {
				s.addSettings([]string{line[1:]})
			}
		}
	}
	s.addSettings(s.typedTexts(step.Input, step.Sources))
	for _, arg := range step.Args { // such as the script of sed -i
		for _, part := range strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune("=/|# ", r) }) {
			if secrets.IsPasswordLike(part) {
				s.addValues(part)
			}
		}
	}
}

// addSettings adds the values of the lines that are settings, and the other lines whole.
func (s *sensitive) addSettings(texts []string) {
	for _, text := range texts {
		s.texts = append(s.texts, secrets.ValuesIn(text)...)
	}
}
