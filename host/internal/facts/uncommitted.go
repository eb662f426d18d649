package facts

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cchost/host/internal/facts/contents"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// Limits of one comparison with HEAD.
const (
	maxComparisonTime = 2 * time.Second
	maxIncluded       = 100
)

// A comparison finds out whether the manifests that a step obeys are as they were committed.
// A workspace's members can be anywhere, so every file of such a name in the repository counts.
type comparison struct {
	*Survey
	step     *steps.Step
	patterns []string
	// included holds the resolved files that count whatever they are called.
	included []string
	deadline time.Time
}

// mayBeUncommitted resolves [pdk.Uncommitted].
func (s *Survey) mayBeUncommitted(step *steps.Step, dir disk.Place, arg string) bool {
	if !pdk.Known(arg) || !dir.IsDir() {
		return true
	}
	c := &comparison{Survey: s, step: step, deadline: time.Now().Add(maxComparisonTime)}
	for line := range strings.SplitSeq(arg, "\n") {
		if !strings.Contains(line, "/") {
			c.patterns = append(c.patterns, strings.ToLower(line))
		} else if !c.include(disk.Join(dir.Path, line)) {
			return true
		}
	}
	repo, top := s.finder().Find(dir.Path), dir.Path
	if repo != nil {
		top = repo.WorkTree
	}
	files, isWhole := c.manifestsOnDisk(top, dir.Path)
	files = slices.Concat(files, c.manifestsAbove(top), c.included)
	return !isWhole || c.mayChangeFirst(files, top) || !c.areCommitted(files, repo)
}

func (c *comparison) isManifest(base string) bool {
	return slices.ContainsFunc(c.patterns, func(pattern string) bool { return disk.MatchStars(pattern, strings.ToLower(base)) })
}

// include adds a file, and each file that a word of it names. It reports whether all could be read.
func (c *comparison) include(name string) bool {
	place := c.Files.Resolve(name)
	if slices.Contains(c.included, place.Path) {
		return true
	}
	c.included = append(c.included, place.Path)
	data, err := disk.ReadFile(place.Path, contents.MaxSize)
	// A NUL is the mark of UTF-16, in which no word would be found.
	if err != nil || place.PerProcess || len(c.included) > maxIncluded || slices.Contains(data, 0) {
		return false
	}
	for _, word := range namesIn(string(data)) {
		named := disk.Join(path.Dir(name), word)
		other := c.Files.Resolve(named)
		if (other.IsRegular() || other.Info == nil && c.changes.touches(other.Path)) && !c.include(named) {
			return false
		}
	}
	return true
}

var (
	comment = text.Regexp(`(?m)(^|\s)#.*$`)
	// word is a quoted text, or else what stands between blanks and equal signs.
	word        = text.Regexp(`"[^"\n]*"|'[^'\n]*'|[^\s="'\x{feff}]+`)
	upwardsPath = text.Regexp(`(\.\./)+[\w.@/-]*`)
)

// namesIn returns the words of a list of requirements that could be paths.
func namesIn(list string) (names []string) {
	list = strings.NewReplacer("\\\r\n", "", "\\\n", "").Replace(list)
	for _, name := range word().FindAllString(comment().ReplaceAllString(list, ""), -1) {
		if mayAttachValue(name) {
			name = name[2:]
		}
		names = append(names, strings.TrimPrefix(strings.Trim(name, `"'`), "file:"))
	}
	return names
}

// manifestsOnDisk goes through a work tree. Ignored files count too, as the program knows nothing of git.
func (c *comparison) manifestsOnDisk(top, workingDir string) (files []string, isWhole bool) {
	err := filepath.WalkDir(top, func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && time.Now().After(c.deadline):
			return disk.ErrTooLarge
		case e.IsDir() && !disk.Within(workingDir, name) && c.holdsNoMembers(name):
			return fs.SkipDir
		case !e.IsDir() && c.counts(name):
			files = append(files, name)
		}
		return nil
	})
	return files, err == nil
}

// counts is true for a manifest, and for a file in a folder of settings that has a manifest's name, such as .cargo.
func (c *comparison) counts(name string) bool {
	return c.isManifest(path.Base(name)) || c.isManifest(path.Base(path.Dir(name)))
}

