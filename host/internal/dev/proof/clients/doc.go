// Package clients holds only tests. They run each agent's real client under a scratch home folder and
// against a scripted model on loopback. A client's path is in CCHOST_TEST_NAME, such as CCHOST_TEST_CLAUDE.
// All but Claude Code's need the build tag "agents". `make agents` installs the clients and runs them all.
package clients
