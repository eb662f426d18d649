package cli

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"cchost/host/internal/agents"
	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A newRule is one that was just added to a file.
type newRule struct {
	config.Rule
	verdict, file string
}

// doubtAbout returns why a rule will not do what it seems to say, or "".
func (p *place) doubtAbout(r newRule) string {
	layers := config.Load(disk.ReadSettings, p.dirs, p.project, p.engine.CheckID).Layers
	doubt := cmp.Or(r.overruledIn(layers), p.doubtAboutTarget(r, layers), p.doubtAboutEffect(r))
	isInForce := slices.ContainsFunc(layers, func(l config.Layer) bool { return l.Name == r.file && l.Loosens })
	if doubt == "" && isInForce && r.verdict == "allow" && r.Command != "" && r.Target == "" {
		return p.doubtAboutCommand(r.Command)
	}
	return doubt
}

func (r newRule) overruledIn(layers []config.Layer) string {
	stricter := map[string][]string{"allow": {"deny", "ask"}, "ask": {"deny"}}[r.verdict]
	for _, layer := range layers {
		if r.verdict == "allow" && layer.Managed && layer.Profile != "" && layer.Profile != string(policy.Dev) {
			return "it can never take effect, because under the profile of " + layer.Name + " other files can only tighten."
		}
		for _, verdict := range stricter {
			for _, other := range layer.Rules(verdict) {
				if r.isWithin(other) {
					return "it can never take effect, because " + layer.Name + " says " + verdict + " " + other.Text() + ", and the strictest rule wins."
				}
			}
		}
	}
	return ""
}

// isWithin reports whether another rule plainly covers all that this one does.
func (r newRule) isWithin(other config.Rule) bool {
	coversCommand := other.Command != "" && strings.HasPrefix(r.Command+" ", other.Command+" ")
	coversWords := config.UnderID(strings.ReplaceAll(r.Command, " ", "."), other.Effect)
	coversSubject := config.UnderID(r.Effect, other.Effect) || coversCommand || coversWords ||
		other.Path != "" && other.Path == r.Path && (other.Access == "" || other.Access == r.Access) ||
		other.Tool != "" && disk.MatchStars(other.Tool, r.Tool) ||
		other.Subject() == "" && r.Target != ""
	return coversSubject && (other.Target == "" || r.Target != "" && disk.MatchStars(other.Target, r.Target))
}

func (r newRule) program() string {
	if words := strings.Fields(r.Command); len(words) > 0 {
		return words[0]
	}
	program, _, _ := strings.Cut(r.Effect, ".")
	return program
}

func (p *place) doubtAboutTarget(r newRule, layers []config.Layer) string {
	if r.Target == "" {
		return ""
	}
	set, _ := p.engine.Installed("")
	target, kinds, subject := config.ParseTarget(r.Target), set.TargetKinds(r.program()), cmp.Or(r.Tool, r.program())
	fetches := func(l config.Layer) bool { return l.Tools[r.Tool].URL != "" }
	if r.Subject() == "" || slices.ContainsFunc(layers, fetches) {
		kinds = []pdk.TargetKind{pdk.HostTarget}
	}
	isHost := target.Kind == pdk.HostTarget || target.Kind == "" && slices.Equal(kinds, []pdk.TargetKind{pdk.HostTarget})
	isOdd := func(c rune) bool { return c == '/' || c == '@' || c > unicode.MaxASCII }
	switch {
	case isHost && strings.ContainsFunc(target.Glob, isOdd):
		return "it can never match. Give the host alone, and an international name in its xn-- form."
	case isHost && r.verdict == "allow" && starInDomain().MatchString(target.Glob):
		return "that star also covers domains that anyone can register. For the hosts beneath a domain, write *.example.com."
	case r.Subject() == "":
	case kinds == nil:
		return "cchost knows no targets of " + subject + ", so the rule cannot tell its calls apart."
	case target.Kind != "" && !slices.Contains(kinds, target.Kind):
		return "it can never match, because " + subject + " acts on no " + string(target.Kind) + "."
	}
	return ""
}

// starInDomain finds one in the last two labels of a name.
var starInDomain = text.Regexp(`\*[^.]*\.[a-zA-Z]+$|[a-zA-Z][^.]*\.?\*[^.]*$`)

func (p *place) doubtAboutEffect(r newRule) string {
	set, _ := p.engine.Installed("")
	isOurs := slices.ContainsFunc(finding.IDs, func(id string) bool { return config.UnderID(id, r.program()) })
	switch {
	case r.verdict == "allow" && (r.Effect == finding.SecretSend || r.Effect == finding.Unpredictable):
		return "it can never take effect, because no rule lifts " + r.Effect + "."
	case r.Effect == "" || isOurs || set.MainName(r.program()) != "":
		return ""
	}
	if _, err := exec.LookPath(r.program()); err != nil {
		return "no checker knows " + r.program() + ", and it is not on your PATH. Check its spelling."
	}
	return ""
}

// doubtAboutCommand tries an allow rule on its own words, and on a longer command.
func (p *place) doubtAboutCommand(command string) string {
	decide := func(command string) *policy.Decision {
		return p.agents.Decide(p.env, agents.Call{Dir: p.dir, Tool: "Bash", Input: map[string]any{"command": command}})
	}
	alone := decide(command)
	if alone.Verdict != policy.Allow {
		return "it does not clear even that very command here. " + alone.Reason
	}
	longer := decide(command + " WORD")
	isUnknown := func(f *policy.Ruling) bool { return f.Kind == pdk.Unknown }
	needsExactWords := alone.Class == finding.Danger || len(alone.Parts) > 0 && slices.ContainsFunc(alone.Parts[0].Findings, isUnknown)
	if longer.Verdict != policy.Allow && needsExactWords {
		return "it clears only that very command, with no further words. " + longer.Reason
	}
	return ""
}
