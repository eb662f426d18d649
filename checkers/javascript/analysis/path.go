package analysis

import (
	"path"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

const pathFunctions = "path.join path.resolve path.normalize path.dirname"

func (in *interpreter) callPath(name string, c call) value {
	if c.spread {
		return anyText
	}
	// Anything but a string makes these throw.
	part := func(i int) []string {
		return c.at(i).without(func(a atom) bool { return a.kind == scalarKind }).strings()
	}
	switch name {
	case "path.dirname":
		return combine(part(0), []string{""}, func(name, _ string) string { return dirname(name) })
	case "path.normalize":
		return combine(part(0), []string{""}, func(name, _ string) string { return normalize(name) })
	}
	v, step := text(""), join
	if name == "path.resolve" {
		v, step = text(acts.Here), resolve
	}
	for i := range c.list {
		in.spend(len(v) * len(c.at(i)))
		v = combine(v.strings(), part(i), step)
	}
	return combine(v.strings(), []string{""}, func(name, _ string) string { return normalize(name) })
}

func join(dir, name string) string {
	if dir == "" || name == "" {
		return dir + name
	}
	return concat(dir+"/", name)
}

func normalize(name string) string {
	clean := acts.Clean(name)
	if strings.HasSuffix(name, "/") && !strings.HasSuffix(clean, "/") {
		return clean + "/"
	}
	return clean
}

func resolve(dir, name string) string {
	switch root, _, _ := strings.Cut(name, "/"); {
	case name != "" && root == "", root == acts.Here, root == acts.Home:
		return acts.Clean(name)
	case !pdk.Within(root, pdk.PlainWord): // it may start with a slash
		return pdk.Any
	}
	return acts.Clean(join(dir, name))
}

// dirname cuts off the last name, and unlike Go's cleans nothing.
func dirname(name string) string {
	dir, base := path.Split(name)
	isName := base != "" && base != ".." && !strings.ContainsAny(base, acts.Here+acts.Home) && pdk.Within(base, pdk.PlainWord)
	switch {
	case !isName || strings.HasSuffix(dir, "//") || strings.HasSuffix(dir, acts.AnyDepth+"/"):
		return pdk.Any
	case dir == "":
		return "."
	case dir == "/":
		return dir
	}
	return dir[:len(dir)-1]
}
