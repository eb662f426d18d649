package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// A compressor replaces each file with one that has, or has lost, its suffix.
type compressor struct {
	name, suffix string
	keepsSource  bool
}

var (
	gzip  = compressor{name: "gzip", suffix: ".gz"}
	bzip2 = compressor{name: "bzip2", suffix: ".bz2"}
	xz    = compressor{name: "xz", suffix: ".xz"}
	zstd  = compressor{name: "zstd", suffix: ".zst", keepsSource: true}
)

func (z compressor) checkInverse(c *pdk.Call) {
	args := slices.Concat([]string{z.name, "-d"}, c.Operands)
	report.Run(c, pdk.Command{Args: args})
}

func (z compressor) check(c *pdk.Call) {
	if c.Has("-o") {
		doubtAttachedValues(c, "o") // `zstd -of out in` writes to out
	}
	files := report.WithoutDash(c.Operands)
	if len(files) == 0 {
		return
	}
	// Of -t and -d, the last can win.
	onlyPrints := c.Has("-c") || c.Has("-t", "-l") && c.Flags[lastMode(c)].Is("-t", "-l")
	keepsSource := onlyPrints || z.keepsSource || c.Has("-k")
	if c.Has("--rm") || !keepsSource {
		remove(c, files, nil)
	}
	if onlyPrints || c.Has("-o") {
		return
	}
	for _, file := range files {
		switch plain, ok := strings.CutSuffix(file, z.suffix); {
		case !c.Has("-d"):
			place(c, pdk.Copy, []string{file}, file+z.suffix, nil)
		case ok:
			place(c, pdk.Copy, []string{file}, plain, nil)
		default:
			report.WriteUnnamed(c, "decompress", "writes the decompressed file")
		}
	}
}

func lastMode(c *pdk.Call) (at int) {
	for i, f := range c.Flags {
		if f.Is("-d", "-t", "-l") {
			at = i
		}
	}
	return at
}
