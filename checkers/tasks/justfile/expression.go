package justfile

import (
	"cmp"
	"path"
	"strings"

	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// A scope is where an expression stands.
type scope struct {
	*runner
	*module
	at         pdk.Source
	parameters map[string]string
}

var escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`, "\\\n", "")

func unquote(token string) string {
	if token == "" {
		return ""
	}
	quote := token[:1]
	if triple := strings.Repeat(quote, 3); len(token) >= 6 && strings.HasPrefix(token, triple) {
		quote, token = triple, strings.Replace(token, triple+"\n", triple, 1)
	}
	text := strings.TrimSuffix(token[len(quote):], quote)
	if quote[0] == '"' {
		return escapes.Replace(text)
	}
	return text
}

func (s scope) evaluate(t tokens) string { return s.expression(&t) }

func (s scope) expression(t *tokens) (value string) {
	s.Nest(func() {
		if t.accept("if") {
			value = s.conditional(t)
			return
		}
		if t.peek() != "/" {
			value = s.operand(t.value())
		}
		switch {
		case t.accept("+"):
			value += s.expression(t)
		case t.accept("/"):
			value += "/" + s.expression(t)
		case t.accept("||"):
			value = cmp.Or(value, s.expression(t))
		case t.accept("&&"):
			if right := s.expression(t); value != "" {
				value = right
			}
		}
	})
	if !s.Spend(len(value)) {
		return ""
	}
	return value
}

func (s scope) conditional(t *tokens) string {
	left, operator, right := s.expression(t), t.next(), s.expression(t)
	then := t.value()
	t.accept("else")
	otherwise := *t
	if t.peek() == "if" {
		*t = nil
	} else {
		otherwise = t.value()
	}
	switch {
	case !pdk.Known(left+right) || operator == "=~":
		if value := s.evaluate(then); value == s.evaluate(otherwise) {
			return value
		}
		return pdk.Any
	case (left == right) == (operator == "=="):
		return s.evaluate(then)
	}
	return s.evaluate(otherwise)
}

func (s scope) operand(t tokens) string {
	switch first := t.next(); {
	case first == "":
		return ""
	case isOpening(first):
		return s.evaluate(t)
	case first[0] == '`':
		return s.Output(s.at, s.dir, unquote(first))
	case first[0] == '"' || first[0] == '\'':
		return unquote(first)
	case t.accept("("):
		return s.function(first, s.list(t))
	default:
		return s.lookUp(first)
	}
}

// list evaluates the arguments of a function or a dependency.
func (s scope) list(t tokens) (values []string) {
	for len(t) > 0 && !t.accept(")") && s.Spend(1) {
		values = append(values, s.expression(&t))
		t.accept(",")
	}
	return values
}

func (s scope) lookUp(name string) string {
	if value, isParameter := s.parameters[name]; isParameter {
		return value
	}
	v := s.variables[name]
	if v == nil {
		return pdk.Any
	}
	if v.value == nil {
		v.value = new(pdk.Any) // in case it refers to itself
		*v.value = scope{runner: s.runner, module: s.module, at: v.at}.evaluate(v.expression)
	}
	return *v.value
}

func (s scope) function(name string, args []string) string {
	given := len(args)
	args = append(args, "", "", "")
	switch strings.Replace(name, "_directory", "_dir", 1) {
	case "env", "env_var", "env_var_or_default":
		if value, isSet := s.Env[args[0]]; isSet {
			return value
		} else if given > 1 {
			return args[1]
		}
		return "${" + args[0] + "}"
	case "justfile_dir":
		return plan.Absolute(s.root.dir)
	case "source_dir":
		return plan.Absolute(path.Dir(s.at.File))
	case "invocation_dir":
		return plan.Here
	case "home_dir":
		return "${HOME}"
	case "just_executable":
		return "just"
	case "justfile":
		return plan.Absolute(s.file)
	case "require", "which":
		return args[0]
	case "quote":
		return "'" + strings.ReplaceAll(args[0], "'", `'\''`) + "'"
	case "join":
		return strings.Join(args[:given], "/")
	case "trim":
		return strings.TrimSpace(args[0])
	case "shell":
		return s.Output(s.at, s.dir, args[0])
	}
	return pdk.Any
}

// interpolate fills in each {{expression}}.
func (s scope) interpolate(text string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{")
		if b.WriteString(before); !found || !s.Spend(len(before)) {
			return b.String()
		}
		if escaped, isEscaped := strings.CutPrefix(rest, "{{"); isEscaped {
			b.WriteString("{{")
			text = escaped
			continue
		}
		var expression string
		expression, text, _ = strings.Cut(rest, "}}")
		t, _ := lex(expression)
		b.WriteString(s.evaluate(t))
	}
}
