package search

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

func init() { pdk.Register(Handlers) }

func names(globs string) []string { return strings.Fields(globs) }

func TestFilters(t *testing.T) {
	src := packtest.Read(t, "..")
	for command, want := range map[string]pdk.Filter{
		"grep -rl x":                                                        {},
		"grep -Rl x --exclude-dir=a":                                        {Follow: true, Prune: names("a")},
		"grep -rl x --include=*.go --exclude=a":                             {Include: names("*.go"), Exclude: names("a")},
		"grep -rl x --exclude=a --include=*.go":                             {},
		"grep -rl x --include=*src*":                                        {},
		"grep -rl x --include=Make* .":                                      {Include: names("Make*")},
		"rg -l x":                                                           {SkipHidden: true, SkipIgnored: true},
		"rg -l x -u -d2":                                                    {SkipHidden: true, Depth: 2},
		"rg -l x -tgo":                                                      {SkipIgnored: true, Include: names("*.go")},
		"rg -l x -g src/*.{a,b}":                                            {Include: names("*.a *.b")},
		"rg -l x -uu -g !a -g !b/** -g !**/c/**":                            {Exclude: names("a"), Prune: names("a c")},
		"rg -l x -g !a -g *":                                                {},
		"fd -tf -u -e go -E a/":                                             {Include: names("*.go"), Prune: names("a")},
		"find -type f -size 1 -maxdepth 2":                                  {Depth: 2},
		"find -type f -size 1 ( -name a -o -name b )":                       {Include: names("a b")},
		"find -type f -size 1 ! -name a ! -path */b/*":                      {Exclude: names("a"), Prune: names("b")},
		"find -type f ! -path ./b/*":                                        {},
		"find -path */a -prune -o -type f -size 1 -print":                   {Exclude: names("a"), Prune: names("a")},
		"find -type d -name a -prune -o -type f -size 1 -print":             {Prune: names("a")},
		"find -name a -empty -prune -o -type f -size 1 -print":              {},
		"find -depth -type d -name a -prune -o -type f -size 1 -print":      {},
		"find -mindepth 2 -type d -name a -prune -o -type f -size 1 -print": {},
	} {
		want.FilesOnly, want.Partial = true, true
		reply := packtest.Check(src, command)
		if reply.Prints == nil {
			t.Errorf("%s: no output described: %+v", command, reply.Effects)
			continue
		}
		got := *reply.Prints.Filter
		for _, list := range []*[]string{&got.Include, &got.Exclude, &got.Prune} {
			if len(*list) == 0 {
				*list = nil
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", command, got, want)
		}
	}
}

func TestNestedCommands(t *testing.T) {
	src := packtest.Read(t, "..")
	for command, want := range map[string][]string{
		"find -exec a {} ; -exec b {} +": {"a {}", "b {}..."},
		"find -exec a + -delete ;":       {"a + -delete"},
		"find -name -exec -ok a x{} ;":   {"a x{}"},
		"fd -x a -l":                     {"a -l {}"},
		"fd -X a {} b ; -x c":            {"a {} b...", "c {}"},
		"fd -- -x a":                     nil,
	} {
		var got []string
		for _, e := range packtest.Check(src, command).Effects {
			if e.Command == nil {
				continue
			}
			text := strings.ReplaceAll(strings.Join(e.Command.Args, " "), pdk.Item, "{}")
			if e.Command.Batch {
				text += "..."
			}
			got = append(got, text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s runs %q, want %q", command, got, want)
		}
	}
}

func FuzzHandlers(f *testing.F) {
	packtest.FuzzArguments(f, packtest.Read(f, ".."), strings.Fields("find fd grep rg ag"), " ",
		"", "-L . ( -name a -o ! -path */b/* ) -prune , -exec a {} +", "-x", "-rl a --include=[ -g {a,b}{", "-x a ; -e")
}
