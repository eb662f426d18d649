package zone

import (
	"errors"
	"path"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/host/internal/secrets"
)

// MaxSettingsFiles is how many files' credentials are remembered, which should cover a large tree.
const MaxSettingsFiles = 50_000

type scannedFile struct {
	stamp disk.Stamp
	lines []secrets.Line
}

// scannedFiles is no disk.Cache, which would read large files too.
var scannedFiles, _ = lru.New[string, scannedFile](MaxSettingsFiles)

// UnreadLines stands for a file that could not be read just now.
var UnreadLines = []secrets.Line{{Likelihood: secrets.Possible}}

// ScanSettings returns the lines of a file on disk that show a credential.
func ScanSettings(file string) []secrets.Line {
	stamp := disk.StampOf(file)
	if !stamp.Exists() {
		return nil
	}
	if known, ok := scannedFiles.Get(file); ok && known.stamp == stamp {
		return known.lines
	}
	settled := stamp.Settled()
	data, err := disk.ReadFile(file, secrets.MaxSettingsSize(file))
	if platform.IsSystemError(err) && !errors.Is(err, platform.ErrTooLarge) && !errors.Is(err, platform.ErrNoAccess) {
		return UnreadLines
	}
	lines := secrets.CredentialLines(file, data)
	if settled {
		scannedFiles.Add(file, scannedFile{stamp, lines})
	}
	return lines
}

// hasSettingsName is what an index needs to know of a folded name. Git's logs of HEAD quote the address of a pull.
func hasSettingsName(name string) bool { return secrets.IsSettings(name) || name == "head" }

// IsSettings reports whether a file is secret only on the lines that spell out a credential.
func (z *Zones) IsSettings(file string) bool {
	name := disk.Fold(file)
	for original := name; original != ""; original = secrets.OriginalOf(original) {
		name = original
	}
	isGitLog := strings.Contains(name, ".git/") && strings.Contains(name, "/logs/")
	return (secrets.IsSettings(path.Base(name)) || isGitLog) && !z.IsPublic(file)
}

// isOpened reports whether an exception such as "!*.example.yml" or "!fixtures/" covers a file.
func (z *Zones) isOpened(file string) bool {
	for name, isFile := disk.Fold(file), true; name != ""; name, _ = cutLast(name) {
		if p := z.secret.latest(name, isFile); p != nil && p.except {
			return true
		}
		isFile = false
	}
	return false
}

// CredentialLinesIn returns the lines of a resolved file that show a credential.
func (z *Zones) CredentialLinesIn(file string) []secrets.Line {
	if !z.IsSettings(file) {
		return nil
	}
	lines := ScanSettings(file)
	if lines == nil || z.isOpened(file) {
		return nil
	}
	return lines
}

// IsMixed reports whether it depends on a file's contents whether it is a secret.
func (z *Zones) IsMixed(name string) bool {
	for original := disk.Fold(name); original != ""; original = secrets.OriginalOf(original) {
		if p := z.secret.latest(original, true); p != nil {
			return p.mixed && !z.IsPublic(name) && !z.IsSecret(path.Dir(name), true) && !z.fixedSecret.match(name, false)
		}
	}
	return false
}

// MayHaveCredentialLines is that test by the name alone.
func (z *Zones) MayHaveCredentialLines(name string) bool {
	return z.IsSettings(name) && !z.isOpened(name)
}