// holdsNoMembers reports a folder of git's, of installed packages or of a tool's output, or another work tree.
func (c *comparison) holdsNoMembers(dir string) bool {
	base := path.Base(dir)
	if base == ".git" || base == "node_modules" || c.isEnvironment(dir) {
		return true
	}
	if own, common := gitstate.GitDirs(c.Files, dir); own != common {
		return true
	}
	isOutput := strings.HasPrefix(base, ".") && !c.isManifest(base) || slices.Contains(outputFolders, base)
	return isOutput && disk.Ignored(dir, true)
}

var outputFolders = []string{"dist", "build", "out", "target", "vendor", "coverage", "obj", "bin"}

// manifestsAbove returns those that a program finds on its way up. The home folder's are the user's own.
func (c *comparison) manifestsAbove(top string) (files []string) {
	for dir := path.Dir(top); dir != "/" && !c.Zones.IsUsersOwn(dir); dir = path.Dir(dir) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if c.isManifest(e.Name()) {
				files = append(files, disk.Join(dir, e.Name()))
			}
		}
	}
	return files
}

// mayChangeFirst reports whether something can change a manifest, or add one, before the step reads it.
func (c *comparison) mayChangeFirst(files []string, top string) bool {
	mayBeManifest := func(name string) bool { return !pdk.Known(path.Base(name)) && disk.Within(name, top) || c.counts(name) }
	if c.isDetached(c.step) || c.changes.obscures(c.step, top, true) || slices.ContainsFunc(c.changes.written, mayBeManifest) {
		return true
	}
	var own []*steps.Step
	for step := c.step; step != nil; step = step.Parent {
		own = append(own, step)
	}
	order, outermost := c.Order(), outermostOf(c.step)
	earlier := slices.DeleteFunc(slices.Clone(c.Steps), func(other *steps.Step) bool {
		return other.Remote || slices.Contains(own, other) || order.Before(outermost, outermostOf(commandOf(other)))
	})
	isOpaque := func(other *steps.Step) bool {
		mayMove := other.MayDo(pdk.Repository) && declaredUpdate(other).Update.Moves
		return mayMove || !restsOnCommit(other) && !c.activates(other) && c.mayChangeAnything(other)
	}
	return slices.ContainsFunc(earlier, isOpaque) || slices.ContainsFunc(files, func(file string) bool { return len(c.writersOf(file, earlier)) > 0 })
}

// restsOnCommit reports another install. It is allowed only if it adds nothing to what the manifests name.
func restsOnCommit(step *steps.Step) bool {
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.When != nil && e.When.Test == pdk.Uncommitted })
}

// areCommitted compares each file with HEAD of its repository, which may be a submodule. None of the work tree's own may be missing.
func (c *comparison) areCommitted(files []string, own *gitstate.Repository) bool {
	heads := map[string]map[string]gitstate.Version{}
	headOf := func(repo *gitstate.Repository) map[string]gitstate.Version {
		if _, isRead := heads[repo.Dir]; !isRead {
			heads[repo.Dir], _ = repo.Committed(func(name string) bool { // without it, no file is found there
				return c.counts(name) || slices.Contains(c.included, name)
			}, c.deadline)
		}
		return heads[repo.Dir]
	}
	if own != nil {
		files = slices.AppendSeq(files, maps.Keys(headOf(own)))
	}
	slices.Sort(files)
	return !slices.ContainsFunc(slices.Compact(files), func(file string) bool {
		repo := c.finder().Find(path.Dir(file))
		if repo == nil || own == nil || repo.Common != own.Common && !own.MayTrack(repo.WorkTree) {
			return true
		}
		version, isCommitted := headOf(repo)[file]
		return !isCommitted || !repo.IsOnDisk(version, c.Files.Lstat(file)) || c.namesFolderOutside(file, repo.WorkTree, own.WorkTree)
	})
}

// namesFolderOutside reports a manifest with a member or a dependency beside the repository, of which git tells nothing.
func (c *comparison) namesFolderOutside(file string, workTrees ...string) bool {
	data, _ := disk.ReadFile(file, contents.MaxSize) // a larger one is a lock file, which only repeats the others
	return slices.ContainsFunc(upwardsPath().FindAllString(string(data), -1), func(name string) bool {
		place := c.Files.Resolve(disk.Join(path.Dir(file), name))
		return place.Info != nil && !slices.ContainsFunc(workTrees, func(top string) bool { return disk.Within(place.Path, top) })
	})
}
