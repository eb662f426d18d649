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
)

var errNotBuilt = errors.New("the checkers of this version are not built yet: run `cchost init` in a terminal")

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

// openEngine gives the command an engine. Where the checkers are still to be built, that depends on the command.
func (p *place) openEngine() (err error) {
	p.engine, err = newEngine(p.env.Home)
	if embedded.Prebuilt || localBundle == nil || err == nil || !path.IsAbs(p.env.Home) {
		return err
	}
	switch running {
	case "cchost replay", "cchost suggest": // which come before init
		return p.buildCheckers()
	case "cchost hook", "cchost init", "cchost server status", "cchost server stop": // undoing init must not need Go
		p.missing = errNotBuilt
	default:
		return errNotBuilt
	}
	p.engine = engine.With(p.env.Home, sandbox.Missing(p.missing))
	return nil
}

// buildCheckers builds or repairs the checkers that this program does not embed.
func (p *place) buildCheckers() error {
	if embedded.Prebuilt || localBundle == nil {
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
