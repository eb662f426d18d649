package text

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

const (
	dayShape  = pdk.Number + "-" + pdk.Number + "-" + pdk.Number
	timeShape = pdk.Number + ":" + pdk.Number + ":" + pdk.Number
	// The zone's sign is in the token: 12:30:05+01:00.
	secondsShape = dayShape + "T" + pdk.Number + ":" + pdk.Number + ":" + pdk.Token + ":" + pdk.Number
)

func date(c *pdk.Call) {
	// Only BSD has -j. It keeps the clock as it is, and there -f is a format, not a file.
	parsesOnly := c.Has("-j")
	if files := c.Values("-f"); len(files) > 0 && !parsesOnly {
		report.Read(c, files, nil)
		return
	}
	operands := c.Operands
	if len(operands) > 0 && !strings.HasPrefix(operands[0], "+") {
		if !parsesOnly {
			c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("set"), Danger: pdk.Medium, Phrase: "sets the clock"})
		}
		operands = operands[1:]
	}
	switch precision := c.Value("-I"); {
	case len(operands) == 1 && strings.HasPrefix(operands[0], "+"):
		if shape, ok := dateShape(operands[0][1:]); ok {
			report.Line(c, shape)
		}
	case len(operands) > 0 || !c.Has("-I"):
	case strings.HasPrefix("date", precision):
		report.Line(c, dayShape)
	case strings.HasPrefix("seconds", precision):
		report.Line(c, secondsShape)
	}
}

// dateShape returns what a format prints, with holes for the fields. It knows
// the fields that are digits in every locale.
func dateShape(format string) (string, bool) {
	if !pdk.Known(format) {
		return "", false
	}
	var shape string
	for {
		literal, field, found := strings.Cut(format, "%")
		if shape += literal; !found {
			return shape, true
		}
		if field = strings.TrimPrefix(field, "-"); len(field) > 1 && field[1] == 'N' && is.Number(field[:1]) {
			field = field[1:]
		}
		var text string
		switch {
		case field == "":
			return "", false
		case strings.IndexByte("CdGgHIjMmNSsUuVWwYy", field[0]) >= 0:
			text = pdk.Number
		case field[0] == 'F':
			text = dayShape
		case field[0] == 'T':
			text = timeShape
		case field[0] == 'R':
			text = pdk.Number + ":" + pdk.Number
		default:
			return "", false
		}
		// Digits after digits are one number.
		shape, format = strings.TrimSuffix(shape, pdk.Number)+text, field[1:]
	}
}
