package search

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func find(c *pdk.Call) {
	s := parseFind(c)
	c.Add(pdk.Effect{Kind: pdk.List, Paths: s.roots})

	var printed selection
	// action is the expression's one action, or "several".
	var action string
	pruned := s.pruned()
	visit := func(n *node, reached selection) {
		switch n.word {
		case "-print", "-print0":
			printed = printed.or(reached)
		case "-delete":
			reached.emptyOnly = reached.emptyOnly || reached.foldersOnly // it fails on any other folder
			c.Add(pdk.Effect{Kind: pdk.Delete, ID: c.ID("delete"), Danger: pdk.Low, Paths: s.roots, Tree: s.filter(reached, pruned)})
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("write"), Danger: pdk.Low, Paths: n.values[:1]})
		case "-exec", "-execdir", "-ok", "-okdir":
			c.Add(pdk.Effect{Kind: pdk.Run, ID: c.ID("exec"), Command: findCommand(n, s.paths(reached, pruned))})
		}
		if action == "" {
			action = n.word
		} else if action != n.word {
			action = "several"
		}
	}
	matched, _ := s.expression.flow(selection{some: true}, visit)
	if action == "" {
		visit(&node{word: "-print"}, matched)
	}
	if action == "-print" || action == "-print0" {
		if c.Prints = s.paths(printed, pruned); action == "-print0" {
			c.Prints.Split = pdk.Nul
		}
	}
}

func findCommand(n *node, items *pdk.Output) *pdk.Command {
	command := &pdk.Command{Items: items, Batch: n.batch}
	for _, arg := range n.values {
		command.Args = append(command.Args, strings.ReplaceAll(arg, "{}", pdk.Item))
	}
	return command
}

func (s *findSearch) paths(reached selection, pruned []string) *pdk.Output {
	return &pdk.Output{Kind: pdk.PathList, Paths: s.roots, Filter: s.filter(reached, pruned)}
}

// filter describes the selection. It is nil if find stays at its starting points.
func (s *findSearch) filter(reached selection, pruned []string) *pdk.Filter {
	if s.maxDepth == "0" {
		return nil
	}
	return &pdk.Filter{
		Include: reached.include, Exclude: reached.exclude, FilesOnly: reached.filesOnly, Partial: reached.partial,
		// A filter leaves out a pruned folder itself, and find may not.
		Prune: slices.DeleteFunc(slices.Concat(reached.outside, pruned), reached.mayNameFolder),
		Depth: depthOf(s.maxDepth), Follow: s.follow, OnlyEmpty: reached.emptyOnly && !s.follow,
	}
}

// pruned returns globs for the folders that find is sure not to enter.
func (s *findSearch) pruned() []string {
	if s.depthFirst || !s.prunes {
		return nil
	}
	var globs []string
	for _, glob := range s.names[:min(len(s.names), maxGlobs)] {
		if yes, no := s.expression.avoidsPrune(glob); !yes && !no {
			globs = append(globs, glob)
		}
	}
	return globs
}
