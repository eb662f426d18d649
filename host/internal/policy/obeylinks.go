package policy

import (
	"io/fs"
	"path"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// obeysLink is the id of the finding for a program whose settings may be a link to a secret or a protected file.
const obeysLink = "link.obey"

// linkFindings minds that a program quotes the settings that it cannot parse, and rewrites its own
// files, wherever they lead. Which files those are is not known, so any link near its folder counts.
func (j *judge) linkFindings(step *steps.Step) []*Finding {
	if !step.Obeys || !pdk.Known(step.Dir) || j.declaredReadOnly(step) {
		return nil
	}
	for dir := j.files.Resolve(step.Dir).Path; j.rootOf(dir).zone == inProject && dir != "/"; dir = path.Dir(dir) {
		if link := j.misleadingLink(dir); link != "" {
			phrase := "may take " + j.show(link) + " for its settings, a link to a guarded file"
			return []*Finding{{ID: obeysLink, Kind: pdk.Task, Class: Task, Phrase: phrase, byZone: true}}
		}
	}
	return nil
}

// misleadingLink looks where settings lie: two levels down, and four in hidden folders.
func (j *judge) misleadingLink(dir string) (link string) {
	err := j.index.Walk(dir, &pdk.Filter{Depth: 4, Prune: []string{".git"}}, func(e disk.Entry) bool {
		// Packages are often links, too many to follow. A package manager's own files there are hidden.
		isPackage := path.Base(path.Dir(e.Path)) == "node_modules" && e.Name[0] != '.'
		if isPackage {
			return false
		}
		if link == "" && e.Kind == fs.ModeSymlink && j.misleads(e) {
			link = e.Path
		}
		return link == "" && (path.Dir(e.Path) == dir || strings.HasPrefix(e.Path, dir+"/."))
	})
	if link == "" && err != nil {
		return dir
	}
	return link
}

// misleads spares a link that gives a program the kind of file that it expects, as .env to .env.local does.
func (j *judge) misleads(link disk.Entry) bool {
	target := j.files.Resolve(link.Path)
	isOwnSecret := j.zones.isSecret(link.Path, target.IsDir()) && j.zoneOf(target) == inProject
	hidesSecret := j.isSecret(target.Path, target) && !isOwnSecret
	hidesProtected := !target.IsDir() && j.zones.isProtected(target.Path, false)
	return path.Base(target.Path) != link.Name && (hidesSecret || hidesProtected)
}
