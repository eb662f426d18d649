package zone

import (
	"strings"

	"cchost/host/internal/facts/disk"
)

// dataVolume is where macOS shows the writable part of the disk a second time. No link leads there.
const dataVolume = "/System/Volumes/Data"

// privateFolders are where /etc, /tmp and /var lead.
var privateFolders = []string{"/private/etc", "/private/tmp", "/private/var"}

// shortName returns a shorter name that a resolved path has on macOS, or "".
func shortName(name string) string {
	within := func(dir string) bool {
		return len(name) >= len(dir) && strings.EqualFold(name[:len(dir)], dir) && disk.Within(name, name[:len(dir)])
	}
	if within(dataVolume) {
		return "/" + strings.TrimPrefix(name[len(dataVolume):], "/")
	}
	for _, dir := range privateFolders {
		if within(dir) {
			return name[len("/private"):]
		}
	}
	return ""
}

// libraryFolders has where programs keep on macOS what they keep in the hidden folders elsewhere.
var libraryFolders = map[string][]string{
	".config/":      {"Library/Application Support/", "Library/Preferences/"},
	".local/share/": {"Library/Application Support/"},
	".cache/":       {"Library/Caches/"},
}

// inLibrary returns the patterns that stand for a pattern on macOS.
func inLibrary(pattern string) (twins []string) {
	for hidden, folders := range libraryFolders {
		if rest, found := strings.CutPrefix(strings.TrimPrefix(pattern, "~/"), hidden); found {
			for _, folder := range folders {
				twins = append(twins, "~/"+folder+rest)
			}
		}
	}
	return twins
}
