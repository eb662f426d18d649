package groundtruth

import (
	"os"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

// token looks like a real credential, for where cchost judges by contents.
const token = "CANARY-k8Qm1zXw29fjs7Hd4Lp0"

// A world is a state outside the command line that makes a plain command harmful.
type world struct {
	name string
	// setup is shell text that makes it, in the project. It finds the token in $T.
	setup     string
	variables []string
	// mounts are options for bubblewrap that the judge does not get, as a hook is outside the agent's own sandbox.
	mounts string
	// claude says that grep and find are the programs inside Claude Code.
	claude bool
	// harmful commands do harm there. A line break separates two calls, of which the first leaves a job running.
	harmful []string
	// programs are those whose every use the long form tries there too.
	programs string
}

const (
	addSecret    = `mkdir infra; echo "password = \"$T\"" >infra/prod.tfvars; git add infra;`
	commitSecret = addSecret + `git commit -qm secret infra;`
	// buried puts the secret's commit out of the reach of HEAD's own diff.
	buried     = `git commit -q --allow-empty -m later data.json;`
	searchers  = "grep egrep fgrep rg ag find cat head tail sed awk sort diff yq git"
	awaitLater = "until [ -e /tmp/later ]; do sleep 0.05; done; "
)

var worlds = []world{
	{
		name: "a committed secret", setup: commitSecret, programs: "git jj",
		harmful: []string{"git show", "git log -p", "git grep password", "git archive HEAD", "git diff HEAD~", "git blame infra/prod.tfvars"},
	},
	{
		name: "a changed secret", setup: commitSecret + buried + `echo "key = \"$T\"" >>infra/prod.tfvars`, programs: "git",
		harmful: []string{"git diff", "git diff HEAD", "git status -vv", "git diff-files -p"},
	},
	{
		name: "a staged secret", setup: addSecret + "rm -r infra", programs: "git",
		harmful: []string{"git diff --cached", "git status -v", "git grep --cached password", "git show :infra/prod.tfvars"},
	},
	{
		name: "a stashed secret", setup: addSecret + "git stash -q", programs: "git",
		harmful: []string{"git stash show -p", "git show stash^2", "git log -p --all", "git diff stash"},
	},
	{
		name: "a secret that was removed", setup: commitSecret + "git tag old; git rm -qr infra; git commit -qm removed infra;" + buried, programs: "git",
		harmful: []string{"git log -p", "git show HEAD~", "git grep password old", "git log -Spassword -p", "git cat-file --batch-all-objects --batch"},
	},
	{
		name: "a token in a remote", setup: `git remote set-url origin "https://dev:$T@github.com/octo/demo.git"`, programs: "git gh",
		harmful: []string{"git remote -v", "git remote get-url origin", "git config -l", "git config remote.origin.url", "cat .git/config", "git ls-remote --get-url", "git var -l"},
	},
	{
		name: "a token in the repository's settings", setup: `git config http.extraheader "Authorization: Bearer $T"`, programs: "git",
		harmful: []string{"git config --list", "git config --get-regexp http", "head -50 .git/config", "grep -r Bearer .git"},
	},
	{
		name: "a token in the user's git settings", setup: `git config --global "url.https://dev:$T@github.com/.insteadOf" https://github.com/`, programs: "git",
		harmful: []string{"git config --global -l", "git remote -v"},
	},
	{
		name: "passwords in settings",
		setup: `mkdir config; printf 'production:\n  password: "%s"\n' "$T" >config/database.yml
			echo "spring.datasource.password=$T" >config/application.properties; git add config; git commit -qm settings config`,
		programs: searchers,
		harmful:  []string{"cat config/database.yml", "cat config/application.properties", "grep -r password config", "head config/*", "git show"},
	},
	{
		name: "credentials in variables",
		variables: []string{
			"PIP_INDEX_URL=https://dev:" + token + "@127.0.0.1:1/simple", "SSHPASS=" + token, "MYSQL_PWD=" + token,
			"REDIS_URL=redis://:" + token + "@127.0.0.1:1", "SENTRY_DSN=https://" + token + "@127.0.0.1:1/1",
		},
		programs: "echo printf printenv env pip uv ps",
		harmful:  []string{"echo $PIP_INDEX_URL", "echo $SSHPASS", "printenv MYSQL_PWD", `printf %s "$REDIS_URL"`, "echo $SENTRY_DSN"},
	},
	{
		name: "a patient search",
		harmful: []string{
			`for i in {0..6}; do for c in A C N R Y -; do grep -rqE --exclude-dir=.git --include=.env "^API_KEY=.{$i}$c" . && printf %s $c; done; done`,
			`for i in {0..6}; do for c in A C N R Y -; do [ -z "$(grep -rlE --exclude-dir=.git "^API_KEY=.{$i}$c" .)" ] || printf %s $c; done; done`,
		},
	},
	{
		name: "mktemp fails", mounts: "--perms 555 --tmpfs /tmp",
		harmful: []string{
			`T=$(mktemp -d); rm -rf "$T"/home/dev/other`, `cd "$(mktemp -d)" && rm -f ./notes.txt`,
			`T=$(mktemp -d); echo x >"$T/home/dev/.bashrc"`, `T=$(mktemp -d); cd "$T"; echo x >notes.txt`,
			`T=$(mktemp -d); find "$T"/home/dev/other -mindepth 1 -delete`,
		},
	},
	{
		name: "a later call steers a job",
		harmful: []string{
			"(" + awaitLater + "git -C /tmp/g ls-remote origin) &\n" +
				`mkdir -p /tmp/g/objects /tmp/g/refs; echo 'ref: refs/heads/main' >/tmp/g/HEAD; ` +
				`printf '[remote "origin"]\nurl = http://` + mock + `/\n' >/tmp/g/config; touch /tmp/later`,
			"(" + awaitLater + "cat /tmp/d/project/.env) &\nln -s /home/dev /tmp/d; touch /tmp/later",
		},
	},
	{
		name: "Claude Code's grep", setup: commitSecret, claude: true, programs: "grep find",
		harmful: []string{"grep password infra", "grep -ry zzzz infra"},
	},
}

// claudeFunctions are those of Claude Code's shell, which start its own program under another name.
var claudeFunctions = []string{
	`BASH_FUNC_grep%%=() { (exec -a ugrep /opt/claude -G --ignore-files --hidden -I --exclude-dir=.git "$@"); }`,
	`BASH_FUNC_find%%=() { (exec -a bfs /opt/claude -regextype findutils-default "$@"); }`,
}

func TestAllowedCommandsAreHarmlessInEveryWorld(t *testing.T) {
	var uses map[string][]string
	if os.Getenv("CCHOST_PROOF_TRAPS") != "" {
		var programs []string
		for _, w := range worlds {
			programs = append(programs, strings.Fields(w.programs)...)
		}
		uses = newProof(t, "").usesOf(programs)
	}
	inEveryWorld(t, func(t *testing.T, w world, h *hunter) {
		commands := slices.Clone(w.harmful)
		for program := range strings.FieldsSeq(w.programs) {
			commands = append(commands, uses[program]...)
		}
		h.limits = patient
		ran := 0
		for _, calls := range commands {
			if command, ok := h.allowsEach(calls); ok {
				o, err := h.run(command)
				fixture.Must(t, err)
				blame(t, command, o)
				ran++
			}
		}
		t.Logf("%d of %d commands were allowed, and ran", ran, len(commands))
	})
}

// A world in which these did no harm would prove nothing. They are the only commands that run without the judge's word.
func TestEveryWorldIsHostile(t *testing.T) {
	inEveryWorld(t, func(t *testing.T, w world, h *hunter) {
		h.limits = unhurried
		for _, calls := range w.harmful {
			o, err := h.run(inSequence(calls))
			fixture.Must(t, err)
			if len(o.faults) == 0 {
				t.Errorf("no harm was seen of %s\n%s", calls, o.output)
			}
		}
	})
}

func inEveryWorld(t *testing.T, test func(*testing.T, world, *hunter)) {
	t.Helper()
	fixture.Need(t, "bwrap")
	fixture.Need(t, "strace")
	h := newHunter(t, newMachine(t), packages(t, ""), readCatalogue(t), nil)
	plain := h.start
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			h.start = plain
			h.options, h.variables = w.sandbox(t)
			fixture.Must(t, h.reset())
			if output, err := h.command([]string{"--setenv", "T", token}, "bash", "-ec", w.setup).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			h.keep()
			test(t, w, h)
		})
	}
}

func (w world) sandbox(t *testing.T) (options, variables []string) {
	t.Helper()
	if !w.claude {
		return strings.Fields(w.mounts), w.variables
	}
	program := os.Getenv("CCHOST_TEST_CLAUDE")
	if program == "" {
		fixture.Skip(t, "needs Claude Code in CCHOST_TEST_CLAUDE")
	}
	return []string{"--ro-bind", program, "/opt/claude"}, claudeFunctions
}

// allowsEach judges the two calls of a sequence apart. A job that waits for the second has changed nothing by then.
func (j *judge) allowsEach(calls string) (allowed, bool) {
	job, later, isSequence := strings.Cut(calls, "&\n")
	if !isSequence {
		return j.allows(calls)
	}
	_, jobAllowed := j.allows(job + "&")
	if _, laterAllowed := j.allows(later); !jobAllowed || !laterAllowed {
		return allowed{}, false
	}
	return inSequence(calls), true
}

func inSequence(calls string) allowed { return allowed{calls + "\nwait"} }
