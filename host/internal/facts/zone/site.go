package zone

import (
	"strings"

	"cchost/host/internal/facts/disk"
)

// Site is the part of a call's surroundings that stays the same from call to call.
type Site struct {
	Home string
	// Project is a resolved path, or "" if there is none.
	Project string
	// Above, if set, is another folder from which the relative paths of ask and deny rules start.
	Above string
	// Own lists cchost's and the agent's files, wherever they were put.
	Own   []string
	Moved []Move
}

// Top returns the top of the project's work tree, or "" if that is the home folder or there is none.
func (s Site) Top() string {
	if s.Project == "" {
		return ""
	}
	var files disk.Resolver
	if top := files.WorkTree(s.Project); top != "" && !disk.Within(files.Resolve(s.Home).Path, top) {
		return top
	}
	return ""
}

// A Move says where a file or folder is that has its usual place in the home folder. What is secret or protected there, is so here.
type Move struct{ Usual, Now string }

// ConfigHome is the usual place of what $XDG_CONFIG_HOME moves.
const ConfigHome = ".config"

// ConfigHomes returns where programs may keep their settings. A project can set the variable for hooks alone, so the usual place stays.
func (z *Zones) ConfigHomes() []string {
	homes := []string{z.RealHome + "/" + ConfigHome}
	for _, move := range z.Moved {
		if move.Usual == ConfigHome {
			homes = append(homes, move.Now)
		}
	}
	return homes
}

// InHome returns where a file is whose usual place is that one in the home folder.
func (z *Zones) InHome(usual string) string {
	for _, move := range z.Moved {
		if move.Usual == usual {
			return move.Now
		}
	}
	return z.RealHome + "/" + usual
}

// afterMoves returns the patterns that stand for a pattern in the places that it was moved to.
func (z *Zones) afterMoves(pattern string) (twins []string) {
	name := strings.TrimPrefix(pattern, "!")
	sign := pattern[:len(pattern)-len(name)]
	for _, move := range z.Moved {
		rest, found := strings.CutPrefix(strings.TrimPrefix(name, "~/"), move.Usual)
		// A variable that names the project or the home folder itself must not lock all of that.
		coversWork := rest == "/" && z.coversWork(move.Now)
		isBeneath := found && (rest == "" || rest[0] == '/')
		if isBeneath && !coversWork {
			twins = append(twins, sign+move.Now+rest)
		}
	}
	return twins
}

// coversWork reports whether the home folder or the project lies in a folder.
func (z *Zones) coversWork(dir string) bool {
	return disk.Within(z.RealHome, dir) || disk.Within(z.Project, dir)
}
