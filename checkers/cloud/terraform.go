package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/settings"
	"cchost/pdk"
)

func terraform(c *pdk.Call) {
	switch c.Verb {
	case "output":
		terraformOutput(c)
	case "fmt":
		terraformFormat(c)
	case "apply":
		if c.Has("-destroy") {
			c.AddEquivalent(slices.Concat([]string{"terraform"}, asDestroy(c.Request.Args))...)
		}
	case "state rm": // -no-color is taken out first, and -dry-run could move up into its place
		checkTwoPasses(c)
	case "show", "state show":
		addInspect(c, "prints attributes that may hold credentials")
	}
	switch {
	case c.Does(pdk.Task) || c.Does(pdk.Service):
		terraformVariables(c)
	case !c.Does(pdk.Query):
	case c.Verb == "workspace show" || c.Verb == "modules": // these open no backend
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"."}, Quiet: true})
	default:
		// `init` notes the backend there. Without the note, none is opened.
		settings.Here(c, settings.PicksServer, ".terraform/terraform.tfstate")
	}
}

// asDestroy spells `apply -destroy` as `destroy`.
func asDestroy(args []string) []string {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.TrimLeft(arg, "-") == "destroy" })
	args[slices.Index(args, "apply")] = "destroy"
	return args
}

// terraformVariables minds that a file of variables is used, and shown no more than those that load by themselves.
// Any other file is quoted in an error.
func terraformVariables(c *pdk.Call) {
	given := slices.DeleteFunc(c.Values("-var-file"), func(name string) bool {
		return !strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
	})
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == pdk.Read && len(e.Paths) == 1 && slices.Contains(given, e.Paths[0]) {
			e.Kind = pdk.List
		}
	}
}

// terraformOutput minds that only the plain listing hides sensitive values.
func terraformOutput(c *pdk.Call) {
	switch {
	case len(c.Operands) == 0 && c.Has("-json"), slices.ContainsFunc(c.Operands, isSecretName):
		addSecret(c, "prints sensitive outputs in the clear")
	case len(c.Operands) > 0:
		addInspect(c, "prints an output even if it is sensitive")
	}
}

// terraformFormat minds that -diff shows lines, of the files with variables too, and that links are followed.
func terraformFormat(c *pdk.Call) {
	reached := &pdk.Filter{Include: []string{"*.tf", "*.tofu", "*.tfvars", "*.hcl"}, Follow: true}
	if !c.Has("-recursive") {
		reached.Depth = 1
	}
	if c.Value("-write") == "false" && c.Understood() {
		c.Drop(pdk.Write)
	} else if c.Does(pdk.Write) {
		c.Add(pdk.Effect{Kind: pdk.List, Paths: c.OperandsOr("."), Tree: reached})
		if !c.Has("-diff") {
			return
		}
	}
	c.Drop(pdk.Read)
	read := pdk.Effect{Kind: pdk.Read, Paths: c.OperandsOr("."), Tree: reached, Quiet: !c.Has("-diff"), AsData: true}
	if read.Paths[0] == "-" {
		read.Paths, read.Tree = read.Paths[1:], nil
	}
	c.Add(read)
}
