package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// nested runs a command that a program starts.
func (in *interp) nested(site syntax.Node, parent *Step, command *pdk.Command, hasSiblings bool) outcome {
	outer := in.context
	defer func() { in.context = outer }()
	argLists := in.nestedArgs(site, parent, command)
	if command.Shell != "" || command.Items != nil || hasSiblings { // it may run many times, or after its parent has read
		in.stdin = &stream{texts: []string{in.opaque(site, in.stdin.texts...)}}
	}
	dir, env := joinDir(parent.Dir, command.Dir), parent.Env
	if command.Remote {
		in.remote, env, dir = true, nil, joinDir(in.opaque(cwd), command.Dir)
	}
	for _, v := range command.Env {
		env = append(slices.DeleteFunc(slices.Clone(env), func(old pdk.Variable) bool { return old.Name == v.Name }), v)
	}
	in.inSubshell(func() outcome {
		in.set(cwd, scalar(dir))
		if command.Remote {
			in.st = startIn(scalar(dir))
		}
		return in.branches(len(argLists), func(i int) outcome {
			if command.Shell == "" {
				return in.program(site, argLists[i], env)
			}
			in.nestedShell(site, command, argLists[i], env)
			return in.done()
		})
	})
	return in.done()
}

// nestedShell runs shell text in a new shell, which gets only the environment of this one.
func (in *interp) nestedShell(site syntax.Node, command *pdk.Command, args list, env []pdk.Variable) {
	entry := in.st
	child := startIn(in.get(cwd))
	// The new shell asks the system where it is, unless PWD is right.
	if dir := in.dir(); pdk.Known(dir) && !in.remote {
		child = child.with(cwd, variable{value: scalar(dir, in.Files.Resolve(dir).Path)})
	}
	for _, name := range in.names() {
		if v := in.lookup(name); isVariable(name) && name != cwd && name != "IFS" {
			// The user's environment may export any name.
			inherited := variable{value: scalar(in.firstElements(v.value)...).union(unset).union(in.initial(name).value)}
			child = child.with(name, inherited)
		}
	}
	in.st = child
	outerDialect := in.dialect
	in.dialect = zsh // it has the most variables that steer it
	if command.Shell != "zsh" {
		in.dialect = bash
	}
	for _, v := range env {
		outer := in.lookupIn(entry, v.Name) // an array is never passed on
		surely := !outer.array && (outer.surelyExported || !slices.Contains(in.firstElements(outer.value), v.Value))
		assigned := scalar(v.Value)
		if !surely {
			assigned = assigned.union(in.get(v.Name))
		}
		if v.Name == "IFS" || v.Name == "HOME" || v.Name == "SHELL" || strings.HasPrefix(v.Name, "LD_") || strings.HasPrefix(v.Name, "DYLD_") {
			in.unknown(site, "what the variable "+v.Name+" does to a shell")
		}
		in.store(site, v.Name, assigned, false)
		in.export(v.Name)
	}
	in.dialect = outerDialect
	if len(args) > 0 {
		if args[0].count == one {
			in.set(scriptName, scalar(args[0].text))
			in.set(positionals, value{args[1:]})
		} else {
			in.set(positionals, value{{{in.merged(site, addText(nil, args.texts()...)), anyNumber}}})
		}
	}
	// A checker need not say that the shell starts with -x or -e.
	in.learn(&in.strict)
	if parent := in.parent; slices.ContainsFunc(parent.Args[1:], mayTrace) {
		in.learn(&in.tracing)
	}
	in.runShell(in.parse(command.Script, true), command.Shell)
	in.st = entry
}

func mayTrace(arg string) bool {
	return arg == "xtrace" || strings.HasPrefix(arg, "-") && strings.Contains(arg, "x") && !strings.Contains(arg, " ")
}
