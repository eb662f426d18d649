package pack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cchost/pdk"
)

// A specFile is a TOML file of specs. docs/checkers.md describes its keys.
type specFile struct {
	Format   int
	Programs map[string]programTable `toml:"program"`
	// IDs has further ids by program, for a file that a tool writes.
	IDs map[string]string
}

type programTable struct {
	verbTable
	Source  string
	Aliases string
	Style   pdk.Style
	Inherit bool
	Stdin   bool
	Handler bool
	Info    string
	Version string
	IDs     string
	Sets    map[string]flagTables
	Verbs   map[string]verbTable
	Rules   []ruleTable
	Target  map[pdk.TargetKind]targetTable
	// Variants holds, by alias, the verbs that differ under that name.
	Variants map[string]map[string]verbTable

	variables map[string]string
}

type targetTable struct {
	From, Unless string
	File, Key    string
	Format       pdk.Format
}

type ruleTable struct {
	verbTable
	Verbs string
	Info  string
}

type verbTable struct {
	effectKeys
	flagTables
	Like       string
	Use        string
	Order      pdk.Order
	Inert      bool
	Env        string
	Obeys      string
	Operands   string
	Implied    string
	Prints     string
	PrintsWith string `toml:"prints_with"`
}

type flagTables struct {
	Flags string
	Flag  map[string]flagTable
}

type flagTable struct {
	effectKeys
	Value    pdk.Role
	Values   string
	Instead  bool
	Operands string
	Prints   string
}

type effectKeys struct {
	Does     pdk.Kind
	Danger   pdk.Danger
	Approval bool
	Replay   pdk.Replay
	ID       string
	Says     string
	Hint     string
}

var outputs = map[string]*pdk.Output{
	"":                nil,
	"number":          {Kind: pdk.Line, Text: pdk.Number},
	"numbers":         {Kind: pdk.Line, Text: pdk.Number, Many: true},
	"token":           {Kind: pdk.Line, Text: pdk.Token},
	"tokens":          {Kind: pdk.Line, Text: pdk.Token, Many: true},
	"name":            {Kind: pdk.Line, Text: pdk.Name},
	"names":           {Kind: pdk.Line, Text: pdk.Name, Many: true},
	"input":           {Kind: pdk.Input},
	"input-lines":     {Kind: pdk.InputLines},
	"nested":          {Kind: pdk.Nested},
	"toolchain":       {Kind: pdk.Toolchain},
	"repository-root": {Kind: pdk.RepositoryRoot},
}

// obeysNothing stands in the place of a list of files.
const obeysNothing = "nothing"

var optionEntry = lazyRegexp(`^-[^|=\s]+(\|-[^|=\s]+)*(=*|\[=\])$`)

// compile returns the program's verbs by path.
func (p *programTable) compile(name string) (map[string]*pdk.VerbSpec, error) {
	if p.Source == "" {
		return nil, errors.New("source is missing: name the version whose manual the spec follows")
	}
	if !slices.Contains([]pdk.Style{"", pdk.Cobra, pdk.Words, pdk.Dashless, pdk.Raw}, p.Style) {
		return nil, fmt.Errorf("there is no style %q", p.Style)
	}
	tables := map[string]verbTable{"": p.verbTable}
	children := map[string]map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(p.Verbs)) {
		path := ""
		for word := range strings.FieldsSeq(key) {
			spellings := strings.Split(word, "|")
			child := strings.TrimSpace(path + " " + spellings[0])
			if children[path] == nil {
				children[path] = map[string]string{}
			}
			for _, spelling := range spellings {
				if other, taken := children[path][spelling]; taken && other != child {
					return nil, fmt.Errorf("verb %q: %q already means %q", key, spelling, other)
				}
				children[path][spelling] = child
			}
			path = child
		}
		if _, twice := tables[path]; twice {
			return nil, fmt.Errorf("verb %q is defined twice", key)
		}
		tables[path] = p.Verbs[key]
	}
	for path := range children {
		if _, listed := tables[path]; !listed {
			tables[path] = verbTable{} // a group needs no table of its own
		}
	}
	verbs := map[string]*pdk.VerbSpec{}
	for path, table := range tables {
		if table.Does == "" && children[path] == nil && (path != "" || p.Rules == nil) {
			return nil, fmt.Errorf("%q must declare what it does", strings.TrimSpace(name+" "+path))
		}
		verb, err := p.compileVerb(strings.Join(strings.Fields(name+" "+path), "."), path, tables)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", strings.TrimSpace(name+" "+path), err)
		}
		verb.Verbs = children[path]
		verbs[path] = verb
	}
	verbs[""].Handler = p.Handler
	for _, kind := range slices.Sorted(maps.Keys(p.Target)) {
		target, err := p.Target[kind].compile(kind)
		if err != nil {
			return nil, fmt.Errorf("target.%s: %w", kind, err)
		}
		verbs[""].Targets = append(verbs[""].Targets, target)
	}
	for i, table := range p.Rules {
		rule, err := p.compileRule(table)
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		verbs[""].Rules = append(verbs[""].Rules, rule)
	}
	return verbs, nil
}

