package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

var nothingPrinted = []string{""}

// prints returns what a program may write, besides the output of a command that it passes on.
func (in *interp) prints(site syntax.Node, step *Step, o *pdk.Output, passesOutput bool) []string {
	if in.stdout == nil || passesOutput {
		return nothingPrinted
	}
	if texts := in.plainerOutput(site, step, o); texts != nil {
		return texts
	}
	if o != nil {
		texts := in.described(site, step, o)
		if texts != nil && in.dialect == zsh && step.Args[0] == "which" {
			texts = in.withOwnWhich(texts, step.Args[1:])
		}
		if texts != nil {
			return texts
		}
	}
	return []string{in.attribute(site, step, pdk.Any)}
}

// withOwnWhich adds what zsh's own which prints for a name that is no program. It returns nil for any text.
func (in *interp) withOwnWhich(texts, args []string) []string {
	if len(args) != 1 || !isProgramName(args[0]) || len(in.functions) > 0 || IsBuiltin(args[0]) || reservedWords[args[0]] {
		return nil
	}
	return append(texts, args[0]+" not found\n")
}

// printOutcome writes what a program prints. One that only names a folder
// prints it exactly when it succeeds, which `$(git rev-parse --show-toplevel || pwd)` relies on.
func (in *interp) printOutcome(o *pdk.Output, printed []string) outcome {
	silent := in.st
	if in.stdout == nil || o == nil || o.Kind != pdk.Toolchain && o.Kind != pdk.RepositoryRoot || !strings.HasPrefix(printed[0], "/") {
		in.print(printed...)
		return in.done()
	}
	in.print(printed[0])
	result := outcome{ok: in.st}
	if in.st = silent; o.Kind == pdk.Toolchain {
		in.print(noToolchain)
		result.fail = in.st
	} else if len(printed) > 1 {
		result.fail = silent
	}
	return result
}

// noToolchain is the empty output of a toolchain that is not installed. Alone,
// it needs no alternative of its own: whoever uses a toolchain's hole allows for it.
const noToolchain = "\x00\x01"

func withoutMissingToolchains(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if text != noToolchain || len(texts) == 1 {
			kept = addText(kept, strings.ReplaceAll(text, noToolchain, ""))
		}
	}
	return kept
}

// isToolchain reports whether text is a toolchain's folder, which is empty if the toolchain is missing.
func (in *interp) isToolchain(text string) bool {
	return strings.HasPrefix(text, "/") && in.OriginOfText(text[1:]).Toolchain
}

// described includes that a program that fails prints nothing. It returns nil for any text.
func (in *interp) described(site syntax.Node, step *Step, o *pdk.Output) []string {
	end := separatorOf(o.Split)
	many := func(item string) []string {
		if pdk.MayBeEmpty(item) {
			return nil
		}
		return []string{in.printedBy(in.listOf(site, item, end), step) + end, ""}
	}
	switch o.Kind {
	case pdk.Line:
		if slices.ContainsFunc(o.Paths, func(name string) bool { return in.mayBeFolder(step.Dir, name) }) {
			return nil
		}
		line := in.attribute(site, step, o.Text)
		if o.Many {
			return many(line)
		}
		if onlyComputes(step.Effects) && line == o.Text {
			return []string{line + end} // worked out from the arguments alone, as by dirname
		}
		return []string{line + end, ""}
	case pdk.PathList:
		if o.NamesInFolders {
			if lines := in.listedLines(step.Dir, o.Paths); len(lines) > 0 {
				return many(in.oneOf(site, lines))
			}
			return nil
		}
		return many(in.treeItem(site, step.Dir, o))
	case pdk.Input:
		return addText(slices.Clone(in.remaining(site)), "")
	case pdk.InputLines:
		if in.stdin.used != unused {
			return nil
		}
		finished, unfinished := in.inputRecords(site, end, false)
		switch {
		case slices.ContainsFunc(unfinished, func(text string) bool { return text != "" }):
			return nil
		case len(finished) == 0:
			return []string{""}
		case o.AtMostOne:
			return []string{in.oneOf(site, finished) + end, ""}
		}
		return many(in.oneOf(site, finished))
	}
	if in.remote {
		return nil
	}
	return in.localFolder(site, step, o)
}

func (in *interp) localFolder(site syntax.Node, step *Step, o *pdk.Output) []string {
	switch o.Kind {
	case pdk.Toolchain:
		folder, _ := in.hole(holeKey{site, pdk.FilePath, "toolchain"}, Origin{Toolchain: true, Label: "$" + o.Text})
		return []string{"/" + folder + "\n"}
	case pdk.TempPath:
		folder := cmp.Or(o.Text, in.merged(site, in.firstElements(in.get("TMPDIR"))), "/tmp")
		name, _ := in.hole(holeKey{site, pdk.PlainWord, "temp"}, Origin{Fresh: true, Label: "tmp.XXXXXX"})
		if pdk.MayBeOption(folder) {
			return nil
		}
		created := []string{joinDir(folder, name) + "\n"}
		full := joinDir(step.Dir, folder)
		lasts := !in.mayLoseFolders() || path.Clean(full) == "/tmp" || path.Clean(full) == path.Clean(in.TmpDir)
		if !lasts || !pdk.Known(full) || unix.Access(full, unix.W_OK|unix.X_OK) != nil || !in.Files.Resolve(full).IsDir() {
			return append(created, "")
		}
		return created
	case pdk.RepositoryRoot:
		if !pdk.Known(step.Dir) {
			return nil
		}
		dir := in.Files.Resolve(step.Dir)
		root := in.Files.WorkTree(dir.Path)
		if root == "" {
			return nil // a repository may yet be made
		}
		if !dir.IsDir() || in.filesChanged || root != in.Files.WorkTree(in.Files.Resolve(in.Dir).Path) || slices.Contains(splitPath(dir.Path), ".git") {
			return []string{root + "\n", ""}
		}
		return []string{root + "\n"}
	}
	return nil
}

// attribute ties the holes that a checker made up to the step that prints them.
func (in *interp) attribute(site syntax.Node, step *Step, text string) string {
	return steps.ReplaceHoles(text, func(h pdk.Hole) string {
		if in.Origin(h) != steps.Anonymous {
			return string(rune(h))
		}
		shape := h.Shape()
		if shape >= pdk.FilePath {
			shape = pdk.AnyText
		}
		return in.printedBy(in.derive(site, shape), step)
	})
}
