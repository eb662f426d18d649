// Package text judges the utilities that show, cut and compare text, or print a value.
package text

import (
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/text.toml
	"bat":     bat,
	"cut":     cut,
	"diff":    diff,
	"head":    headOrTail,
	"less":    less,
	"sdiff":   diff,
	"sort":    sort,
	"strings": report.ArgumentFiles,
	"tail":    headOrTail,
	"tr":      tr,
	"wc":      wc,

	// specs/values.toml
	"date": date,
	"echo": echo,
	"expr": expr,
	"seq":  seq,
}
