// Package formats judges the programs that read one kind of file: documents, media, binaries.
package formats

import (
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/binaries.toml
	"addr2line": report.ArgumentFiles,
	"ar":        report.ArgumentFiles,
	"c++filt":   report.ArgumentFiles,
	"dwarfdump": report.ArgumentFiles,
	"nm":        report.ArgumentFiles,
	"objdump":   report.ArgumentFiles,
	"readelf":   report.ArgumentFiles,
	"size":      report.ArgumentFiles,

	// specs/counts.toml
	"cloc": cloc,

	// specs/data.toml
	"h5dump": doubtAddresses,
	"h5ls":   doubtAddresses,
	"ncdump": doubtAddresses,

	// specs/documents.toml
	"gron":      doubtAddresses,
	"man":       man,
	"pdffonts":  doubtAddresses,
	"pdfinfo":   doubtAddresses,
	"pdftotext": pdftotext,
	"whatis":    man,
	"xmllint":   doubtAddresses,

	// specs/macos.toml
	"PlistBuddy": plistBuddy,
	"otool":      report.ArgumentFiles,
	"plutil":     plutil,

	// specs/media.toml
	"exiftool": exiftool,
	"ffprobe":  doubtAddresses,
	"identify": identify,
	"magick":   identify,
	"soxi":     soxi,
}
