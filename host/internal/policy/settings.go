package policy

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/secrets"
	"cchost/pdk"
)

// maxSettingsFiles is how many files' credentials are remembered, which should cover a large tree.
const maxSettingsFiles = 50_000

type scannedFile struct {
	stamp disk.Stamp
	lines []secrets.Line
}

// scannedFiles is no disk.Cache, which would read large files too.
var scannedFiles, _ = lru.New[string, scannedFile](maxSettingsFiles)

// unreadLines stands for a file that could not be read just now.
var unreadLines = []secrets.Line{{Likelihood: secrets.Possible}}

func scanSettings(file string) []secrets.Line {
	stamp := disk.StampOf(file)
	if !stamp.Exists() {
		return nil
	}
	if known, ok := scannedFiles.Get(file); ok && known.stamp == stamp {
		return known.lines
	}
	settled := stamp.Settled()
	data, err := disk.ReadFile(file, secrets.MaxSettingsSize(file))
	if errno, ok := errors.AsType[syscall.Errno](err); ok && errno != syscall.EFBIG && errno != syscall.EACCES {
		return unreadLines
	}
	lines := secrets.CredentialLines(file, data)
	if settled {
		scannedFiles.Add(file, scannedFile{stamp, lines})
	}
	return lines
}

// hasSettingsName is what an index needs to know of a folded name. Git's logs of HEAD quote the address of a pull.
func hasSettingsName(name string) bool { return secrets.IsSettings(name) || name == "head" }

// isSettings reports whether a file is secret only on the lines that spell out a credential.
func (z *zones) isSettings(file string) bool {
	name := fold(file)
	for original := name; original != ""; original = originalOf(original) {
		name = original
	}
	isGitLog := strings.Contains(name, ".git/") && strings.Contains(name, "/logs/")
	return (secrets.IsSettings(path.Base(name)) || isGitLog) && !z.isPublic(file)
}

// isOpened reports whether an exception such as "!*.example.yml" or "!fixtures/" covers a file.
func (z *zones) isOpened(file string) bool {
	for name, isFile := fold(file), true; name != ""; name, _ = cutLast(name) {
		if p := z.secret.latest(name, isFile); p != nil && p.except {
			return true
		}
		isFile = false
	}
	return false
}

// credentialLinesIn returns the lines of a resolved file that show a credential.
func (z *zones) credentialLinesIn(file string) []secrets.Line {
	if !z.isSettings(file) {
		return nil
	}
	lines := scanSettings(file)
	if lines == nil || z.isOpened(file) {
		return nil
	}
	return lines
}

// readSettings judges showing a resolved file that is no secret by its name.
func (a *assessment) readSettings(file string) {
	lines := a.zones.credentialLinesIn(file)
	if len(lines) == 0 || a.step.Remote || a.onlyUses() {
		return
	}
	likelihood := secrets.None
	for _, line := range a.shownOf(file, lines) {
		likelihood = max(likelihood, line.Likelihood)
	}
	const hint = "Search it for the setting that you need."
	switch shown := a.show(file); {
	case likelihood == secrets.Certain && !a.stepDoes(pdk.Write):
		a.note(Danger, "secret.read", "reads "+shown+", which spells out a credential", file).Hint = hint
	case likelihood != secrets.None:
		a.note(WideRead, "", "reads "+shown+", which may spell out a credential", file).Hint = hint
	}
}

// shownOf returns those of a file's lines that the effect can show.
func (a *assessment) shownOf(file string, lines []secrets.Line) []secrets.Line {
	if !shows(a.effect)(file) {
		return nil
	}
	expressions := compileAll(a.effect.Match)
	if expressions == nil || !a.effect.MatchesOnly {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line secrets.Line) bool {
		return line.Text != "" && !slices.ContainsFunc(expressions, func(re *regexp.Regexp) bool { return matchesLine(re, line.Text) })
	})
}

// plainSearchInputs are the inputs of search tools that add no lines to those that match.
var plainSearchInputs = []string{"output_mode", "-i", "-n", "type", "head_limit", "offset"}

func (j *judge) showsMatchesOnly(tool *config.Tool) bool {
	for key := range j.Input {
		if key != tool.Path && key != tool.Pattern && key != tool.Include && !slices.Contains(plainSearchInputs, key) {
			return false
		}
	}
	return true
}

// onlyUses reports whether the step reads its files to act on them or to change them in place, which is what settings are for.
func (a *assessment) onlyUses() bool {
	if a.stepDoes(pdk.Task, pdk.Repository, pdk.Service, pdk.System) && a.effect.Kind == pdk.Read {
		return true
	}
	var written []string
	for i := range a.step.Effects {
		if e := &a.step.Effects[i]; e.Kind == pdk.Write {
			written = append(written, e.Paths...)
		}
	}
	return len(written) > 0 && !slices.ContainsFunc(written, func(name string) bool { return !slices.Contains(a.effect.Paths, name) }) &&
		!slices.ContainsFunc(a.effect.Paths, func(name string) bool { return !slices.Contains(written, name) })
}

// stepDoes reports whether the step has an effect of one of the kinds, whatever the disk holds.
func (a *assessment) stepDoes(kinds ...pdk.Kind) bool {
	return slices.ContainsFunc(a.step.Effects, func(e pdk.Effect) bool { return e.When == nil && slices.Contains(kinds, e.Kind) })
}
