package registry

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"aead.dev/minisign"

	"cchost/pdk/pack"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func source(version string) *pack.Source {
	return must(pack.Compile(map[string][]byte{
		"checker.toml": []byte("format = 1\nname = 'x'\nversion = '" + version + "'\n"),
		"specs/x.toml": []byte("format = 1\n[program.x]\nsource = 'made up'\ndoes = 'query'\ndanger = 'none'\n"),
	}))
}

func newKey() minisign.PrivateKey {
	_, key, err := minisign.GenerateKey(rand.Reader)
	return must(key, err)
}

func signedRelease(version string, key minisign.PrivateKey, reference string) *Release {
	a := must(source(version).Archive(""))
	return SignedRelease(&a.Package, Sign(a, key), reference)
}

func indexOf(r *Release) []byte { return (&Index{Format: Format, Checkers: []*Entry{r.Entry}}).Bytes() }

// serve answers over HTTPS, with a certificate that the client believes.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server, usual := httptest.NewTLSServer(handler), web.Transport
	web.Transport = encryptedOnly{server.Client().Transport}
	t.Cleanup(func() { server.Close(); web.Transport = usual })
	return server.URL
}

func TestFetchOverHTTPS(t *testing.T) {
	const file, signature = "packages/x-1.0.0.zip", "packages/x-1.0.0.zip.minisig"
	key := newKey()
	for _, c := range []struct {
		name   string
		change func(r *Release, v *Version)
		want   string
	}{
		{"signed", func(*Release, *Version) {}, ""},
		{"specs", func(r *Release, _ *Version) { *r = *must(SpecRelease(source("1.0.0"))) }, ""},
		{"changed specs", func(r *Release, _ *Version) {
			*r = *must(SpecRelease(source("1.0.0")))
			r.Files["packages/x/1.0.0/specs/x.toml"] = []byte("not even read")
		}, "does not match the digest"},
		{"wrong digest", func(_ *Release, v *Version) { v.Digest = pack.Digest(nil) }, "does not match the digest"},
		{"changed with its digest", func(r *Release, v *Version) { r.Files[file], v.Digest = []byte("x"), pack.Digest([]byte("x")) }, "signature is not by"},
		{"another's signature", func(r *Release, _ *Version) { r.Files = signedRelease("1.0.0", newKey(), "").Files }, "signature is not by"},
		{"empty signature", func(r *Release, _ *Version) { r.Files[signature] = nil }, "not signed"},
		{"no signature", func(r *Release, _ *Version) { delete(r.Files, signature) }, "minisig: 404"},
		{"no key", func(r *Release, _ *Version) { r.Key = "" }, "needs the publisher's key"},
		{"old package as a new version", func(_ *Release, v *Version) { v.Version = "2.0.0" }, "the package is x 1.0.0"},
		{"another name", func(r *Release, _ *Version) { r.Name = "y" }, "the package is x 1.0.0"},
		{"withdrawn", func(_ *Release, v *Version) { v.Withdrawn = "it lies" }, "withdrawn: it lies"},
		{"oversized", func(r *Release, _ *Version) { r.Files[file] = make([]byte, pack.MaxSize+1) }, "larger than 32 MiB"},
		{"outside", func(_ *Release, v *Version) { v.File = "../" + file }, "inside the index"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := signedRelease("1.0.0", key, "")
			c.change(r, r.Versions[0])
			files := fstest.MapFS{IndexFile: {Data: indexOf(r)}}
			for name, data := range r.Files {
				files[name] = &fstest.MapFile{Data: data}
			}
			address := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if user, password, _ := r.BasicAuth(); user != "me" || password != "hunter2" {
					w.WriteHeader(http.StatusUnauthorized)
				} else if data, err := fs.ReadFile(files, r.URL.Path[1:]); err != nil {
					http.NotFound(w, r)
				} else {
					_, _ = w.Write(data)
				}
			})
			var client Client
			var d *Download
			x, err := client.OpenIndex(t.Context(), strings.Replace(address, "//", "//me:hunter2@", 1))
			if err == nil {
				d, err = client.Fetch(t.Context(), x.Checkers[0], x.Checkers[0].Versions[0])
			}
			if (err == nil) != (c.want == "") || err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2")) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if err == nil && d.Publisher != r.Key && d.Publisher != "index:"+address {
				t.Errorf("the publisher is %s", d.Publisher)
			}
		})
	}
}

func TestUnknownCertificateIsRefused(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := new(Client).OpenIndex(t.Context(), server.URL); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("got %v", err)
	}
}

// redirector stands in for the network, and sends each request on to plain HTTP.
type redirector struct{ schemes []string }

func (r *redirector) RoundTrip(request *http.Request) (*http.Response, error) {
	r.schemes = append(r.schemes, request.URL.Scheme)
	return &http.Response{StatusCode: http.StatusFound, Header: http.Header{"Location": {"http://example.com/"}}, Body: http.NoBody}, nil
}

func TestPlainHTTPIsRefused(t *testing.T) {
	network, usual := new(redirector), web.Transport
	web.Transport = encryptedOnly{network}
	defer func() { web.Transport = usual }()
	for _, address := range []string{"http://example.com", "http://localhost.example.com", "https://example.com"} {
		if _, err := new(Client).OpenIndex(t.Context(), address); err == nil || !strings.Contains(err.Error(), "only HTTPS") {
			t.Errorf("%s: got %v", address, err)
		}
	}
	if !slices.Equal(network.schemes, []string{"https"}) {
		t.Errorf("requests went out over %q", network.schemes)
	}
}

func TestProgressStartsAndEnds(t *testing.T) {
	for _, total := range []int64{3, -1} {
		var heard [][2]int64
		must(readAll(strings.NewReader("abc"), total, func(done, total int64) { heard = append(heard, [2]int64{done, total}) }))
		if heard[0] != [2]int64{0, total} || heard[len(heard)-1] != [2]int64{3, 3} {
			t.Errorf("got %v", heard)
		}
	}
}

func TestLatest(t *testing.T) {
	e := Entry{Versions: []*Version{{Version: "1.9.0"}, {Version: "1.10.0"}, {Version: "1.11.0", Withdrawn: "wrong"}, {Version: "2.0.0-rc.1"}}}
	if got := e.Latest().Version; got != "1.10.0" {
		t.Errorf("got %s", got)
	}
}

func FuzzParseIndex(f *testing.F) {
	f.Add(indexOf(signedRelease("1.0.0", newKey(), "")))
	f.Add(indexOf(signedRelease("1.0.0", newKey(), "registry.example.com/x:1.0.0")))
	f.Add(indexOf(must(SpecRelease(source("1.0.0")))))
	f.Add([]byte(`{"format":1,"checkers":[{"name":"x","versions":[null]},null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		x, err := ParseIndex(data, "f")
		if err != nil {
			return
		}
		for _, e := range x.Checkers {
			for _, v := range e.Versions {
				if e.Find(v.Version) != v || v.Reference == "" && !fs.ValidPath(v.File+v.Folder) || e.Key == "" && v.Folder == "" {
					t.Errorf("accepted %+v", v)
				}
			}
		}
		if again, err := ParseIndex(x.Bytes(), "f"); err != nil || !bytes.Equal(again.Bytes(), x.Bytes()) {
			t.Errorf("it does not survive being written: %v", err)
		}
	})
}
