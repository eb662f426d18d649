package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"cchost/pdk/pack"
)

// The artifact has the package as its one layer, and the signature and key as annotations.
const (
	artifactType        = "application/vnd.cchost.checker.v1"
	layerType           = "application/vnd.cchost.checker.v1+zip"
	signatureAnnotation = "cchost.signature"
	keyAnnotation       = "cchost.key"
)

// repository logs in with what `docker login` has stored.
func repository(reference string) (*remote.Repository, error) {
	repo, err := remote.NewRepository(strings.TrimPrefix(reference, "oci://"))
	if err != nil {
		return nil, err
	}
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return nil, err
	}
	repo.PlainHTTP = isLoopback(repo.Reference.Registry)
	repo.Client = &auth.Client{Client: web, Cache: auth.NewCache(), Credential: credentials.Credential(logins)}
	return repo, nil
}

// withLoginHint adds what to do about a refusal.
func withLoginHint(repo *remote.Repository, err error) error {
	response, ok := errors.AsType[*errcode.ErrorResponse](err)
	isRefused := ok && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden)
	if isRefused || errors.Is(err, auth.ErrBasicCredentialNotFound) {
		return fmt.Errorf("%w; log in with `docker login %s`", err, repo.Reference.Registry)
	}
	return err
}

// Pull gets the package at an OCI reference, or without a tag the latest version
// there. It is verified against the key that it carries, so the caller must decide whether to believe that key.
func (c *Client) Pull(ctx context.Context, reference string) (*Download, error) {
	s, tag, err := c.pull(ctx, reference)
	var d *Download
	if err == nil {
		d, err = s.verify()
	}
	// Tags are not signed, so a registry could serve an old package under a new one.
	if err == nil && pack.ValidVersion(tag) && tag != d.Version {
		err = fmt.Errorf("the tag %s holds version %s", tag, d.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", reference, err)
	}
	return d, nil
}

// Untagged returns a reference without its tag or digest.
func Untagged(reference string) string {
	repo, err := remote.NewRepository(strings.TrimPrefix(reference, "oci://"))
	if err != nil {
		return reference
	}
	return repo.Reference.Registry + "/" + repo.Reference.Repository
}

func (c *Client) pull(ctx context.Context, reference string) (s *Signed, tag string, err error) {
	repo, err := repository(reference)
	if err != nil {
		return nil, "", err
	}
	if tag = repo.Reference.Reference; tag == "" {
		tag, err = latestTag(ctx, repo)
	}
	if err == nil {
		s, err = c.pullTag(ctx, repo, tag)
	}
	return s, tag, withLoginHint(repo, err)
}

func (c *Client) pullTag(ctx context.Context, repo *remote.Repository, tag string) (*Signed, error) {
	manifest, err := fetchManifest(ctx, repo, tag)
	if err != nil {
		return nil, err
	}
	layer := manifest.Layers[0]
	if layer.Size > pack.MaxSize {
		return nil, errTooLarge
	}
	blob, err := repo.Fetch(ctx, layer)
	if err != nil {
		return nil, err
	}
	defer blob.Close()
	verified := content.NewVerifyReader(blob, layer)
	data, err := readAll(verified, layer.Size, c.Progress)
	if err == nil {
		err = verified.Verify()
	}
	return &Signed{data, []byte(manifest.Annotations[signatureAnnotation]), manifest.Annotations[keyAnnotation]}, err
}

func latestTag(ctx context.Context, repo *remote.Repository) (latest string, err error) {
	err = repo.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			if pack.ValidVersion(tag) && (latest == "" || isPreferred(tag, latest)) {
				latest = tag
			}
		}
		return nil
	})
	if err == nil && latest == "" {
		err = errors.New("it has no tag that is a version")
	}
	return latest, err
}

func fetchManifest(ctx context.Context, repo *remote.Repository, tag string) (*ocispec.Manifest, error) {
	_, data, err := oras.FetchBytes(ctx, repo, tag, oras.DefaultFetchBytesOptions)
	if err != nil {
		return nil, err
	}
	var manifest ocispec.Manifest
	if json.Unmarshal(data, &manifest) != nil || len(manifest.Layers) != 1 || manifest.Layers[0].MediaType != layerType {
		return nil, errors.New("it is not a cchost checker")
	}
	return &manifest, nil
}

// Push uploads a package, tagged with its version, and returns its reference.
func (c *Client) Push(ctx context.Context, to string, p *pack.Package, s *Signed) (reference string, err error) {
	repo, err := repository(to)
	if err != nil {
		return "", err
	}
	defer func() { err = withLoginHint(repo, err) }()
	if tag := repo.Reference.Reference; tag != "" && tag != p.Version {
		return "", fmt.Errorf("the tag must be the version, %s; leave it out", p.Version)
	}
	reference = Untagged(to) + ":" + p.Version
	switch old, err := fetchManifest(ctx, repo, p.Version); {
	case errors.Is(err, errdef.ErrNotFound):
	case err != nil:
		return "", fmt.Errorf("%s: %w", reference, err)
	case string(old.Layers[0].Digest) != pack.Digest(s.Data) || old.Annotations[keyAnnotation] != s.Key:
		return "", fmt.Errorf("%s exists with other contents or another key; raise the version", reference)
	default:
		return reference, nil
	}
	layer, err := oras.PushBytes(ctx, repo, layerType, s.Data)
	if err != nil {
		return "", err
	}
	layer.Annotations = map[string]string{ocispec.AnnotationTitle: p.FileName()}
	manifest, err := oras.PackManifest(ctx, repo, oras.PackManifestVersion1_1, artifactType, oras.PackManifestOptions{
		Layers: []ocispec.Descriptor{layer},
		ManifestAnnotations: map[string]string{
			signatureAnnotation: string(s.Signature), keyAnnotation: s.Key,
			ocispec.AnnotationVersion: p.Version, ocispec.AnnotationDescription: p.Summary,
		},
	})
	if err != nil {
		return "", err
	}
	return reference, repo.Tag(ctx, manifest, p.Version)
}
