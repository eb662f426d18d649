package link

import (
	"bytes"
	"path"
	"reflect"
	"strings"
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

func TestOnlyNamedVariablesTravel(t *testing.T) {
	t.Setenv("HOME", "/a=b")
	t.Setenv("WANTED", "yes")
	t.Setenv("TOKEN", "CANARY")
	env := Getenv("WANTED", "UNSET").With("ADDED", "old").With("ADDED", "")
	request := append(AppendHeader(nil, Hook, &env), "{\x00}"...)
	verb, sent, payload, ok := ParseRequest(request)
	if !ok || verb != Hook || string(payload) != "{\x00}" || !reflect.DeepEqual(sent, env) {
		t.Errorf("got %q, %+v, %q, %v", verb, sent, payload, ok)
	}
	if sent.Home != "/a=b" || sent.Get("WANTED") != "yes" || sent.Get("ADDED") != "" || bytes.Contains(request, []byte("CANARY")) {
		t.Errorf("it sent %q", request)
	}
}

func TestOtherRequestsAreRefused(t *testing.T) {
	header := AppendHeader(nil, Hook, new(Env{Home: "/a"}.With("NAME", "value")))
	for size := range header {
		if _, _, _, ok := ParseRequest(header[:size]); ok {
			t.Errorf("%q is taken for whole", header[:size])
		}
	}
	if _, _, _, ok := ParseRequest([]byte("hook\x00/home" + strings.Repeat("\x00", 14) + "{}")); ok {
		t.Error("an older hook's request is taken for this version's")
	}
}
