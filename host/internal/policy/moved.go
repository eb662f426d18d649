package policy

import (
	"strings"

	"cchost/host/internal/facts/disk"
)

// A Move says where a file or folder is that has its usual place in the home folder. What is secret or protected there, is so here.
type Move struct{ Usual, Now string }

// ConfigHome is the usual place of what $XDG_CONFIG_HOME moves.
const ConfigHome = ".config"

// configHomes returns where programs may keep their settings. A project can set the variable for hooks alone, so the usual place stays.
func (z *zones) configHomes() []string {
	homes := []string{z.home + "/" + ConfigHome}
	for _, move := range z.Moved {
		if move.Usual == ConfigHome {
			homes = append(homes, move.Now)
		}
	}
	return homes
}

// afterMoves returns the patterns that stand for a pattern in the places that it was moved to.
func (z *zones) afterMoves(pattern string) (twins []string) {
	name := strings.TrimPrefix(pattern, "!")
	sign := pattern[:len(pattern)-len(name)]
	for _, move := range z.Moved {
		rest, found := strings.CutPrefix(strings.TrimPrefix(name, "~/"), move.Usual)
		// A variable that names the project or the home folder itself must not lock all of that.
		coversWork := rest == "/" && (disk.Within(z.home, move.Now) || disk.Within(z.Project, move.Now))
		if found && (rest == "" || rest[0] == '/') && !coversWork {
			twins = append(twins, sign+move.Now+rest)
		}
	}
	return twins
}
