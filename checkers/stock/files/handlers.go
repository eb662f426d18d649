// Package files judges the utilities that list, copy, pack and remove files.
package files

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/archives.toml
	"bunzip2": bzip2.checkInverse,
	"bzip2":   bzip2.check,
	"gunzip":  gzip.checkInverse,
	"gzip":    gzip.check,
	"tar":     tar,
	"unxz":    xz.checkInverse,
	"unzip":   unzip,
	"unzstd":  zstd.checkInverse,
	"xz":      xz.check,
	"zip":     zip,
	"zstd":    zstd.check,

	// specs/disks.toml
	"diskutil": diskutil,
	"parted":   parted,

	// specs/files.toml
	"chmod":   chmod,
	"chown":   changeTree,
	"cp":      cp,
	"dd":      dd,
	"install": install,
	"ln":      ln,
	"mktemp":  mktemp,
	"mv":      mv,
	"patch":   patch,
	"rsync":   rsync,
	"setfacl": changeTree,
	"shred":   shred,
	"split":   split,

	// specs/names.toml
	"basename": basename,
	"dirname":  dirname,
	"ls":       ls,
	"readlink": resolve,
	"realpath": resolve,
	"stat":     stat,
	"tree":     tree,
}
