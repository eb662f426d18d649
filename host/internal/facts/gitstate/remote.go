package gitstate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// Addresses returns those of the remotes that fit, as git prints them: after url.*.insteadOf.
// A remote that is not configured is its own address.
func (c Config) Addresses(remotes []string) (addresses Config) {
	all := len(remotes) == 0 || slices.ContainsFunc(remotes, func(name string) bool { return !pdk.Known(name) })
	for _, s := range c {
		section, remote, name := SplitKey(s.Key)
		isAddress := section == "remote" && (name == "url" || name == "pushurl")
		if isAddress && (all || slices.Contains(remotes, remote)) {
			addresses = append(addresses, c.rewritten(s)...)
		}
	}
	for _, remote := range remotes {
		if c.all("remote."+remote+".url") == nil {
			addresses = append(addresses, c.rewritten(Setting{Key: "url", Value: remote})[1:]...)
		}
	}
	return addresses
}

// rewritten returns an address, and then what it may be rewritten to.
func (c Config) rewritten(address Setting) Config {
	forms := Config{address}
	for _, s := range c {
		section, base, name := SplitKey(s.Key)
		if section != "url" || name != "insteadof" && name != "pushinsteadof" {
			continue
		}
		if rest, ok := strings.CutPrefix(address.Value, s.Value); ok || !pdk.Known(address.Value) {
			forms = append(forms, Setting{Key: address.Key, Value: base + rest, File: s.File, Maybe: address.Maybe || s.Maybe || !ok})
		}
	}
	return forms
}

var addressParts = text.Regexp(`^(?:[\w+]+://(?:[^/]*@)?([^/:]*)(?::\d*)?|(?:[^/:]*@)?([^/:]+):)?/*(.*?)(?:\.git)?/*$`)

// placeOf returns what is the same in all addresses of a repository.
func placeOf(address string) string {
	match := addressParts().FindStringSubmatch(address)
	if match == nil {
		return address
	}
	return strings.ToLower(match[1] + match[2] + "/" + match[3])
}

// spellings returns the names and addresses by which a push could reach the same place as remote.
func (c Config) spellings(remote string) []string {
	spellings, places := []string{remote}, []string{placeOf(remote)}
	for _, s := range c.Addresses([]string{remote}) {
		places = append(places, placeOf(s.Value))
	}
	for _, s := range c.Addresses(nil) {
		if _, name, _ := SplitKey(s.Key); slices.Contains(places, placeOf(s.Value)) {
			spellings = append(spellings, name, s.Value)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(spellings)))
}

type refspec struct {
	source, target string
	force          bool
}

func parseRefspec(text string) (spec refspec) {
	text, spec.force = strings.CutPrefix(text, "+")
	spec.source = text
	if at := strings.LastIndexByte(text, ':'); at >= 0 {
		spec.source, spec.target = text[:at], text[at+1:]
	}
	return spec
}

// isOfHead reports whether it pushes the current branch under its own name. Some disks ignore letter case.
func (r refspec) isOfHead() bool {
	return r.target == "" && (strings.EqualFold(r.source, "HEAD") || r.source == "@")
}

// mapped returns the target that the refspec gives a ref.
func (r refspec) mapped(ref string) (string, bool) {
	target := cmp.Or(r.target, r.source)
	before, after, isPattern := strings.Cut(r.source, "*")
	if !isPattern {
		return target, r.source == ref
	}
	rest, starts := strings.CutPrefix(ref, before)
	middle, ends := strings.CutSuffix(rest, after)
	return strings.Replace(target, "*", middle, 1), starts && ends
}

// A Destination is a ref that a push updates.
type Destination struct {
	// Remotes are the names and addresses of the one repository.
	Remotes []string
	// Ref is a branch's or tag's short name, or another ref. It has a hole where it cannot be told.
	Ref           string
	Force, Delete bool
	// FromCurrent says that it depends on which branch is the current one.
	FromCurrent bool
	// Tag says that Ref is a tag's name, and WithTags that the settings send tags along.
	Tag, WithTags bool
	// FromRefs says that it depends on which branches there are, or on their upstreams.
	FromRefs bool
}

// Destinations returns where a push goes while branch, which may be a hole or "", is the current one.
func (r *Repository) Destinations(p *pdk.Push, branch string) (found []Destination) {
	config, err := r.config()
	if err != nil {
		found = []Destination{{Remotes: []string{cmp.Or(p.Remote, pdk.Name)}, Ref: pdk.Name}}
	}
	remotes := []string{p.Remote}
	if p.Remote == "" {
		remotes = config.defaultRemotes(branch)
	}
	for _, remote := range remotes {
		to := pusher{Repository: r, config: config, remote: remote, branch: branch}
		for _, text := range p.Refspecs {
			to.pushTyped(text)
		}
		if len(p.Refspecs) == 0 {
			to.pushDefault()
		}
		spellings := config.spellings(remote)
		for _, d := range to.found {
			d.Remotes, d.FromCurrent = spellings, d.FromCurrent || len(p.Refspecs) == 0
			d.WithTags, d.FromRefs = config.isOn("push.followtags"), to.dependsOnRefs
			found = append(found, d)
		}
	}
	return found
}

