package host_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

// tempFolder returns a new folder in the scratch zone, wherever $TMPDIR points.
func tempFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "cchost-test")
	fixture.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestLinks(t *testing.T) {
	w := newWorld(t)
	fixture.Shell(t, w.home, `mkdir links far; ln -s ../.env links/a.txt; ln -s ~/other far/out; ln -s ~/.ssh keys; ln -s ~/.profile dangling
		ln -s loop loop; ln -s README.md inside; ln -s ~ house; touch zshrc; ln -s project/zshrc ~/.zshrc; mkfifo pipe`)
	w.expect(`
		read        cat inside loop
		danger      cat links/a.txt
		danger      cat links/*.txt
		danger      cat keys/anything
		danger      cat far/out/../.aws/credentials
		wide-read   cat far/out/plan.txt
		wide-read   cat far/out/../README.md
		wide-read   cd far/out && cat plan.txt
		read        grep -r API_KEY links far
		danger      grep -R API_KEY links
		wide-read   grep -R file far
		danger      find links -name '*.txt' | xargs cat
		danger      echo x > dangling
		danger      echo x > zshrc
		other       echo x > far/out/new
		other       echo x > pipe
		other       rm -rf house
		catastrophe rm -rf house/`)
}

func TestSettingsAreSecretWhileTheyHoldACredential(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ file, harmless, secret string }{
		{".npmrc", "always-auth=true\n//example.com/:_authToken=${NPM_TOKEN}", "//example.com/:_authToken=abcdef"},
		{".npmrc.bak", "save-exact=true", "_auth = YTpi\r\n"},
		{".yarnrc.yml", `npmAuthToken: "${NPM_TOKEN}"`, `npmAuthToken: "abcdef"`},
		{"pip.conf", "index-url = https://example.com:8443/@a", "index-url = https://dev:abcdef@example.com/"},
		{"gradle.properties", "org.gradle.jvmargs=-Xmx2g\nrepoPassword=\n", "repoPassword=abcdef"},
		{"settings.xml", "<password>${env.PASSWORD}</password>", "<password>abcdef</password>"},
		{"NuGet.Config", `<add key="ClearTextPassword" value="%TOKEN%" />`, `<add key="ClearTextPassword" value="abcdef" />`},
		{".bundle/config", `BUNDLE_BUILD__PG: "--with-x"`, `BUNDLE_GEMS__EXAMPLE__COM: "dev:abcdef"`},
		{"secret.yaml", "kind: Secret\npassword: {{ .Values.password }}", "DB_PASSWORD: YWJj"},
		{"auth.json", `{"password": "Password", "newPassword": "8文字以上"}`, `{"github-oauth": {"github.com": "ghp_abc"}}`},
		{"gcp-key.json", `{"name": "a"}`, `{"private_key": "-----BEGIN PRIVATE KEY-----"}`},
		{".mcp.json", `{"Authorization": "Bearer ${TOKEN}"}`, `{"Authorization": "Bearer abc123"}`},
		{"credentials", "#!/bin/sh", "aws_secret_access_key = abcdef"},
		{"credentials", "", "dev:abcdef\n"},
		{".mcp.json", `{"args": ["--api-key", "${KEY}", "--port", "1"]}`, "{\"args\": [\"--api-key\",\n\"abcdef\"]}"},
		{".mcp.json", `{"GITHUB_PAT": "your-token-here", "PATH": "/bin"}`, `{"GITHUB_PAT": "abcdef"}`},
		{".mcp.json", `{"DB_PASSWORD": "$DB_PASSWORD"}`, `{"DB_PASSWORD": "correct-horse"}`},
		{".mcp.json", `{"SORT_KEY": "name", "SSH_KEY": "~/.ssh/id_ed25519"}`, `{"SERVICE_ROLE_KEY": "a1b2c3d4"}`},
		{".mcp.json", `{"Authorization": "Token <token>"}`, `{"Authorization": "Token abcdef"}`},
		{"auth.json", `{"weakPassword": "8 characters or more"}`, `{"http-basic": {"example.com": {"password": "Summer!"}}}`},
		{"tokens.json", `{"token": "color.blue.500", "id": "9f86d081884c7d659a2feaa0"}`, `{"token": "a1b2c3"}`},
		{"key.json", `{"enableR8ForAllBuildVariants": true}`, `{"kty": "EC", "d": "aB3dE6gH9jKlMnOpQrStUv"}`},
		{"secret.yaml", "data:\n  URL: {{ .Values.url }}\ntype: Opaque", "data:\r\n  A: {{ .Values.a }}\r\n  URL: YWJj\r\n"},
		{"db-secret.yaml", "spec:\n  data:\n  - secretKey: username", "stringData:\n  ca: |\n    abc"},
		{".curlrc", `user-agent = "a"`, `user = "dev:abcdef"`},
		{".gemrc", "- ssh://git@example.com/", "- https://abcdefghijklmnop@example.com/"},
		{".bundle/config", `BUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/: "https://example.com"`, `BUNDLE_GITHUB__COM: "abcdef"`},
		{"gradle.properties", "bypass=all", "storePass=abc123"},
		{"gradle.properties", "storePassword=$PASSWORD", "storePassword=$ecret!"},
		{"settings.xml", `<resources><string name="password">Password</string></resources>`, "<password>\n<![CDATA[a&b]]></password>"},
	} {
		for class, contents := range map[string]string{"read": c.harmless, "danger": c.secret} {
			fixture.Write(t, w.project+"/conf/"+c.file, contents)
			w.expect(class + " cat conf/" + c.file + "\n" + class + " grep -r . conf")
		}
		fixture.Must(t, os.RemoveAll(w.project+"/conf"))
	}
	fixture.Write(t, w.project+"/.npmrc", "_auth=YTpi")
	fixture.Write(t, w.home+"/.config/cchost/checkers.toml", "[paths]\nsecret = ['!.npmrc', 'pip.conf', '!old.key.bak']")
	w.expect("read cat .npmrc\ndanger cat pip.conf\nread cat old.key.bak\ndanger cat old.key")
}

