package server

import (
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/link"
)

func newServer(t *testing.T, idle time.Duration) *Server {
	dir, err := os.MkdirTemp("/tmp", "cchost-test") // a socket's path must be short
	fixture.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &Server{Socket: dir + "/s/s.sock", Program: dir + "/program", Idle: idle, Hook: func(env link.Env, payload []byte) (link.Reply, func()) {
		return link.Reply{Status: 2, Text: env.Get("NAME") + string(payload)}, nil
	}}
}

func TestEndsWhenIdle(t *testing.T) {
	s := newServer(t, 10*time.Millisecond)
	fixture.Must(t, s.Serve())
	if _, err := Ask(s.Socket, link.Status); s.listener == 0 || err == nil {
		t.Errorf("it never listened, or still does: %v", err)
	}
}

func TestRefusesAFolderThatOthersCanEnter(t *testing.T) {
	s := newServer(t, time.Millisecond)
	dir := strings.TrimSuffix(s.Socket, "/s.sock")
	fixture.Must(t, os.Mkdir(dir, 0o700))
	fixture.Must(t, os.Chmod(dir, 0o755))
	if err := s.Serve(); err == nil || !strings.Contains(err.Error(), "only you") {
		t.Errorf("got %v", err)
	}
}

func TestOutlivesBadClients(t *testing.T) {
	s := newServer(t, time.Minute)
	ended := make(chan error, 1)
	go func() { ended <- s.Serve() }()
	for _, err := Ask(s.Socket, link.Status); err != nil && len(ended) == 0; _, err = Ask(s.Socket, link.Status) {
		time.Sleep(time.Millisecond)
	}
	for _, request := range []string{"", "stop", "hook\x00/home"} {
		conn, err := net.Dial("unix", s.Socket)
		fixture.Must(t, err)
		_, _ = conn.Write([]byte(request))
		fixture.Must(t, conn.Close())
	}
	payload := strings.Repeat("x", 1<<20)
	reply, err := link.Exchange(s.Socket, link.Hook, link.Env{}.With("NAME", "/c"), []byte(payload))
	if err != nil || reply != (link.Reply{Status: 2, Text: "/c" + payload}) {
		t.Errorf("got status %d and %d bytes, %v", reply.Status, len(reply.Text), err)
	}
	if status, err := Ask(s.Socket, link.Stop); err != nil || status.Calls != 1 {
		t.Errorf("got %+v, %v", status, err)
	}
	fixture.Must(t, <-ended)
}
