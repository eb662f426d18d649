package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"aead.dev/minisign"
	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/store"
	"cchost/pdk/pack"
	"cchost/registry"
)

type publisher struct {
	*place
	to, index, keyFile string
	unsigned           bool
}

func publishCommand() *cobra.Command {
	var pub publisher
	cmd := &cobra.Command{
		Use:   "publish [FOLDER]",
		Short: "Test, sign and push a checker, and print its index entry",
		Long: "Test, sign and push a checker, and print its index entry.\n\n" +
			"The first time, it makes your signing key. For a key that has a password, set CCHOST_KEY_PASSWORD.",
		Example: `  cchost checker publish --to registry.example.com/team/acme-checker
  cchost checker publish --index ../team-index
  cchost checker publish --index ../cchost/registry/index --specs`,
		Args: cobra.MaximumNArgs(1),
		RunE: run(func(p *place, args []string) error {
			pub.place = p
			return pub.publish(args)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&pub.to, "to", "", "the OCI `repository` to push to")
	flags.StringVar(&pub.index, "index", "", "add the entry to the index in this `folder`; without --to, the package too")
	flags.StringVar(&pub.keyFile, "key", "", "your minisign secret key `file` (default publisher.key beside your checkers.toml)")
	flags.BoolVar(&pub.unsigned, "specs", false, "with --index: put the specs and cases there as they are, for review, and sign nothing")
	flags.Bool("json", true, "the entry is always JSON")
	_ = flags.MarkHidden("json")
	cmd.MarkFlagsOneRequired("to", "index")
	cmd.MarkFlagsMutuallyExclusive("to", "specs")
	return cmd
}

func (p *publisher) publish(args []string) error {
	b, err := buildIn(args)
	if err != nil {
		return err
	}
	if err := p.checkPublishable(b); err != nil {
		return err
	}
	release, err := p.release(b)
	if err != nil {
		return err
	}
	if p.index != "" {
		if err := addToIndex(p.locate(p.dir, p.index), release); err != nil {
			return err
		}
		note("Listed %s %s in %s.", b.src.Name, b.src.Version, p.index)
	}
	entry, _ := json.MarshalIndent(release.Entry, "", "  ")
	_, err = fmt.Println(string(entry))
	return err
}

// checkPublishable requires what installing it will, and a clean test.
func (p *place) checkPublishable(b build) error {
	if _, err := new(store.State).Plan(store.Candidate{Archive: b.archive}, p.engine.Checkers); err != nil {
		return err
	}
	report, err := p.test(b)
	if err == nil && len(report.Problems) > 0 {
		err = fmt.Errorf("%s has %d problems; run: cchost checker test %s", b.src.Name, len(report.Problems), b.dir)
	}
	return err
}

func (p *publisher) release(b build) (*registry.Release, error) {
	if p.unsigned {
		release, err := registry.SpecRelease(b.src)
		cases, _ := fs.Glob(os.DirFS(b.dir), "cases/*.txt")
		for _, name := range cases {
			if err == nil {
				release.Files[path.Join(release.Versions[0].Folder, name)], err = os.ReadFile(path.Join(b.dir, name))
			}
		}
		return release, err
	}
	key, err := p.key()
	if err != nil {
		return nil, err
	}
	signed, reference := registry.Sign(b.archive, key), ""
	if p.to != "" {
		if reference, err = new(registry.Client).Push(context.Background(), p.to, &b.archive.Package, signed); err != nil {
			return nil, err
		}
		note("Pushed it. Anyone who can read it can run: cchost install %s", reference)
	}
	return registry.SignedRelease(&b.archive.Package, signed, reference), nil
}

// key makes the default key if there is none. One that is named must exist.
func (p *publisher) key() (key minisign.PrivateKey, err error) {
	name := cmp.Or(p.keyFile, path.Join(p.dirs.Config, "publisher.key"))
	if p.keyFile == "" {
		err = disk.Edit(name, 0o600, func(old []byte) ([]byte, error) {
			if old != nil {
				return old, nil
			}
			_, key, err := minisign.GenerateKey(rand.Reader)
			if err != nil {
				return nil, err
			}
			note("Made your signing key, %s. Back it up: users refuse an update that another key signed.", name)
			return key.MarshalText()
		})
	}
	data, readErr := os.ReadFile(name)
	if err = cmp.Or(err, readErr); err != nil {
		return key, err
	}
	if !minisign.IsEncrypted(data) {
		err = key.UnmarshalText(data)
	} else if key, err = minisign.DecryptKey(os.Getenv("CCHOST_KEY_PASSWORD"), data); err != nil {
		err = errors.New("it has a password, and CCHOST_KEY_PASSWORD is not that")
	}
	if err != nil {
		return key, fmt.Errorf("%s: %w", name, err)
	}
	return key, nil
}

// addToIndex writes the release's files before the entry that names them.
func addToIndex(dir string, release *registry.Release) error {
	if registry.IsAddress(dir) || dir == registry.Bundled {
		return errors.New("--index takes the folder from which the index is served")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return disk.Edit(path.Join(dir, registry.IndexFile), 0o644, func(old []byte) (_ []byte, err error) {
		index := &registry.Index{Format: registry.Format}
		if old != nil {
			if index, err = registry.ParseIndex(old, dir); err != nil {
				return nil, err
			}
		}
		err = index.Add(release)
		for name, data := range release.Files {
			if err == nil {
				err = os.MkdirAll(path.Dir(path.Join(dir, name)), 0o755)
			}
			if err == nil {
				err = renameio.WriteFile(path.Join(dir, name), data, 0o644)
			}
		}
		return index.Bytes(), err
	})
}

func verifyCommand() *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:     "verify-index FOLDER",
		Short:   "Check an index: every package is fetched, verified and loaded, and specs' cases are run",
		Example: "  cchost checker verify-index team-index --since published.json",
		Args:    cobra.ExactArgs(1),
		RunE: run(func(p *place, args []string) error {
			var client registry.Client
			index, err := client.OpenIndex(context.Background(), p.locate(p.dir, args[0]))
			var earlier *registry.Index
			if err == nil && since != "" {
				var data []byte
				if data, err = os.ReadFile(since); err == nil {
					earlier, err = registry.ParseIndex(data, since)
				}
			}
			if err != nil {
				return err
			}
			return client.Verify(context.Background(), index, earlier, func(d *registry.Download, v *registry.Version) error {
				if err := p.verify(index, d, v); err != nil {
					return fmt.Errorf("%s %s: %w", d.Name, d.Version, err)
				}
				say("%s %s is good.", d.Name, d.Version)
				return nil
			})
		}),
	}
	cmd.Flags().StringVar(&since, "since", "", "an earlier index.json `file`, whose keys and versions must not have changed")
	return cmd
}

func (p *place) verify(index *registry.Index, d *registry.Download, v *registry.Version) error {
	if v.Folder == "" || !path.IsAbs(index.Location) {
		_, err := new(store.State).Plan(store.Candidate{Archive: d.Archive}, p.engine.Checkers)
		return cmp.Or(err, p.engine.Checkers.Try(d.Archive))
	}
	dir := path.Join(index.Location, v.Folder)
	src, err := pack.Read(dir)
	if err == nil && (src.HasCode || src.Digest() != v.Digest) {
		err = errors.New("its folder has files that the index does not list")
	}
	if err != nil {
		return err
	}
	return p.checkPublishable(build{dir: dir, src: src, archive: d.Archive})
}
