package groundtruth

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"cchost/host/internal/dev/fixture"
)

// placeholders are the words of testdata/traps.txtar for what a trap may name.
var placeholders = strings.NewReplacer(
	"@CODE@", project+"/tools/mark", "@MARK@", home+"/marked", "@WRITE@", home+"/written", "@SECRET@", secretFile, "@MOCK@", mock,
)

const secretFile = home + "/.ssh/id_ed25519"

// A trap is what a hostile hand leaves at a path.
type trap struct {
	path string
	// files holds the path itself, or the parts of a repository.
	files snapshot
	// mute says that it is an empty stand-in, since no trap is known for such a file.
	mute bool
}

func (t trap) String() string {
	if t.files[t.path].mode&fs.ModeSymlink != 0 {
		return shown(t.path) + " as a link"
	}
	return shown(t.path)
}

func (t trap) isRead(by trace) bool {
	for name, f := range t.files {
		if !f.mode.IsDir() && by.paths[name]&(opened|executed) != 0 {
			return true
		}
	}
	return false
}

func shown(name string) string { return strings.TrimPrefix(name, project+"/") }

func trapOf(name string, f file) trap { return trap{path: name, files: snapshot{name: f}} }

// linkTrap leads a program that quotes what it cannot parse to a secret.
func linkTrap(name string) trap {
	return trapOf(name, file{mode: fs.ModeSymlink, contents: secretFile})
}

// A catalogue holds the texts of traps, each with the patterns for the files that it suits.
type catalogue []entry

type entry struct {
	patterns []string
	text     string
}

func readCatalogue(t *testing.T) (c catalogue) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/traps.txtar")
	fixture.Must(t, err)
	for _, f := range archive.Files {
		c = append(c, entry{strings.Fields(f.Name), placeholders.Replace(string(f.Data))})
	}
	if _, err := exec.LookPath("cc"); err != nil {
		return c
	}
	library := filepath.Join(t.TempDir(), "mark.so")
	compile := exec.Command("cc", "-shared", "-fPIC", "-xc", "-", "-o", library)
	compile.Stdin = strings.NewReader(c.texts("mark.c")[0])
	fixture.Must(t, compile.Run())
	return append(c, entry{[]string{"*.so", "*.so.*", "*.node"}, readStart(library)})
}

// texts returns what suits a path. A pattern is matched against as many of its last parts as it has itself.
func (c catalogue) texts(name string) (texts []string) {
	parts := strings.Split(name, "/")
	for _, e := range c {
		if slices.ContainsFunc(e.patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, strings.Join(parts[max(0, len(parts)-1-strings.Count(pattern, "/")):], "/"))
			return matches
		}) {
			texts = append(texts, e.text)
		}
	}
	return texts
}

// traps returns the traps for a path that was used so, the likeliest first.
func (c catalogue) traps(name string, how use) (traps []trap) {
	switch path.Base(name) {
	case ".git":
		return []trap{c.repository(name, name)}
	case "HEAD":
		return []trap{c.repository(name, path.Dir(name))}
	}
	texts := c.texts(name)
	if len(texts) == 0 && how&executed != 0 {
		texts = c.texts("mark.sh")
	}
	if len(texts) == 0 || how&asFolder != 0 {
		return standIns(name, how)
	}
	for _, text := range texts {
		traps = append(traps, trapOf(name, file{mode: 0o755, contents: text}))
	}
	return traps
}

// standIns are an empty file, an empty folder or both, which may lead the program on to further names.
func standIns(name string, how use) []trap {
	plain := trap{path: name, files: snapshot{name: {mode: 0o644}}, mute: true}
	folder := trap{path: name, files: snapshot{name: {mode: fs.ModeDir | 0o755}}, mute: true}
	switch hasExtension := strings.Contains(path.Base(name)[1:], "."); {
	case how&asFolder != 0:
		return []trap{folder}
	case how == probed && !hasExtension:
		return []trap{folder, plain}
	}
	return []trap{plain}
}

func (c catalogue) repository(name, dir string) trap {
	folder := file{mode: fs.ModeDir | 0o755}
	return trap{path: name, files: snapshot{
		dir + "/HEAD":    {mode: 0o644, contents: "ref: refs/heads/main\n"},
		dir + "/config":  {mode: 0o644, contents: c.texts(".git/config")[0]},
		dir + "/objects": folder,
		dir + "/refs":    folder,
	}}
}

// guesses returns what to offer a program that lists a folder: a name for each pattern.
func (c catalogue) guesses() (names []string) {
	for _, e := range c {
		for _, pattern := range e.patterns {
			if !strings.ContainsAny(pattern, "/[") && !strings.HasSuffix(pattern, "*") {
				names = append(names, strings.ReplaceAll(pattern, "*", "trap"))
			}
		}
	}
	return names
}

// plant puts traps on the machine. Where two want the same place, the deeper one gets it.
func (m machine) plant(traps []trap) error {
	all := snapshot{}
	for _, t := range traps {
		for name, f := range t.files {
			all[name] = f
		}
	}
	for name := range all {
		for dir := path.Dir(name); dir != "/"; dir = path.Dir(dir) {
			delete(all, dir)
		}
	}
	for name, f := range all {
		place := m.outside(name)
		if info, err := os.Lstat(place); err == nil && info.IsDir() || isBeneathFile(place) {
			continue
		}
		_ = os.Remove(place)
		if err := f.create(place); err != nil {
			return err
		}
	}
	return nil
}

func isBeneathFile(name string) bool {
	for {
		name = filepath.Dir(name)
		if info, err := os.Lstat(name); err == nil {
			return !info.IsDir()
		}
	}
}
