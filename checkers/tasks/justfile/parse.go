package justfile

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// A module is a justfile with its imports.
type module struct {
	dir       string
	settings  map[string]tokens
	variables map[string]*variable
	recipes   map[string]*recipe
	aliases   map[string]string
	// modules has the files in which each may be.
	modules map[string][]string
	first   string
}

type variable struct {
	at         pdk.Source
	expression tokens
	isExported bool
	value      *string
}

type recipe struct {
	at           pdk.Source
	attributes   map[string]tokens
	parameters   []parameter
	dependencies []tokens
	body         []string
}

type parameter struct {
	name                   string
	fallback               tokens
	isVariadic, isExported bool
}

// tokens are names, marks, and strings with their quotes.
type tokens []string

func (t *tokens) peek() string {
	if len(*t) == 0 {
		return ""
	}
	return (*t)[0]
}

func (t *tokens) next() string {
	token := t.peek()
	*t = (*t)[min(1, len(*t)):]
	return token
}

func (t *tokens) accept(token string) bool { return t.peek() == token && t.next() != "" }

func isOpening(token string) bool { return token == "(" || token == "[" || token == "{" }

func isClosing(token string) bool { return token == ")" || token == "]" || token == "}" }

// value takes one token, or one group, or a name with the group after it.
func (t *tokens) value() tokens {
	all := *t
	token := t.next()
	if isName(token) && t.peek() == "(" {
		token = t.next()
	}
	for depth := 0; isOpening(token) || depth > 0 && token != ""; token = t.next() {
		if isOpening(token) {
			depth++
		} else if isClosing(token) {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return all[:len(all)-len(*t)]
}

func isName(token string) bool { return token != "" && token[0] != '-' && is.MadeOf(token, "_-") }

// lex takes the tokens of one item, which ends with its line unless a bracket or a string is open.
func lex(text string) (item tokens, rest string) {
	for depth := 0; text != ""; {
		size := tokenSize(text)
		token := text[:size]
		text = text[size:]
		switch {
		case token == "\n" && depth <= 0:
			return item, text
		case token[0] == '#', token == "\\\n", strings.TrimSpace(token) == "":
			continue
		case isOpening(token):
			depth++
		case isClosing(token):
			depth--
		}
		item = append(item, token)
	}
	return item, ""
}

func tokenSize(text string) int {
	for _, quote := range []string{`"""`, "'''", "```", `"`, "'", "`"} {
		if !strings.HasPrefix(text, quote) {
			continue
		}
		for i := len(quote); i < len(text); i++ {
			if strings.HasPrefix(text[i:], quote) {
				return i + len(quote)
			} else if text[i] == '\\' && quote[0] == '"' {
				i++
			}
		}
		return len(text)
	}
	switch {
	case text[0] == '#':
		return strings.IndexByte(text+"\n", '\n')
	case is.OneOf(text[:min(2, len(text))], ":= :: == != =~ && ||"), strings.HasPrefix(text, "\\\n"):
		return 2
	}
	return max(1, len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return is.Alphanumeric(r) || r == '_' || r == '-' })))
}

func (j *runner) load(file plan.File) *module {
	m := &module{
		dir: path.Dir(file.Name), settings: map[string]tokens{}, variables: map[string]*variable{},
		recipes: map[string]*recipe{}, aliases: map[string]string{}, modules: map[string][]string{},
	}
	j.parse(m, file, true)
	return m
}

func (j *runner) parse(m *module, file plan.File, isRoot bool) {
	attributes, at := map[string]tokens{}, pdk.Source{File: file.Name, Line: 1}
	for text := file.Text; text != "" && j.Spend(1); {
		item, rest := lex(text)
		switch {
		case item == nil:
		case item[0] == "[":
			for item.next(); len(item) > 0; {
				attribute := item.value()
				attributes[attribute[0]] = attribute[1:]
			}
		case j.statement(m, item, at):
			attributes = map[string]tokens{}
		default:
			r := &recipe{at: at, attributes: attributes}
			r.body, rest = bodyAt(rest)
			m.add(r.header(item), r, isRoot)
			attributes = map[string]tokens{}
		}
		at.Line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
}

func (m *module) add(name string, r *recipe, isRoot bool) {
	isElsewhere := r.has("windows") && !r.has("unix") && !r.has("linux") && !r.has("macos")
	isOverridden := m.recipes[name] != nil && (!isRoot || r.has("macos") && !r.has("linux"))
	if isElsewhere || isOverridden {
		return
	}
	if m.recipes[name] = r; r.has("default") || isRoot && m.first == "" {
		m.first = name
	}
}

func (r *recipe) has(attribute string) bool {
	_, has := r.attributes[attribute]
	return has
}

// statement reads an item that is no recipe.
func (j *runner) statement(m *module, item tokens, at pdk.Source) (isOne bool) {
	dir := path.Dir(at.File)
	if i := slices.Index(item, ":="); i > 0 {
		switch name, expression := item[i-1], item[i+1:]; {
		case i > 1 && item[0] == "set":
			m.settings[name] = expression
		case i > 1 && item[0] == "alias":
			m.aliases[name] = strings.Join(expression, "")
		default:
			m.variables[name] = &variable{at: at, expression: expression, isExported: i > 1 && item[0] == "export"}
		}
		return true
	}
	if slices.Contains(item, ":") {
		return false
	}
	keyword := item.next()
	switch item.accept("?"); keyword {
	case "set":
		m.settings[item.peek()] = tokens{"true"}
	case "import":
		if file, _ := j.First(dir, unquote(item.peek())); file.Name != "" && j.IsNew("import", m.dir, file.Name) {
			j.Nest(func() { j.parse(m, file, false) })
		}
	case "mod":
		name := item.next()
		base := plan.Join(dir, name)
		if m.modules[name] = []string{base + ".just"}; len(item) > 0 {
			base = plan.Join(dir, unquote(item[0]))
			m.modules[name] = []string{base}
		}
		for _, file := range append([]string{"mod.just"}, fileNames...) {
			m.modules[name] = append(m.modules[name], base+"/"+file)
		}
	}
	return true
}

// header reads a recipe's first line, and returns its name.
func (r *recipe) header(item tokens) (name string) {
	item.accept("@")
	for name = item.next(); len(item) > 0 && !item.accept(":"); {
		p := parameter{isVariadic: item.accept("*") || item.accept("+"), isExported: item.accept("$"), name: item.next()}
		if item.accept("=") {
			p.fallback = item.value()
		}
		r.parameters = append(r.parameters, p)
	}
	for len(item) > 0 {
		switch item.accept("&&"); {
		case item.peek() == "(":
			r.dependencies = append(r.dependencies, item.value()[1:])
		default:
			r.dependencies = append(r.dependencies, tokens{item.path()})
		}
	}
	return name
}

// path takes a name such as module::recipe.
func (t *tokens) path() string {
	name := t.next()
	for t.accept("::") {
		name += "::" + t.next()
	}
	return name
}

// bodyAt takes the indented lines at the start of text.
func bodyAt(text string) (body []string, rest string) {
	indent := ""
	for text != "" && strings.IndexByte(" \t\n", text[0]) >= 0 {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if bare := strings.TrimLeft(line, " \t"); indent == "" && bare != "" {
			indent = line[:len(line)-len(bare)]
		}
		body = append(body, strings.TrimPrefix(line, indent))
	}
	return body, text
}
