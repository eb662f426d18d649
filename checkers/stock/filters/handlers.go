// Package filters judges sed, awk, jq and yq, by parsing their scripts.
package filters

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/filters.toml
	"awk": awk,
	"jq":  jqCommand,
	"sed": sed,
	"yq":  yq,
}
