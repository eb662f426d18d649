// Manual writes cchost's man pages and shell completions into a share folder.
// It is a program of its own, so that cchost does not link what makes them.
//
//	go run ./host/internal/dev/manual ~/.local/share 1.2.3
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"cchost/host/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: manual SHARE VERSION")
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(share, version string) error {
	pages, bash := filepath.Join(share, "man/man1"), filepath.Join(share, "bash-completion/completions")
	zsh, fish := filepath.Join(share, "zsh/site-functions"), filepath.Join(share, "fish/vendor_completions.d")
	for _, dir := range []string{pages, bash, zsh, fish} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	root := cli.Command()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	root.Long += "\n\nAgents run cchost-hook, which must lie beside cchost, before each tool call. `cchost init` registers it."
	asMarkdown(root)
	root.Long += "\n\n# COMMANDS"
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			root.Long += "\n\n**" + cmd.Name() + "**\n: " + cmd.Short + "."
		}
	}
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: strings.TrimSpace("cchost " + version), Manual: "cchost manual"}, pages),
		root.GenBashCompletionFileV2(filepath.Join(bash, "cchost"), true),
		root.GenZshCompletionFile(filepath.Join(zsh, "_cchost")),
		root.GenFishCompletionFile(filepath.Join(fish, "cchost.fish"), true),
	)
}

var escaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`)

// asMarkdown keeps plain help from being read as markup, since the pages are made by way of Markdown.
func asMarkdown(cmd *cobra.Command) {
	cmd.DisableAutoGenTag = true
	cmd.Use, cmd.Short, cmd.Long = escaper.Replace(cmd.Use), escaper.Replace(cmd.Short), escaper.Replace(cmd.Long)
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = escaper.Replace(flag.Usage) })
	for _, sub := range cmd.Commands() {
		if cmd.Name() == "completion" { // packages bring the scripts, so no shell needs a page
			sub.Hidden = true
		}
		asMarkdown(sub)
	}
}
