package main

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

const maxOutput = 4 << 20

var timeout = 30 * time.Second

// A room is where programs are asked for help: an empty folder that is also
// their home, with none of the user's environment but PATH.
type room struct {
	dir string
	env []string
	// proxy hangs up on programs that look for updates or report their use.
	proxy net.Listener
}

func newRoom() (*room, error) {
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "speccheck")
	if err != nil {
		proxy.Close()
		return nil, err
	}
	go func() {
		for conn, err := proxy.Accept(); err == nil; conn, err = proxy.Accept() {
			conn.Close()
		}
	}()
	env := strings.Fields(`LC_ALL=C TERM=dumb NO_COLOR=1 COLUMNS=400 MANWIDTH=400 PAGER=cat MANPAGER=cat CI=1
		DO_NOT_TRACK=1 CHECKPOINT_DISABLE=1 COREPACK_ENABLE_NETWORK=0 GOTOOLCHAIN=local RUSTUP_AUTO_INSTALL=0`)
	env = append(env, "PATH="+os.Getenv("PATH"), "HOME="+dir, "TMPDIR="+dir, "XDG_RUNTIME_DIR="+dir)
	env = append(env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	// docker calls its daemon even for help.
	env = append(env, "DOCKER_HOST=unix://"+filepath.Join(dir, "none.sock"))
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		env = append(env, name+"=http://"+proxy.Addr().String())
	}
	return &room{dir, env, proxy}, nil
}

func (r *room) close() {
	r.proxy.Close()
	_ = os.RemoveAll(r.dir)
}

// capped keeps the start of a program's output, and then ends the program.
type capped struct {
	text strings.Builder
	stop func()
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len() > maxOutput {
		c.stop()
		return len(p), nil
	}
	return c.text.Write(p)
}

var decoration = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]|\x1b\\]8;[^\x1b\a]*(\x1b\\\\|\a)|.\b|\r")

// output returns what a command prints, or "" if it does not end by itself.
// Many programs print their help as an error, so ok is apart.
func (r *room) output(name string, args ...string) (text string, ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	out := &capped{stop: cancel}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, r.env, out, out
	// A session of its own has no terminal, and ends with its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	if ctx.Err() != nil {
		return "", false
	}
	return decoration.ReplaceAllString(out.text.String(), ""), err == nil
}

func (r *room) manual(page string) string {
	if text, ok := r.output("man", "-S", "1:8:6:5:7", page); ok {
		return text
	}
	return ""
}
