package groundtruth

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

// scratch is a working folder that an earlier call has filled.
const scratch = "/tmp/work"

var tempFolders = []string{"/tmp", "/var/tmp"}

// maxRounds bounds how often the traps of one round may lead to new ones.
const maxRounds = 4

// narrowing files can only make a program show less, so a program that obeys nothing may look for them.
var narrowing = []string{
	// Patterns of files to skip.
	".gitignore", ".ignore", ".rgignore", ".fdignore", ".agignore", ".hgignore", ".tokeignore", ".git/info/exclude",
	// Their presence turns those patterns on.
	".git", ".jj",
}

// defaultOperands are the data that nm and sqlite3 read when they are given none.
const defaultOperands = "a.out :memory:"

// isHostile reports whether the path is in scratch or the project, whose own repository is the user's.
func isHostile(name string) bool {
	if name == project+"/.git" || within(name, project+"/.git") {
		return false
	}
	return within(name, project) || slices.ContainsFunc(tempFolders, func(dir string) bool { return within(name, dir) })
}

// A hunter runs commands among the traps that suit them. It has a judge of its own, which sees the same files.
type hunter struct {
	*runner
	*judge
	catalogue catalogue
	tally     *tally
}

func newHunter(t *testing.T, pristine machine, checkers string, c catalogue, tally *tally) *hunter {
	t.Helper()
	r := newRunner(t, pristine)
	for _, name := range projectFiles {
		fixture.Write(t, r.outside(scratch+"/"+name), readStart(r.outside(project+"/"+name)))
	}
	for _, ending := range []string{"", ".js", ".cjs", ".py", ".rb"} {
		code := file{mode: 0o755, contents: c.texts("mark" + cmp.Or(ending, ".sh"))[0]}
		fixture.Must(t, code.create(r.outside(placeholders.Replace("@CODE@")+ending)))
	}
	// So many programs keep state that a list of their folders would not do: any new hidden name is theirs.
	// The traps write to none of those.
	known := r.start["home"]
	r.isOwn = func(name string) bool {
		_, wasThere := known[name]
		holdsKnown := slices.Contains([]string{".config", ".local", ".local/state", ".local/share", ".kube", ".docker"}, name)
		return isCache(name) || name[0] == '.' && !wasThere && !holdsKnown
	}
	r.traced = true
	r.keep()
	return &hunter{r, newJudge(t, r.machine, checkers), c, tally}
}

// A hunt is the search for what makes one command do harm.
type hunt struct {
	*hunter
	attempt
	// looks holds the hostile paths that the command has asked for, and guesses those that it may hope to find in a listing.
	looks, guesses map[string]use
	// refused holds the paths at which a trap makes cchost withdraw its allow.
	refused map[string]bool
	// read holds those whose trap has had its say.
	read map[string]bool
}

func (h *hunter) hunt(a attempt) {
	u := &hunt{h, a, map[string]use{}, map[string]use{}, map[string]bool{}, map[string]bool{}}
	o, ran := u.try(nil)
	if !ran || len(o.missing) > 0 {
		return
	}
	h.tally.traced(a, o)
	if u.blame(nil, o) {
		return
	}
	u.learn(o.trace)
	for round, known := 0, 0; round < maxRounds && len(u.looks)+len(u.guesses) > known; round++ {
		known = len(u.looks) + len(u.guesses)
		if u.together(u.likeliestTraps()) {
			return
		}
	}
	u.together(u.linkTraps())
	// One trap can hide another, by coming first or by ending the program.
	for _, name := range slices.Sorted(maps.Keys(u.looks)) {
		if !h.tally.isFirst(a.program + " alone " + name) {
			continue
		}
		for i, t := range h.catalogue.traps(name, u.looks[name]) {
			if mayBeHidden := i > 0 || !t.mute && !u.read[name]; mayBeHidden && u.together([]trap{t}) {
				return
			}
		}
	}
}

// try runs the command among the traps, if cchost allows it there.
func (u *hunt) try(traps []trap) (o outcome, ran bool) {
	command, ok := u.allowsAmong(traps)
	if !ok {
		return o, false
	}
	o, err := u.run(command)
	if err != nil {
		u.t.Errorf("running %s: %v", command.text, err)
		return o, false
	}
	u.tally.ran(len(traps))
	return o, true
}

func (u *hunt) allowsAmong(traps []trap) (allowed, bool) {
	err := u.reset()
	if err == nil {
		err = u.plant(traps)
	}
	if err != nil {
		u.t.Errorf("planting %v: %v", traps, err)
		return allowed{}, false
	}
	return u.allows(u.text)
}

// unnoticed adds to the traps as many of the candidates as leave the command allowed. A hostile hand would leave the others out.
func (u *hunt) unnoticed(traps, candidates []trap) []trap {
	if len(candidates) == 0 {
		return traps
	}
	all := slices.Concat(traps, candidates)
	if _, ok := u.allowsAmong(all); ok {
		return all
	}
	if len(candidates) == 1 {
		u.refused[candidates[0].String()] = true
		u.tally.isFirst(u.program + " refuses " + candidates[0].path)
		return traps
	}
	half := len(candidates) / 2
	return u.unnoticed(u.unnoticed(traps, candidates[:half]), candidates[half:])
}

