package secrets

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"cchost/host/internal/text"
)

//go:embed files.toml
var filesText string

// FilePatterns name the secret files, as the [paths] of a checkers.toml would.
type FilePatterns struct {
	Always []string
	// WhileHolding are secret only while [InStore] finds a credential in them.
	WhileHolding []string `toml:"while_holding"`
}

// Files returns the built-in patterns.
var Files = sync.OnceValue(func() (patterns FilePatterns) {
	if _, err := toml.Decode(filesText, &patterns); err != nil {
		panic(err)
	}
	return patterns
})

// backupEndings are what editors and people add to the name of a copy.
var backupEndings = []string{"~", ".bak", ".backup", ".old", ".orig", ".save", ".copy"}

// OriginalOf returns the name of the file that a backup was made from, or "".
func OriginalOf(name string) string {
	for _, ending := range backupEndings {
		if at := len(name) - len(ending); at > 0 && name[at-1] != '/' && strings.EqualFold(name[at:], ending) {
			return name[:at]
		}
	}
	return ""
}

// Past these sizes a file holds data, and not settings. JSON and XML are used for that far more often.
const (
	maxSettingsSize = 4 << 20
	maxJSONSize     = 256 << 10
)

// MaxSettingsSize tells settings from data in the same format.
func MaxSettingsSize(name string) int64 {
	if format := strings.ToLower(path.Ext(name)); format == ".json" || format == ".xml" {
		return maxJSONSize
	}
	return maxSettingsSize
}

var (
	settingsFormats = strings.Fields(`.yml .yaml .json .jsonc .json5 .toml .ini .conf .cfg .cnf .config .properties .xml .plist
		.xcconfig .pubxml .props .service .worktree .gitconfig .gitmodules .dockerfile`)
	settingsNames = strings.Fields(`config settings dockerfile containerfile procfile pipfile gemfile fetch_head`)
	// In these languages every file is settings, and in the others only one that is named so.
	settingsLanguages = strings.Fields(`.tf .hcl .gradle`)
	languages         = strings.Fields(`.py .js .cjs .mjs .ts .rb .php .exs .kts .sh`)
	settingsStems     = strings.Fields(`settings local_settings config configuration secrets credentials database`)
)

// IsSettings reports whether a file of that lower-case name, without its folder, has settings.
func IsSettings(name string) bool {
	format := path.Ext(name)
	switch {
	case slices.Contains(settingsFormats, format), slices.Contains(settingsNames, name), isSettingsCode(name):
		return true
	case format == ".txt":
		return strings.HasPrefix(name, "requirements")
	}
	return hasPrefix(name, "dockerfile.") || format == name && strings.HasSuffix(name, "rc")
}

// isSettingsCode reports whether the settings are a program, in which only quoted text is a value.
func isSettingsCode(name string) bool {
	format := path.Ext(name)
	return slices.Contains(settingsLanguages, format) ||
		slices.Contains(languages, format) && isSettingsStem(strings.TrimSuffix(name, format))
}

func isSettingsStem(stem string) bool {
	return slices.Contains(settingsStems, stem) || strings.HasSuffix(stem, ".config")
}

// These are told by the end of a path, since its start is only where the user keeps projects.
var (
	translations = text.Regexp(`(?:^|[/._-])(?:i18n|l10n|intl|nls|locales?|langs?|languages?|translations?|messages|strings)(?:[/._-]|$)|` +
		`(?:^|/)(?:en|de|fr|es|it|pt|nl|pl|ru|ja|ko|zh|sv|tr)(?:[_-][a-z]{2})?[/.]`)
	samples = text.Regexp(`(?:^|[/._-])(?:tests?|testing|testdata|testsuite|e2e|specs?|fixtures?|mocks?|cassettes|snapshots?|examples?|samples?|demos?|` +
		`docs?|templates?|openapi|swagger|schemas?)(?:[/._-]|$)`)
)

// lastParts returns the last few components of a path.
func lastParts(name string, count int) string {
	parts := strings.Split(name, "/")
	return strings.Join(parts[max(0, len(parts)-count):], "/")
}
