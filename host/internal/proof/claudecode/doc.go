// Package claudecode holds only tests. They run the real Claude Code client, whose path is in
// CCHOST_TEST_CLAUDE, under a scratch home folder and against a scripted model on loopback.
package claudecode
