package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

// author writes the folder ~/acme, and leaves the project as it is.
func (u *user) author(version string) {
	for name, text := range checkerFiles("acme", version, "acme") {
		fixture.Write(u.t, u.home+"/acme/"+name, text)
	}
}

// authorModule builds a checker with code in ~/NAME, for which every use of the program NAME is a read.
func (u *user) authorModule(name, onLargeInput string) {
	fixture.Write(u.t, u.home+"/"+name+"/checker.toml",
		fmt.Sprintf("format = 1\nname = %q\nversion = '1.0.0'\nsummary = 'Made up'\nprograms = [%[1]q]\n[module]\nfile = 'it.wasm'\n", name))
	fixture.Write(u.t, u.home+"/"+name+"/it.wasm", module(`{"abi":1,"effects":[{"kind":"query","id":"`+name+`","danger":"none"}]}`, onLargeInput))
	u.does("cchost checker build ../"+name, 0, "Built")
}

// does runs a command, which must have that status and print that text.
func (u *user) does(line string, status int, text string) result {
	u.t.Helper()
	r := u.run(line, "")
	if r.status != status || !strings.Contains(r.stdout+r.stderr, text) {
		u.t.Fatalf("%s: want status %d and %q, got %+v", line, status, text, r)
	}
	return r
}

// startRegistry returns the address of a container registry on loopback.
func startRegistry(t *testing.T, moreConfig string) string {
	program, dir := fixture.Need(t, "docker-registry"), t.TempDir()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	address := listener.Addr().String()
	fixture.Must(t, listener.Close())
	fixture.Write(t, dir+"/config.yml", fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %s/data}}\nhttp: {addr: '%s'}\n%s", dir, address, moreConfig))
	cmd := exec.Command(program, "serve", dir+"/config.yml")
	cmd.Env = fixture.Env(dir)
	fixture.Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	await(t, "the registry", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return address
}

// retag copies a manifest to another tag, as whoever runs the registry could.
func retag(t *testing.T, address, from, to string, change func(annotations, layer map[string]any)) {
	send := func(method, tag string, body []byte) []byte {
		request, err := http.NewRequest(method, "http://"+address+"/v2/team/acme/manifests/"+tag, strings.NewReader(string(body)))
		fixture.Must(t, err)
		const manifestType = "application/vnd.oci.image.manifest.v1+json"
		request.Header = http.Header{"Accept": {manifestType}, "Content-Type": {manifestType}}
		response, err := http.DefaultClient.Do(request)
		fixture.Must(t, err)
		defer response.Body.Close()
		if body, err = io.ReadAll(response.Body); err != nil || response.StatusCode >= 300 {
			t.Fatalf("%s: %v %s", response.Status, err, body)
		}
		return body
	}
	var manifest map[string]any
	fixture.Must(t, json.Unmarshal(send(http.MethodGet, from, nil), &manifest))
	change(manifest["annotations"].(map[string]any), manifest["layers"].([]any)[0].(map[string]any))
	data, _ := json.Marshal(manifest)
	send(http.MethodPut, to, data)
}

func TestRegistry(t *testing.T) {
	t.Parallel()
	address := startRegistry(t, "")
	repo, publisher, u := address+"/team/acme", newUser(t), newUser(t)
	index := publisher.home + "/index"
	publish := "cchost checker publish ../acme --to " + repo + " --index " + index
	publisher.author("1.0.0")
	if r := publisher.does(publish, 0, "Pushed"); gjson.Get(r.stdout, "versions.0.reference").Str != repo+":1.0.0" {
		t.Errorf("the entry is %s", r.stdout)
	}
	u.want("", "acme v1")
	u.does("cchost install --yes --pin "+repo, 0, "Downloading 1 KiB")
	u.want("allow", "acme v1")
	u.does("cchost update", 0, "acme is pinned")
	u.does("cchost remove acme", 0, "Removed")
	u.does("cchost install --yes", 0, "Installed acme 1.0.0")
	fixture.Must(t, os.Remove(u.home+"/project/checkers.toml"))

	publisher.author("2.0.0")
	publisher.does(publish, 0, "Pushed")
	u.does("cchost update", 0, "Replaced acme 1.0.0 with 2.0.0")
	u.want("allow", "acme v2")
	fixture.Write(t, publisher.home+"/acme/specs/acme.toml", checkerFiles("", "2", "acme")["specs/acme.toml"]+"flags = '-v'\n")
	publisher.does(publish, 2, "raise the version")

	for _, c := range []struct {
		tag    string
		change func(annotations, layer map[string]any)
		want   string
	}{
		{"latest", func(_, _ map[string]any) {}, "this is the older 1.0.0"},
		{"1.5.0", func(_, _ map[string]any) {}, "the tag 1.5.0 holds version 1.0.0"},
		{"bare", func(a, _ map[string]any) { clear(a) }, "it is not signed"},
		{"forged", func(a, _ map[string]any) { a["cchost.signature"] = "x" }, "signature is not by the key"},
		{"huge", func(_, l map[string]any) { l["size"] = 1 << 30 }, "larger than 32 MiB"},
		{"image", func(_, l map[string]any) { l["mediaType"] = "application/vnd.oci.image.layer.v1.tar" }, "not a cchost checker"},
	} {
		retag(t, address, "1.0.0", c.tag, c.change)
		u.does("cchost install --yes "+repo+":"+c.tag, 2, c.want)
	}

	// Somebody else can push there.
	u.author("3.0.0")
	u.does("cchost checker publish ../acme --to "+repo, 0, "Pushed")
	u.does("cchost update --yes", 2, "the publisher of acme has changed")
	u.want("allow", "acme v2")
	u.does("cchost install "+repo+":1.0.0", 0, "Replaced acme 2.0.0 with 1.0.0")
	u.does("cchost remove acme", 0, "Removed")
	u.does("cchost install --yes "+repo+" --index "+index, 2, "under another publisher")
	u.does("cchost install --yes acme --index "+index, 0, "Installed acme 2.0.0")
	fixture.Shell(t, publisher.home, `sed -i.old 's/"version": "1.0.0",/& "withdrawn": "it lies",/' ~/index/index.json`)
	u.does("cchost install --yes "+repo+":1.0.0 --index "+index, 2, "withdrawn: it lies")
}

