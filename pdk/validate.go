package pdk

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
)

var kinds = []Kind{
	Compute, List, Read, Write, Delete, Run, Task, Exec, Repository,
	Query, Inspect, Fetch, Send, Service, Secret, System, Unknown,
}

// Valid reports whether this version of the ABI has the kind.
func (k Kind) Valid() bool { return slices.Contains(kinds, k) }

// Valid reports whether this version of the ABI has the level.
func (d Danger) Valid() bool { return slices.Contains([]Danger{"", None, Low, Medium, High}, d) }

// Validate reports the first thing in a reply that the ABI does not allow.
func (r *Reply) Validate() error {
	if r.ABI < OldestABI || r.ABI > ABI {
		return errors.New("it is of ABI version " + strconv.Itoa(r.ABI) + ", not " + strconv.Itoa(ABI))
	}
	if len(r.Effects)+len(r.Questions) == 0 {
		return errors.New("it has no effects")
	}
	for i := range r.Effects {
		e := &r.Effects[i]
		if err := cmp.Or(e.validate(), e.Git.validate(), e.Code.validate()); err != nil {
			return err
		}
	}
	for _, q := range r.Questions {
		if err := q.Validate(); err != nil {
			return err
		}
	}
	return r.Prints.validate()
}

// Valid reports whether this version of the ABI has the value.
func (r Replay) Valid() bool { return r == "" || r == Safe || r == Unsafe }

// Valid reports whether this version of the ABI has the sort of target.
func (k TargetKind) Valid() bool {
	return slices.Contains([]TargetKind{BranchTarget, HostTarget, ContextTarget, ProfileTarget, DatabaseTarget}, k)
}

// Validate reports what the ABI does not allow in a question.
func (q Question) Validate() error {
	switch {
	case !slices.Contains([]Topic{FileText, Setting, Matches, CurrentBranch, Upstream, RemoteNames}, q.Topic):
		return invalid("topic", q.Topic)
	case q.Topic == Setting && !slices.Contains([]Format{JSON, TOML, YAML}, q.Format):
		return invalid("format", q.Format)
	case q.Topic == Setting && len(q.Key) == 0:
		return errors.New("a question for a setting has no key")
	case q.Path == "" && (q.Topic == FileText || q.Topic == Setting):
		return errors.New("a question about a file has no path")
	}
	return nil
}

func (c *Code) validate() error {
	switch {
	case c == nil:
		return nil
	case c.Language == "":
		return errors.New("code has no language")
	case c.FromStdin && c.IsStored():
		return errors.New("code comes both from a file and from standard input")
	}
	return nil
}

var tests = []Test{Exists, Irregular, Inherited, Mentioned, Matched, Installed, ForeignRepository, OtherRepository, Uncommitted, SharedEnvironment}

var causes = []Cause{"", UnknownVerb, UnknownFlag, UnknownValue, UnknownVariable, UnknownProgram, UnknownSyntax}

func (e *Effect) validate() error {
	for _, target := range e.Targets {
		if !target.Kind.Valid() {
			return invalid("kind of target", target.Kind)
		}
	}
	switch {
	case !slices.Contains(causes, e.Cause):
		return invalid("cause", e.Cause)
	case !e.Replay.Valid():
		return invalid("value of replay", e.Replay)
	case e.Code != nil && e.Kind == Run:
		return errors.New(`a "run" effect carries no code`)
	case !e.Kind.Valid():
		return invalid("kind", e.Kind)
	case !e.Danger.Valid():
		return invalid("danger level", e.Danger)
	case !slices.Contains([]WriteMode{"", Create, Copy, Move, Link, Attributes, Checkout}, e.How):
		return invalid("way of writing", e.How)
	case e.When != nil && !slices.Contains(tests, e.When.Test):
		return invalid("condition", e.When.Test)
	case (e.Kind == Run) != (e.Command != nil):
		return errors.New(`a command belongs in a "run" effect, and only there`)
	case e.Command == nil:
		return nil
	case !slices.Contains([]string{"", "sh", "bash", "zsh"}, e.Command.Shell):
		return invalid("shell", e.Command.Shell)
	case e.Command.Shell == "" && len(e.Command.Args) == 0:
		return errors.New("a nested command is empty")
	}
	return e.Command.Items.validate()
}

func (g *Git) validate() error {
	switch {
	case g == nil:
		return nil
	case g.Contents != nil && !slices.Contains([]View{Files, Changes, Patches, Blobs}, g.Contents.View):
		return invalid("view", g.Contents.View)
	case g.Contents != nil && !slices.Contains([]Merges{"", SkipMerges, EachParent}, g.Contents.Merges):
		return invalid("way to show merges", g.Contents.Merges)
	case g.Settings != nil && !slices.Contains([]Scope{"", LocalScope, GlobalScope, SystemScope}, g.Settings.Scope):
		return invalid("scope", g.Settings.Scope)
	case g.Discard != nil && !slices.Contains([]Discardable{Edits, PipedDiff, NewFiles, Branches, Stashes, WorkTree, IgnoredFiles, Resolutions}, g.Discard.What):
		return invalid("thing to discard", g.Discard.What)
	case g.Push != nil && len(g.Push.Words) == 0:
		return errors.New("a push has no words")
	}
	return nil
}

func (o *Output) validate() error {
	switch {
	case o == nil:
		return nil
	case !slices.Contains([]OutputKind{Line, PathList, Input, InputLines, Toolchain, TempPath, RepositoryRoot, Nested}, o.Kind):
		return invalid("kind of output", o.Kind)
	case !slices.Contains([]Separator{"", Nul, Blanks}, o.Split):
		return invalid("separator", o.Split)
	}
	return nil
}

func invalid[T ~string](what string, value T) error {
	return errors.New("there is no " + what + " " + strconv.Quote(string(value)))
}
