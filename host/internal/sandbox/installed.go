package sandbox

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"cchost/host/internal/facts/disk"
	"cchost/pdk/pack"
)

// An Addition is an installed package, and the programs that were granted to it.
type Addition struct {
	Name     string
	Archive  *pack.Archive
	Programs []string
	// Open stands in for Archive. It is called when one of the programs is used, and again if
	// a file that it read has changed. After an error the programs fail.
	Open func(disk.Reader) (*pack.Archive, error)
}

// An opened addition has those of its programs that its package claims.
type opened struct {
	checker  *Checker
	programs map[string]*program
}

// With returns the set without the removed checkers, and with the additions in
// charge of their programs. These get instances of their own, for one project:
// what a stranger's module learns in one must not reach another.
func (s *Set) With(project string, removed []string, additions []Addition) *Set {
	if len(removed)+len(additions) == 0 {
		return s
	}
	derived := *s
	isRemoved := func(c *Checker) bool { return slices.Contains(removed, c.Name) }
	derived.checkers, derived.programs = slices.DeleteFunc(slices.Clone(s.checkers), isRemoved), maps.Clone(s.programs)
	maps.DeleteFunc(derived.programs, func(_ string, p *program) bool { return isRemoved(p.checker) })
	derived.added, derived.granted = slices.Clone(s.added), map[string]func() opened{}
	maps.Copy(derived.granted, s.granted)
	for _, a := range additions {
		cache := disk.NewCache[string, opened](1)
		open := func() opened { return cache.Get("", func(read disk.Reader) opened { return s.open(a, read, project) }) }
		derived.added = append(derived.added, open)
		for _, command := range a.Programs {
			derived.granted[command] = open
		}
	}
	return &derived
}

func (s *Set) open(a Addition, read disk.Reader, project string) opened {
	c, archive := &Checker{Installed: true, module: s.module("", nil, false, project)}, a.Archive
	if a.Open != nil {
		archive, c.Err = a.Open(read)
	}
	if c.Err != nil {
		archive = &pack.Archive{Package: pack.Package{Manifest: pack.Manifest{Name: a.Name}}}
	} else if archive.Module != "" {
		c.module = s.module(archive.Module, archive.Files, false, project)
		runtime.AddCleanup(c, (*module).close, c.module)
	} else if s.stock != nil {
		c.module = s.stock
	}
	c.Package = archive.Package
	programs := map[string]*program{}
	for _, command := range a.Programs {
		if p, claimed := c.Programs[command]; claimed {
			programs[command] = newProgram(p, c, archive.Files)
		} else if c.Err != nil {
			programs[command] = newProgram(pack.Program{Name: command, IDs: []string{"*"}}, c, nil)
		}
	}
	return opened{c, programs}
}

// program returns nil for a command that has no checker.
func (s *Set) program(command string) *program {
	if s.missing != nil {
		return newProgram(pack.Program{Name: command, IDs: []string{"*"}}, s.missing, nil)
	}
	if open := s.granted[command]; open != nil {
		return cmp.Or(open().programs[command], s.programs[command])
	}
	return s.programs[command]
}

// Try loads a package that is not installed yet, and makes one call to it.
func (s *Set) Try(a *pack.Archive) error {
	command := slices.Min(slices.Collect(maps.Keys(a.Programs)))
	return s.With("", nil, []Addition{{Archive: a, Programs: []string{command}}}).Probe(command, nil)
}
