package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

var nothingPrinted = []string{""}

// output returns what a program may write, besides the output of a command that it passes on.
func (r *Runner) output(site syntax.Node, step *steps.Step, o *pdk.Output, passesOutput bool) []string {
	if r.Scope.Stdout == nil || passesOutput {
		return nothingPrinted
	}
	if texts := r.refinedOutput(site, step, o); texts != nil {
		return texts
	}
	if o != nil {
		texts := r.describedOutput(site, step, o)
		if texts != nil && r.Scope.IsZsh() && step.Args[0] == "which" {
			texts = r.withZshWhich(texts, step.Args[1:])
		}
		if r.State.Following && len(texts) > 1 && o.Kind != pdk.Input { // it does not fail
			texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
		}
		if texts != nil {
			return texts
		}
	}
	return []string{r.markPrinted(site, step, pdk.Any)}
}

// withZshWhich adds what zsh's own which prints for a name that is no program. It returns nil for any text.
func (r *Runner) withZshWhich(texts, args []string) []string {
	if len(args) != 1 || !IsName(args[0]) || r.Shell.MayHandle(args[0]) {
		return nil
	}
	return append(texts, args[0]+" not found\n")
}

// printOutcome writes what a program prints. One that only names a folder
// prints it exactly when it succeeds, which `$(git rev-parse --show-toplevel || pwd)` relies on.
func (r *Runner) printOutcome(o *pdk.Output, printed []string) state.Outcome {
	silent := r.State.Current
	namesFolder := o != nil && match.OneOf(o.Kind, pdk.Toolchain, pdk.RepositoryRoot)
	if r.Scope.Stdout == nil || !namesFolder || !strings.HasPrefix(printed[0], "/") {
		r.State.Print(printed...)
		return r.State.Done()
	}
	r.State.Print(printed[0])
	result := state.Outcome{OK: r.State.Current}
	if r.State.Current = silent; o.Kind == pdk.Toolchain {
		r.State.Print(noToolchain)
		result.Fail = r.State.Current
	} else if len(printed) > 1 {
		result.Fail = silent
	}
	return result
}

// noToolchain is the empty output of a toolchain that is not installed. Alone,
// it needs no alternative of its own: whoever uses a toolchain's hole allows for it.
const noToolchain = "\x00\x01"

// WithoutMissingToolchains tidies output that was captured.
func WithoutMissingToolchains(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if text != noToolchain || len(texts) == 1 {
			kept = value.AddTexts(kept, strings.ReplaceAll(text, noToolchain, ""))
		}
	}
	return kept
}

// describedOutput includes that a program that fails prints nothing. It returns nil for any text.
func (r *Runner) describedOutput(site syntax.Node, step *steps.Step, o *pdk.Output) []string {
	end := separatorOf(o.Split)
	many := func(item string) []string {
		if pdk.MayBeEmpty(item) {
			return nil
		}
		return []string{r.Holes.MarkPrinted(r.Holes.ListOf(site, item, end), step) + end, ""}
	}
	switch o.Kind {
	case pdk.Line:
		if slices.ContainsFunc(o.Paths, func(name string) bool { return r.Files.MayBeFolder(step.Dir, name) }) {
			return nil
		}
		line := r.markPrinted(site, step, o.Text)
		if o.Many {
			return many(line)
		}
		if onlyComputes(step.Effects) && line == o.Text {
			return []string{line + end} // worked out from the arguments alone, as by dirname
		}
		return []string{line + end, ""}
	case pdk.PathList:
		if o.NamesInFolders {
			if lines := r.Files.Listing(step.Dir, o.Paths); len(lines) > 0 {
				return many(r.Holes.OneOf(site, lines))
			}
			return nil
		}
		return many(r.Files.TreeItem(site, step.Dir, o))
	case pdk.Input:
		return value.AddTexts(slices.Clone(r.Input.Remaining(site)), "")
	case pdk.InputLines:
		if r.Scope.Stdin.Used != state.Unused {
			return nil
		}
		finished, unfinished := r.Input.Take(site, end, false)
		switch {
		case slices.ContainsFunc(unfinished, func(text string) bool { return text != "" }):
			return nil
		case len(finished) == 0:
			return []string{""}
		case o.AtMostOne:
			return []string{r.Holes.OneOf(site, finished) + end, ""}
		}
		return many(r.Holes.OneOf(site, finished))
	}
	if r.Scope.Remote {
		return nil
	}
	return r.localFolder(site, step, o)
}

func (r *Runner) localFolder(site syntax.Node, step *steps.Step, o *pdk.Output) []string {
	switch o.Kind {
	case pdk.Toolchain:
		folder, _ := r.Holes.At(site, pdk.FilePath, "toolchain", steps.Origin{Toolchain: true, Label: "$" + o.Text})
		return []string{"/" + folder + "\n"}
	case pdk.TempPath:
		folder := cmp.Or(o.Text, r.Holes.Merge(site, r.State.Get("TMPDIR").FirstElements()), "/tmp")
		name := r.Holes.FreshName(site)
		if pdk.MayBeOption(folder) {
			return nil
		}
		created := []string{files.Join(folder, name) + "\n"}
		full := files.Join(step.Dir, folder)
		lasts := !r.State.MayLoseFolders() || path.Clean(full) == "/tmp" || path.Clean(full) == path.Clean(r.State.Start.TmpDir)
		if !lasts || !pdk.Known(full) || !r.Files.Disk.CanCreateIn(full) {
			return append(created, "")
		}
		return created
	case pdk.RepositoryRoot:
		if !pdk.Known(step.Dir) {
			return nil
		}
		dir := r.Files.Disk.Resolve(step.Dir)
		root := r.Files.Disk.WorkTree(dir.Path)
		if root == "" {
			return nil // a repository may yet be made
		}
		mayBeGone := !dir.IsDir() || r.State.FilesChanged
		if mayBeGone || root != r.Files.Disk.WorkTree(r.Files.Disk.Resolve(r.State.Start.Dir).Path) || disk.InGitFolder(dir.Path) {
			return []string{root + "\n", ""}
		}
		return []string{root + "\n"}
	}
	return nil
}

// markPrinted ties the holes that a checker made up to the step that prints them.
func (r *Runner) markPrinted(site syntax.Node, step *steps.Step, text string) string {
	return steps.ReplaceHoles(text, func(h pdk.Hole) string {
		if r.Holes.Origin(h) != steps.Anonymous {
			return string(rune(h))
		}
		shape := h.Shape()
		if shape >= pdk.FilePath {
			shape = pdk.AnyText
		}
		return r.Holes.MarkPrinted(r.Holes.Derive(site, shape), step)
	})
}
