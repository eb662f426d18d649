package clients

import (
	"testing"

	"cchost/host/internal/dev/fixture"
)

// The cases that replay's model of the client is tested on must be true of the client.
func TestOwnGate(t *testing.T) {
	for _, mode := range []string{"default", "acceptEdits", "plan"} {
		t.Run(mode, func(t *testing.T) {
			u := newClaudeUser(t, object{})
			// With this prefix the client decides on each command, and runs none.
			u.env, u.hasty = append(u.env, "CLAUDE_CODE_SHELL_PREFIX=/bin/true"), true
			asks := map[*call]bool{}
			var calls []*call
			for _, c := range fixture.GateCases(t, u.home) {
				if c.Mode == mode {
					calls = append(calls, &call{tool: c.Tool, input: c.Input})
					asks[calls[len(calls)-1]] = c.Asks
				}
			}
			u.run(mode, &model{main: calls})
			for _, c := range calls {
				if c.prompted != asks[c] || c.failed != asks[c] {
					t.Errorf("%s %v: prompted is %v, with the result %s", c.tool, c.input, c.prompted, c.result)
				}
			}
		})
	}
}
