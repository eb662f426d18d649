package pdk

import (
	"slices"
	"testing"
)

func TestFindingOptions(t *testing.T) {
	verb := &VerbSpec{
		Flags:   "--no-long --longer\n\t-l|--long=\r\n-x|--extra[=] -NUM",
		Special: []FlagSpec{{Flags: "--out-file= -o|--out=="}},
	}
	for range 2 { // the second time from memory
		for name, want := range map[string][]string{
			"-l": {"-l", "--long"}, "--long": {"-l", "--long"}, "--longer": {"--longer"}, "--extra": {"-x", "--extra"}, "-NUM": {"-NUM"}, "-o": {"-o", "--out"},
			"-n": nil, "--lon": nil, "-l|--long": nil, "--long=": nil, "--no-long --longer": nil, "-": nil, "": nil,
		} {
			if o := verb.option(name); (o == nil) != (want == nil) || o != nil && !slices.Equal(o.names, want) {
				t.Errorf("%q: got %v, want %q", name, o, want)
			}
		}
	}
	if o := verb.option("--out"); o.values != 2 || o.spec != &verb.Special[0] {
		t.Errorf("--out: got %+v", o)
	}
	for name, want := range map[string]string{"--e": "-x", "--out-": "--out-file", "--ou": "", "--lon": "", "--long=": "", "--z": ""} {
		if o := verb.abbreviated(name); (o == nil) != (want == "") || o != nil && o.names[0] != want {
			t.Errorf("%s abbreviates %v, want %q", name, o, want)
		}
	}
}
