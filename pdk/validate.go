package pdk

import (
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
	if r.ABI != ABI {
		return errors.New("it is of ABI version " + strconv.Itoa(r.ABI) + ", not " + strconv.Itoa(ABI))
	}
	if len(r.Effects) == 0 {
		return errors.New("it has no effects")
	}
	for i := range r.Effects {
		if err := r.Effects[i].validate(); err != nil {
			return err
		}
	}
	return r.Prints.validate()
}

func (e *Effect) validate() error {
	switch {
	case !e.Kind.Valid():
		return invalid("kind", e.Kind)
	case !e.Danger.Valid():
		return invalid("danger level", e.Danger)
	case !slices.Contains([]WriteMode{"", Create, Copy, Move, Link, Attributes}, e.How):
		return invalid("way of writing", e.How)
	case e.When != nil && !slices.Contains([]Test{Exists, Inherited, Mentioned, Matched, Installed, ForeignRepository}, e.When.Test):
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
