package zone

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/secrets"
)

// MaxSecretSize is how much of a file is read to see what it gives away.
const MaxSecretSize = 4 << 20

// mixedFiles are settings that are mostly harmless, and that have a known place for a
// credential. One is a secret only while it holds one. The patterns are those of checkers.toml.
var mixedFiles = []string{
	".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", ".bunfig.toml", "pip.conf", "pip.ini", "uv.toml", ".condarc", ".gemrc",
	".bundle/config", "gradle.properties", "local.properties", "sentry.properties", "settings.xml", "nuget.config",
	"credentials", ".aws/config", "clouds.yaml", ".curlrc", ".wgetrc", "secret.yaml", "secret.yml", "*-secret.yaml", "*-secrets.yaml",
	"auth.json", "token.json", "tokens.json", "key.json", "*-key.json", "*_key.json", "mcp.json", ".mcp.json",
	"claude_desktop_config.json",
}

// searched spares each search of a tree from reading the same files.
var searched = disk.NewCache[string, bool](1024)

// holdsCredential reports whether a file spells out a credential, as opposed to naming a variable that has one.
func holdsCredential(name string) bool {
	return searched.Get(name, func(read disk.Reader) bool {
		data, err := read(name)
		if err != nil || len(data) > MaxSecretSize {
			return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
		}
		return secrets.InStore(name, data)
	})
}

// backupEndings are what editors and people add to the name of a copy.
var backupEndings = []string{"~", ".bak", ".backup", ".old", ".orig", ".save", ".copy"}

// originalOf returns the name of the file that a backup was made from, or "".
func originalOf(name string) string {
	for _, ending := range backupEndings {
		if at := len(name) - len(ending); at > 0 && name[at-1] != '/' && strings.EqualFold(name[at:], ending) {
			return name[:at]
		}
	}
	return ""
}
