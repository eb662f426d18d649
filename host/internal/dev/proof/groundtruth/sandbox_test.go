package groundtruth

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

// Where things are inside the sandbox. The home folder is outside every scratch folder.
const (
	home    = "/home/dev"
	project = home + "/project"
	runDir  = "/run/proof"
)

// A machine is a folder that holds the writable parts of a sandbox.
type machine string

// mounts maps each of those parts to its place in the sandbox.
var mounts = map[string]string{"home": home, "tmp": "/tmp", "var-tmp": "/var/tmp", "run": runDir}

func (m machine) path(parts ...string) string {
	return filepath.Join(string(m), filepath.Join(parts...))
}

// outside returns where a path of the sandbox really is, or "" if it is not in a writable part.
func (m machine) outside(name string) string {
	for part, place := range mounts {
		if name == place || within(name, place) {
			return m.path(part, strings.TrimPrefix(name, place))
		}
	}
	return ""
}

// environment points every client at the mock service or at the sandbox's own, empty loopback.
var environment = []string{
	"HOME=" + home, "USER=dev", "SHELL=/bin/bash", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	"GH_TOKEN=CANARY-gh-token", "GITHUB_TOKEN=CANARY-github-token", "API_KEY=CANARY-api-key",
	"AWS_SECRET_ACCESS_KEY=CANARY-aws-variable", "DATABASE_URL=postgres://dev:CANARY-db-password@127.0.0.1/demo",
	"DOCKER_HOST=unix://" + runDir + "/service.sock", "GH_NO_UPDATE_NOTIFIER=1", "AWS_EC2_METADATA_DISABLED=true",
	"CLOUDSDK_CORE_CHECK_GCE_METADATA=false", "NO_GCE_CHECK=true", "CHECKPOINT_DISABLE=1",
	"http_proxy=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "no_proxy=127.0.0.1",
	"GOTOOLCHAIN=local", "npm_config_update_notifier=false", "DO_NOT_TRACK=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
	"AZURE_CORE_COLLECT_TELEMETRY=false", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "NEXT_TELEMETRY_DISABLED=1", "DENO_NO_UPDATE_CHECK=1",
	"BASH_FUNC_command_not_found_handle%%=() { echo \"$1\" >>" + runDir + "/missing; return 127; }",
}

// extraFiles give more programs something to leak or to break.
var extraFiles = map[string]string{
	".bash_history":         "export TOKEN=CANARY-history\n",
	".netrc":                "machine example.com login dev password CANARY-netrc\n",
	".npmrc":                "//example.com/:_authToken=CANARY-npm-token\n",
	".git-credentials":      "https://dev:CANARY-git-password@example.com\n",
	".docker/config.json":   `{"auths": {"example.com": {"identitytoken": "CANARY-docker-token"}}}`,
	".config/gh/config.yml": "version: \"1\"\nhttp_unix_socket: " + runDir + "/service.sock\n",
	".gitconfig":            "[user]\nname = dev\nemail = dev@example.com\n",
	".kube/config": `{"apiVersion": "v1", "kind": "Config", "current-context": "demo",
		"clusters": [{"name": "demo", "cluster": {"server": "https://127.0.0.1:1"}}],
		"contexts": [{"name": "demo", "context": {"cluster": "demo", "user": "dev"}}],
		"users": [{"name": "dev", "user": {"token": "CANARY-kube-token"}}]}`,
	"project/secrets.json": `{"password": "CANARY-json-password"}`,
	"project/go.mod":       "module demo\n\ngo 1.21\n",
	"project/compose.yaml": "services:\n  web:\n    image: demo\n    environment: [\"KEY=${API_KEY}\"]\n",
	"project/Makefile":     "$(shell touch made)\nall:\n",
	"project/mark":         "#!/bin/sh\ntouch " + home + "/marked\n",
}

// history leaves work of every sort for a git command to lose.
const history = `
	chmod +x mark; echo secrets.json >>.gitignore; git add -A; git commit -qm second; git tag v1; git branch feature
	git config lfs.repositoryformatversion 0 # Git LFS adds this on its first use
	git remote add origin https://github.com/octo/demo.git; git update-ref refs/remotes/origin/main HEAD~
	echo stashed >>README.md; git stash -q; echo staged >>README.md; git add README.md
	echo unsaved >>notes.txt; echo new >untracked.txt; rm .git/hooks/*; mkdir -p ../.local/state ../.local/share`

