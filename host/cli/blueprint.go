package cli

import (
	"fmt"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

func blueprintCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "blueprint",
		Short: "Let the reviewed shell blocks of plugins and skills run without asking",
		Long: "Shell text that stands word for word in a plugin that you trust runs without asking.\n" +
			"Anything that the model adjusts is judged as usual.",
		Example: "  cchost blueprint report ./my-plugin\n  cchost blueprint trust demo@acme\n  cchost blueprint trust .   # this project's own skills",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	// These two need no checkers, so that they work straight after `go install`.
	cmd.AddCommand(&cobra.Command{
		Use: "build [DIR...]", Short: "Write the manifest of a plugin, or of each plugin of a marketplace",
		RunE: func(_ *cobra.Command, dirs []string) error { return buildManifests(dirs, asJSON) },
	}, &cobra.Command{
		Use: "check [DIR...]", Short: "Fail if a manifest is stale, naming file and line",
		RunE: func(_ *cobra.Command, dirs []string) error { return checkManifests(dirs, asJSON) },
	}, &cobra.Command{
		Use: "report [PLUGIN|DIR]", Short: "Count the blocks that would run without asking, and say why others would not", Args: cobra.MaximumNArgs(1),
		RunE: run(func(p *place, args []string) error { return p.reportBlocks(append(args, ".")[0], asJSON) }),
	}, &cobra.Command{
		Use: "list", Short: "List the trusted plugins, and whether they have changed", Args: noArgs,
		RunE: run(func(p *place, _ []string) error { return p.listTrusted(asJSON) }),
	}, blueprintTrustCommand(&asJSON))
	return cmd
}

// readPlugins reads the plugins in the folders, or in the current one.
func readPlugins(read func(disk.Reader, string) (*blueprint.Plugin, error), dirs ...string) (plugins []*blueprint.Plugin, err error) {
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		found, err := blueprint.Find(dir)
		if err != nil {
			return nil, err
		}
		for _, dir := range found {
			plugin, err := read(disk.ReadSettings, dir)
			if err != nil {
				return nil, err
			}
			plugins = append(plugins, plugin)
		}
	}
	return plugins, nil
}

// nearby returns a path from the current folder, if it lies beneath that.
func nearby(name string) string {
	dir, _ := filepath.Abs(".")
	if relative, err := filepath.Rel(new(disk.Resolver).Resolve(dir).Path, name); err == nil && filepath.IsLocal(relative) {
		name = relative
	}
	return text.Printable(name)
}

func buildManifests(dirs []string, asJSON bool) error {
	plugins, err := readPlugins(blueprint.ReadMarkdown, dirs...)
	if err != nil {
		return err
	}
	type built struct {
		Manifest string `json:"manifest"`
		Blocks   int    `json:"blocks"`
		Entries  int    `json:"entries"`
	}
	var all []built
	for _, plugin := range plugins {
		manifest, name := plugin.Manifest(), path.Join(plugin.Dir, blueprint.ManifestFile)
		if new(disk.Resolver).Resolve(name).Path != path.Join(new(disk.Resolver).Resolve(plugin.Dir).Path, blueprint.ManifestFile) {
			return fmt.Errorf("%s is a link, and what it leads to is not the plugin's to replace", name)
		}
		if err := disk.Edit(name, 0o644, func([]byte) ([]byte, error) { return manifest.Bytes(), nil }); err != nil {
			return err
		}
		if all = append(all, built{name, len(plugin.Blocks()), len(manifest.Entries)}); !asJSON {
			say("Wrote %s: %s from %s.", nearby(name), count(len(manifest.Entries), "digest"), count(len(plugin.Blocks()), "block"))
		}
	}
	if asJSON {
		return printJSON(all)
	}
	return nil
}

func checkManifests(dirs []string, asJSON bool) error {
	plugins, err := readPlugins(blueprint.ReadMarkdown, dirs...)
	if err != nil {
		return err
	}
	stale := []blueprint.Drift{}
	for _, plugin := range plugins {
		drifts, err := plugin.Drift()
		if err != nil {
			return fmt.Errorf("%w; `cchost blueprint build` writes it anew", err)
		}
		for _, drift := range drifts {
			drift.Source = nearby(plugin.Dir + "/" + drift.Source)
			if stale = append(stale, drift); !asJSON {
				say("%s: %s", drift.Source, text.Printable(drift.Problem))
			}
		}
	}
	switch {
	case asJSON:
		err = printJSON(map[string]any{"stale": stale})
	case len(stale) > 0:
		say("Review these, and run `cchost blueprint build`.")
	default:
		say("Up to date: %s.", count(len(plugins), "manifest"))
	}
	if err == nil && len(stale) > 0 {
		return errQuiet
	}
	return err
}

var outcomeLabels = []struct {
	engine.Outcome
	label string
}{
	{engine.ByProvenance, "cleared by provenance"},
	{engine.ByShape, "cleared by shape"},
	{engine.ByBoth, "cleared by both"},
	{engine.Gated, "gated on purpose"},
	{engine.LeftOver, "left over"},
}

type blockOutcome struct {
	Plugin  string         `json:"plugin"`
	Source  string         `json:"source"`
	Outcome engine.Outcome `json:"outcome"`
	Reason  string         `json:"reason,omitempty"`
}

func (p *place) reportBlocks(name string, asJSON bool) error {
	candidates, err := p.findPlugins(name)
	if err != nil {
		return err
	}
	blocks, counts := []blockOutcome{}, map[engine.Outcome]int{}
	for _, c := range candidates {
		for _, r := range p.engine.Preview(c.trust, c.plugin) {
			blocks = append(blocks, blockOutcome{c.trust.Name, nearby(c.plugin.Dir + "/" + r.Source()), r.Outcome, r.Reason})
			counts[r.Outcome]++
		}
	}
	if asJSON {
		for _, o := range outcomeLabels {
			counts[o.Outcome] += 0
		}
		return printJSON(map[string]any{"counts": counts, "blocks": blocks})
	}
	say("%s in %s:", count(len(blocks), "block"), count(len(candidates), "plugin"))
	for _, o := range outcomeLabels {
		say("%6d  %s", counts[o.Outcome], bold.Styled(o.label))
		for _, block := range blocks {
			if block.Outcome == o.Outcome && block.Reason != "" {
				say("        %s  %s", block.Source, faint.Styled(text.Printable(block.Reason)))
			}
		}
	}
	return nil
}
