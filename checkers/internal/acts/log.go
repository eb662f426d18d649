// Package acts turns what a program in some language is found to do into effects, so that all languages report alike.
package acts

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A Log collects the acts of one program. Where a method returns a bool, that says whether the effect covers all that the act may do.
type Log struct {
	// Script says that the text is a file's. Only what is surely meant then counts, and each act names its line.
	Script bool
	// Line returns the line of the act that is being recorded.
	Line func() int
	// Moved says that the program changes its folder, so that a relative path could be anywhere.
	Moved bool

	Effects []pdk.Effect
	seen    []string
}

// Add records an effect, once for each key.
func (l *Log) Add(key string, e pdk.Effect) {
	if key = string(e.Kind) + string(e.How) + " " + key; slices.Contains(l.seen, key) {
		return
	}
	if l.Script {
		e.Source = &pdk.Source{Line: l.Line()}
	}
	l.Effects, l.seen = append(l.Effects, e), append(l.seen, key)
}

func (l *Log) locate(name string) (place, bool) {
	p, ok := locate(name)
	if l.Script && strings.HasPrefix(name, pdk.Any) {
		return p, false
	}
	return p, ok && (!l.Moved || p.inHome || path.IsAbs(p.path))
}

// touch records an effect on a path. A checker is not told where the home folder is, but the shell knows.
func (l *Log) touch(name string, p place, e pdk.Effect, command string) bool {
	if p.inHome {
		quoted := "'" + strings.ReplaceAll(path.Clean(p.path), "'", `'\''`) + "'"
		l.Add(command+name, pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Shell: "sh", Script: command + " ~/" + quoted}})
		return false
	}
	e.Paths = []string{p.path}
	l.Add(name+command, e)
	return p.exact
}

// Read records that a file's contents are used.
func (l *Log) Read(name string) bool {
	if pdk.IsStdinPath(name) {
		return true
	}
	p, ok := l.locate(name)
	command := "cat"
	if p.tree != nil {
		command = "grep -r ."
	}
	return ok && l.touch(name, p, pdk.Effect{Kind: pdk.Read, Tree: p.tree, AsData: true}, command)
}

// List records a look at a file's name or size, or at the names in a folder.
func (l *Log) List(name string) bool {
	p, ok := l.locate(name)
	if p.tree != nil {
		p.tree.Include = nil
	}
	return l.Script || ok && l.touch(name, p, pdk.Effect{Kind: pdk.List, Tree: p.tree}, "ls")
}

// Write records that a file is written, or with [pdk.Create] that a folder is made.
func (l *Log) Write(name string, how pdk.WriteMode) bool {
	p, ok := l.locate(strings.ReplaceAll(name, AnyName, pdk.Any))
	command := "tee"
	if how == pdk.Create {
		command = "mkdir -p"
	}
	if how == pdk.Create && strings.Contains(name, "..") { // each folder on the way is made too
		p.exact = false
	}
	return ok && p.tree == nil && l.touch(name, p, pdk.Effect{Kind: pdk.Write, How: how}, command)
}

// Transfer records a copy, a move or a link.
func (l *Log) Transfer(from, to string, how pdk.WriteMode) {
	source, knowsSource := l.locate(from)
	target, knowsTarget := l.locate(to)
	if how == pdk.Copy && !l.Script {
		l.Read(from)
	}
	if !knowsSource || !knowsTarget || !source.isPlain() || !target.isPlain() {
		l.Write(to, "")
		return
	}
	l.Add(from+" "+to, pdk.Effect{Kind: pdk.Write, How: how, From: []string{source.path}, Paths: []string{target.path}})
}

func (p place) isPlain() bool { return p.exact && !p.inHome && p.tree == nil }

