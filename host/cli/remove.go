package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/disk"
	"cchost/host/internal/store"
	"cchost/host/internal/text"
)

func removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove CHECKER...",
		Aliases: []string{"uninstall"},
		Short:   "Remove checkers; `cchost install` brings a bundled one back",
		Args:    cobra.MinimumNArgs(1),
		RunE: run(func(p *place, args []string) error {
			err := each(args, p.remove)
			if broken := config.Load(disk.ReadSettings, p.dirs, p.project, p.engine.CheckID).Err; broken != nil {
				say("Nothing is allowed until this is mended: %s", text.Printable(broken.Error()))
			}
			return err
		}),
	}
}

func (p *place) remove(name string) error {
	bundled := store.IsBundled(p.engine.Checkers, name)
	err := store.Change(p.dirs.Data, func(state *store.State) error {
		switch {
		case name == "stock":
			return errors.New("stock cannot be removed: it runs the other checkers' specs")
		case state.Checkers[name] != nil:
			delete(state.Checkers, name)
		case bundled && !slices.Contains(state.Removed, name):
			state.Removed = append(state.Removed, name)
		default:
			return fmt.Errorf("%q is not installed; `cchost list` shows what is", name)
		}
		return nil
	})
	if err == nil && bundled {
		say("Removed %s. The dangers of its programs are no longer recognised; `cchost install %[1]s` brings it back.", name)
	} else if err == nil {
		say("Removed %s.", name)
	}
	return err
}
