package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/secrets"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// Credentials returns the parts of the call that are known to be credentials. It is for after [Survey.Findings].
func (s *Survey) Credentials() []string {
	c := collector{Survey: s}
	for _, step := range c.Steps {
		for _, credential := range step.Credentials {
			_, password, _ := strings.Cut(credential, ":") // which may have been typed apart from its user
			c.addValues(secrets.WithoutName(credential), password)
		}
		for _, v := range step.Env {
			if secrets.IsName(v.Name) {
				c.addValues(v.Value)
			}
		}
		if len(step.Args) > 0 && !step.Builtin {
			c.addArguments(step)
		}
		if c.writesSecret(step) {
			c.addContents(step)
		}
	}
	return c.texts
}

// A collector gathers the credentials of a call.
type collector struct {
	*Survey
	texts []string
}

// addValues adds what is known of the values, and the text that other steps made them from.
func (c *collector) addValues(values ...string) {
	c.texts = append(c.texts, c.typedTexts(values, nil)...)
}

// typedTexts returns the known parts of values, and of the values and input that the shell or a filter turned into them.
func (c *collector) typedTexts(values []string, sources []*steps.Step) (texts []string) {
	if len(sources) == 0 && !slices.ContainsFunc(values, func(value string) bool { return !pdk.Known(value) }) {
		return values
	}
	t := c.trace(steps.Holes(values...), sources, nil)
	for h := range t.holes {
		values = slices.Concat(values, c.Origin(h).OneOf)
	}
	for _, step := range t.found {
		values = slices.Concat(values, step.Input)
		if step.Builtin && len(step.Args) > 1 {
			values = append(values, step.Args[1:]...)
		}
	}
	for _, value := range values {
		for _, part := range strings.FieldsFunc(strings.ReplaceAll(value, `\n`, "\n"), pdk.IsHole) {
			// Beside a variable stands mostly a name or a format.
			isLiteral := pdk.Known(value) && !strings.HasPrefix(part, "-") && !strings.HasPrefix(part, "%s")
			if isLiteral || strings.Contains(part, "\n") || secrets.IsPasswordLike(part) {
				texts = append(texts, part)
			}
		}
	}
	return texts
}

func isCredentialWord(word string) bool {
	isPlain := strings.Trim(word, text.WordCharacters+".:") == ""
	return isPlain && secrets.IsLoginWord(word)
}

// addArguments is for what no checker has named: a step that is no routine work, and that says it deals with credentials.
func (c *collector) addArguments(step *steps.Step) {
	isRoutine := func(e pdk.Effect) bool {
		return slices.Contains([]pdk.Kind{pdk.Compute, pdk.List, pdk.Read, pdk.Query, pdk.Inspect, pdk.Run, pdk.Task, pdk.Repository, pdk.Write, pdk.Delete}, e.Kind)
	}
	if !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return !isRoutine(e) && e.When == nil }) {
		return
	}
	dealsWithCredentials := isCredentialWord(path.Base(step.Args[0])) || slices.ContainsFunc(step.Args[1:], isCredentialWord)
	storesVariable := slices.Contains(step.Args, "env") || slices.Contains(step.Args, "variable")
	if (dealsWithCredentials || storesVariable) && !step.MayDo(pdk.Exec) {
		c.addSettings(c.typedTexts(step.Input, nil))
	}
	for i, arg := range step.Args[1:] {
		before := step.Args[i]
		isAfterShortOption := step.Checker == "" && slices.Contains([]string{"-p", "-P", "-w", "-a", "-k", "-t"}, before)
		_, value, isSetting := strings.Cut(arg, "=")
		isBareWord := !isSetting && !strings.HasPrefix(arg, "-")
		if !isSetting {
			value = arg
		}
		switch {
		case i > 0 && isBareWord && secrets.IsPasswordName(before):
			c.addValues(arg)
		case (dealsWithCredentials || isAfterShortOption) && secrets.IsPasswordLike(value):
			c.addValues(value)
		}
	}
}

func (c *collector) writesSecret(step *steps.Step) bool {
	f := c.flows[step]
	if f != nil && slices.ContainsFunc(f.writes, c.holdsOnlySecrets) {
		return true
	}
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { // on another machine, or in a folder that is not known
		return e.Kind == pdk.Write && slices.ContainsFunc(e.Paths, func(name string) bool { return c.holdsOnlySecrets("/" + name) })
	})
}

// holdsOnlySecrets also counts a file that is named as if it did, since masking too much costs little.
func (c *collector) holdsOnlySecrets(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".txt")
	return c.Zones.IsSecret(path.Clean(name), false) || isCredentialWord(strings.TrimPrefix(stem, "."))
}

// addContents adds what a step writes to a secret file.
func (c *collector) addContents(step *steps.Step) {
	c.addSettings(step.Written)
	c.addSettings(c.typedTexts(step.Input, step.Sources))
	for _, arg := range step.Args { // such as the script of sed -i
		for _, part := range strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune("=/|# ", r) }) {
			if secrets.IsPasswordLike(part) {
				c.addValues(part)
			}
		}
	}
}

// addSettings adds the values of the lines that are settings, and the other lines whole.
func (c *collector) addSettings(texts []string) {
	for _, text := range texts {
		c.texts = append(c.texts, secrets.ValuesIn(text)...)
	}
}
