package files

import (
	"path"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

func init() {
	pdk.Handle("exiftool", func(c *pdk.Call) { doubtOddNames(c, "._+-/ ") }) // it takes a Unicode minus for a dash
	pdk.Handle("identify", identify)
	pdk.Handle("magick", identify)
	pdk.Handle("soxi", func(c *pdk.Call) { doubtOtherFormats(c, ".wav .flac .mp3 .ogg .opus .aif .aiff") })
}

// identify reads its format from a file after an "@".
func identify(c *pdk.Call) {
	doubtOtherFormats(c, ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .ico .heic .avif")
	for _, format := range c.Values("-format") {
		if strings.Contains(format, "@") || !pdk.Known(format) {
			c.NotUnderstood("the format " + format)
		}
	}
}

// doubtOtherFormats is for a program to which some names are addresses or pipes, and some files scripts or playlists.
func doubtOtherFormats(c *pdk.Call, extensions string) {
	doubtOddNames(c, "._+-/ ")
	for _, name := range c.Operands {
		if !is.OneOf(strings.ToLower(path.Ext(name)), extensions) {
			c.NotUnderstood("what kind of file " + name + " is")
		}
	}
}
