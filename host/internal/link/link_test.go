package link

import (
	"path"
	"testing"
)

func TestSocketPath(t *testing.T) {
	for runtimeDir, want := range map[string]string{
		"/tmp":       "/tmp/cchost",
		"":           SharedSocketDir(),
		".":          SharedSocketDir(),
		"/not/there": SharedSocketDir(),
	} {
		if got := path.Dir(SocketPath(Env{RuntimeDir: runtimeDir}, "/bin")); got != want {
			t.Errorf("%q: got %s, want %s", runtimeDir, got, want)
		}
	}
	one := SocketPath(Env{Home: "/a"}, "/bin")
	if one == SocketPath(Env{Home: "/b"}, "/bin") || one == SocketPath(Env{Home: "/a"}, "/opt") {
		t.Error("two homes, or two installations, share a server")
	}
}
