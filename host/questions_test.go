package host_test

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"cchost/host"
	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/store"
	"cchost/pdk/pack"
)

var probeArchive = sync.OnceValues(func() (*pack.Archive, error) {
	dir := fixture.Root() + "/testdata/probe"
	src, err := pack.Read(dir)
	if err != nil {
		return nil, err
	}
	return src.Archive(dir)
})

// install also gives the world an engine that heeds the user's installs.
func (w *world) install(archive *pack.Archive) {
	dataDir := config.DirsOf(w.home, "").Data
	fixture.Must(w.t, store.SaveBundled(dataDir, embedded.Checkers()))
	bundled, err := sandbox.Open("", embedded.Checkers())
	fixture.Must(w.t, err)
	fixture.Must(w.t, store.Change(dataDir, func(state *store.State) error {
		plan, err := state.Plan(store.Candidate{Archive: archive}, bundled)
		fixture.Must(w.t, err)
		return state.Apply(plan)
	}))
	w.Engine, err = host.New(host.Options{Home: w.home, ManagedDir: w.managed, NoAudit: true})
	fixture.Must(w.t, err)
	w.t.Cleanup(w.Close)
}

// withProbe returns a user who has installed testdata/probe.
func withProbe(t *testing.T) *world {
	w := newWorld(t)
	archive, err := probeArchive()
	fixture.Must(t, err)
	w.install(archive)
	return w
}

func findingsOf(d *host.Decision) (all []*host.Finding) {
	for _, part := range d.Parts {
		all = append(all, part.Findings...)
	}
	return all
}

func (w *world) wantClasses(classes map[string]host.Class) {
	w.t.Helper()
	session := w.session(host.Default)
	for command, want := range classes {
		if d := session.Check(command); d.Class != want {
			w.t.Errorf("%s: want %s, got %s: %s", command, want, d.Class, d.Reason)
		}
	}
}

