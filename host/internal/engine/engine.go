// Package engine takes a call through every stage, in stages.go, and keeps what each project needs for that.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/audit"
	"cchost/host/internal/blueprint"
	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/store"
	"cchost/pdk"
)

// ErrNoHome says that there is no telling whose files to use.
var ErrNoHome = errors.New("HOME is not set to an absolute path")

// An Engine serves one user. It is safe for concurrent use, and keeps nothing of one call for the next
// but caches, and which files each session has made.
type Engine struct {
	Home string
	// Checkers are those that the engine was made with. Unless OnlyThese is set,
	// the user's installs and removals apply to them: see [Engine.Installed].
	Checkers  *sandbox.Set
	OnlyThese bool
	// ManagedDir is where the system-wide layer is.
	ManagedDir string
	// Overlay holds configuration files that count in place of those on disk, by path. It is set before the first call.
	Overlay map[string][]byte
	// MaxTime is how long a decision may take, compiling modules included. Zero is no limit.
	MaxTime time.Duration

	projects *disk.Cache[projectKey, *project]
	sets     *disk.Cache[string, installedSet]
	workers  workers
	sessions *lru.Cache[sessionKey, *loss.Session]
	// ids maps an [idsKey] to that program's effect ids.
	ids sync.Map
	// logWorks says that the last entry was written.
	logWorks atomic.Bool
}

type projectKey struct{ configDir, project, own string }

// New returns an engine for the user whose home folder that is.
func New(home string, checkers ...fs.FS) (*Engine, error) {
	if !path.IsAbs(home) {
		return nil, ErrNoHome
	}
	set, err := sandbox.Open(config.DirsOf(home, "").Cache, checkers...)
	if err != nil {
		return nil, err
	}
	return With(home, set), nil
}

// With is New for checkers that are open already, and a home folder that is an absolute path.
func With(home string, set *sandbox.Set) *Engine {
	sessions, _ := lru.New[sessionKey, *loss.Session](maxSessions)
	return &Engine{
		sessions: sessions,
		Home:     home, Checkers: set, ManagedDir: config.ManagedDir, MaxTime: 20 * time.Second,
		projects: disk.NewCache[projectKey, *project](64), sets: disk.NewCache[string, installedSet](16), workers: make(workers),
	}
}

// Project returns the resolved project folder, or "" for the home folder or one above it.
func (e *Engine) Project(declared, dir string) string {
	return e.findProject(new(disk.Resolver), declared, dir)
}

// Locate sets a request's project. Its decision need not look at the same folders again.
func (e *Engine) Locate(r *Request, declared string) {
	r.Project = e.findProject(&r.Files, declared, r.Dir)
}

func (e *Engine) findProject(files *disk.Resolver, declared, dir string) string {
	home := files.Resolve(e.Home).Path
	project := files.Resolve(disk.Join(dir, cmp.Or(declared, "."))).Path
	if declared == "" {
		if root := files.WorkTree(project); root != "" && !disk.Within(home, root) {
			project = root
		}
	}
	if disk.Within(home, project) {
		return ""
	}
	return project
}

// Dirs returns the user's folders. A configuration folder inside the project would be the project's to write.
func (e *Engine) Dirs(configHome, project string) config.Dirs {
	if configHome != "" && e.suppliedBy(project, configHome+"/cchost") {
		configHome = ""
	}
	dirs := config.DirsOf(e.Home, configHome)
	dirs.Managed = e.ManagedDir
	return dirs
}

// suppliedBy reports whether a folder could have come with the project, or with the rest of its work tree.
func (e *Engine) suppliedBy(project, dir string) bool {
	var files disk.Resolver
	if project != "" {
		if root := files.WorkTree(project); root != "" && !disk.Within(files.Resolve(e.Home).Path, root) {
			project = root
		}
	}
	place := files.Resolve(dir)
	return place.PerProcess || disk.Within(strings.ToLower(place.Path), strings.ToLower(project))
}

// Decide judges a call. Whatever goes wrong, the answer is a decision of the class failure.
func (e *Engine) Decide(r *Request) (d *policy.Decision) {
	var loaded atomic.Pointer[policy.Policy]
	if e.MaxTime == 0 {
		d, r.review = e.decide(r, &loaded)
		return d
	}
	var decided *policy.Decision
	var reviewed review
	done := make(chan struct{})
	e.workers.run(func() {
		decided, reviewed = e.decide(r, &loaded)
		close(done)
	})
	select {
	case <-done:
		r.review = reviewed
		return decided
	case <-time.After(e.MaxTime):
		return loaded.Load().Failed(r.Mode, fmt.Errorf("the check took more than %v", e.MaxTime))
	}
}

