package formats

import (
	"path"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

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

// exiftool takes a Unicode minus for a dash.
func exiftool(c *pdk.Call) { doubtOddNames(c, "._+-/ ") }

func soxi(c *pdk.Call) { doubtOtherFormats(c, ".wav .flac .mp3 .ogg .opus .aif .aiff") }
