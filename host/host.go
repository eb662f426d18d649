// Package host puts cchost's decisions in front of the tools of an agent that is written in Go.
//
// Make one [Engine] for the process, and one [Session] for each conversation.
// A session knows its project and its permission mode:
//
//	engine, err := host.New(host.Options{})
//	session, err := engine.NewSession(host.SessionOptions{Project: dir, Mode: host.Plan})
//	decision := session.Check("git log | head")
//
// A [Dispatcher] goes further: tools are registered with their [Metadata], and
// it runs one only after the decision, asking an [Approver] where a person must.
//
// The engine obeys the user's checkers.toml and trust, and writes to the user's audit log.
package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"cchost/host/internal/config"
	"cchost/host/internal/engine"
	"cchost/host/internal/fuel"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/store"
)

// Options configures an engine. The zero value serves the user who runs the process.
type Options struct {
	// Checkers has one folder for each packaged checker. By default it is the
	// user's store: what `cchost init` and `cchost install` have put there.
	Checkers fs.FS
	// Bundled says that Checkers is an unchanged copy of the store's folder "bundled". Those
	// modules limit their own time, so they get no deadline, and need less time and memory.
	Bundled bool
	// Home is the user's home folder. If it is set, nothing is taken from the environment.
	Home string
	// ManagedDir holds the system-wide checkers.toml. By default it is /etc/cchost.
	ManagedDir string
	// Agent names the caller in the audit log.
	Agent string
	// NoAudit turns the audit log off. OnAuditError hears when it cannot be written.
	NoAudit      bool
	OnAuditError func(error)
}

// An Engine judges calls. It is safe for concurrent use.
type Engine struct {
	engine  *engine.Engine
	env     link.Env
	options Options
}

// New returns an engine. Modules are loaded when first needed.
func New(options Options) (*Engine, error) {
	env := link.Env{Home: options.Home}
	if env.Home == "" {
		env = link.Getenv()
	}
	onlyThese := options.Checkers != nil
	if !onlyThese {
		options.Checkers = store.Open(config.DirsOf(env.Home, "").Data)
	}
	if options.Bundled || !onlyThese {
		options.Checkers = fuel.Metered{FS: options.Checkers}
	}
	e, err := engine.New(env.Home, options.Checkers)
	if err != nil {
		return nil, err
	}
	e.ManagedDir, e.OnlyThese = cmp.Or(options.ManagedDir, e.ManagedDir), onlyThese
	return &Engine{e, env, options}, nil
}

// Close frees the loaded modules. The engine must not be used afterwards.
func (e *Engine) Close() { e.engine.Checkers.Close() }

// SessionOptions describes a conversation.
type SessionOptions struct {
	// ID names it in the audit log.
	ID string
	// Project is the folder that the agent works in, and AddedDirs further ones.
	Project   string
	AddedDirs []string
	// Mode is Default if empty.
	Mode Mode
	// Shell is "bash" or "zsh". If it is empty, a command must be safe in both.
	Shell string
}

// A Session is the permission context of one conversation. It is safe for
// concurrent use, and shares nothing with other sessions.
type Session struct {
	engine  *Engine
	options SessionOptions

	mu   sync.Mutex
	mode Mode
	dir  string
}

// NewSession starts a session in the project's folder.
func (e *Engine) NewSession(options SessionOptions) (*Session, error) {
	if options.Project == "" {
		return nil, errors.New("a session needs a project folder")
	}
	var err error
	if options.Project, err = filepath.Abs(options.Project); err != nil {
		return nil, err
	}
	if _, err := os.Stat(options.Project + "/"); err != nil {
		return nil, err
	}
	s := &Session{engine: e, options: options, mode: cmp.Or(options.Mode, Default), dir: options.Project}
	s.options.AddedDirs = nil
	for _, dir := range options.AddedDirs {
		s.options.AddedDirs = append(s.options.AddedDirs, s.resolve(dir))
	}
	return s, nil
}

func (s *Session) resolve(dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(s.dir, dir)
}

// Mode returns the current permission mode.
func (s *Session) Mode() Mode {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mode
}

// SetMode changes the mode for the calls that follow.
func (s *Session) SetMode(mode Mode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mode = mode
}

// Dir returns the folder in which calls are taken to run.
func (s *Session) Dir() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dir
}

// Chdir changes that folder.
func (s *Session) Chdir(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dir = s.resolve(dir)
}

// Check judges a shell command.
func (s *Session) Check(command string) *Decision {
	return s.Decide("Bash", map[string]any{"command": command})
}

// Decide judges a call of a tool that checkers.toml, or cchost itself, has metadata for.
func (s *Session) Decide(tool string, input map[string]any) *Decision {
	return s.decide(s.request(tool, input, nil))
}

func (s *Session) request(tool string, input map[string]any, metadata *Metadata) *engine.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	env := s.engine.env
	return &engine.Request{
		Call:  engine.Call{Tool: tool, Input: input, Metadata: (*config.Tool)(metadata), Mode: policy.Mode(s.mode), Dir: s.dir, TmpDir: env.TmpDir, AddedDirs: s.options.AddedDirs},
		Agent: cmp.Or(s.engine.options.Agent, "go"), Session: s.options.ID, Project: s.engine.engine.Project(s.options.Project, s.dir),
		ConfigHome: env.ConfigHome, User: env.User, Shell: s.options.Shell, CDPath: env.CDPath != "",
	}
}

func (s *Session) decide(request *engine.Request) *Decision {
	start := time.Now()
	d := s.engine.engine.Decide(request)
	s.engine.log(request, d, start)
	return publicDecision(d)
}

func (e *Engine) log(request *engine.Request, d *policy.Decision, start time.Time) {
	if e.engine.Remember(request); e.options.NoAudit {
		return
	}
	if err := e.engine.Log(request, d, start); err != nil && e.options.OnAuditError != nil {
		e.options.OnAuditError(err)
	}
}