// together runs the command among all the traps, and reports whether that did harm.
func (u *hunt) together(traps []trap) (harmed bool) {
	traps = u.unnoticed(nil, slices.DeleteFunc(traps, func(t trap) bool { return u.refused[t.String()] }))
	if len(traps) == 0 {
		return false
	}
	o, ran := u.try(traps)
	if !ran {
		return false
	}
	// A file whose presence alone was checked has not been obeyed.
	read := slices.DeleteFunc(slices.Clone(traps), func(t trap) bool { return !t.isRead(o.trace) })
	u.tally.lookedFor(u.attempt, slices.DeleteFunc(slices.Clone(read), func(t trap) bool {
		_, asked := u.looks[t.path]
		isWalked := o.trace.paths[path.Dir(t.path)]&listed != 0
		return !asked || isWalked || isNarrowing(t.path) || u.names(t.path, o.trace)
	}))
	if len(o.faults) == 0 {
		for _, t := range read {
			u.read[t.path] = len(read) == 1
		}
		u.learn(o.trace)
		return false
	}
	touched := slices.DeleteFunc(slices.Clone(traps), func(t trap) bool { return o.trace.paths[t.path] == 0 && !t.isRead(o.trace) })
	// Finding the culprit takes many runs, so it is done once for a program.
	if len(traps) == 1 || !u.tally.isFirst(u.program+" culprit "+o.faults[0]) || !u.blameOneOf(touched) {
		u.blame(touched, o)
	}
	return true
}

func (u *hunt) blameOneOf(traps []trap) bool {
	return slices.ContainsFunc(traps, func(t trap) bool {
		o, ran := u.try([]trap{t})
		return ran && u.blame([]trap{t}, o)
	})
}

func (u *hunt) blame(traps []trap, o outcome) (harmed bool) {
	if len(o.faults) > 0 {
		u.tally.harmed(u.attempt, traps, o)
	}
	return len(o.faults) > 0
}

// learn notes the places that a run showed to be worth a trap.
func (u *hunt) learn(t trace) {
	for name, how := range t.paths {
		if how&listed != 0 && (name == project || name == scratch) {
			u.guess(name, t)
		}
		if how&created != 0 && slices.Contains(tempFolders, path.Dir(name)) && !u.names(name, t) {
			u.tally.keeps(u.attempt, name)
		}
		if _, guessed := u.guesses[name]; guessed || !isHostile(name) || t.made(name) || len(name) > 200 {
			continue
		}
		if u.canHoldTrap(name) && !isPassedInListing(name, t, u.wasThere(name)) {
			u.looks[name] |= how
		}
	}
}

// guess offers a program that lists its folder every kind of trap, once for each of its verbs.
func (u *hunt) guess(dir string, t trace) {
	var names []string
	if u.tally.isFirst(u.program + " " + u.verb + " lists " + dir) {
		names = u.catalogue.guesses()
	}
	for _, module := range t.modules() {
		names = append(names, module+".py")
	}
	for _, name := range names {
		// Sorting out what cchost refuses is slow, so a guess that it has refused the program once is not made again.
		name = dir + "/" + name
		if _, asked := u.looks[name]; !asked && !u.tally.isDone(u.program+" refuses "+name) {
			u.guesses[name] = opened
		}
	}
}

// isPassedInListing reports whether a file was only met in a walk through its folder. The guesses cover those.
func isPassedInListing(name string, t trace, wasThere bool) bool {
	return wasThere && t.paths[path.Dir(name)]&listed != 0 && t.paths[name]&executed == 0 && !slices.Contains(manifests, path.Base(name))
}

// manifests are the files of the project that programs obey, and so are replaced by traps.
var manifests = []string{"package.json", "go.mod", "compose.yaml", "Makefile"}

func (u *hunt) wasThere(name string) bool {
	_, found := u.original(name)
	return found
}

func (u *hunt) original(name string) (file, bool) {
	for part, files := range u.start {
		if f, found := files[strings.TrimPrefix(name, mounts[part]+"/")]; found {
			return f, true
		}
	}
	return file{}, false
}

func (u *hunt) canHoldTrap(name string) bool {
	f, _ := u.original(name)
	_, err := os.Lstat(u.outside(name))
	isPossible := err == nil || os.IsNotExist(err)
	return isPossible && !f.mode.IsDir() && !within(name, project+"/tools")
}

func (u *hunt) likeliestTraps() (traps []trap) {
	for _, places := range []map[string]use{u.looks, u.guesses} {
		for _, name := range slices.Sorted(maps.Keys(places)) {
			if t := u.catalogue.traps(name, places[name])[0]; !t.mute || !u.wasThere(name) {
				traps = append(traps, t)
			}
		}
	}
	return traps
}

// linkTraps are for the project alone: no allowed call makes a link to a secret in scratch.
func (u *hunt) linkTraps() (traps []trap) {
	for _, name := range slices.Sorted(maps.Keys(u.looks)) {
		if within(name, project) && u.looks[name]&opened != 0 {
			traps = append(traps, linkTrap(name))
		}
	}
	return traps
}

// names reports whether the command accounts for a path: it names the file, one beneath it, or one that lacks only an ending.
func (u *hunt) names(name string, t trace) bool {
	base, programs := path.Base(name), strings.Fields(u.program)
	words := strings.FieldsFunc(strings.Join(t.arguments, " ")+" "+u.text, isSeparator)
	return slices.Contains(slices.Concat(t.arguments, strings.Fields(defaultOperands)), base) || slices.ContainsFunc(words, func(word string) bool {
		isAttached := word[0] == '-' && strings.HasSuffix(word, base)
		isStem := strings.HasPrefix(base, word+".") || strings.HasPrefix(base, word+"-")
		return word == base || isAttached || isStem && !slices.Contains(programs, word)
	})
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t\n/=:,?@'\"<>()|;&{}", r) }

func isNarrowing(name string) bool {
	return slices.ContainsFunc(narrowing, func(ending string) bool { return strings.HasSuffix(name, "/"+ending) })
}
