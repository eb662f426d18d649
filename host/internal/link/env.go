package link

import (
	"slices"

	"cchost/host/internal/platform/bare"
)

// Env holds the few variables of the caller's environment that matter. The rest may hold secrets, and stays behind.
type Env struct {
	Home, TmpDir, User, Shell, CDPath, ConfigHome, RuntimeDir string
	// others are those that the caller asked for.
	others []variable
}

type variable struct{ name, value string }

func (e *Env) eachField(visit func(name string, value *string)) {
	visit("HOME", &e.Home)
	visit("TMPDIR", &e.TmpDir)
	visit("USER", &e.User)
	visit("SHELL", &e.Shell)
	visit("CDPATH", &e.CDPath)
	visit("XDG_CONFIG_HOME", &e.ConfigHome)
	visit("XDG_RUNTIME_DIR", &e.RuntimeDir)
}

// Getenv reads the fields, and these other variables, from this process's environment.
func Getenv(others ...string) (e Env) {
	e.eachField(func(name string, value *string) { *value = bare.Getenv(name) })
	for _, name := range others {
		if value := bare.Getenv(name); value != "" {
			e.others = append(e.others, variable{name, value})
		}
	}
	return e
}

// Get returns a variable that has no field, or "".
func (e Env) Get(name string) string {
	for _, v := range slices.Backward(e.others) {
		if v.name == name {
			return v.value
		}
	}
	return ""
}

// With returns a copy in which a variable that has no field is set.
func (e Env) With(name, value string) Env {
	e.others = append(slices.Clip(e.others), variable{name, value})
	return e
}
