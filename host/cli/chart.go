package cli

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cchost/host/internal/text"
)

// fit returns someone else's text as one line of at most that many columns.
func fit(s string, width int) string {
	return ansi.Truncate(text.Line(strings.Join(strings.Fields(s), " "), 4*max(1, width)), max(1, width), "…")
}

// A bar is one line of a chart.
type bar struct {
	label string
	value int
	style ansi.Style
}

// chart draws each value as a share of whole. In a narrow window the bars give way first.
func chart(whole int, bars ...bar) {
	const maxLabel, shareWidth, minBar = 28, len(" 100%"), 6
	labelWidth, valueWidth := 0, len(number(whole))
	for _, b := range bars {
		labelWidth, valueWidth = max(labelWidth, ansi.StringWidth(fit(b.label, maxLabel))), max(valueWidth, len(number(b.value)))
	}
	labelWidth = min(labelWidth, lineWidth()-valueWidth-shareWidth-4)
	room := min(40, lineWidth()-labelWidth-valueWidth-shareWidth-6)
	for _, b := range bars {
		line := fmt.Sprintf("  %s  %*s %3.0f%%", padded(fit(b.label, labelWidth), labelWidth),
			valueWidth, number(b.value), 100*float64(b.value)/float64(max(1, whole)))
		if b.value > 0 && room >= minBar {
			line += "  " + b.style.Styled(blocks(8*room*b.value/max(whole, b.value)))
		}
		say("%s", line)
	}
}

// blocks draws a length in eighths of a column, and at least one.
func blocks(eighths int) string {
	eighths = max(1, eighths)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