func (t targetTable) compile(kind pdk.TargetKind) (pdk.TargetSpec, error) {
	target := pdk.TargetSpec{Kind: kind, From: strings.Fields(t.From), Unless: strings.Fields(t.Unless)}
	switch {
	case !kind.Valid():
		return target, errors.New("there is no such kind of target")
	case t.File+t.Key+string(t.Format) == "":
		return target, nil
	case t.Key == "":
		return target, errors.New("a file needs a format and a key")
	}
	target.Setting = &pdk.Question{Topic: pdk.Setting, Path: t.File, Format: t.Format, Key: strings.Split(t.Key, ".")}
	return target, target.Setting.Validate()
}

var verbPattern = lazyRegexp(`^(\*\* )?[a-z0-9_:*-]+([| ][a-z0-9_:*-]+)*$`)

func (p *programTable) compileRule(table ruleTable) (pdk.Rule, error) {
	var patterns []string
	for line := range strings.Lines(table.Verbs) {
		pattern := strings.Join(strings.Fields(line), " ")
		if pattern == "" {
			continue
		}
		rest, anyDepth := strings.CutPrefix(pattern, "** ")
		if !verbPattern().MatchString(pattern) || strings.Contains(rest, "**") {
			return pdk.Rule{}, fmt.Errorf("%q is not a pattern: write lower-case words, with | and *, after an optional **", pattern)
		}
		// `ssh list` may log in to a machine of that name.
		if anyDepth && table.Danger == pdk.None {
			return pdk.Rule{}, fmt.Errorf("%q cannot be harmless: ** also matches a command and its operands", pattern)
		}
		patterns = append(patterns, pattern)
	}
	if patterns == nil || table.Does == "" {
		return pdk.Rule{}, errors.New("it must declare its verbs, and what they do")
	}
	own := *p
	own.Info = cmp.Or(table.Info, p.Info)
	verb, err := own.compileVerb("", "rule", map[string]verbTable{"": p.verbTable, "rule": table.verbTable})
	if err != nil {
		return pdk.Rule{}, err
	}
	return pdk.Rule{Verbs: strings.Join(patterns, "\n"), Spec: *verb}, nil
}

func (p *programTable) compileVerb(id, path string, tables map[string]verbTable) (*pdk.VerbSpec, error) {
	table, words := tables[path], strings.Fields(path)
	if table.Like != "" {
		return nil, errors.New("like is not for a rule or a variant")
	}
	info := p.Info
	if path == "" {
		info += " " + p.Version
	}
	verb := &pdk.VerbSpec{
		Syntax:     pdk.Syntax{Style: p.Style, Order: p.order(table), Inherit: p.Inherit || p.Style == pdk.Cobra, Inert: table.Inert},
		Info:       strings.Fields(strings.ReplaceAll(info, "|", " ")),
		Implied:    table.Implied,
		PrintsWith: strings.Fields(table.PrintsWith),
	}
	if !slices.Contains([]pdk.Order{pdk.Anywhere, pdk.First, pdk.Either}, verb.Syntax.Order) {
		return nil, fmt.Errorf("there is no order %q", verb.Syntax.Order)
	}
	// Later layers of flags shadow earlier ones.
	layers, obeys := []flagTables{{Flags: info}}, ""
	for depth := range len(words) + 1 {
		outer := tables[strings.Join(words[:depth], " ")]
		env, err := p.expandVariables(outer.Env)
		if err != nil {
			return nil, err
		}
		verb.Env = append(verb.Env, env...)
		obeys = cmp.Or(outer.Obeys, obeys)
		if !verb.Syntax.Inherit && depth < len(words) {
			continue
		}
		for name := range strings.FieldsSeq(outer.Use) {
			set, ok := p.Sets[name]
			if !ok {
				return nil, fmt.Errorf("there is no set %q", name)
			}
			layers = append(layers, set)
		}
		layers = append(layers, outer.flagTables)
	}
	if verb.ObeysNothing = obeys == obeysNothing; !verb.ObeysNothing {
		verb.Obeys = strings.Fields(obeys)
	}
	var errs [4]error
	verb.Does, errs[0] = table.effect(id)
	verb.Operands, errs[1] = operands(table.Operands)
	verb.Prints, errs[2] = output(table.Prints)
	errs[3] = compileFlags(verb, id, layers)
	return verb, errors.Join(errs[:]...)
}

// expandVariables puts the checker's list of that name in the place of each @NAME.
func (p *programTable) expandVariables(env string) (entries []string, err error) {
	for entry := range strings.FieldsSeq(env) {
		if name, isList := strings.CutPrefix(entry, "@"); isList {
			if entry = p.variables[name]; entry == "" {
				return nil, fmt.Errorf("env: [variables] in %s has no list %q", ManifestFile, name)
			}
		}
		entries = append(entries, strings.Fields(entry)...)
	}
	return entries, nil
}

