package taskfile

import (
	"cmp"
	"strings"
	"text/template/parse"

	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// A template is Go's, with values that may not be known. The empty one is false.
type template struct {
	*plan.Plan
	variables map[string]string
}

func (r *runner) render(text string, variables map[string]string) string {
	if !strings.Contains(text, "{{") || !r.Spend(10*len(text)) {
		return text
	}
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err != nil {
		return pdk.Any
	}
	return template{r.Plan, variables}.list(tree.Root)
}

func (t template) list(list *parse.ListNode) string {
	if list == nil {
		return ""
	}
	var b strings.Builder
	for i, n := range list.Nodes {
		value := t.value(n)
		// A path that starts with a variable which nothing sets is meant to come from the environment.
		if value == "" && n.Type() == parse.NodeAction && i+1 < len(list.Nodes) && strings.HasPrefix(list.Nodes[i+1].String(), "/") {
			value = pdk.Any
		}
		if t.Spend(len(value)) {
			b.WriteString(value)
		}
	}
	return b.String()
}

func (t template) value(n parse.Node) string {
	switch n := n.(type) {
	case *parse.TextNode:
		return string(n.Text)
	case *parse.StringNode:
		return n.Text
	case *parse.NumberNode:
		return n.Text
	case *parse.FieldNode:
		return t.variables[n.Ident[0]]
	case *parse.IdentifierNode:
		return function(n.Ident, nil)
	case *parse.ActionNode:
		return t.value(n.Pipe)
	case *parse.PipeNode:
		return t.pipeline(n)
	case *parse.IfNode:
		switch condition := t.pipeline(n.Pipe); {
		case condition == "":
			return t.list(n.ElseList)
		case pdk.Known(condition):
			return t.list(n.List)
		case strings.Contains(n.List.String(), "\n"): // whole commands, of which any may run
			return t.list(n.List) + t.list(n.ElseList)
		}
	}
	return pdk.Any
}

func (t template) pipeline(pipe *parse.PipeNode) string {
	var piped []string
	for _, command := range pipe.Cmds {
		name, isFunction := command.Args[0].(*parse.IdentifierNode)
		if !isFunction {
			piped = []string{t.value(command.Args[0])}
			continue
		}
		var args []string
		for _, arg := range command.Args[1:] {
			args = append(args, t.value(arg))
		}
		piped = []string{function(name.Ident, append(args, piped...))}
	}
	return strings.Join(piped, "")
}

func function(name string, args []string) string {
	truth := func(holds bool) string {
		if !pdk.Known(strings.Join(args, "")) {
			return pdk.Any
		} else if holds {
			return "true"
		}
		return ""
	}
	switch {
	case name == "exeExt":
		return ""
	case name == "or":
		return cmp.Or(args...)
	case len(args) == 2 && name == "default":
		return cmp.Or(args[1], args[0])
	case len(args) == 2 && (name == "eq" || name == "ne"):
		return truth((args[0] == args[1]) == (name == "eq"))
	case len(args) == 2 && name == "index" && args[1] == "0": // the only list that is known has one item
		return args[0]
	case len(args) == 1 && name == "not":
		return truth(args[0] == "")
	case len(args) == 1 && (name == "shellQuote" || name == "q"):
		return plan.Quote(args[0])
	}
	return pdk.Any
}