// Delete records that a file, or a whole tree, is removed.
func (l *Log) Delete(name string, tree bool) {
	p, ok := l.locate(name)
	effect, command := pdk.Effect{Kind: pdk.Delete, Tree: p.tree}, "rm"
	if tree {
		effect.Tree, command = &pdk.Filter{}, "rm -r"
	}
	if p.tree != nil { // a test of the name or the age usually picks among those listed
		p.tree.Partial, effect.Tree, command = true, p.tree, "rm"
	}
	switch {
	case ok && p.exact && (p.tree == nil || !l.Script):
		l.touch(name, p, effect, command)
	case !l.Script:
		l.touch(pdk.Any, place{path: pdk.Any}, effect, command)
	}
}

// asWords makes plain words of what is not known in a command. That is what most programs put there.
var asWords = strings.NewReplacer(pdk.Any, pdk.Token, AnyName, pdk.Token, AnyDepth, pdk.Token, Here, ".", Home, "~")

// Shell records that shell text is run in a folder, if the text's start is known.
func (l *Log) Shell(script, dir string) {
	l.run(script, pdk.Command{Shell: "sh", Script: asWords.Replace(script)}, dir)
}

// Run records that a program is run in a folder, if its name is known.
func (l *Log) Run(args []string, dir string) {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = asWords.Replace(arg)
	}
	if len(args) > 0 && Known(args[0]) {
		l.run(strings.Join(args, " "), pdk.Command{Args: words}, dir)
	}
}

func (l *Log) run(line string, command pdk.Command, dir string) {
	program, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	if program == "" || !Known(program) {
		return
	}
	if p, ok := l.locate(dir); ok && p.isPlain() && path.Clean(p.path) != "." {
		command.Dir = p.path
	}
	l.Add(line+" "+dir, pdk.Effect{Kind: pdk.Run, Command: &command})
}

// Request records a request to a server, which either only gets a page or sends something.
func (l *Log) Request(address string, sends bool) {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(strings.ReplaceAll(rest, "/", ":"), ":")
	isElsewhere := Known(host) && host != "" && !is.OneOf(host, "localhost 127.0.0.1 0.0.0.0 [")
	switch address = strings.ReplaceAll(address, AnyName, pdk.Any); {
	case sends && (isElsewhere || !l.Script):
		l.Add(address, pdk.Effect{Kind: pdk.Send, Danger: pdk.Medium, Data: []string{address}})
	case !l.Script:
		l.Add(address, pdk.Effect{Kind: pdk.Fetch, Data: []string{address}})
	}
}

// Query records text that is given to what looks like a database, if it starts like SQL that destroys.
func (l *Log) Query(statements string) {
	for statement := range strings.SplitSeq(strings.ToUpper(statements), ";") {
		words := strings.Fields(statement)
		if len(words) < 2 || l.Script && slices.Contains(words, "WHERE") { // that is a program's everyday work
			continue
		}
		if words[0] == "TRUNCATE" || is.OneOf(words[0]+"_"+words[1], "DROP_TABLE DROP_DATABASE DROP_SCHEMA DELETE_FROM") {
			l.Add(statements, pdk.Effect{
				Kind: pdk.Service, Danger: pdk.Medium, Phrase: "deletes from a database",
				Code: &pdk.Code{Language: "sql", Dialect: "postgres", Options: []string{"hosted"}, Text: asWords.Replace(statements), OnlyTightens: true},
			})
		}
	}
}

// Reveal records that a variable's value is printed, stored or sent. [pdk.Any] stands for the whole environment.
func (l *Log) Reveal(variable string) {
	secret := pdk.Effect{Kind: pdk.Secret, Danger: pdk.High, Phrase: "reveals the variable " + variable}
	switch {
	case !Known(variable):
		secret.Phrase = "reveals the whole environment, with any credentials in it"
		l.Add(pdk.Any, secret)
	case pdk.SecretName(variable):
		l.Add(variable, secret)
	case !l.Script && !pdk.PublicName(variable):
		l.Add(variable, pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "prints the variable " + variable + ", which may hold a credential"})
	}
}

// OverLimit is for inline code that is too large to be read to its end.
var OverLimit = pdk.Effect{Kind: pdk.Exec, Approval: true, Phrase: "runs code that is too large or too intricate to be checked"}
