package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// searchedFolders, in the home folder, are those from which programs run or load whatever is there.
var searchedFolders = []string{"bin", "sbin", "lib", "go", "node_modules", "perl5", "library", "applications"}

// isPlaceForWorktree reports a new folder beside the project, or beneath one that by its name is for work trees.
// Anywhere else, some program might take the files for its settings or plugins.
func (s *Survey) isPlaceForWorktree(place disk.Place) bool {
	if place.Info != nil || !pdk.Known(place.Path) || s.Zones.Project == "" {
		return false
	}
	for _, base := range []string{path.Dir(s.Zones.Project), s.Zones.RealHome} {
		rest, isBeneath := strings.CutPrefix(place.Path, base+"/")
		if !isBeneath {
			continue
		}
		names := strings.Split(strings.ToLower(rest), "/")
		if at := slices.IndexFunc(names, isForWorktrees); at >= 0 && at < len(names)-1 {
			return !slices.ContainsFunc(names[:at], mayBeSearched)
		}
		if len(names) == 1 && base == path.Dir(s.Zones.Project) {
			return !mayBeSearched(names[0])
		}
	}
	return false
}

func isForWorktrees(name string) bool { return strings.Contains(name, "worktree") || name == "wt" }

func mayBeSearched(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(searchedFolders, name)
}
