// Package replay judges past calls as the hook would, and sums up the verdicts. It runs nothing and logs nothing.
package replay

import (
	"runtime"

	"cchost/host/internal/agents"
	"cchost/host/internal/engine"
	"cchost/host/internal/history"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
)

// A Judge is the hook, under one configuration.
type Judge struct {
	*agents.Agents
	env link.Env
}

// NewJudge returns the hook of the cchost that is installed in binDir.
func NewJudge(e *engine.Engine, binDir string, env link.Env) *Judge {
	return &Judge{agents.New(e, binDir), env}
}

// A Result is a call with its decision.
type Result struct {
	*history.Call
	Decision *policy.Decision
	// CanAllow says that the call's agent heeds an allow.
	CanAllow bool
	// estimate is what the agent would do unaided, where the call does not record that.
	estimate policy.Verdict
}

func (j *Judge) judge(c *history.Call) Result {
	env := agents.WithProject(j.env, c.Project)
	r := Result{Call: c, Decision: j.Decide(env, c.Call), CanAllow: j.CanAllow(c.Agent)}
	if r.recorded() == "" {
		r.estimate = j.Unaided(env, c.Call)
	}
	return r
}

// A batch saves handing each call from core to core.
type batch struct {
	calls   []*history.Call
	size    int
	results []Result
	done    chan struct{}
}

const (
	batchCalls = 32
	batchBytes = 64 << 10
)

// Run judges the calls that source gives, on all cores, and visits them in order with one result for each judge.
// Few calls are under way at a time, so memory does not grow with their number.
func Run(source func(add func(*history.Call)), judges []*Judge, visit func([]Result)) {
	workers := runtime.GOMAXPROCS(0)
	todo, inOrder := make(chan *batch, workers), make(chan *batch, 2*workers)
	go func() {
		defer close(todo)
		defer close(inOrder)
		b := &batch{}
		send := func() {
			b.done = make(chan struct{})
			inOrder <- b
			todo <- b
			if b.size > batchBytes*batchCalls/2 { // large calls go one at a time
				<-b.done
			}
			b = &batch{}
		}
		source(func(c *history.Call) {
			if b.calls, b.size = append(b.calls, c), b.size+c.Size; len(b.calls) == batchCalls || b.size > batchBytes {
				send()
			}
		})
		send()
	}()
	for range workers {
		go func() {
			for b := range todo {
				b.results = make([]Result, 0, len(b.calls)*len(judges))
				for _, c := range b.calls {
					for _, j := range judges {
						b.results = append(b.results, j.judge(c))
					}
				}
				close(b.done)
			}
		}()
	}
	for b := range inOrder {
		<-b.done
		for i := range b.calls {
			visit(b.results[i*len(judges) : (i+1)*len(judges)])
		}
	}
}
