// Package link is how the hook reaches the server. It imports next to nothing, not even
// os or strings, because their initialisation would add to the time of each tool call.
// For the same reason the hook allocates next to nothing: in a new process that takes 0.02 ms for each size.
package link

import (
	"path"
	"slices"
	"strconv"
	"syscall"
	"unsafe"
)

// MaxPayload bounds what an agent may send.
const MaxPayload = 64 << 20

// Env holds the few variables of the hook's environment that matter.
type Env struct {
	Home, TmpDir, User, Shell, CDPath, ConfigHome, RuntimeDir string
	ClaudeProject, ClaudeConfig, ClaudeShell, ClaudePlugins   string
	CodexHome, CopilotHome, OpenCodeConfig                    string
}

func (e *Env) each(visit func(name string, value *string)) {
	visit("HOME", &e.Home)
	visit("TMPDIR", &e.TmpDir)
	visit("USER", &e.User)
	visit("SHELL", &e.Shell)
	visit("CDPATH", &e.CDPath)
	visit("XDG_CONFIG_HOME", &e.ConfigHome)
	visit("XDG_RUNTIME_DIR", &e.RuntimeDir)
	visit("CLAUDE_PROJECT_DIR", &e.ClaudeProject)
	visit("CLAUDE_CONFIG_DIR", &e.ClaudeConfig)
	visit("CLAUDE_CODE_SHELL", &e.ClaudeShell)
	visit("CLAUDE_CODE_PLUGIN_CACHE_DIR", &e.ClaudePlugins)
	visit("CODEX_HOME", &e.CodexHome)
	visit("COPILOT_HOME", &e.CopilotHome)
	visit("OPENCODE_CONFIG_DIR", &e.OpenCodeConfig)
}

// Getenv reads this process's environment.
func Getenv() (e Env) {
	e.Pick(syscall.Environ())
	return e
}

// Pick takes the variables from a list of NAME=VALUE. Of two for one name the first counts, as it does for getenv.
func (e *Env) Pick(list []string) {
	e.each(func(name string, value *string) {
		for _, entry := range list {
			if end := len(name); len(entry) > end && entry[end] == '=' && entry[:end] == name {
				*value = entry[end+1:]
				return
			}
		}
	})
}

// What a request asks for.
const (
	Hook   = "hook"
	Query  = "query"
	Status = "status"
	Stop   = "stop"
)

// AppendHeader appends the start of a request. The payload follows, up to the end of the stream.
func AppendHeader(request []byte, verb string, env *Env) []byte {
	request = append(request, verb...)
	env.each(func(_ string, value *string) { request = append(append(request, 0), *value...) })
	return append(request, 0)
}

// ParseRequest takes a request apart.
func ParseRequest(request []byte) (verb string, env Env, payload []byte, ok bool) {
	next := func() string {
		end := slices.Index(request, 0)
		field := request[:max(0, end)]
		request, ok = request[end+1:], end >= 0
		return string(field)
	}
	verb = next()
	env.each(func(_ string, value *string) { *value = next() })
	return verb, env, request, ok
}

// A Reply is how the hook ends: with status 0 and Text on standard output, or else on standard error.
type Reply struct {
	Status byte
	Text   string
}

// Signature starts each complaint of cchost's.
const Signature = "cchost: "

// Refusal is the reply that makes an agent block the call.
func Refusal(cause string) Reply { return Reply{2, Signature + cause + "\n"} }

// Bytes ends in a NUL, by which a reply is known to be whole.
func (r Reply) Bytes() []byte { return append(append([]byte{r.Status}, r.Text...), 0) }

// Exit ends this process with the reply.
func (r Reply) Exit() {
	out := syscall.Stdout
	if r.Status != 0 {
		out = syscall.Stderr
	}
	if WriteAll(out, unsafe.Slice(unsafe.StringData(r.Text), len(r.Text))) != nil {
		syscall.Exit(2)
	}
	syscall.Exit(int(r.Status))
}

// SocketPath names the socket of the cchost that is installed in binDir, for one home folder.
func SocketPath(env Env, binDir string) string { return string(env.appendSocketPath(nil, binDir)) }

// appendSocketPath takes an empty buffer.
func (e *Env) appendSocketPath(to []byte, binDir string) []byte {
	const longestRuntimeDir = 70 // a socket's path has about 100 bytes
	// After su, or in a container, the variable often names a folder that is not there or not ours.
	if dir := append(to, e.RuntimeDir...); path.IsAbs(e.RuntimeDir) && len(e.RuntimeDir) <= longestRuntimeDir && mayWriteIn(dir) {
		to = append(dir, "/cchost"...)
	} else {
		to = appendSharedDir(to)
	}
	hash := uint64(14695981039346656037)
	for _, part := range []string{binDir, "\x00", e.Home} {
		for _, c := range []byte(part) {
			hash = (hash ^ uint64(c)) * 1099511628211
		}
	}
	return append(strconv.AppendUint(append(to, '/'), hash, 36), ".sock"...)
}

// writeAndEnter is a mode for access(2).
const writeAndEnter = 0o3

// SharedSocketDir holds the sockets of a user who has no runtime folder.
func SharedSocketDir() string { return string(appendSharedDir(nil)) }

func appendSharedDir(to []byte) []byte {
	return strconv.AppendInt(append(to, "/tmp/cchost-"...), int64(syscall.Getuid()), 10)
}

// BinDir returns the folder of this program.
func BinDir() (string, error) {
	self, err := executable()
	dir, _ := path.Split(self)
	return dir[:max(0, len(dir)-1)], err
}