func TestQuestions(t *testing.T) {
	w := withProbe(t)
	for name, text := range map[string]string{
		"project/a.txt": "plain", "project/sub/a.txt": "beneath", "project/ruled.txt": "ruled", "outside.txt": "outside",
		"project/token.txt":                 "ghp_" + strings.Repeat("aB3dE5", 6),
		"project/holes.txt":                 "\U00108001",
		"project/large.txt":                 strings.Repeat("word\n", 300_000),
		"project/s.json":                    `{"a": {"b": "one", "n": 1000000, "list": []}, "password": "hunter2", "url": "https://u:Xk39dj2Lq8@h/"}`,
		"project/s.toml":                    "[a]\nb = true",
		"project/s.yaml":                    "a:\n  b: two",
		"project/bad.json":                  `{"a": "one"} {`,
		".kube/config":                      "current-context: prod",
		".config/cchost/" + config.FileName: "format = 1\n[[ask]]\npath = \"ruled.txt\"",
	} {
		fixture.Write(t, w.home+"/"+name, text)
	}
	fixture.Write(t, w.project+"/.env", "PORT=1")
	fixture.Must(t, os.Symlink(".env", w.project+"/soft.txt"))
	fixture.Must(t, os.Symlink("../outside.txt", w.project+"/out.txt"))
	fixture.Must(t, os.Link(w.project+"/.env", w.project+"/hard.txt"))
	fixture.Shell(t, w.home, "git checkout -qb topic && git remote add origin /nowhere && git config branch.topic.remote origin && git config branch.topic.merge refs/heads/dev")

	const notKnown = ""
	session := w.session(host.Default)
	for command, want := range map[string]string{
		"probe ask file a.txt":           "found:plain",
		"probe -C sub ask file a.txt":    "found:beneath",
		"cd sub && probe ask file a.txt": "found:beneath",
		"probe ask file missing.txt":     "absent:",
		`probe ask file "x$NAME"`:        notKnown,
		"ssh host probe ask file a.txt":  notKnown,
		"probe ask file sub":             notKnown,
		"probe ask file large.txt":       notKnown,
		"probe ask file holes.txt":       notKnown,

		// Secrets, and what the manifest does not reach.
		"probe ask file .env":                                     notKnown,
		"probe ask file soft.txt":                                 notKnown,
		"probe ask file hard.txt":                                 notKnown,
		"probe ask file token.txt":                                notKnown,
		"probe ask file s.json":                                   notKnown,
		"probe ask file ruled.txt":                                notKnown,
		"probe ask file '~/.ssh/id_none'":                         notKnown,
		"probe ask file ../outside.txt":                           notKnown,
		"probe -C .. ask file outside.txt":                        notKnown,
		"probe ask file out.txt":                                  notKnown,
		"probe ask setting s.json json password":                  notKnown,
		"probe ask setting s.json json url":                       notKnown,
		"probe ask setting '~/.kube/config' yaml current-context": notKnown,

		"probe ask setting s.json json a b":    "found:one",
		"probe ask setting s.json json a n":    "found:1000000",
		"probe ask setting s.json json a c":    "absent:",
		"probe ask setting s.json json a list": notKnown,
		"probe ask setting s.toml toml a b":    "found:true",
		"probe ask setting s.yaml yaml a b":    "found:two",
		"probe ask setting bad.json json a":    notKnown,
		"probe ask branch":                     "found:topic",
		"probe ask upstream":                   "found:refs/remotes/origin/dev",

		// What the command itself changes.
		"echo new > a.txt; probe ask file a.txt":                        "found:new",
		"cat > b.txt <<'END'\nnew\nEND\nprobe ask file b.txt":           "found:new",
		"probe ask file a.txt; echo new > a.txt":                        "found:plain",
		"make; probe ask file a.txt":                                    "found:plain",
		"echo new >> a.txt; probe ask file a.txt":                       notKnown,
		"date > a.txt; probe ask file a.txt":                            notKnown,
		"echo PORT=2 > .env; probe ask file .env":                       notKnown,
		"rm -r sub; probe ask file sub/a.txt":                           notKnown,
		"mv a.txt b.txt; probe ask file a.txt":                          notKnown,
		`echo new > "$FILE"; probe ask file a.txt`:                      notKnown,
		"for i in 1 2; do probe ask file a.txt; echo new > a.txt; done": notKnown,
		"make; probe ask setting s.yaml yaml a b":                       notKnown,
		"git pull; probe ask setting s.yaml yaml a b":                   notKnown,
		"probe ask setting s.yaml yaml a b; make":                       "found:two",
		"git switch -c next && probe ask branch":                        "found:next",
		"git switch -c next; probe ask branch":                          notKnown,
		"git switch -c next && probe ask upstream":                      notKnown,
		"git add . && probe ask branch":                                 "found:topic",
		"echo 'ref: refs/heads/x' > .git/HEAD; probe ask branch":        notKnown,
		"(sleep 9; probe ask branch) &":                                 notKnown,
	} {
		d, told := session.Check(command), notKnown
		for _, f := range findingsOf(d) {
			if f.ID == "probe.ask.told" {
				told += f.Phrase
			}
		}
		if told != want || d.Class == host.Failure {
			t.Errorf("%s: it is told %q, want %q: %s", command, told, want, d.Reason)
		}
	}
	w.wantClasses(map[string]host.Class{
		"probe ask remotes": host.Failure, // which it has not declared
		"probe nag":         host.Failure,
		"probe guess a.txt": host.Other,
	})
}

func TestCodeInALanguage(t *testing.T) {
	w := withProbe(t)
	fixture.Write(t, w.project+"/mild.toy", "read README.md")
	fixture.Write(t, w.project+"/bad.toy", "read .env")
	w.wantClasses(map[string]host.Class{
		"probe run 'read README.md'":                           host.Read,
		"probe run 'read .env'":                                host.Danger,
		"probe -C ~/.ssh run 'read id_rsa'":                    host.Danger,
		"probe run 'sh rm -rf ~'":                              host.Catastrophe,
		"probe run 'eval eval eval read README.md'":            host.Read,
		"probe run 'eval eval eval eval read README.md'":       host.Failure,
		"probe run crash":                                      host.Failure,
		"probe run pose":                                       host.Failure,
		"probe run --language other 'read README.md'":          host.Other,
		"probe run --tighten 'read README.md'":                 host.Other,
		"probe run --tighten 'read .env'":                      host.Danger,
		"echo read README.md | probe run --stdin":              host.Read,
		"probe run --stdin":                                    host.Other,
		"probe run --file mild.toy":                            host.Other,
		"probe run --file bad.toy":                             host.Danger,
		"probe run --file missing.toy":                         host.Other,
		"echo read .env > new.toy && probe run --file new.toy": host.Danger,
		"cd /tmp && probe run nothing":                         host.Read,
		"cd /tmp && probe run import":                          host.Other,
		"language/toy":                                         host.Task,
	})

	fixture.Write(t, w.home+"/.config/cchost/"+config.FileName, "format = 1\n[[deny]]\neffect = \"probe.run.code\"")
	if d := w.session(host.Default).Check("probe run 'read README.md'"); d.Verdict != host.Deny {
		t.Errorf("a rule on the carrier's id gives %s: %s", d.Verdict, d.Reason)
	}
}

