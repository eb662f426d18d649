package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/store"
	"cchost/host/internal/text"
)

func removeCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "remove CHECKER...",
		Aliases: []string{"uninstall"},
		Short:   "Remove checkers; `cchost install` brings a bundled one back",
		Example: "  cchost remove restic-checker\n  cchost remove --all",
		RunE: run(func(p *place, args []string) error {
			if all == (len(args) > 0) {
				return errors.New("name the checkers to remove, or use --all")
			}
			err := each(args, p.remove)
			if all {
				err = p.removeAll()
			}
			for _, layer := range config.Load(disk.ReadSettings, p.dirs, p.project, p.engine.CheckID).Layers {
				for _, rule := range layer.Unknown {
					say("The rule %s %s in %s names an effect that is not known now; `cchost doctor` says more.", rule.Verdict, text.Printable(rule.Effect), text.Printable(layer.Name))
				}
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "go back to the bundled checkers alone, even if the record of installs is damaged")
	return cmd
}

func (p *place) removeAll() error {
	kept, err := store.Reset(p.dirs.Data)
	if err == nil && kept != "" {
		say("Only the bundled checkers are installed now. %s says what there was.", text.Printable(kept))
	} else if err == nil {
		say("Only the bundled checkers are installed.")
	}
	return err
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
