package program

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// nested runs a command that a program starts.
func (r *Runner) nested(site syntax.Node, parent *steps.Step, command *pdk.Command, hasSiblings bool) state.Outcome {
	outer := *r.Scope
	defer func() { *r.Scope = outer }()
	argLists := r.nestedArgs(site, parent, command)
	if command.Shell != "" || command.Items != nil || hasSiblings { // it may run many times, or after its parent has read
		r.State.ShareStdin(site, r.Scope.Stdin.Texts...)
	}
	dir, env := files.Join(parent.Dir, command.Dir), parent.Env
	if command.Remote {
		r.Scope.Remote, env, dir = true, nil, files.Join(r.Holes.AnyText(state.DirKey), command.Dir)
	}
	for _, v := range command.Env {
		env = append(slices.DeleteFunc(slices.Clone(env), func(old pdk.Variable) bool { return old.Name == v.Name }), v)
	}
	r.Shell.InSubshell(func() state.Outcome {
		r.State.Set(state.DirKey, value.Scalar(dir))
		if command.Remote {
			r.State.Current = state.StartIn(value.Scalar(dir))
		}
		return r.State.Branches(len(argLists), func(i int) state.Outcome {
			if command.Shell == "" {
				return r.Run(site, argLists[i], env)
			}
			r.Shell.StartShell(site, command, argLists[i], env)
			return r.State.Done()
		})
	})
	return r.State.Done()
}

// nestedArgs returns the argument lists of a nested command, with its items filled in.
func (r *Runner) nestedArgs(site syntax.Node, parent *steps.Step, command *pdk.Command) value.Set {
	fill := func(items value.List) value.List {
		var args value.List
		for _, arg := range command.Args {
			switch {
			case arg == pdk.Item && command.Batch:
				args = append(args, items...)
			case strings.Contains(arg, pdk.Item):
				args = append(args, value.Field{Text: strings.ReplaceAll(arg, pdk.Item, r.Holes.OneOf(site, items.Texts()))})
			case !r.repeats(arg):
				args = append(args, value.Field{Text: arg})
			case len(args) == 0 || args[len(args)-1] != value.Field{Text: arg, Count: value.OneOrMore}: // a sample's three stand for any number again
				args = append(args, value.Field{Text: arg, Count: value.OneOrMore})
			}
		}
		return args
	}
	if command.Items == nil {
		return value.Set{fill(nil)}
	}
	var argLists value.Set
	for _, items := range r.items(site, parent, command.Items) {
		if len(items) == 0 {
			if command.Batch {
				argLists = argLists.Add(fill(nil))
			}
			continue
		}
		// The items may come all at once, or in batches of any size.
		few := len(items) <= value.MaxUnrolled
		if command.Batch && few && len(items) > 1 {
			argLists = argLists.Add(fill(items))
		}
		if distinct := value.AddTexts(nil, items[:min(len(items), value.MaxUnrolled)].Texts()...); !command.Batch && few && len(distinct) <= value.MaxOpenFields {
			for _, item := range distinct {
				argLists = argLists.Add(fill(value.List{{Text: item}}))
			}
			continue
		}
		count := value.OneOrMore
		if len(items) == 1 {
			count = items[0].Count
		}
		argLists = argLists.Add(fill(value.List{{Text: r.Holes.OneOf(site, items.Texts()), Count: count}}))
	}
	if len(argLists) == 0 { // it never runs, but is judged all the same
		return value.Set{fill(value.List{{Text: r.Holes.AnyText(site)}})}
	}
	return argLists
}

// items returns the lists of values that find or xargs may hand to a command.
func (r *Runner) items(site syntax.Node, parent *steps.Step, items *pdk.Output) value.Set {
	switch items.Kind {
	case pdk.PathList:
		return value.OneOrMoreOf(r.Files.TreeItem(site, parent.Dir, items))
	case pdk.Line:
		return value.OneOrMoreOf(r.markPrinted(site, parent, items.Text))
	case pdk.Input:
		var lists value.Set
		for _, text := range r.Input.Remaining(site) {
			split := r.splitItems(site, text, items.Split)
			if lists = lists.Add(split); items.Split == "" { // xargs -I drops the blanks that start a line
				split = slices.Clone(split)
				for i := range split {
					split[i].Text = strings.TrimLeft(split[i].Text, " \t")
				}
				lists = lists.Add(split)
			}
		}
		return lists
	}
	return value.AnyNumberOf(r.markPrinted(site, parent, pdk.Any))
}

func (r *Runner) splitItems(site syntax.Node, text string, how pdk.Separator) value.List {
	const quoting = `'"\`
	anything := func() value.List { return value.List{{Text: r.Holes.AnyText(site, text), Count: value.AnyNumber}} }
	records, ok := r.Input.Split(text, separatorOf(how))
	if !ok || how != pdk.Nul && strings.Contains(text, "\x00") {
		return anything()
	}
	if last := len(records) - 1; records[last].Text == "" {
		records = records[:last]
	}
	if how != pdk.Blanks {
		return records
	}
	var items value.List
	for _, record := range records {
		words := strings.FieldsFunc(record.Text, func(r rune) bool { return r == ' ' || r == '\t' })
		isPlain := !strings.ContainsAny(record.Text, quoting+"\r\v\f") && r.Files.HolesLack(record.Text, " \t"+quoting)
		if !isPlain || len(words) > 1 && record.Count != value.One {
			return anything()
		}
		for _, word := range words {
			items = append(items, value.Field{Text: word, Count: record.Count})
		}
	}
	return items
}

func separatorOf(how pdk.Separator) string {
	if how == pdk.Nul {
		return "\x00"
	}
	return "\n"
}

// guessWrapped follows a known command that stands where an unknown program would take one: after "--", or after a verb such as run.
// The program itself stays unknown, so the guess can only tighten. It keeps a rule for a wrapper from allowing all that it is given.
func (r *Runner) guessWrapped(step *steps.Step, place steps.Place) *pdk.Reply {
	at := slices.Index(step.Args, "--") + 1
	if at == 0 && len(step.Args) > 3 && runningVerb().MatchString(step.Args[1]) {
		at = 2
	}
	if at < 2 || at == len(step.Args) || step.Effects[0].Kind != pdk.Unknown {
		return noReply
	}
	args := step.Args[at:]
	if r.Checkers.Check(pdk.Request{Program: steps.ProgramName(args[0]), Args: args[1:]}, place) == nil {
		return noReply
	}
	step.Effects = append(step.Effects, pdk.Effect{Kind: pdk.Run, ID: step.Effects[0].ID, Phrase: "may run a command", Command: &pdk.Command{Args: args}})
	return &pdk.Reply{Effects: step.Effects}
}

var runningVerb = text.Regexp(`^(run|exec)$`)
