package analysis

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// module returns what require or import yields for a name.
func (in *interpreter) module(specifier string) value {
	name := strings.TrimPrefix(specifier, "node:")
	if name == "fs/promises" {
		name = "fs.promises"
	} else if name == "inspector/promises" {
		name = "inspector"
	} else if strings.ContainsAny(name, "./") || !acts.Known(name) {
		name = "module " + name
	}
	if !is.OneOf(name, listedModules) {
		in.doubt("the module " + specifier)
		in.load(specifier)
	}
	switch name {
	case "fs-extra", "graceful-fs":
		name = "fs"
	case "bun":
		name = "Bun"
	case "module zx/globals":
		name = "zx"
	}
	return native(name)
}

func (in *interpreter) require(c call) (result value) {
	for _, specifier := range c.at(0).strings() {
		if in.isDataFile(specifier) {
			in.requireJSON(specifier)
			result = union(result, data)
		} else {
			result = union(result, in.module(specifier))
		}
	}
	return result
}

// isDataFile is false for a file that is just called ".json", which has no extension to Node.
func (in *interpreter) isDataFile(specifier string) bool {
	return !in.Script && isPath(specifier) && strings.HasSuffix(specifier, ".json") && !strings.HasSuffix(specifier, "/.json")
}

// requireJSON minds that Node takes a name for code if it is a folder or a link, or if it is missing and NAME.js is not.
func (in *interpreter) requireJSON(specifier string) {
	name := strings.Replace(acts.Clean(specifier), acts.Here, ".", 1)
	if in.readFile(text(name)); !acts.Known(name) {
		in.doubt("a module that is not known")
		return
	}
	runsIf := func(test pdk.Test, arg string) {
		in.Add(string(test)+arg, pdk.Effect{Kind: pdk.Exec, Paths: []string{arg}, When: &pdk.Condition{Test: test, Arg: arg}})
	}
	runsIf(pdk.Irregular, name)
	for _, extension := range [...]string{".js", ".node", ".json"} {
		runsIf(pdk.Exists, name+extension)
	}
}

func isPath(specifier string) bool {
	root, _, _ := strings.Cut(specifier, "/")
	return specifier != "" && (root == "" || root == "." || root == ".." || root == acts.Here || root == acts.Home)
}

// load is for a module that may not be the project's: a file elsewhere, or a download.
func (in *interpreter) load(specifier string) {
	specifier = strings.Replace(strings.TrimPrefix(specifier, "file://"), acts.Here, ".", 1)
	scheme, _, hasScheme := strings.Cut(specifier, ":")
	effect := pdk.Effect{Kind: pdk.Exec, Phrase: "runs a module that may not be the project's"}
	switch {
	case in.Script || acts.Known(specifier) && (scheme == "node" || scheme == "bun"):
		return
	case isPath(specifier) && acts.Known(specifier):
		effect.Paths, effect.Phrase = []string{specifier}, ""
	case hasScheme, strings.Contains(specifier, ".."), isVague(specifier):
	case isPath(specifier) && specifier[0] == '.': // some file of a folder, which a syntax error would quote
		in.readFile(text(specifier))
		return
	case !acts.Known(specifier):
	case in.code.Dialect == "bun" && !is.OneOf(specifier, takenNames):
		// Bun downloads what it does not find.
		effect.When = &pdk.Condition{Test: pdk.Inherited, Arg: "node_modules", Not: true}
	default:
		return
	}
	in.Add(specifier, effect)
}

func (in *interpreter) importStatement(s *js.ImportStmt) {
	in.at(s.Module)
	specifier, module := unquote(s.Module[1:len(s.Module)-1]), data
	if is.MadeOf(specifier, "._-/") && pdk.Known(specifier) && in.isDataFile(specifier) { // it is a URL, in which other marks have meanings
		in.requireJSON(specifier)
	} else {
		module = in.module(specifier)
	}
	eachImported(s, func(name, member string) {
		if member == "" {
			in.bind(&js.Var{Data: []byte(name)}, module)
		} else {
			in.bind(&js.Var{Data: []byte(name)}, in.member(module, key(member)))
		}
	})
}

// resolveModule returns likely paths for require.resolve.
func (in *interpreter) resolveModule(specifiers value) value {
	return combine(specifiers.strings(), []string{"node_modules"}, func(specifier, packages string) string {
		if isPath(specifier) {
			return specifier
		}
		return join(packages, specifier)
	})
}
