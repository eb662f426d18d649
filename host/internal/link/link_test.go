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

func TestPickAndHeader(t *testing.T) {
	var env Env
	env.Pick([]string{"HOMEBREW=x", "HOME", "HOME=/a=b", "HOME=/second", "USER=", "SHEL=x", "", "OPENCODE_CONFIG_DIR=/o"})
	if want := (Env{Home: "/a=b", OpenCodeConfig: "/o"}); env != want {
		t.Fatalf("got %+v, want %+v", env, want)
	}
	verb, sent, payload, ok := ParseRequest(append(AppendHeader(nil, Hook, &env), "{\x00}"...))
	if !ok || verb != Hook || sent != env || string(payload) != "{\x00}" {
		t.Errorf("got %q, %+v, %q, %v", verb, sent, payload, ok)
	}
}
