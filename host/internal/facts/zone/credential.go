package zone

import (
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/host/internal/secrets"
)

// MaxSecretSize is how much of a file is read to see what it gives away.
const MaxSecretSize = 4 << 20

// searched spares each search of a tree from reading the same files.
var searched = disk.NewCache[string, bool](1024)

// holdsCredential reports whether a file spells out a credential, as opposed to naming a variable that has one.
func holdsCredential(name string) bool {
	return searched.Get(name, func(read disk.Reader) bool {
		data, err := read(name)
		if err != nil || len(data) > MaxSecretSize {
			return !platform.IsAbsent(err)
		}
		return secrets.InStore(name, data)
	})
}
