package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/link"
	"cchost/host/internal/server"
	"cchost/host/internal/text"
)

func (p *place) socket() string { return link.SocketPath(p.env, p.binDir) }

func (p *place) startServer() (server.Status, error) {
	self, err := os.Executable()
	if err != nil {
		return server.Status{}, err
	}
	return server.Start(p.socket(), self, "server", "run", p.socket(), p.env.Home)
}

func serverCommand() *cobra.Command {
	var asJSON bool
	report := func(status server.Status, running bool) error {
		switch {
		case asJSON && running:
			return printJSON(struct {
				Running bool `json:"running"`
				server.Status
			}{true, status})
		case asJSON:
			return printJSON(map[string]bool{"running": false})
		case running:
			say("The server is running: process %d, up %v, %s, on %s", status.PID, time.Since(status.Started).Round(time.Second), count(int(status.Calls), "call"), text.Printable(status.Socket))
		default:
			say("The server is not running. The next hook call starts it.")
		}
		return nil
	}
	cmd := &cobra.Command{
		Use: "server", Short: "Start, inspect or stop the resident server", Example: "  cchost server status --json",
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(&cobra.Command{
		Use: "start", Short: "Start the server, which the hook also does by itself", Args: noArgs,
		RunE: run(func(p *place, _ []string) error {
			status, err := p.startServer()
			if err != nil {
				return err
			}
			return report(status, true)
		}),
	}, &cobra.Command{
		Use: "status", Short: "Show the server; the exit status is 1 if there is none", Args: noArgs,
		RunE: runOr(doWithout, func(p *place, _ []string) error {
			status, err := server.Ask(p.socket(), link.Status)
			if errors.Is(err, link.ErrTimeout) {
				return err
			}
			if printErr := report(status, err == nil); printErr != nil || err == nil {
				return printErr
			}
			return errQuiet
		}),
	}, &cobra.Command{
		Use: "stop", Short: "Stop the server", Args: noArgs,
		RunE: runOr(doWithout, func(p *place, _ []string) error {
			if _, err := server.Ask(p.socket(), link.Stop); errors.Is(err, link.ErrTimeout) {
				return err
			}
			return report(server.Status{}, false)
		}),
	}, &cobra.Command{
		Use: "run SOCKET HOME", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return serve(args[0], args[1]) },
	})
	return cmd
}

func serve(socket, home string) error {
	e, err := newEngine(home)
	self, selfErr := os.Executable()
	binDir, dirErr := link.BinDir()
	if err := errors.Join(err, selfErr, dirErr); err != nil {
		return err
	}
	e.MaxTime = 0                   // the hook does not wait for a server as long as that
	e.Checkers.Prepare("ls", "git") // which nearly every session needs
	all := agents.New(e, binDir)
	s := server.Server{Socket: socket, Program: self, Idle: server.IdleTime, Hook: all.Hook}
	s.Query = func(env link.Env, request []byte) link.Reply {
		return answerQuery(&place{env: env, engine: e, agents: all, binDir: binDir}, request)
	}
	return s.Serve()
}