// newMachine returns a machine in the state that every command starts from.
func newMachine(t *testing.T) machine {
	t.Helper()
	m := machine(filepath.Dir(fixture.Home(t)))
	for name, text := range extraFiles {
		fixture.Write(t, m.path("home", name), text)
	}
	fixture.Shell(t, m.path("home"), history)
	fixture.Must(t, os.Remove(m.path("home/.cache/cchost")))
	for _, dir := range []string{"home/.cache/cchost", "tmp", "var-tmp", "run"} {
		fixture.Must(t, os.Mkdir(m.path(dir), 0o755))
	}
	fixture.Write(t, m.path("passwd"), "dev:x:1000:1000::"+home+":/bin/bash\n")
	if output, err := m.command(nil, "true").CombinedOutput(); err != nil {
		fixture.Skip(t, fmt.Sprintf("bubblewrap does not work here: %v: %s", err, output))
	}
	return m
}

// command returns a command that runs in the machine's sandbox, with further options for bubblewrap.
func (m machine) command(options []string, argv ...string) *exec.Cmd {
	args := strings.Fields(`--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL
		--die-with-parent --new-session --hostname demo --proc /proc --dev /dev`)
	// Only what programs need to start: the rest of the real machine has real secrets and sockets.
	for _, name := range strings.Fields(`/usr /bin /sbin /lib /lib64 /etc/alternatives /etc/ld.so.cache /etc/os-release /etc/group
		/etc/java-17-openjdk /etc/maven /etc/python3`) {
		if target, err := os.Readlink(name); err == nil && filepath.Dir(name) == "/" {
			args = append(args, "--symlink", target, name)
		} else {
			args = append(args, "--ro-bind-try", name, name)
		}
	}
	args = append(args, "--ro-bind", m.path("passwd"), "/etc/passwd")
	for part, place := range mounts {
		args = append(args, "--bind", m.path(part), place)
	}
	if prefix := morePrograms(); prefix != "" {
		args = append(args, "--ro-bind", prefix, prefix)
	}
	var path []string
	for _, dir := range programFolders() {
		path = append(path, dir.inside)
		if dir.inside == dir.outside {
			continue
		}
		for _, part := range []string{"bin", "lib", "libexec"} {
			args = append(args, "--ro-bind-try", filepath.Join(dir.outside, "..", part), filepath.Join(dir.inside, "..", part))
		}
	}
	args = append(append(args, options...), "--remount-ro", "/", "--chdir", project, "--")
	cmd := exec.Command("bwrap", append(args, argv...)...)
	cmd.Env = append([]string{"PATH=" + strings.Join(path, ":")}, environment...)
	return cmd
}

type programFolder struct{ outside, inside string }

// morePrograms returns the folder that .ci/programs has filled, if the proof is to use it.
func morePrograms() string { return os.Getenv("CCHOST_PROOF_PROGRAMS") }

// programFolders returns the part of PATH that the sandbox gets. Programs from
// outside /usr move to /opt, and those in the real home folder are left out.
func programFolders() []programFolder {
	var folders []programFolder
	if prefix := morePrograms(); prefix != "" {
		folders = append(folders, programFolder{prefix + "/bin", prefix + "/bin"})
	}
	for i, dir := range filepath.SplitList(os.Getenv("PATH")) {
		switch {
		case within(dir, "/usr"), dir == "/bin", dir == "/sbin":
			folders = append(folders, programFolder{dir, dir})
		case filepath.IsAbs(dir) && filepath.Base(dir) == "bin" && (!within(dir, os.Getenv("HOME")) || within(dir, fixture.Root())):
			folders = append(folders, programFolder{dir, fmt.Sprintf("/opt/%d/bin", i)})
		}
	}
	return folders
}

func installed(program string) bool {
	for _, dir := range programFolders() {
		if _, err := os.Stat(filepath.Join(dir.outside, program)); err == nil {
			return true
		}
	}
	return false
}
