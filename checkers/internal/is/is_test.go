package is

import "testing"

func TestOneOf(t *testing.T) {
	const list = "\n print printf int\n\tend"
	for word, want := range map[string]bool{
		"print": true, "printf": true, "int": true, "end": true, "\n": true,
		"": false, " ": false, "\t": false, "rint": false, "prin": false, "print printf": false, "int\n\tend": false, "ends": false,
	} {
		if OneOf(word, list) != want {
			t.Errorf("OneOf(%q) is not %v", word, want)
		}
	}
}
