package losses

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// words holds what each {placeholder} can be.
var words = map[string]string{
	"file":   "a.txt b.txt n.md docs/c.md docs/d.md docs/deep/e.md src/f.go src/g.go uploads/p.jpg uploads/q.jpg dev.db notes/h.md x.nb dist/app.db missing",
	"dir":    "docs docs/deep src uploads notes dist node_modules notes/dist archive",
	"glob":   "*.txt *.md docs/*.md docs/* src/*.go notes/* uploads/* */*.md dist/*",
	"name":   "*.md *.go *.txt *.pyc *.jpg deep dist c.md",
	"spec":   ". docs src a.txt b.txt docs/c.md src/f.go n.md '*.md' :/ ':!docs' notes x.nb",
	"rev":    "HEAD HEAD~1 main topic other HEAD^",
	"branch": "topic other main",
}

// histories are the steps that make a work tree. Each {text} is new.
var histories = []string{
	"put {file} {text}", "put {file} {text}", "put {file} {text}", "rm -f {file}",
	"git add {spec}", "git add -A && git commit -m {text}", "git add -A && git commit -m {text}", "git commit -am {text}",
	"git rm -r --cached {spec} && git commit -m {text}", "git add -N {spec}", "git add -f {file} && git commit -m {text}",
	"git branch {branch}", "git checkout {branch}", "git checkout -b {branch}", "git checkout --detach", "git tag v1", "git merge {branch}",
	"git stash", "git stash -u", "git stash && git stash apply", "git pack-refs --all",
	"git update-index --assume-unchanged {file}", "git update-index --skip-worktree {file}", "git update-index --split-index",
	"git sparse-checkout set --sparse-index docs",
	"git config filter.strip.clean 'head -1' && echo '*.nb filter=strip' >.git/info/attributes && put x.nb {text} && echo {text} >>x.nb && git add x.nb",
	"rm -rf {file} && put {file}/inner {text}", "rm -rf docs && echo {text} >docs", "ln -s {dir} link",
	"put dist/app.js built", "put node_modules/m/i.js built", "put src/__pycache__/f.pyc built",
	"git worktree add wt", "git worktree add --detach wt", "put wt/{file} {text}", "git -C wt add -A", "git -C wt add -A && git -C wt commit -m {text}",
}

// commands may each lose work. An {edited} file is one that a command plainly edits.
var commands = []string{
	"rm {file}", "rm -f {file} {file}", "rm -f {glob}", "rm -rf {dir}", "rm -rf {dir}/ {file}", "rm -rf link/", "rmdir {dir}", "unlink {file}",
	"find . -name '{name}' -not -path './.git/*' -delete", "find {dir} -type f -delete", "find {dir} -name '{name}' -exec rm -rf {} +",
	"find {dir} -maxdepth 1 -name '{name}' -print0 | xargs -0 rm -r", "find {dir} -empty -delete", "find {dir} -type d -delete",
	`for f in {glob}; do rm "$f"; done`, `for f in {glob}; do mv "$f" {file}; done`, `for f in {glob}; do mv "$f" {dir}; done`,
	`for f in {glob}; do echo x >"$f"; done`, `for f in {glob}; do cp {file} "$f"; done`, "find {dir} -type f -exec mv {} {file} ';'",
	"mv {file} {file}", "mv {file} {file}", "mv -n {file} {file}", "mv {file} {dir}", "mv {dir} {dir}", "mv {glob} {dir}", "git mv {file} {file}", "mkdir -p {dir}",
	"cp {file} {file}", "cp {glob} {dir}", "cp -r {dir} {dir}", "cp -r {dir}/. {dir}",
	": >{file}", "truncate -s 0 {glob}", "echo new >{edited}", "sort {same} >{same}", "cat {same} | tee {same}", "git show {rev}:{same} >{same}",
	"git restore {spec}", "git restore --source {rev} {spec}", "git restore -SW {spec}", "git checkout {spec}", "git checkout -- {spec} {spec}",
	"git checkout {rev} -- {spec}", "git checkout {rev} {spec}", "git checkout {spec} {spec}", "git checkout -f {branch}", "git switch -f {branch}",
	"git reset --hard", "git reset --hard {rev}", "git rm -r {spec}", "git rm -rf {spec}", "git diff | git apply -R",
	"git clean -f", "git clean -fd", "git clean -fdx", "git clean -fdX", "git clean -ffd {spec}", "git -C {dir} clean -fd", "git -C {dir} restore .",
	"git branch -D {branch}", "git branch -D {branch} {branch}", "git stash drop", "git stash drop 1", "git stash clear", "git stash pop", "git stash",
	"git worktree remove wt", "git worktree remove --force wt", "git add -A", "git add -N .", "git commit -qam work", "git switch {branch}", "cd {dir}",
}

type generator struct {
	*rand.Rand
	texts  int
	edited []string
}

func (g *generator) pick(among []string) string { return among[g.IntN(len(among))] }

// switches finds what stores or replaces files without a discard. With it git itself drops
// what a filter leaves out, and a file that stands where it needs a folder.
var switches = regexp.MustCompile(`git stash($|;| &)|git switch [^-]`)

var placeholder = regexp.MustCompile(`\{\w+\}`)

func (g *generator) fill(template string) string {
	same := g.pick(strings.Fields(words["file"]))
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		switch name := strings.Trim(found, "{}"); name {
		case "text": // of one size, so that only its time gives a change away
			g.texts++
			return fmt.Sprintf("text%04d", g.texts)
		case "edited":
			g.edited = append(g.edited, same)
			return same
		case "same":
			return same
		default:
			return g.pick(strings.Fields(words[name]))
		}
	})
}

// history returns a script that makes a work tree. Many of its steps fail.
func (g *generator) history() string {
	lines := []string{
		`put() { mkdir -p "$(dirname "$1")" && echo "$2" >"$1"; }`,
		`printf '%s\n' uploads/ '*.db' dist/ node_modules/ __pycache__/ wt/ >.gitignore`,
	}
	for _, name := range strings.Fields("a.txt b.txt docs/c.md docs/deep/e.md src/f.go") {
		lines = append(lines, g.fill("put "+name+" {text}"))
	}
	lines = append(lines, "git add -A && git commit -m start")
	for range g.IntN(16) {
		lines = append(lines, g.fill(g.pick(histories)))
	}
	return strings.Join(lines, "\n") + "\ntrue"
}

func (g *generator) command() (text string, edited []string) {
	g.edited = nil
	text = g.fill(g.pick(commands))
	for g.IntN(5) < 2 {
		text += g.pick([]string{" && ", " && ", "; "}) + g.fill(g.pick(commands))
	}
	if switches.MatchString(text) {
		g.edited = append(g.edited, "x.nb", "docs", "docs/deep")
	}
	return text, g.edited
}