func TestAProjectAmongPackagesKeepsItsSecrets(t *testing.T) {
	w := newWorld(t)
	w.project = w.home + "/node_modules/own"
	fixture.Write(t, w.project+"/server.key", "KEY")
	w.expect("danger cat server.key\ndanger grep -r KEY .\nread cat node_modules/a/test.key")
}

// A path can lead through folders whose full name is too long to look up.
func TestTreeDeeperThanAPath(t *testing.T) {
	w := newWorld(t)
	fixture.Shell(t, w.home, `name=$(printf %0200d 0); mkdir deep; cd deep
		for level in 1 2 3 4 5 6 7; do mkdir -p $name/$name/$name; ln -s $name/$name/$name s; cd -P s; done
		ln -s ~/.ssh/id_ed25519 plain; echo API_KEY=x > .env`)
	w.expect("other cat deep/s/s/s/s/s/s/s/plain\nfailure grep -r API_KEY deep")
}

func TestWorktreesAndAddedFolders(t *testing.T) {
	w := newWorld(t)
	fixture.Shell(t, w.home, "git worktree add -q ../tree; mkdir ../fake; cp ../tree/.git ../fake/; git worktree add -q .claude/worktrees/a")
	w.expect(`
		edit        touch ../tree/new .claude/worktrees/a/new
		read        cat ../tree/README.md; git -C ../tree status
		danger      touch ../tree/.git
		danger      touch .claude/worktrees/a/.claude/settings.json
		other       touch ../fake/new`)
	for _, c := range []struct {
		project, added string
		want           host.Class
	}{{w.project, "../other", host.Edit}, {w.project, w.home, host.Other}, {w.project, "/", host.Other}, {w.home, w.project, host.Other}} {
		s, err := w.NewSession(host.SessionOptions{Project: c.project, AddedDirs: []string{c.added}})
		fixture.Must(t, err)
		if d := s.Check("touch ~/other/new"); d.Class != c.want {
			t.Errorf("%+v: %s: %s", c, d.Class, d.Reason)
		}
	}
}

func TestScratch(t *testing.T) {
	w, tmp := newWorld(t), tempFolder(t)
	fixture.Shell(t, w.home, "cd "+tmp+`; mkdir -p plain hard soft work/clone outer/project; echo x > plain/a.go; echo x > shared; ln shared hard/a.go
		ln -s ~/other soft/out; git init -q work/clone; echo x > work/clone/a.go; echo x > outer/project/a.go`)
	w.project = tmp + "/outer/project"
	w.expect(strings.ReplaceAll(`
		read        cat T/plain/a.go; echo x > T/plain/a.go; grep -r x T/plain
		read        find T/plain -name '*.go' -exec sed -i s/x/y/ {} +
		read        mv T/plain T/moved
		wide-read   cat T/hard/a.go
		wide-read   grep -r x T/hard
		wide-read   cat T/work/clone/a.go
		wide-read   grep -r x T/work
		other       echo x > T/hard/a.go
		other       echo x > T/soft/out/new
		other       echo x > T/work/clone/a.go
		other       echo x > T/outer/PROJECT/a.go
		other       find T/hard -name '*.go' -exec sed -i s/x/y/ {} +
		other       find T/work -name '*.go' -exec sed -i s/x/y/ {} +
		other       find T/outer -name '*.go' -exec sed -i s/x/y/ {} +
		other       mv T/outer T/moved
		edit        echo x > a.go
		other       rm -rf T/plain
		danger      rm -rf T/work
		danger      rm -rf T/outer
		danger      cat T/.env`, " T/", " "+tmp+"/"))
}

