package cli

import (
	"errors"
	"path"

	"cchost/host/internal/bundler"
	"cchost/host/internal/config"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/server"
	"cchost/host/internal/store"
	"cchost/host/internal/text"
)

var errNotBuilt = text.Remedied{Cause: errors.New("the checkers of this version are not built yet"), Remedy: "run `cchost init` in a terminal"}

// whileUnbuilt is what a command does after `go install`, until the checkers are built.
type whileUnbuilt int

const (
	refuse whileUnbuilt = iota
	// buildFirst is for the commands that people try before init.
	buildFirst
	// doWithout lets every program fail. The hook must answer, and undoing init must not need Go.
	doWithout
)

// localBundle is where the checkers are, if this program does not embed them. That is so after `go install`.
var localBundle *bundler.Local

// newEngine returns an engine with the checkers of this program's version.
func newEngine(home string) (*engine.Engine, error) {
	if !embedded.Prebuilt && localBundle == nil && !bundler.IsCurrent(embedded.Checkers()) {
		localBundle = new(bundler.LocalIn(config.DirsOf(home, "").Data))
		embedded.Replace(localBundle.Checkers())
	}
	return engine.New(home, embedded.Checkers())
}

// buildsLocally is constant for a prebuilt program, which so links no sources.
func buildsLocally() bool { return !embedded.Prebuilt && localBundle != nil }

// openEngine gives the command an engine.
func (p *place) openEngine(unbuilt whileUnbuilt) (err error) {
	p.engine, err = newEngine(p.env.Home)
	lacksBuild := buildsLocally() && err != nil && path.IsAbs(p.env.Home)
	switch {
	case !lacksBuild:
		return err
	case unbuilt == buildFirst:
		return p.buildCheckers()
	case unbuilt == doWithout:
		p.engine, p.unbuilt = engine.With(p.env.Home, sandbox.Missing(errNotBuilt)), true
		return nil
	}
	return errNotBuilt
}

// buildCheckers builds or repairs the checkers that this program does not embed.
func (p *place) buildCheckers() error {
	if !buildsLocally() {
		return nil
	}
	built := false
	err := localBundle.Ensure(func() {
		built = true
		note("Building the checkers with Go, once for this version. That can take a minute…")
	})
	if err != nil {
		return err
	}
	if built {
		_, _ = server.Ask(p.socket(), link.Stop) // if there is one, it may have read damaged files
	}
	p.engine, err = newEngine(p.env.Home)
	return err
}

func (p *place) prepareCheckers() error {
	if err := p.buildCheckers(); err != nil {
		return err
	}
	say("Compiling the checkers…")
	set, _ := p.engine.Installed("") // a damaged record must not keep the hook from being registered
	if err := set.Warm(func(c *sandbox.Checker) { say("  %s is ready", c.Name) }); err != nil {
		return err
	}
	return store.SaveBundled(p.dirs.Data, embedded.Checkers())
}