func (c Config) defaultRemotes(branch string) []string {
	remotes := c.possible("origin", "branch."+branch+".pushremote", "remote.pushdefault", "branch."+branch+".remote")
	var names []string
	for _, s := range c {
		if section, name, key := SplitKey(s.Key); section == "remote" && key == "url" {
			names = append(names, name)
		}
	}
	// A lone remote is the default, whatever its name.
	if names = slices.Compact(names); len(names) == 1 && slices.Contains(remotes, "origin") || !pdk.Known(branch) {
		remotes = append(remotes, names...)
	}
	return slices.Compact(remotes)
}

// A pusher finds the refs that a push to one remote updates.
type pusher struct {
	*Repository
	config         Config
	remote, branch string
	found          []Destination
	dependsOnRefs  bool
}

func (p *pusher) add(spec refspec, target string) {
	isTag := strings.HasPrefix(target, tags) || strings.HasPrefix(target, "tags/")
	for _, prefix := range []string{heads, tags, "heads/", "tags/"} {
		if short, ok := strings.CutPrefix(target, prefix); ok {
			target = short
			break
		}
	}
	if target != "" {
		p.found = append(p.found, Destination{Ref: target, Force: spec.force, Delete: spec.source == "", FromCurrent: spec.isOfHead(), Tag: isTag})
	}
}

func (p *pusher) modes() []string { return p.config.possible("simple", "push.default") }

func (p *pusher) pushDefault() {
	configured := p.config.all("remote." + p.remote + ".push")
	if p.config.isOn("remote." + p.remote + ".mirror") {
		configured = append(configured, "+refs/*:refs/*")
	}
	for _, text := range configured {
		p.push(parseRefspec(text))
	}
	if configured != nil {
		return
	}
	for _, mode := range p.modes() {
		switch head := (refspec{source: "HEAD"}); {
		case mode == "nothing":
		case mode == "matching":
			p.push(refspec{})
		case !isUpstreamMode(mode) || !p.pushUpstream(head, p.branch): // push.autoSetupRemote makes an upstream
			p.push(head)
		}
	}
}

func (p *pusher) pushUpstream(spec refspec, branch string) bool {
	p.dependsOnRefs = true
	merges := p.config.all("branch." + branch + ".merge")
	for _, ref := range merges {
		p.add(spec, ref)
	}
	return merges != nil
}

func (p *pusher) pushTyped(text string) {
	switch spec := parseRefspec(text); {
	case text == "": // git refuses it
	case !pdk.Within(text, pdk.RefName) && !pdk.Known(cmp.Or(spec.target, spec.source)):
		p.add(spec, pdk.Name) // it may hold a colon
	case text != spec.source || spec.isOfHead() || !p.pushMapped(spec) || len(p.modes()) > 1:
		p.push(spec)
	}
}

// pushMapped lets the settings choose the target of a ref that is merely named, as git does.
func (p *pusher) pushMapped(spec refspec) bool {
	ref, _, err := p.findRef(spec.source)
	if err != nil { // the command may make the branch
		ref = heads + strings.TrimPrefix(spec.source, heads)
	}
	for _, text := range p.config.all("remote." + p.remote + ".push") {
		configured := parseRefspec(text)
		if target, ok := configured.mapped(ref); ok && configured.target != "" {
			p.add(configured, target)
			return true
		}
	}
	branch, isBranch := strings.CutPrefix(ref, heads)
	return isBranch && slices.ContainsFunc(p.modes(), isUpstreamMode) && p.pushUpstream(spec, branch)
}

func isUpstreamMode(mode string) bool { return mode == "upstream" || mode == "tracking" }

func (p *pusher) push(spec refspec) {
	switch {
	case spec.source == "" && spec.target == "": // every branch that both sides have
		p.push(refspec{heads + "*", heads + "*", spec.force})
	case strings.Contains(spec.source, "*"):
		p.dependsOnRefs = p.dependsOnRefs || !strings.HasPrefix(spec.source, tags)
		refs, err := p.refsUnder("refs/")
		if err != nil {
			p.add(spec, pdk.Name)
		}
		for _, ref := range append(refs, heads+p.branch) {
			if target, ok := spec.mapped(ref); ok {
				p.add(spec, target)
			}
		}
	case spec.target != "":
		p.add(spec, spec.target)
	case spec.isOfHead():
		p.add(spec, p.branch)
	default:
		p.add(spec, p.standsFor(spec.source))
	}
}

// standsFor returns the ref that a symbolic one leads to, and any other name as it is.
func (p *pusher) standsFor(name string) string {
	if strings.Contains(name, "@{") {
		return pdk.Name
	}
	ref, _, err := p.findRef(name)
	if err != nil {
		return name
	}
	ref, _, _ = p.follow(ref)
	return ref
}

// RemoteNames returns the names of the configured remotes.
func (r *Repository) RemoteNames() (names []string, err error) {
	config, err := r.config()
	for _, s := range config {
		section, name, key := SplitKey(s.Key)
		if section != "remote" || key != "url" {
			continue
		}
		if s.Maybe {
			return nil, errUnknown
		}
		names = append(names, name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), err
}

// IsMissing reports whether an error says that what was looked for surely does not exist.
func IsMissing(err error) bool { return errors.Is(err, errMissing) }
