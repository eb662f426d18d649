package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"aead.dev/minisign"

	"cchost/pdk/pack"
)

// A Client fetches and publishes packages. The zero value is ready to use.
type Client struct {
	// Progress, if set, hears how much of a package has arrived: first 0, and last the
	// total, which may be -1 until then.
	Progress func(done, total int64)
}

// A Download is a package whose digest, and signature if it has one, are verified.
type Download struct {
	*pack.Archive
	Digest string
	// Publisher is as in [Entry.Publisher].
	Publisher string
}

// Fetch gets one version of an index's entry.
func (c *Client) Fetch(ctx context.Context, e *Entry, v *Version) (*Download, error) {
	if v.Withdrawn != "" {
		return nil, fmt.Errorf("%s %s is withdrawn: %s", e.Name, v.Version, v.Withdrawn)
	}
	var d *Download
	var err error
	if v.Folder != "" {
		d, err = c.fetchSpecs(ctx, e, v)
	} else {
		d, err = c.fetchSigned(ctx, e, v)
	}
	if err == nil && (d.Name != e.Name || d.Version != v.Version) {
		err = fmt.Errorf("the package is %s %s", d.Name, d.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", e.Name, v.Version, err)
	}
	return d, nil
}

var errDigest = errors.New("it does not match the digest in the index")

func (c *Client) fetchSpecs(ctx context.Context, e *Entry, v *Version) (*Download, error) {
	files, room := map[string][]byte{}, pack.MaxSize
	for _, name := range append([]string{pack.ManifestFile}, v.Specs...) {
		data, err := c.readFile(ctx, e.index.Location, path.Join(v.Folder, name), nil)
		if room -= len(data) + 16<<10; err == nil && room < 0 {
			err = errTooLarge
		}
		if err != nil {
			return nil, err
		}
		files[name] = data
	}
	if pack.DigestFiles(files) != v.Digest {
		return nil, errDigest
	}
	src, err := pack.Compile(files)
	if err != nil {
		return nil, err
	}
	if src.HasCode { // building it would run a stranger's command
		return nil, errors.New("a checker in an index's folder must be only specs")
	}
	archive, err := src.Archive("")
	return &Download{archive, v.Digest, e.Publisher()}, err
}

func (c *Client) fetchSigned(ctx context.Context, e *Entry, v *Version) (d *Download, err error) {
	s := &Signed{}
	if v.Reference != "" {
		s, _, err = c.pull(ctx, v.Reference)
	} else if s.Data, err = c.readFile(ctx, e.index.Location, v.File, c.Progress); err == nil {
		s.Signature, err = c.readFile(ctx, e.index.Location, v.File+signatureSuffix, nil)
	}
	if err != nil {
		return nil, err
	}
	if pack.Digest(s.Data) != v.Digest {
		return nil, errDigest
	}
	s.Key = e.Key
	return s.verify()
}

const signatureSuffix = ".minisig"

// Signed is a package's zip file with its signature.
type Signed struct {
	Data, Signature []byte
	Key             string
}

// Sign signs a package.
func Sign(a *pack.Archive, key minisign.PrivateKey) *Signed {
	// Through a reader, it signs a hash: minisign calls the other form legacy.
	hashed := minisign.NewReader(bytes.NewReader(a.Data))
	_, _ = io.Copy(io.Discard, hashed)
	signature := hashed.SignWithComments(key, a.Name+" "+a.Version, "signature of a cchost checker")
	return &Signed{a.Data, signature, key.Public().(minisign.PublicKey).String()}
}

// verify looks into the package only once the signature holds.
func (s *Signed) verify() (*Download, error) {
	if len(s.Signature) == 0 {
		return nil, errors.New("it is not signed")
	}
	key, err := parseKey(s.Key)
	if err != nil {
		return nil, err
	}
	if !minisign.Verify(key, s.Data, s.Signature) {
		return nil, fmt.Errorf("its signature is not by the key %s", s.Key)
	}
	archive, err := pack.Open(s.Data)
	return &Download{archive, pack.Digest(s.Data), s.Key}, err
}

// IsAddress reports whether an index's location is on the network.
func IsAddress(location string) bool { return strings.Contains(location, "://") }

// withoutLogin leaves out the login that the address of a private index may hold.
func withoutLogin(location string) string {
	address, err := url.Parse(location)
	if err != nil || address.User == nil {
		return location
	}
	address.User = nil
	return address.String()
}

func (c *Client) readFile(ctx context.Context, location, name string, progress func(done, total int64)) ([]byte, error) {
	if location == Bundled {
		return community.ReadFile("index/" + name)
	}
	if !IsAddress(location) {
		f, err := os.OpenInRoot(location, name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return readAll(f, -1, nil)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location+"/"+name, nil)
	if err != nil {
		return nil, err
	}
	response, err := web.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err)) // without the address, and its login
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", name, response.Status)
	}
	return readAll(response.Body, response.ContentLength, progress)
}

var web = &http.Client{Timeout: 5 * time.Minute, Transport: encryptedOnly{func() http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = 30 * time.Second
	return transport
}()}}

// encryptedOnly refuses plain HTTP, redirects included, to anywhere but this machine.
type encryptedOnly struct{ http.RoundTripper }

func (t encryptedOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme != "https" && !isLoopback(r.URL.Host) {
		return nil, errors.New("only HTTPS is used, except on this machine")
	}
	return t.RoundTripper.RoundTrip(r)
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB", pack.MaxSize>>20)

func readAll(r io.Reader, total int64, progress func(done, total int64)) ([]byte, error) {
	if total > pack.MaxSize {
		return nil, errTooLarge
	}
	if progress != nil {
		progress(0, total)
		r = io.TeeReader(r, &counter{total: total, report: progress})
	}
	data, err := io.ReadAll(io.LimitReader(r, pack.MaxSize+1))
	if len(data) > pack.MaxSize {
		return nil, errTooLarge
	}
	if progress != nil && total < 0 && err == nil {
		progress(int64(len(data)), int64(len(data)))
	}
	return data, err
}

type counter struct {
	done, total int64
	report      func(done, total int64)
}

func (c *counter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	c.report(c.done, c.total)
	return len(p), nil
}