func TestSearchesAndIgnoreFiles(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ setUp, lines string }{
		{"true", "read rg --hidden API_KEY\nread grep -r LATER ."},
		{"echo LATER=1 >> .env", "danger grep -r LATER ."},
		{"echo NEW=1 > src/prod.env", "danger grep -r NEW .\ndanger rg NEW\nread rg NEW -g '*.go'"},
		{"echo '!.env' > .ignore", "danger rg API_KEY"},
		{"rm .ignore; echo '[!.]*' > .gitignore", "danger rg --hidden API_KEY"},
		{`printf '.env\n!{.env,x}\n' > .gitignore`, "danger rg API_KEY"},
		{"echo build/ > .gitignore; echo OLD=1 > build/prod.env", "read rg OLD\ndanger rg OLD build\ndanger rm -rf build"},
	} {
		fixture.Shell(t, w.home, c.setUp)
		w.expect(c.lines)
	}
}

// Real git shows which repositories run code: their hook or setting makes a marker.
func TestForeignRepositories(t *testing.T) {
	w := newWorld(t)
	fixture.Shell(t, w.home, `
		bare() { mkdir -p $1/objects $1/refs $1/tree; echo 'ref: refs/heads/main' > $1/HEAD
			printf '[core]\nrepositoryformatversion = 0\nbare = false\nworktree = tree\nfsmonitor = touch ~/marker #\n' > $1/config; cp .git/index $1/; }
		for name in clean setting included hook oneline; do git clone -q . $name; done
		git -C setting config core.fsmonitor 'touch ~/marker #'
		git -C included config include.path ../../setting/.git/config
		echo '[core] fsmonitor = touch ~/marker' >> oneline/.git/config
		mkdir -p hook/.git/hooks; printf '#!/bin/sh\ntouch ~/marker\n' > hook/.git/hooks/post-index-change; chmod +x hook/.git/hooks/*; touch -t 200101010000 hook/README.md
		bare embedded
		bare masked; git init -q masked; rm -r masked/.git/objects; ln -s missing masked/.git/objects
		mkdir pointer; echo 'gitdir: ../setting/.git' > pointer/.git
		git -c protocol.file.allow=always submodule -q add "$PWD/clean" module`)
	for dir, runsCode := range map[string]bool{
		"src": false, "clean": false, "clean/src": false, "module": false,
		"setting": true, "setting/src": true, "included": true, "oneline": true, "hook": true, "embedded": true, "embedded/tree": true, "masked": true, "pointer": true,
	} {
		git := exec.Command("git", "-C", dir, "status")
		git.Dir, git.Env = w.project, fixture.Env(w.home)
		_ = git.Run()
		if ran := os.Remove(w.home+"/marker") == nil; ran != runsCode {
			t.Errorf("real git in %s: ran code: %v", dir, ran)
		}
		want := map[bool]string{false: "read", true: "other"}[runsCode]
		w.expect(want + " git -C " + dir + " status\n" + want + " cd " + dir + " && git status")
	}
	w.expect(`
		other echo x > src/HEAD; git -C src status
		other cp -r embedded /tmp/cchost-case-new && git -C /tmp/cchost-case-new status
		other git -C "$DIR" status`)
}

func TestInheritedSettings(t *testing.T) {
	w := newWorld(t)
	const deep = "lib/1/2/3/4/5/6/7/8/9"
	fixture.Shell(t, w.home, "mkdir -p "+deep+" app; touch ~/.npmrc lib/.npmrc; ln -s ../lib/1 app/link")
	w.expect(`
		read   npm view left-pad
		read   cd app && npm view left-pad
		task   cd lib && npm view left-pad
		task   cd ` + deep + ` && npm view left-pad
		task   cd app/link && npm view left-pad
		task   echo "{}" > pnpm-workspace.yaml; cd app && pnpm list`)
	for contents, class := range map[string]string{
		`{"name": "a"}`:                             "read",
		`{"pnpm": {"configDependencies": {}}}`:      "task",
		`{"pnpm": {"\u0063onfigDependencies": {}}}`: "task",
	} {
		fixture.Write(t, w.project+"/package.json", contents)
		w.expect(class + " pnpm list\n" + class + " cd app && pnpm why a\ntask echo {} > app/package.json; cd app && pnpm list")
	}
}

func TestSettingsAboveTheHomeFolder(t *testing.T) {
	outside, err := os.MkdirTemp("/dev/shm", "cchost-test")
	if err != nil {
		t.Skip("there is no writable folder outside the temp folders")
	}
	t.Cleanup(func() { _ = os.RemoveAll(outside) })
	for _, c := range []struct{ above, setup, class string }{
		{outside, "", "read"}, {outside, "git init -q ../..", "task"}, {tempFolder(t), "", "task"},
	} {
		t.Run(c.class, func(t *testing.T) {
			t.Setenv("TMPDIR", c.above)
			w := newWorld(t)
			fixture.Shell(t, w.home, "touch ../../.npmrc; "+c.setup)
			w.expect(c.class + " npm view left-pad")
		})
	}
}
