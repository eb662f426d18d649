package pdk

import (
	"cmp"
	"slices"
	"strings"
)

// Target names something that the call acts on. It holds for each effect on a service,
// a host or a repository that has no targets of its own.
func (c *Call) Target(kind TargetKind, name string) {
	if target := (Target{kind, cmp.Or(name, Any)}); !slices.Contains(c.targets, target) {
		c.targets = append(c.targets, target)
	}
}

var targetedKinds = []Kind{Query, Inspect, Service, Secret, Fetch, Send, Repository, Unknown}

func lacksTargets(e Effect) bool {
	runsRemotely := e.Command != nil && e.Command.Remote
	return e.Targets == nil && (slices.Contains(targetedKinds, e.Kind) || e.Code != nil || runsRemotely)
}

// nameTargets gives the effects the targets of the spec and of the handler.
func (c *Call) nameTargets() {
	hasTakers := !c.Understood() || slices.ContainsFunc(c.Effects, lacksTargets)
	if len(c.targetSpecs)+len(c.targets) == 0 || !hasTakers {
		return
	}
	mayPickOthers := !c.Understood() || c.Does(Unknown)
	for _, spec := range c.targetSpecs {
		c.applyTarget(&spec, mayPickOthers)
	}
	if mayPickOthers {
		for _, target := range slices.Clone(c.targets) {
			c.Target(target.Kind, Any)
		}
	}
	for _, effects := range [][]Effect{c.Effects, c.doubts} {
		for i := range effects {
			if lacksTargets(effects[i]) {
				effects[i].Targets = c.targets
			}
		}
	}
}

func (c *Call) applyTarget(spec *TargetSpec, mayPickOthers bool) {
	name, isOverruled := c.firstGiven(spec.From), c.firstGiven(spec.Unless) != ""
	switch isHandlers := len(spec.From) == 0 && spec.Setting == nil; {
	case isHandlers && !mayPickOthers:
	case name == "" && spec.Setting != nil && !isOverruled:
		c.Target(spec.Kind, c.Ask(*spec.Setting).Text)
	default:
		c.Target(spec.Kind, name)
	}
	if isOverruled {
		c.Target(spec.Kind, Any)
	}
}

func (c *Call) firstGiven(sources []string) string {
	for _, source := range sources {
		if value := c.given(source); value != "" {
			return value
		}
	}
	return ""
}

// given returns the last value of an option, or the value of a variable.
func (c *Call) given(source string) string {
	if !strings.HasPrefix(source, "-") {
		value, _ := c.Getenv(source)
		return value
	}
	outer := Parsed{Flags: c.Outer}
	switch {
	case c.Has(source): // what an empty value picks differs from program to program
		return cmp.Or(c.Value(source), Any)
	case outer.Has(source):
		return cmp.Or(outer.Value(source), Any)
	}
	return ""
}

// HostOf returns the host of a URL, or [Any] unless every client finds the same one in it.
func HostOf(url string) string {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if hasScheme = hasScheme && isMadeOf(scheme, "+"); !hasScheme {
		rest = url
	}
	address, _, _ := strings.Cut(rest, "/")
	if end := strings.IndexAny(address, "?#"); end >= 0 && !strings.Contains(address[end:], "@") {
		address = address[:end]
	}
	if user, after, hasUser := strings.Cut(address, "@"); hasUser && hasScheme && isMadeOf(user, ".-_~:+") {
		address = after
	}
	host := address
	if end := strings.LastIndexByte(address, ':'); end > strings.LastIndexByte(address, ']') {
		if port := address[end+1:]; port == "" || strings.Trim(port, "0123456789") != "" {
			return Any
		}
		host = address[:end]
	}
	isBracketed := strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") && strings.Count(host, ":") > 1
	if isBracketed && isMadeOf(host[1:len(host)-1], ":.") || isMadeOf(host, ".-_") {
		return strings.ToLower(host)
	}
	return Any
}

// isMadeOf reports whether a text has only ASCII letters, digits and those signs, and is not empty.
func isMadeOf(text, signs string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		isLetter, isDigit := 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9'
		return !isLetter && !isDigit && !strings.ContainsRune(signs, r)
	})
}
