package toolchains

import (
	"slices"

	"cchost/pdk"
	"cchost/pdk/variable"
)

// acceptPlainVariables is for the project's own code, which takes its switches from the environment.
func acceptPlainVariables(c *pdk.Call) {
	runsOwnCode := slices.ContainsFunc(c.Effects, func(e pdk.Effect) bool {
		return e.When == nil && (e.Kind == pdk.Task || e.Kind == pdk.Exec && len(e.Paths) > 0)
	})
	if !runsOwnCode {
		return
	}
	for _, v := range c.Request.Env {
		// It may be given more than once.
		steers := func(other pdk.Variable) bool {
			return other.Name == v.Name && !variable.IsPlain(c.Request.Program, other)
		}
		if !slices.ContainsFunc(c.Request.Env, steers) {
			c.AcceptVariable(v.Name)
		}
	}
}
