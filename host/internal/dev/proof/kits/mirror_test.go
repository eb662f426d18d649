package kits

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/sandbox"
	"cchost/pdk"
)

const mirrorSpec = `format = 1
[program.mirror]
source = "a test"
stdin = true
flag."-C=" = { value = "dir" }
verbs."a b" = { does = "compute", danger = "none", operands = "text...", flags = "-t|--tag= -v", inert = true }
`

// Each thin kit must carry every field both ways, and agree with the Go kit about holes.
func TestMirror(t *testing.T) {
	onEachKit(t, "mirror", "programs = [\"bare\"]\nlanguages = [\"echo\"]", func(t *testing.T, dir string) {
		fixture.Write(t, filepath.Join(dir, "specs/mirror.toml"), mirrorSpec)
		_, archive := build(t, dir)
		set := bundledSet(t).With("test", nil, []sandbox.Addition{{Archive: archive, Programs: []string{"mirror", "bare", "language/echo"}}})

		request, want := mirrored(archive.Programs["mirror"].Spec)
		_, got, err := set.Check(request)
		fixture.Must(t, err)
		if got, want := pdk.Marshal(got), pdk.Marshal(want); string(got) != string(want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}

		// The module's own language sends its code back, in a language that has no checker.
		code := pdk.Code{Language: "echo", Dialect: "d", Options: []string{"o"}, Args: []string{"a"}, Text: "t", OnlyTightens: true}
		echoed := code
		echoed.Language = "none"
		_, got, err = set.Check(pdk.Request{Program: "bare", Args: []string{"t"}})
		fixture.Must(t, err)
		if want := []pdk.Effect{{Kind: pdk.Exec, ID: "bare.code", Code: &code}, {Kind: pdk.Exec, ID: "bare.code.echo", Code: &echoed}}; !reflect.DeepEqual(got.Effects, want) {
			t.Errorf("carried code became %s", pdk.Marshal(got))
		}

		// With no spec behind it, a checker that says nothing has not understood.
		_, got, err = set.Check(pdk.Request{Program: "bare"})
		if fixture.Must(t, err); len(got.Effects) != 1 || got.Effects[0].Kind != pdk.Unknown || !got.ObeysNothing || !got.IgnoresStdin {
			t.Errorf("a reply without effects became %s", pdk.Marshal(got))
		}
	})
}

// mirrored returns a request, and what the spec and the modules in testdata make of it.
func mirrored(spec string) (pdk.Request, pdk.Reply) {
	hole := func(shape pdk.Shape) string { return string(rune(pdk.NewHole(shape, pdk.HolesPerShape-1))) }
	operands := []string{
		"", "é\U0001f600\U000ffffd\u2028\"\\/\x00\x1f\b\f\n\r\t<", pdk.Any + hole(pdk.AnyText), pdk.Any + "x", "x" + pdk.Any,
		pdk.Number, "\U0001f600" + hole(pdk.PlainWord), pdk.Name, hole(pdk.FilePath),
	}
	stdin := ""
	request := pdk.Request{
		Program: "mirror", Args: append([]string{"-C", "d", "a", "b", "-t1", "--tag=2", "--"}, operands...),
		Env: []pdk.Variable{{Name: "TZ", Value: "UTC"}, {Name: "LANG"}}, Stdin: &stdin,
	}
	seen := []string{"mirror.a.b.x", spec, stdin, "-C", "d", "-t|--tag", "1", "-t|--tag", "2", fmt.Sprint("true ", len(operands)), "true false 2"}
	for _, s := range operands {
		seen = append(seen, fmt.Sprintf("%v %v %v %v %s", pdk.Known(s), pdk.Within(s, pdk.PlainWord), pdk.MayBeOption(s), pdk.MayBeEmpty(s), pdk.Prefix(s)))
	}
	git := &pdk.Git{
		GitDir: "g", WorkTree: "w",
		Contents: &pdk.Contents{
			View: pdk.Patches, Revisions: []string{"r"}, Operands: []string{"o"}, Pathspecs: []string{"p"}, Staged: true, Untracked: true,
			MergeBase: true, AllRefs: true, NoWalk: true, Limit: 3, Merges: pdk.EachParent, Submodules: true, Partial: true,
		},
		Settings: &pdk.Settings{
			Keys: []string{"k"}, NamesOnly: true, Addresses: true, Remotes: []string{"r"}, Scope: pdk.GlobalScope, File: "f", Includes: true,
		},
		Push:    &pdk.Push{Words: []string{"w"}, Remote: "r", Refspecs: []string{"s"}},
		Update:  &pdk.Update{Stages: []string{"s"}, StagesNew: true, Commits: true, Moves: true, Unstores: true, Branch: "b"},
		Discard: &pdk.Discard{What: pdk.NewFiles, Names: []string{"n"}, Source: "s", Staged: true, Removes: true, Resets: true, Ignored: true},
	}
	reply := pdk.Reply{Dir: "d", Prints: &pdk.Output{Kind: pdk.RepositoryRoot}, Credentials: []string{"c"}, Equivalents: [][]string{{"a", "b"}, {"c"}}}
	reply.Effects = []pdk.Effect{
		{Kind: pdk.Compute, ID: "mirror.a.b"},
		{
			Kind: pdk.Run, ID: "mirror.a.b", Danger: pdk.Low, Approval: true, Phrase: "p", Hint: "h",
			Cause: pdk.UnknownFlag, Blame: []string{"b"}, Replay: pdk.Unsafe, Targets: []pdk.Target{{Kind: pdk.ContextTarget, Name: "n"}},
			Paths: []string{pdk.Any, pdk.Number, pdk.Token, pdk.Name, pdk.Item},
			Tree: &pdk.Filter{
				Include: []string{"i"}, Exclude: []string{"e"}, Prune: []string{"p"}, Depth: 2,
				SkipHidden: true, SkipIgnored: true, Tracked: true, Follow: true, FilesOnly: true, OnlyEmpty: true, Partial: true,
			},
			Match: []string{"m"}, MatchesOnly: true, Loopback: true, Quiet: true, AsData: true, Truncates: true, NoClobber: true, Git: git, How: pdk.Move, From: []string{"f"}, Data: seen,
			Command: &pdk.Command{
				Args: request.Args, Shell: "zsh", Script: "s", Env: request.Env, Dir: "d", Remote: true, Batch: true, Tools: "t",
				Items: &pdk.Output{
					Kind: pdk.PathList, Text: "t", Many: true, AtMostOne: true, NamesInFolders: true,
					Paths: []string{"p"}, Filter: &pdk.Filter{}, Bare: true, Split: pdk.Nul,
				},
			},
			When:   &pdk.Condition{Test: pdk.ForeignRepository, Arg: "a", Not: true},
			Source: &pdk.Source{File: "f", Line: 2}, Local: true,
		},
	}
	return request, reply
}