func (e *Engine) decide(r *Request, loaded *atomic.Pointer[policy.Policy]) (d *policy.Decision, _ review) {
	defer func() {
		if cause := recover(); cause != nil {
			d = loaded.Load().Failed(r.Mode, fmt.Errorf("internal error: %v", cause))
		}
	}()
	p := e.projectOf(r)
	loaded.Store(p.policy)
	if !path.IsAbs(r.Dir) || !pdk.Known(r.Dir) {
		return p.policy.Failed(r.Mode, fmt.Errorf("the call's folder %q is not a plain absolute path", r.Dir)), review{}
	}
	journalDir := ""
	if p.plugins != nil && r.previewed == nil {
		journalDir = config.DirsOf(e.Home, "").State
	}
	run := p.newRun(r, e.Home)
	run.around.Session = e.sessionOf(r)
	return run.decide(journalDir)
}

// Log appends a decision to the audit log. An error of the log never changes a verdict.
func (e *Engine) Log(r *Request, d *policy.Decision, start time.Time) error {
	err := audit.Append(config.DirsOf(e.Home, "").State, &audit.Entry{
		Time: start, Micros: time.Since(start).Microseconds(), Session: r.Session, Agent: r.Agent,
		AgentMode: r.Mode, Dir: r.Dir, Tool: r.Tool, Input: r.Input, Decision: *d,
	})
	e.logWorks.Store(err == nil)
	return err
}

// LogLater leaves the entry for after the reply, as long as the log is known to work.
// Otherwise it writes at once and returns nil for later, so that the reply can carry the error.
func (e *Engine) LogLater(r *Request, d *policy.Decision, start time.Time) (later func(), err error) {
	e.Remember(r)
	if !e.logWorks.Load() {
		return nil, e.Log(r, d, start)
	}
	return func() { _ = e.Log(r, d, start) }, nil
}

func (e *Engine) projectOf(r *Request) *project {
	dirs := e.Dirs(r.ConfigHome, r.Project)
	key := projectKey{dirs.Config, r.Project, strings.Join(r.Own, "\x00")}
	for _, move := range r.Moved {
		key.own += "\x00" + move.Usual + "=" + move.Now
	}
	return e.projects.Get(key, func(read disk.Reader) *project {
		site := zone.Site{Home: e.Home, Project: r.Project, Moved: r.Moved, Own: append([]string{dirs.Config, dirs.Managed, link.SharedSocketDir()}, r.Own...)}
		if !e.OnlyThese {
			_, _ = read(store.StateFile(dirs.Data)) // so that an install is noticed
		}
		set := e.installed(r.Project)
		c := config.Load(e.overlaid(read), dirs, r.Project, func(id string) string { return e.checkID(set.Set, id) })
		plugins, err := blueprint.Load(e.overlaid(read), dirs, r.Project)
		c.Err, site.Own = errors.Join(set.err, c.Err, err), append(site.Own, plugins.Unpinned()...)
		return newProject(c, site, set.Set, plugins)
	})
}

func (e *Engine) overlaid(read disk.Reader) disk.Reader {
	return func(name string) ([]byte, error) {
		if data, ok := e.Overlay[name]; ok {
			return data, nil
		}
		return read(name)
	}
}

type installedSet struct {
	*sandbox.Set
	err error
}

// Installed returns the checkers in force, with instances of the installed ones
// for this project alone. After an error it returns the engine's own.
func (e *Engine) Installed(project string) (*sandbox.Set, error) {
	set := e.installed(project)
	return set.Set, set.err
}

func (e *Engine) installed(project string) installedSet {
	if e.OnlyThese {
		return installedSet{Set: e.Checkers}
	}
	return e.sets.Get(project, func(read disk.Reader) installedSet {
		set := installedSet{Set: e.Checkers}
		state, err := store.Load(read, config.DirsOf(e.Home, "").Data)
		if set.err = err; err == nil {
			set.Set = e.Checkers.With(project, state.Removed, state.Additions())
		}
		return set
	})
}
