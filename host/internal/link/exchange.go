package link

import (
	"errors"

	"cchost/host/internal/platform/bare"
)

// ErrTimeout says that a server is there, and does not answer.
var ErrTimeout = errors.New("the server does not answer")

// Exchange sends a request and returns the reply.
func Exchange(socket string, verb Verb, env Env, payload []byte) (Reply, error) {
	server, err := Dial(socket, verb)
	if err != nil {
		return Reply{}, err
	}
	defer server.fd.Close()
	return server.Exchange(append(AppendHeader(nil, verb, &env), payload...))
}

// A Conn is a connection to a server of this user's.
type Conn struct{ fd bare.FD }

// Dial connects, with as much patience as the verb needs.
func Dial(socket string, verb Verb) (Conn, error) {
	seconds := 8 // it may have to compile a checker
	if verb == Status || verb == Stop {
		seconds = 2
	}
	fd, err := bare.Dial(socket, seconds)
	return Conn{fd}, failure(err)
}

// Exchange sends a whole request. The reply takes the room behind it.
func (c Conn) Exchange(request []byte) (reply Reply, err error) {
	if err := c.fd.WriteAll(request); err != nil {
		return Reply{}, failure(err)
	}
	c.fd.StopWriting()
	data := request[len(request):]
	for len(data) < 2 || data[len(data)-1] != 0 {
		before := len(data)
		if data, err = c.fd.AppendSome(data); err != nil {
			return Reply{}, failure(err)
		} else if len(data) == before {
			return Reply{}, errors.New("the server hung up")
		}
	}
	return Reply{data[0], string(data[1 : len(data)-1])}, nil
}

func failure(err error) error {
	if err == bare.ErrTimeout {
		return ErrTimeout
	}
	return err
}
