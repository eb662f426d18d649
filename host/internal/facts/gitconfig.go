package facts

import (
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/finding"
	"cchost/host/internal/secrets"
	"cchost/pdk"
)

// settings judges showing a part of git's configuration. The repository may be nil.
func (a *assessment) settings(repo *gitstate.Repository, shown *pdk.Settings) {
	source := gitstate.ConfigSource{Scope: shown.Scope, Includes: shown.Includes}
	if shown.File == "" {
		a.settingsFrom(repo, source, shown)
		return
	}
	for _, t := range a.Targets(a.step.Dir, shown.File) {
		source.File = t.Name
		if t.IsOnePath() && !t.Pipe {
			a.settingsFrom(repo, source, shown)
		} else if shown.Includes {
			a.unsure("follows the includes of a file that could be any")
		}
	}
}

func (a *assessment) settingsFrom(repo *gitstate.Repository, source gitstate.ConfigSource, shown *pdk.Settings) {
	config, files, err := a.finder().Config(repo, source)
	if err != nil {
		a.unsure("shows settings that cannot be checked for credentials: " + err.Error())
	}
	for _, file := range files {
		if source.Includes && a.changes.touches(a.Files.Resolve(file).Path) {
			a.unsure("follows the includes of " + a.ShowPath(file) + ", which the same command writes")
		}
		// The user's own configuration includes what the user chose. Any other file can lead anywhere.
		if source.File != "" && file != source.File {
			a.read(Target{Name: file})
		}
	}
	if shown.Addresses {
		config = config.Addresses(shown.Remotes)
	}
	keys := compileAll(shown.Keys)
	for _, s := range config {
		isAsked := keys == nil || slices.ContainsFunc(keys, func(re *regexp.Regexp) bool { return re.MatchString(s.Key) })
		switch holds := secrets.InURL(s.Key) || !shown.NamesOnly && isCredential(s); {
		case !isAsked || !holds:
		case s.Maybe || len(shown.Keys) > 0 && keys == nil:
			a.unsure("may show a credential from " + a.ShowPath(s.File))
		default:
			a.flowOf(a.step).secret = "a credential from " + a.ShowPath(s.File)
			a.note(finding.Danger, finding.SecretRead, "shows a credential from "+a.ShowPath(s.File)).Hint = "Ask for the one setting that you need, or for names alone."
		}
	}
}

// isCredential reports whether a setting's value is or holds one.
func isCredential(s gitstate.Setting) bool {
	section, _, name := gitstate.SplitKey(s.Key)
	value := strings.TrimSpace(s.Value)
	switch {
	case secrets.InURL(value) || strings.HasSuffix(name, "proxy") && secrets.InURL("://"+value):
		return true
	case slices.Contains([]string{"", "true", "false"}, value), slices.Contains(namesOfNoSecret, name):
		return false
	case name == "extraheader":
		header, _, _ := strings.Cut(value, ":")
		return secrets.IsName(header) || secrets.InSettings("", []byte(value))
	case section != "alias" && (secrets.IsName(name) || strings.HasSuffix(name, "pass")):
		return true
	}
	// A command, such as a credential helper, can spell one out.
	return section != "branch" && section != "remote" && secrets.InSettings("", []byte(value))
}

// namesOfNoSecret are git's own settings that only sound like a credential, or hold a public key.
var namesOfNoSecret = []string{
	"askpass", "signingkey", "sslkey", "sslkeytype", "proxysslkey", "pinnedpubkey", "key", "cookiefile", "smtpauth", "proactiveauth",
	"credentialstore", "credentialsinurl", "azreposcredentialtype",
}
