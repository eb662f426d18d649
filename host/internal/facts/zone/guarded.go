package zone

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
)

// These hold what anyone can download, whatever its names look like. Package folders count wherever they lie.
var (
	packageFolders = []string{"/node_modules/", "/site-packages/", "/go/pkg/mod/", "/.cargo/registry/"}
	publicFolders  = []string{"/usr/share", "/usr/lib", "/usr/local/go", "/etc/ssl/certs"}
)

// webRoot is where people put their own sites, among the system's files.
const webRoot = "/usr/share/nginx"

// IsPublic reports whether a path lies among files that anyone can download.
func (z *Zones) IsPublic(name string) bool {
	if disk.Within(name, z.Project) { // the project is the user's own, wherever it lies
		name = name[len(z.Project):]
	} else if slices.ContainsFunc(publicFolders, func(folder string) bool { return disk.Within(name, folder) }) && !disk.Within(name, webRoot) {
		return true
	}
	name += "/"
	return slices.ContainsFunc(packageFolders, func(folder string) bool { return strings.Contains(name, folder) })
}

// IsSecret reports whether a clean path is a secret, or lies in one.
func (z *Zones) IsSecret(name string, isDir bool) bool {
	if p := z.secret.deciding(name, isDir); p != nil {
		// Packages come with test keys. A .env among them is more likely the user's.
		_, base := cutLast(name)
		holdsInPackages := p.anchored || p.folder || strings.HasPrefix(base, ".")
		if holdsInPackages || !z.IsPublic(name) {
			return true
		}
	}
	return z.fixedSecret.match(name, isDir) ||
		z.linked.Load().secret.match(name, isDir) || shortName(name) != "" && z.IsSecret(shortName(name), isDir)
}

// IsProtected reports whether changing a clean path makes something run later, or loosens a guard.
func (z *Zones) IsProtected(name string, isDir bool) bool {
	return z.protected.match(name, isDir) || z.fixedProtected.match(name, isDir) ||
		z.linked.Load().protected.match(name, isDir) || shortName(name) != "" && z.IsProtected(shortName(name), isDir)
}

// Spellings returns the resolved path, and then the other names that the same file goes by.
func Spellings(name string, place disk.Place) []string {
	names := []string{place.Path}
	if name != place.Path && path.Clean(name) != place.Path {
		names = append(names, path.Clean(name))
	}
	for short := shortName(place.Path); short != ""; short = shortName(short) {
		names = append(names, short)
	}
	if !place.PerProcess {
		return names
	}
	if parts := strings.SplitN(place.Path, "/", 5); len(parts) == 5 && parts[1] == "proc" && parts[3] == "root" {
		names = append(names, path.Clean("/"+parts[4]))
	}
	return names
}

// LeadsToSecret reports whether a path is a secret under any of its names.
func (m *Map) LeadsToSecret(name string, place disk.Place) bool {
	return slices.ContainsFunc(Spellings(name, place), func(name string) bool { return m.IsSecret(name, place.IsDir()) })
}

// MayNameGuarded reports whether a new name, with stars for its unknown parts, can be part of a secret or protected path.
func (z *Zones) MayNameGuarded(glob string) bool {
	return z.protected.mayName(glob) || z.secret.mayName(glob)
}

// IsProtectedByName leaves out cchost's own files, and where links lead.
func (z *Zones) IsProtectedByName(file string) bool { return z.protected.match(file, false) }
