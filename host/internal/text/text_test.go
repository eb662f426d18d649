package text

import "testing"

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("a\x1b[2J\r\n\u009b\u202e\xffé"), `a\x1b[2J\r\n\u009b\u202e` + "\ufffdé"},
		{PrintableJSON("\"\x7f\u009b\U000e0041é\""), `"\u007f\u009b\udb40\udc41é"`},
		{Clip("aéb", 2), "a…"},
		{Clip("aéb", 4), "aéb"},
		{Nearest("Git.Puhs", []string{"git.fetch", "git.push", "git.stash"}), "git.push"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
