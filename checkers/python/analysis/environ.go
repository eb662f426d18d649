package analysis

import (
	"cmp"
	"os"
	"slices"

	"cchost/pdk"
)

func isEnviron(v value) bool {
	return !slices.ContainsFunc(v, func(x atom) bool { return x.sort != environSort })
}

// getenv returns the values of the variables that are named.
func (a *analyzer) getenv(names value) value {
	return a.each(names, func(x atom) value {
		switch name := a.spelling(x); {
		case name == "HOME":
			return text(homeFolder)
		case !pdk.Known(name):
			return value{{sort: secretSort}}
		case pdk.SecretName(name):
			return value{{sort: secretSort, text: name}}
		case !slices.Contains(a.variables, name):
			a.variables = append(a.variables, name)
		}
		return data
	})
}

func (a *analyzer) getenvOr(c *call) value {
	return a.join(a.getenv(c.first()), c.arg("default", none))
}

func (a *analyzer) environMethod(method string, c *call) value {
	switch {
	case method == "get" && c.fits("key default"):
		return a.getenvOr(c)
	case method == "copy", method == "keys": // printed, the view of the keys shows the values too
		return value{{sort: environSort}}
	}
	a.unproved("os.environ." + method)
	c.forAll(a.escape)
	switch method {
	case "get", "pop", "setdefault", "__getitem__":
		return a.getenv(c.atOr(0, data))
	case "update", "clear":
		return none
	}
	a.reveal(atom{sort: environSort})
	return data
}

// expandVariables is os.path.expandvars.
func (a *analyzer) expandVariables(s string) string {
	return os.Expand(s, func(name string) string { return a.spellings(a.getenv(text(name)))[0] })
}

// reveal is for the environment, or a secret of it, that goes where it is not followed. A script may use them, but not print them.
func (a *analyzer) reveal(x atom) {
	if !a.isScript || a.isPrinting {
		a.log.Reveal(cmp.Or(x.text, pdk.Any))
	}
}
