package files

import "testing"

func TestSetsUserID(t *testing.T) {
	for mode, want := range map[string]bool{
		"4755": true, "06755": true, "u+s": true, "+s": true, "g+w,a=rxs": true, "u-w+s": true,
		"755": false, "2775": false, "1777": false, "g+s": false, "u-s": false, "+x": false, "": false,
	} {
		if got := setsUserID(mode); got != want {
			t.Errorf("setsUserID(%q) = %v", mode, got)
		}
	}
}
