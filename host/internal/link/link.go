// Package link is how the hook reaches the server. It imports next to nothing,
// because every package adds to the start-up time of each tool call.
package link

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// MaxPayload bounds what an agent may send.
const MaxPayload = 64 << 20

// Env holds the few variables of the hook's environment that matter.
type Env struct {
	Home, TmpDir, User, Shell, CDPath, ConfigHome, RuntimeDir string
	ClaudeProject, ClaudeConfig, ClaudeShell                  string
}

func (e *Env) fields() ([]string, []*string) {
	return []string{"HOME", "TMPDIR", "USER", "SHELL", "CDPATH", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_SHELL"},
		[]*string{&e.Home, &e.TmpDir, &e.User, &e.Shell, &e.CDPath, &e.ConfigHome, &e.RuntimeDir, &e.ClaudeProject, &e.ClaudeConfig, &e.ClaudeShell}
}

// Getenv reads this process's environment.
func Getenv() Env {
	var e Env
	names, values := e.fields()
	for i, name := range names {
		*values[i] = os.Getenv(name)
	}
	return e
}

// What a request asks for.
const (
	Hook   = "hook"
	Status = "status"
	Stop   = "stop"
)

// header returns the start of a request. The payload follows, up to the end of the stream.
func header(verb string, env Env) []byte {
	start := append(make([]byte, 0, 512), verb...)
	_, values := env.fields()
	for _, value := range values {
		start = append(append(start, 0), *value...)
	}
	return append(start, 0)
}

// ParseRequest takes a request apart.
func ParseRequest(request string) (verb string, env Env, payload string, ok bool) {
	verb, payload, ok = strings.Cut(request, "\x00")
	_, values := env.fields()
	for _, value := range values {
		*value, payload, ok = strings.Cut(payload, "\x00")
	}
	return verb, env, payload, ok
}

// A Reply is how the hook ends: with status 0 and Text on standard output, or else on standard error.
type Reply struct {
	Status byte
	Text   string
}

// Refusal is the reply that makes an agent block the call.
func Refusal(cause string) Reply { return Reply{2, "cchost: " + cause + "\n"} }

// Bytes ends in a NUL, by which a reply is known to be whole.
func (r Reply) Bytes() []byte { return append(append([]byte{r.Status}, r.Text...), 0) }

// Exit ends this process with the reply.
func (r Reply) Exit() {
	out := os.Stdout
	if r.Status != 0 {
		out = os.Stderr
	}
	if _, err := out.WriteString(r.Text); err != nil && r.Text != "" {
		os.Exit(2)
	}
	os.Exit(int(r.Status))
}

// SocketPath names the socket of the cchost that is installed in binDir, for one home folder.
func SocketPath(env Env, binDir string) string {
	const longestRuntimeDir = 70 // a socket's path has about 100 bytes
	hash := uint64(14695981039346656037)
	for _, c := range []byte(binDir + "\x00" + env.Home) {
		hash = (hash ^ uint64(c)) * 1099511628211
	}
	const writeAndEnter = 0o3
	dir := SharedSocketDir()
	// After su, or in a container, the variable often names a folder that is not there or not ours.
	if strings.HasPrefix(env.RuntimeDir, "/") && len(env.RuntimeDir) <= longestRuntimeDir && syscall.Access(env.RuntimeDir, writeAndEnter) == nil {
		dir = env.RuntimeDir + "/cchost"
	}
	return dir + "/" + strconv.FormatUint(hash, 36) + ".sock"
}

// SharedSocketDir holds the sockets of a user who has no runtime folder.
func SharedSocketDir() string { return "/tmp/cchost-" + strconv.Itoa(os.Getuid()) }

// BinDir returns the folder of this program.
func BinDir() (string, error) {
	self, err := executable()
	return self[:max(0, strings.LastIndexByte(self, '/'))], err
}

// ErrTimeout says that a server is there, and does not answer.
var ErrTimeout = errors.New("the server does not answer")

// Exchange sends a request and returns the reply.
func Exchange(socket, verb string, env Env, payload []byte) (Reply, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return Reply{}, err
	}
	defer syscall.Close(fd)
	syscall.CloseOnExec(fd)
	patience := syscall.Timeval{Sec: 2}
	if verb == Hook { // it may have to compile a checker
		patience.Sec = 8
	}
	_ = syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &patience)
	_ = syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &patience)
	if err := syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket}); err != nil {
		return Reply{}, failure(err)
	}
	if !PeerIsSelf(fd) {
		return Reply{}, errors.New("another user listens on " + socket)
	}
	for request := append(header(verb, env), payload...); len(request) > 0; {
		n, err := syscall.Write(fd, request)
		if err != nil && err != syscall.EINTR {
			return Reply{}, failure(err)
		}
		request = request[max(0, n):]
	}
	_ = syscall.Shutdown(fd, syscall.SHUT_WR)
	var reply []byte
	for buffer := make([]byte, 4096); len(reply) < 2 || reply[len(reply)-1] != 0; {
		n, err := syscall.Read(fd, buffer)
		if err != nil && err != syscall.EINTR {
			return Reply{}, failure(err)
		} else if n == 0 {
			return Reply{}, errors.New("the server hung up")
		}
		reply = append(reply, buffer[:max(0, n)]...)
	}
	return Reply{reply[0], string(reply[1 : len(reply)-1])}, nil
}

func failure(err error) error {
	if err == syscall.EAGAIN {
		return ErrTimeout
	}
	return err
}
