package main

import (
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

func (r *reader) endsStatement(i int) bool {
	return r.text(i) == ";" || r.language == ruby && r.text(i) == "\n"
}

// variable reads a use of the environment. For all of it the name is [pdk.Any].
func (r *reader) variable(i int) (name string, next int, found bool) {
	switch text := r.text(i); {
	case takesValues(text) || text == "%ENV" && r.text(i-1) != "keys":
		return pdk.Any, i + 1, true
	case !is.OneOf(text, "$ENV ENV ENV.fetch $_ENV $_SERVER getenv"):
		return "", i, false
	case i+2 < len(r.tokens) && is.OneOf(r.text(i+1), "{ [ (") && r.text(i+2) != ")":
		if key := r.tokens[i+2]; key.kind == quoted || r.language == perl && isLetter(key.text[0]) {
			return key.text, i + 4, true
		}
	}
	return pdk.Any, i + 1, true
}

// takesValues reports a chain of Ruby's methods that starts with the values of the environment.
func takesValues(word string) bool {
	methods, found := strings.CutPrefix(word, "ENV.")
	first, _, _ := strings.Cut(methods, ".")
	return found && is.OneOf(first, "to_h to_hash to_a to_json inspect map values select filter reject sort sort_by") && !strings.Contains(methods, ".keys")
}

// arguments returns at least one text for the call at the current token.
func (r *reader) arguments() (args []string) {
	i := r.at + 1
	for is.OneOf(r.text(i), "( [ *") && i < r.at+maxArguments { // a list counts as its items
		i++
	}
	for {
		arg, next := r.expression(i)
		if args = append(args, arg); r.text(next) != "," || next > r.at+maxArguments {
			return args
		}
		i = next + 1
	}
}

// expression joins the strings and variables from a token up to the end of an argument. Anything else is a hole.
func (r *reader) expression(i int) (text string, next int) {
	depth, joins, globs := 0, false, false
	for end := min(len(r.tokens), i+maxArguments); i < end && !r.endsStatement(i); i++ {
		part := ""
		name, after, isVariable := r.variable(i)
		switch t := r.tokens[i]; {
		case t.kind == quoted:
			if part = t.text; globs {
				part = strings.NewReplacer("**/", acts.AnyDepth+"/", "*", acts.AnyName).Replace(part)
			}
		case is.OneOf(r.text(i), "glob Dir.glob Dir"):
			globs = true
		case is.OneOf(r.text(i), "( [ {"):
			depth++
		case depth > 0 && is.OneOf(r.text(i), ") ] }"):
			depth--
		case depth == 0 && is.OneOf(r.text(i), ", ) ] } or and if unless for foreach do | &"):
			end = i
			i--
		case isVariable && name == "HOME":
			part, i = acts.Home, after-1
		case r.text(i) == "Dir.home":
			part = acts.Home
		case r.text(i) == "," && joins:
			part = "/"
		case is.OneOf(r.text(i), "File.expand_path File.join URI URI.parse"):
			joins = t.text == "File.join"
			if t.text == "File.expand_path" && i+2 < end && strings.HasPrefix(r.tokens[i+2].text, "~") {
				r.tokens[i+2].text = acts.Home + r.tokens[i+2].text[1:]
			}
		case r.variables[r.text(i)] != "":
			part = r.variables[t.text]
		case !is.OneOf(r.text(i), ". + \n") && !strings.HasSuffix(text, pdk.Any):
			part = pdk.Any
		}
		text += part
	}
	if text == "" || len(text) > maxText {
		return pdk.Any, i
	}
	return text, i
}
