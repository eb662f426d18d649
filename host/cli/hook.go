package cli

import (
	"github.com/spf13/cobra"

	"cchost/host/internal/link"
)

func hookCommand() *cobra.Command {
	var viaServer bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer one hook call on standard input, with no server",
		Args:  noArgs,
		RunE: runOr(doWithout, func(p *place, _ []string) error {
			payload, err := link.AppendPayload(nil)
			if err != nil {
				return err
			}
			if viaServer && !p.unbuilt {
				if status, err := p.startServer(); err == nil {
					if reply, err := link.Exchange(status.Socket, link.Hook, p.env, payload); err == nil {
						reply.Exit()
					}
				}
			}
			reply, _ := p.agents.Hook(p.env, payload) // an engine logs its first call at once
			reply.Exit()
			return nil
		}),
	}
	cmd.Flags().BoolVar(&viaServer, "server", false, "start the server, and let it answer if it can")
	_ = cmd.Flags().MarkHidden("server")
	return cmd
}
