package network

import (
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

func init() { pdk.Register(Handlers) }

func TestSplitURL(t *testing.T) {
	for url, want := range map[string][3]string{
		"HTTPS://a:b@example.com:8/c/d?e/f": {"https", "example.com", "/c/d"},
		"localhost:3000":                    {"", "localhost", ""},
		"http://localhost@example.com/":     {"http", "example.com", "/"},
		"http://example.com#@localhost/":    {"http", "example.com", ""},
		"example.com/?u=file:///a":          {"", "example.com", "/"},
		"http://[::1]/a":                    {"http", "[::1]", "/a"},
		"file:///a":                         {"file", "", "/a"},
		"file:/a":                           {"file", "", "/a"},
	} {
		if scheme, host, path := splitURL(url); [3]string{scheme, host, path} != want {
			t.Errorf("%s is %q, %q, %q", url, scheme, host, path)
		}
	}
}

func TestFormFiles(t *testing.T) {
	for field, want := range map[string][]string{
		"to=a@b":              nil,
		`f=@a,"b";type=c/d`:   {"a", "b"},
		"f=<a":                {"a"},
		"f=text; headers=@a;": {"a"},
	} {
		if got := formFiles(field); !slices.Equal(got, want) {
			t.Errorf("%s sends %q", field, got)
		}
	}
}

// A rule that allows curl.local must not reach another machine.
func TestLocalID(t *testing.T) {
	src := packtest.Read(t, "..")
	for command, want := range map[string]bool{
		"curl -s localhost:3000/a":                  true,
		"curl http://127.0.0.1:" + pdk.Number + "/": true,
		"curl -d a http://[::1]/":                   true,
		"http -I :3000":                             true,
		"curl http://localhost:" + pdk.Any + "/":    false,
		"curl localhost example.com":                false,
		"curl {example.com,a@localhost:}":           false,
		"curl gopher://localhost:6379/":             false,
		"curl -L localhost":                         false,
		"curl --socks5 example.com localhost":       false,
		"wget -O- localhost":                        false,
	} {
		effects := packtest.Check(src, command).Effects
		if got := slices.ContainsFunc(effects, func(e pdk.Effect) bool { return strings.HasSuffix(e.ID, ".local") }); got != want {
			t.Errorf("%q: local is %v", command, got)
		}
	}
}

func FuzzCheck(f *testing.F) {
	packtest.FuzzArguments(f, packtest.Read(f, ".."), strings.Fields("curl wget http socat lsof ss ssh scp sftp"), " ",
		"-F a=@b;c -T {a,b} -O http://a/b", "-ti@a:1 +D", "-o a=b host -p 1 ls", "- FILE:a,b")
}