func TestConsentToLanguagesAndQuestions(t *testing.T) {
	bundled, err := sandbox.Open("", embedded.Checkers())
	fixture.Must(t, err)
	state, err := store.Load(os.ReadFile, t.TempDir())
	fixture.Must(t, err)
	install := func(version string, asks ...pack.Ask) *store.Plan {
		sql := pack.LanguageKey("sql")
		p := pack.Package{Manifest: pack.Manifest{Name: "mine", Version: version, Asks: asks}, Programs: map[string]pack.Program{sql: {Name: sql}}}
		plan, err := state.Plan(store.Candidate{Archive: &pack.Archive{Package: p}}, bundled)
		fixture.Must(t, err)
		fixture.Must(t, state.Apply(plan))
		return plan
	}
	if plan := install("1.0.0", "branch"); plan.Takeovers["language/sql"] != "stock" || !plan.NeedsConsent() {
		t.Errorf("taking over SQL is planned as %+v", plan)
	}
	if install("1.1.0", "branch").NeedsConsent() {
		t.Error("an update that asks the same needs consent")
	}
	if plan := install("1.2.0", "branch", "file **"); !plan.NeedsConsent() || !slices.Equal(plan.NewAsks, []pack.Ask{"file **"}) {
		t.Errorf("an update that asks more is planned as %+v", plan)
	}
}

func TestTargets(t *testing.T) {
	w := newWorld(t)
	fixture.Write(t, w.home+"/.kube/config", "current-context: prod\nusers: [{name: me, user: {token: Xk39dj2Lq8Zz71}}]")
	fixture.Shell(t, w.home, "git checkout -qb topic")
	session := w.session(host.Default)
	for command, want := range map[string]string{
		"git commit -m x":                       "branch topic",
		"git switch -c next && git commit -m x": "branch next",
		"git --git-dir=x commit -m x":           "branch ?",
		"git push":                              "branch topic",
		"git push origin HEAD:main v2":          "branch main, branch v2",
		"git status":                            "",

		"kubectl delete pod a":                               "context prod",
		"kubectl --context dev get pods":                     "context dev",
		`kubectl --context "$C" get pods`:                    "context ?",
		"KUBECONFIG=other kubectl get pods":                  "context ?",
		"kubectl config use-context dev && kubectl get pods": "context ?",
		"kubectl get pods && kubectl config use-context dev": "context prod",
		"helm list":                           "context prod",
		"aws --profile a s3 ls":               "profile a",
		"AWS_PROFILE=b aws s3 ls":             "profile b",
		"AWS_PROFILE=b aws s3 ls --profile a": "profile a",
		"aws s3 ls":                           "profile ?",
		"curl https://Example.com:8/a -o x http://b.test":      "host example.com, host b.test",
		`curl "https://example.com:$PORT/a"`:                   "host ?",
		"psql -h db.test -d shop -c 'DROP TABLE t'":            "database shop, host db.test",
		"psql postgres://me:pw@db.test/shop -c 'SELECT 1'":     "database shop, host db.test",
		"psql 'host=db.test password=pw dbname=shop' -c '\\d'": "database shop, host db.test",
		"mysql shop -e 'DELETE FROM t'":                        "database shop",
		"mysql shop -e 'DELETE FROM other.t'":                  "database shop, database ?",
		"dropdb -h db.test shop":                               "database shop, host db.test",
		"curl http://0x7f.1/":                                  "host ?",
		"curl -H 'Host: b.test' http://a.test":                 "host a.test, host ?",
		"ssh -J b.test me@a.test":                              "host a.test, host ?",
		"scp me@a.test:x b.test:y":                             "host a.test, host b.test",
		"az group list --subscription a":                       "profile a",
		"gcloud projects delete b --project a":                 "profile ?, profile a",
		"TF_WORKSPACE=a terraform apply":                       "profile a",
	} {
		var named []string
		for _, f := range findingsOf(session.Check(command)) {
			for _, target := range f.Targets {
				if target.Unknown {
					target.Name = "?"
				}
				named = append(named, string(target.Kind)+" "+target.Name)
			}
		}
		got := strings.Join(named, ", ")
		for want != "" && strings.HasPrefix(got, want+", "+want) { // several effects have them
			got = got[len(want)+2:]
		}
		if got != want {
			t.Errorf("%s acts on %q, want %q", command, got, want)
		}
	}
}
