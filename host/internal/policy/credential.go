package policy

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"syscall"
	"unicode"

	"cchost/host/internal/disk"
	"cchost/host/internal/text"
)

// mixedFiles are settings that are mostly harmless, and that have a known place for a
// credential. One is a secret only while it holds one. The patterns are those of checkers.toml.
var mixedFiles = []string{
	".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", ".bunfig.toml", "pip.conf", "pip.ini", "uv.toml", ".condarc", ".gemrc",
	".bundle/config", "gradle.properties", "local.properties", "sentry.properties", "settings.xml", "nuget.config",
	"credentials", ".aws/config", "clouds.yaml", ".curlrc", ".wgetrc", "secret.yaml", "secret.yml", "*-secret.yaml", "*-secrets.yaml",
	"auth.json", "token.json", "tokens.json", "key.json", "*-key.json", "*_key.json", "mcp.json", ".mcp.json",
	"claude_desktop_config.json",
}

var (
	// credentialSetting finds the value of a key that is named like a credential, in INI, YAML, TOML, JSON or XML.
	credentialSetting = text.Regexp(`(?i)(?:token|password|passphrase|secret|_auth|authident|authorization|(?:api|access|private|secret|signing)[_.-]?key|` +
		`git(?:hub|lab)\.com"|bundle_\w+__\w+(?:com|org|io|net|dev))["']?(?:[ \t]*[=:>]|[ \t]+value=|[ \t]+["'])[ \t]*["']?(?:(?:bearer|basic) )?([^\s"'<,]+)`)
	// spelledOutCredential finds a password in an address, or a private key.
	spelledOutCredential = text.Regexp(`://[^/\s:@]*:[^/\s@$%{<][^/\s@]*@|PRIVATE KEY-----`)
)

// holdsCredential reports whether a file spells out a credential, as opposed to naming a variable that has one.
func holdsCredential(name string) bool {
	data, err := disk.ReadFile(name, maxSecretSize)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	}
	contents := strings.ReplaceAll(string(data), "\x00", "") // so that UTF-16 can be searched too
	for _, match := range credentialSetting().FindAllStringSubmatch(contents, -1) {
		value := match[1]
		isReference := strings.IndexAny(value, "$%{[") == 0 || value == "true" || value == "false" || value == "null"
		// JSON of these names holds translations too, such as "password": "Password".
		if !isReference && (!strings.EqualFold(path.Ext(name), ".json") || !isWord(value)) {
			return true
		}
	}
	return spelledOutCredential().MatchString(contents)
}

func isWord(value string) bool {
	const longestWord = 30
	return len(value) <= longestWord && !strings.ContainsAny(value, "0123456789_") ||
		strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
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
