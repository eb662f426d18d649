package facts

import (
	"io/fs"
	"path"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// linkFindings minds that a program quotes the settings that it cannot parse, and rewrites its own
// files, wherever they lead. Which files those are is not known, so any link near its folder counts.
func (s *Survey) linkFindings(step *steps.Step) []*finding.Finding {
	if !step.Obeys || !pdk.Known(step.Dir) || step.DeclaredReadOnly {
		return nil
	}
	for dir := s.Files.Resolve(step.Dir).Path; s.Zones.Around(dir) == zone.InProject && dir != "/"; dir = path.Dir(dir) {
		if link := s.misleadingLink(dir); link != "" {
			phrase := "may take " + s.ShowPath(link) + " for its settings, a link to a guarded file"
			return []*finding.Finding{{ID: finding.ObeysLink, Kind: pdk.Task, Class: finding.Task, Phrase: phrase, ByZone: true}}
		}
	}
	return nil
}

// misleadingLink looks where settings lie: two levels down, and four in hidden folders.
func (s *Survey) misleadingLink(dir string) (link string) {
	err := s.Index.Walk(dir, &pdk.Filter{Depth: 4, Prune: []string{".git"}}, func(e disk.Entry) bool {
		// Packages are often links, too many to follow. A package manager's own files there are hidden.
		isPackage := path.Base(path.Dir(e.Path)) == "node_modules" && e.Name[0] != '.'
		if isPackage {
			return false
		}
		if link == "" && e.Kind == fs.ModeSymlink && s.misleads(e) {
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
func (s *Survey) misleads(link disk.Entry) bool {
	target := s.Files.Resolve(link.Path)
	isOwnSecret := s.Zones.IsSecret(link.Path, target.IsDir()) && s.Zones.Of(target) == zone.InProject
	hidesSecret := s.Zones.LeadsToSecret(target.Path, target) && !isOwnSecret
	hidesProtected := !target.IsDir() && s.Zones.IsProtected(target.Path, false)
	return path.Base(target.Path) != link.Name && (hidesSecret || hidesProtected)
}
