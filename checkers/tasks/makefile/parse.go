package makefile

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// A line has its continuations in it.
type line struct {
	text string
	at   pdk.Source
}

func isContinued(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

// A parser reads one file, or one text of $(eval).
type parser struct {
	*maker
	lines []line
	// open is the rule to which a line of recipe belongs.
	open       *rule
	conditions []condition
}

// A truth is the result of a test.
type truth int

const (
	no truth = iota
	maybe
	yes
)

// A condition is an open ifeq or the like. taken is whether one of its earlier branches was.
type condition struct{ holds, taken truth }

func (m *maker) load(file plan.File) {
	if file.Name != "" {
		m.set("MAKEFILE_LIST", strings.TrimSpace(m.variables["MAKEFILE_LIST"].value+" "+file.Name))
		m.parse(file)
	}
}

func (m *maker) include(names []string) {
	for _, name := range names {
		matches := []string{plan.Relative(name)}
		if strings.ContainsAny(name, "*?[") {
			matches, _ = m.Glob(matches[0])
		}
		for _, match := range matches {
			// A compiler's lists of headers are many, and hold no command.
			if !strings.HasSuffix(match, ".d") && !strings.Contains(match, ".deps/") {
				file, isAbsent := m.First(".", match)
				if m.load(file); isAbsent {
					m.missing = append(m.missing, match)
				}
			}
		}
	}
}

// parse takes a file without a name for text that the current line yields.
func (m *maker) parse(file plan.File) {
	p, at, outer := parser{maker: m}, pdk.Source{File: file.Name, Line: 1}, m.at
	for _, text := range commandsIn(file.Text) {
		if file.Name == "" {
			at = outer
		}
		p.lines = append(p.lines, line{text, at})
		at.Line += 1 + strings.Count(text, "\n")
	}
	m.Nest(func() {
		for len(p.lines) > 0 && m.Spend(1) {
			p.line(p.next())
		}
	})
	m.at = outer
}

func (p *parser) next() (l line) {
	l, p.lines = p.lines[0], p.lines[1:]
	return l
}

// reached tells whether the current line counts.
func (p *parser) reached() truth {
	reached := yes
	for _, c := range p.conditions {
		reached = min(reached, c.holds)
	}
	return reached
}

func (p *parser) line(l line) {
	p.at = l.at
	prefix := (p.variables[".RECIPEPREFIX"].value + "\t")[:1]
	if recipe, isRecipe := strings.CutPrefix(l.text, prefix); isRecipe && p.open != nil {
		if p.reached() != no {
			p.open.recipe = append(p.open.recipe, line{strings.ReplaceAll(recipe, "\n"+prefix, "\n"), l.at})
		}
		return
	}
	whole := joined(l.text)
	text := withoutComment(whole)
	word, rest := firstWord(text)
	a, isAssignment := parseAssignment(text)
	switch {
	case word == "":
	case a.isDefine:
		a.value = p.definition()
		p.assignHere(a)
	case isAssignment:
		p.assignHere(a)
	case p.conditional(word, rest), p.reached() == no:
	default:
		p.open = nil
		p.directive(word, rest, whole)
	}
}

func (p *parser) assignHere(a assignment) {
	if p.reached() != no {
		p.open, a.isUnsure = nil, p.reached() == maybe
		p.assign(a)
	}
}

func (p *parser) directive(word, rest, whole string) {
	switch word {
	case "include", "-include", "sinclude":
		p.include(words(p.expand(rest)))
	case "export":
		for _, name := range words(p.expand(rest)) {
			p.exported[name] = true
		}
	case "undefine":
		delete(p.variables, strings.TrimSpace(p.expand(rest)))
	case "unexport", "vpath":
	default:
		p.rule(whole)
	}
}

// definition takes the lines up to endef.
func (p *parser) definition() string {
	var body []string
	for depth := 1; len(p.lines) > 0; {
		l := p.next()
		if word, _ := firstWord(withoutComment(l.text)); !strings.HasPrefix(l.text, "\t") {
			depth += count(word == "define") - count(word == "endef")
		}
		if depth == 0 {
			break
		}
		body = append(body, joined(l.text))
	}
	return strings.Join(body, "\n")
}

func (p *parser) conditional(word, rest string) (isOne bool) {
	last := len(p.conditions) - 1
	switch {
	case is.OneOf(word, "ifeq ifneq ifdef ifndef"):
		c := condition{holds: no, taken: yes}
		if p.reached() != no {
			c = condition{holds: p.test(word, rest)}
		}
		p.conditions = append(p.conditions, c)
	case word == "else" && last >= 0:
		c := &p.conditions[last]
		c.taken = max(c.taken, c.holds)
		if c.holds = yes - c.taken; rest != "" && c.holds != no {
			c.holds = min(c.holds, p.test(firstWord(rest)))
		}
	case word == "endif" && last >= 0:
		p.conditions = p.conditions[:last]
	default:
		return false
	}
	return true
}

func (p *parser) test(word, rest string) truth {
	var a, b string
	switch {
	case strings.HasSuffix(word, "def"):
		a = p.variables[strings.TrimSpace(p.expand(rest))].value
	case strings.HasPrefix(rest, "("):
		sides := append(arguments(rest[1:max(1, strings.LastIndexByte(rest, ')'))], 2), "")
		a, b = p.expand(strings.TrimRight(sides[0], " \t")), p.expand(strings.TrimLeft(sides[1], " \t"))
	case rest != "":
		first, second, _ := strings.Cut(rest[1:], rest[:1])
		a, b = p.expand(first), p.expand(strings.Trim(strings.TrimSpace(second), `"'`))
	}
	if word == "ifeq" || word == "ifndef" {
		return equal(a, b)
	}
	return yes - equal(a, b)
}

func equal(a, b string) truth {
	switch a, b = plain(a), plain(b); {
	case !pdk.Known(a + b):
		return maybe
	case a == b:
		return yes
	}
	return no
}

func (p *parser) rule(whole string) {
	head, recipe, hasRecipe := cut(whole, ";")
	if uncommented := withoutComment(head); len(uncommented) < len(head) {
		head, hasRecipe = uncommented, false
	}
	left, right, hasColon := cut(head, ":")
	if !hasColon { // as with $(eval ...), or a variable that holds the rule
		if left, right, hasColon = cut(p.expand(head), ":"); !hasColon {
			return
		}
	}
	r := &rule{at: p.at, targets: words(p.expand(strings.TrimSuffix(left, "&")))}
	right, r.doubleColon = strings.CutPrefix(right, ":")
	if a, isAssignment := parseAssignment(right); isAssignment {
		if hasRecipe {
			a.value += ";" + recipe
		}
		for _, name := range r.targets {
			p.settings = append(p.settings, setting{name, a})
		}
		return
	}
	right = p.expand(right)
	if stem, rest, isStatic := cut(right, ":"); isStatic {
		r.stem, right = strings.TrimSpace(stem), rest
	}
	normal, orderOnly, _ := strings.Cut(right, "|")
	r.prerequisites, r.orderOnly = words(normal), words(orderOnly)
	if p.open = r; hasRecipe {
		r.recipe = []line{{recipe, p.at}}
	}
	p.add(r)
}

func (m *maker) add(r *rule) {
	if slices.ContainsFunc(r.targets, func(name string) bool { return strings.Contains(name, "%") }) {
		m.patterns = append(m.patterns, r)
		return
	}
	for _, name := range r.targets {
		if name = strings.TrimPrefix(name, "./"); m.targets[name] == nil {
			m.targets[name] = &target{}
		}
		m.targets[name].rules = append(m.targets[name].rules, r)
		isSpecial := strings.HasPrefix(name, ".") && !strings.Contains(name, "/")
		if !isSpecial && m.variables[".DEFAULT_GOAL"].value == "" {
			m.set(".DEFAULT_GOAL", name)
		}
	}
}

// joined puts one blank for each continuation.
func joined(text string) string {
	parts := strings.Split(text, "\\\n")
	for i := 1; i < len(parts); i++ {
		parts[i-1], parts[i] = strings.TrimRight(parts[i-1], " \t"), strings.TrimLeft(parts[i], " \t")
	}
	return strings.Join(parts, " ")
}

func withoutComment(text string) string {
	text, _, _ = cut(text, "#")
	return text
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexAny(text, " \t"); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// cut splits text at the first of the marks that is neither escaped nor inside a reference.
func cut(text, marks string) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '$':
			i += referenceSize(text[i:]) - 1
		case strings.IndexByte(marks, text[i]) >= 0:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
