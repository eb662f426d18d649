package engine

import "cchost/host/internal/sandbox"

// Trial returns an engine that decides as this one would with those configuration
// files, and with those checkers installed. It shares the modules that are loaded.
func (e *Engine) Trial(overlay map[string][]byte, additions ...sandbox.Addition) *Engine {
	trial := With(e.Home, e.Checkers.With("", nil, additions))
	trial.OnlyThese, trial.ManagedDir, trial.Overlay, trial.MaxTime = e.OnlyThese, e.ManagedDir, overlay, e.MaxTime
	return trial
}