func TestRegistryWithLogin(t *testing.T) {
	t.Parallel()
	passwords := t.TempDir() + "/htpasswd"
	fixture.Must(t, exec.Command(fixture.Need(t, "htpasswd"), "-Bbc", passwords, "dev", "right").Run())
	address := startRegistry(t, "auth: {htpasswd: {realm: test, path: "+passwords+"}}")
	u := newUser(t)
	login := func(password string) {
		fixture.Write(t, u.home+"/.docker/config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, address, base64.StdEncoding.EncodeToString([]byte("dev:"+password))))
	}
	u.author("1.0.0")
	for _, line := range []string{"cchost checker publish ../acme --to ", "cchost install --yes "} {
		line += address + "/team/acme"
		fixture.Must(t, os.RemoveAll(u.home+"/.docker"))
		u.does(line, 2, "docker login "+address)
		login("wrong")
		u.does(line, 2, "docker login "+address)
		login("right")
		u.does(line, 0, "1.0.0")
	}
	u.does("cchost check acme v1", 0, "")
}

func TestRealMinisign(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "minisign")
	u := newUser(t)
	u.author("1.0.0")
	const file = " -m ~/index/packages/acme-1.0.0.zip"
	key := gjson.Get(u.does("cchost checker publish ../acme --index ../index", 0, "Made your signing key").stdout, "key").Str
	fixture.Shell(t, u.home, "minisign -VH -P "+key+file+" && minisign -S -s ~/.config/cchost/publisher.key"+file)
	u.does("cchost install --yes acme --index ../index", 0, "Installed")

	fixture.Shell(t, u.home, "rm -r ~/index && minisign -GW -p ~/real.pub -s ~/real.key")
	u.does("cchost checker publish ../acme --index ../index --key ../real.key", 0, "Listed")
	fixture.Shell(t, u.home, "minisign -VH -p ~/real.pub"+file)
}

func TestKilledInstall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.author("1.0.0")
	u.does("cchost install --yes ../acme", 0, "Installed")
	data := u.home + "/.local/share/cchost/"
	// It is killed as each of its files appears.
	for _, pattern := range []string{"packages/*", "packages/*.zip", "*"} {
		count := func() int { names, _ := filepath.Glob(data + pattern); return len(names) }
		u.author("2.0.0")
		before, cmd, ended := count(), u.command("cchost install --yes ../acme"), make(chan bool, 1)
		fixture.Must(t, cmd.Start())
		go func() { ended <- cmd.Wait() == nil }()
		await(t, pattern, func() bool { return count() > before || len(ended) > 0 })
		_ = cmd.Process.Kill()
		<-ended
		version := gjson.Get(u.does("cchost info acme --json", 0, "").stdout, "0.version").Str
		u.want("allow", "acme v"+version[:1])

		u.author("1.0.0")
		u.does("cchost install --yes --downgrade ../acme", 0, "1.0.0")
		u.does("cchost install ../acme", 0, "already installed")
		if left, _ := os.ReadDir(data + "packages"); len(left) != 1 {
			t.Errorf("the store holds %v", left)
		}
	}
}

func TestGoAPISeesInstalledCheckers(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.does("cchost init", 0, "")
	engine, err := host.New(host.Options{Home: u.home, ManagedDir: u.home + "/managed", NoAudit: true})
	fixture.Must(t, err)
	defer engine.Close()
	session, err := engine.NewSession(host.SessionOptions{Project: u.home + "/project"})
	fixture.Must(t, err)
	u.author("1.0.0")
	before := session.Check("acme v1")
	u.does("cchost install --yes ../acme", 0, "Installed")
	if after := session.Check("acme v1"); before.Verdict != host.Pass || after.Verdict != host.Allow {
		t.Errorf("before: %s\nafter: %s", before.Reason, after.Reason)
	}
}