func (p *programTable) order(table verbTable) pdk.Order {
	switch {
	case table.Order != "":
		return table.Order
	case p.Order != "":
		return p.Order
	case p.Style == pdk.Words:
		return pdk.First
	case len(p.Verbs)+len(p.Rules) > 0 || p.Style == pdk.Cobra:
		return pdk.Anywhere
	}
	return pdk.Either
}

func compileFlags(verb *pdk.VerbSpec, id string, layers []flagTables) error {
	definedIn := map[string]int{}
	// visible returns a list without the spellings that a later layer defines.
	visible := func(list string, layer int) (string, error) {
		var entries []string
		for entry := range strings.FieldsSeq(list) {
			if !optionEntry().MatchString(entry) {
				return "", fmt.Errorf("%q is not an option: write -v, -o|--output= or --color[=]", entry)
			}
			names := pdk.OptionNames(entry)
			arity := entry[len(strings.Join(names, "|")):]
			var kept []string
			for _, name := range names {
				if other, defined := definedIn[name]; !defined {
					definedIn[name], kept = layer, append(kept, name)
				} else if other == layer {
					return "", fmt.Errorf("the option %s is listed twice", name)
				}
			}
			if kept != nil {
				entries = append(entries, strings.Join(kept, "|")+arity)
			}
		}
		return strings.Join(entries, " "), nil
	}
	for i, layer := range slices.Backward(layers) {
		plain, err := visible(layer.Flags, i)
		if err != nil {
			return err
		}
		verb.Flags = strings.TrimSpace(verb.Flags + " " + plain)
		for _, list := range slices.Sorted(maps.Keys(layer.Flag)) {
			flag, err := layer.Flag[list].compile(id, list)
			if err != nil {
				return fmt.Errorf("flag %q: %w", list, err)
			}
			if flag.Flags, err = visible(list, i); err != nil {
				return err
			}
			verb.Special = append(verb.Special, flag)
		}
	}
	return nil
}

func (f flagTable) compile(id, list string) (pdk.FlagSpec, error) {
	flag := pdk.FlagSpec{Value: f.Value, Instead: f.Instead}
	if f.Values != "" {
		flag.Values = strings.Fields(f.Values)
	}
	if f.Value != "" && !f.Value.Valid() {
		return flag, fmt.Errorf("there is no role %q", f.Value)
	}
	for entry := range strings.FieldsSeq(list) {
		// A forgotten "=" would hide the file that the option writes.
		if (f.Value != "" || f.Values != "") && !strings.Contains(entry, "=") {
			return flag, fmt.Errorf("%s takes no value: write %[1]s=", entry)
		}
	}
	if f.Instead && f.Does == "" {
		return flag, errors.New("instead needs does")
	}
	var errs [3]error
	flag.Does, errs[0] = f.effect(id)
	flag.Operands, errs[1] = operands(f.Operands)
	flag.Prints, errs[2] = output(f.Prints)
	return flag, errors.Join(errs[:]...)
}

func (k effectKeys) effect(id string) (*pdk.Effect, error) {
	switch {
	case k == effectKeys{}:
		return nil, nil
	case !k.Does.Valid():
		return nil, fmt.Errorf("does: there is no kind of effect %q", k.Does)
	case k.Danger == "" || !k.Danger.Valid():
		return nil, errors.New("danger must be declared as none, low, medium or high")
	case !k.Replay.Valid():
		return nil, errors.New("replay must be safe or unsafe")
	}
	effect := &pdk.Effect{Kind: k.Does, ID: id, Approval: k.Approval, Replay: k.Replay, Phrase: k.Says, Hint: k.Hint}
	if k.ID != "" {
		effect.ID += "." + k.ID
	}
	if k.Danger != pdk.None {
		effect.Danger = k.Danger
	}
	return effect, nil
}

func operands(list string) ([]pdk.Operand, error) {
	var positions []pdk.Operand
	for word := range strings.FieldsSeq(list) {
		role, repeats := strings.CutSuffix(word, "...")
		if !pdk.Role(role).Valid() {
			return nil, fmt.Errorf("operands: there is no role %q", role)
		}
		repeats = repeats || role == "command"
		if repeats && slices.ContainsFunc(positions, func(o pdk.Operand) bool { return o.Repeats }) {
			return nil, errors.New("operands: only one role can repeat")
		}
		positions = append(positions, pdk.Operand{Role: pdk.Role(role), Repeats: repeats})
	}
	return positions, nil
}

func output(name string) (*pdk.Output, error) {
	o, ok := outputs[name]
	if !ok {
		return nil, fmt.Errorf("prints: there is no kind of output %q", name)
	}
	return o, nil
}
