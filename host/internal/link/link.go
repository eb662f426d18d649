// Package link is how the hook reaches the server. The hook links it, so it imports next to nothing.
package link

import (
	"errors"
	"path"
	"slices"
	"strconv"

	"cchost/host/internal/platform/bare"
)

// MaxPayload bounds what an agent may send.
const MaxPayload = 64 << 20

// A Verb is what a request asks for.
type Verb string

// The verbs.
const (
	Hook   Verb = "hook"
	Query  Verb = "query"
	Status Verb = "status"
	Stop   Verb = "stop"
)

// protocol starts each request. During an upgrade the two ends may differ: the server then hangs up, and the hook runs cchost.
const protocol = "cchost/2"

// AppendHeader appends the start of a request, in words that each end in a NUL: the protocol, the verb, the fields of
// env, the name and value of each other variable, and an empty word. The payload follows, up to the end of the stream.
func AppendHeader(request []byte, verb Verb, env *Env) []byte {
	add := func(word string) { request = append(append(request, word...), 0) }
	add(protocol)
	add(string(verb))
	env.eachField(func(_ string, value *string) { add(*value) })
	for _, v := range env.others {
		add(v.name)
		add(v.value)
	}
	add("")
	return request
}

// ParseRequest takes a request apart.
func ParseRequest(request []byte) (verb Verb, env Env, payload []byte, ok bool) {
	next := func() string {
		end := slices.Index(request, 0)
		word := request[:max(0, end)]
		request, ok = request[end+1:], end >= 0
		return string(word)
	}
	if next() != protocol {
		return "", env, nil, false
	}
	verb = Verb(next())
	env.eachField(func(_ string, value *string) { *value = next() })
	for name := next(); name != ""; name = next() {
		env.others = append(env.others, variable{name, next()})
	}
	return verb, env, request, ok
}

// AppendPayload reads standard input, and gives up if that stalls.
func AppendPayload(payload []byte) ([]byte, error) {
	const patienceSeconds = 10
	payload, err := bare.Stdin.AppendAll(payload, MaxPayload, patienceSeconds)
	switch err {
	case nil:
		return payload, nil
	case bare.ErrTimeout:
		return nil, errors.New("the hook's input did not end")
	case bare.ErrTooLarge:
		return nil, errors.New("the hook's input is larger than 64 MiB")
	}
	return nil, errors.New("the hook's input cannot be read: " + err.Error())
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
	out := bare.Stdout
	if r.Status != 0 {
		out = bare.Stderr
	}
	if out.WriteAll([]byte(r.Text)) != nil {
		bare.Exit(2)
	}
	bare.Exit(int(r.Status))
}

// SocketPath names the socket of the cchost that is installed in binDir, for one home folder.
func SocketPath(env Env, binDir string) string {
	hash := uint64(14695981039346656037) // FNV-1a, whose package imports too much
	for _, c := range []byte(binDir + "\x00" + env.Home) {
		hash = (hash ^ uint64(c)) * 1099511628211
	}
	return bare.SocketDir(env.RuntimeDir) + "/" + strconv.FormatUint(hash, 36) + ".sock"
}

// SharedSocketDir holds the sockets of a user who has no runtime folder.
func SharedSocketDir() string { return bare.SocketDir("") }

// BinDir returns the folder of this program.
func BinDir() (string, error) {
	self, err := bare.Executable()
	return path.Dir(self), err
}
