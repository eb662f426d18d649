package facts

import (
	"errors"
	"regexp"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/secrets"
)

const pathspecHint = "Name the files that you want after `--`, or leave that one out with a pathspec such as ':!.env'."

var errTooManyVersions = errors.New("it may show more versions of files than can be searched")

// A storedFile is one version of a file that git shows.
type storedFile struct {
	gitstate.Shown
	// paths are absolute.
	paths []string
	read  func(limit int64) ([]byte, error)
}

// judgeShown notes each file that is a secret, spells one out or is under a rule, if the effect would show it.
func (a *assessment) judgeShown(repo *gitstate.Repository, shown []gitstate.Shown, deadline time.Time) error {
	const grace = time.Second // for what was found just before the deadline
	expressions := sync.OnceValue(func() []*regexp.Regexp { return compileAll(a.effect.Match) })
	settled := map[string]bool{}
	for _, maybe := range []bool{false, true} { // what is sure goes first
		for _, version := range shown {
			switch late := time.Since(deadline) > grace; {
			case version.Maybe != maybe || settled[version.Name]:
				continue
			case late && maybe:
				return errTooManyVersions
			case late:
				return gitstate.ErrTooLarge
			}
			file := storedFile{version, pathsOf(repo, version.Name), func(limit int64) ([]byte, error) { return repo.Read(version.Version, limit) }}
			settled[file.Name] = a.judgeVersion(file, expressions)
			if len(a.findings) > maxFindings && !a.Watched.RestrictsAny() && maybe {
				return nil
			}
		}
	}
	return nil
}

// judgeVersion reports whether no other version of the file can make things worse.
func (a *assessment) judgeVersion(file storedFile, expressions func() []*regexp.Regexp) bool {
	if file.Name == "" {
		a.unsure("shows a stored file that has no name, and that may be a secret")
		return true
	}
	isRuled := slices.ContainsFunc(file.paths, func(name string) bool { return a.Watched.Restricts(name, false) })
	isSecret := slices.ContainsFunc(file.paths, func(name string) bool { return a.isStoredSecret(name, file) })
	var lines []secrets.Line
	if !isSecret {
		lines = a.storedLines(file)
	}
	matters := isRuled || isSecret || lines != nil
	if !matters || !file.mayMatch(expressions()) {
		return false
	}
	shown, likelihood := a.ShowPath(file.paths[0]), a.likelihoodShown(lines, expressions())
	switch {
	case file.Maybe && isRuled:
		a.unsure("may show " + shown + ", which a rule keeps from being read").Hint = pathspecHint
	case file.Maybe && isSecret:
		a.unsure("may show the secret " + shown + ", which git has stored").Hint = pathspecHint
	case isSecret, likelihood == secrets.Certain && !file.Maybe:
		a.flowOf(a.step).secret = shown
		a.note(finding.Danger, finding.SecretRead, "shows a secret that git has stored, in "+shown, file.paths...).Hint = pathspecHint
	case likelihood != secrets.None:
		a.note(finding.WideRead, "", "shows "+shown+", which may spell out a credential", file.paths...).Hint = pathspecHint
		return file.Maybe
	case isRuled:
		a.note(finding.Read, "", "shows "+shown, file.paths...)
	default:
		return false
	}
	return true
}

func (f storedFile) mayMatch(expressions []*regexp.Regexp) bool {
	if expressions == nil {
		return true
	}
	data, err := f.read(zone.MaxSecretSize)
	return err != nil || anyMatches(expressions, string(data))
}

func (a *assessment) isStoredSecret(name string, file storedFile) bool {
	if !a.Zones.IsMixed(name) {
		return a.Zones.IsSecret(name, false)
	}
	data, err := file.read(zone.MaxSecretSize)
	return err != nil || secrets.InStore(name, data)
}

// scannedBlobs never go stale, since a blob is named by its contents.
var scannedBlobs, _ = lru.New[gitstate.Version, []secrets.Line](2 * zone.MaxSettingsFiles)

// storedLines returns the lines of a file of settings that show a credential.
func (a *assessment) storedLines(file storedFile) []secrets.Line {
	name := file.paths[len(file.paths)-1]
	if !a.Zones.MayHaveCredentialLines(name) {
		return nil
	} else if file.OnDisk {
		return zone.ScanSettings(name)
	}
	lines, ok := scannedBlobs.Get(file.Version)
	if ok {
		return lines
	}
	switch data, err := file.read(secrets.MaxSettingsSize(name)); {
	case err == nil:
		lines = secrets.CredentialLines(disk.Join("/", file.Name), data)
	case !errors.Is(err, gitstate.ErrHugeObject):
		return zone.UnreadLines
	}
	scannedBlobs.Add(file.Version, lines)
	return lines
}
