package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// These are not lipgloss's styles, which lay text out too, and take many times as long.
var (
	bold, faint = ansi.Style{}.Bold(), ansi.Style{}.Faint()
	colours     = map[policy.Verdict]ansi.Style{
		policy.Allow: ansi.Style{}.Bold().ForegroundColor(ansi.Green),
		policy.Pass:  ansi.Style{}.Bold().ForegroundColor(ansi.Blue),
		policy.Ask:   ansi.Style{}.Bold().ForegroundColor(ansi.Yellow),
		policy.Deny:  ansi.Style{}.Bold().ForegroundColor(ansi.Red),
	}
)

// padded fills up a text to that many columns.
func padded(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-ansi.StringWidth(s)))
}

// windowWidth returns 0 for a file that is not a terminal.
func windowWidth(file *os.File) int {
	const narrowest = 30
	if width, _, err := term.GetSize(file.Fd()); err == nil && width > 0 {
		return max(narrowest, width)
	}
	return 0
}

var outputWidth = sync.OnceValue(func() int { return windowWidth(os.Stdout) })

// lineWidth is that of the window, also behind a pager, within what is easy to read.
var lineWidth = sync.OnceValue(func() int {
	const widest = 100
	return min(cmp.Or(outputWidth(), windowWidth(os.Stderr), widest), widest)
})

// say prints a line, in colour only where the output can show it.
func say(format string, args ...any) {
	_, _ = lipgloss.Println(fitLines(fmt.Sprintf(format, args...), outputWidth()))
}

// buffered writes all that print says in one piece.
func buffered(print func()) {
	buffered := bufio.NewWriterSize(os.Stdout, 16<<10)
	lipgloss.Writer.Forward = buffered
	print()
	lipgloss.Writer.Forward = os.Stdout
	_ = buffered.Flush()
}

// note prints a line on standard error, which leaves standard output to the data.
func note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, fitLines(text.Printable(fmt.Sprintf(format, args...)), windowWidth(os.Stderr)))
}

// fitLines breaks lines between words, if there is a width. An indented command stays whole, to be copied.
func fitLines(message string, width int) string {
	if width == 0 {
		return message
	}
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, " │├└─")
		margin := line[:len(line)-len(rest)]
		if first, _, _ := strings.Cut(ansi.Strip(rest), " "); margin == "" || first != "cchost" && first != "cd" {
			lines[i] = wrap(margin, rest, continueBranches.Replace(margin)+"  ", width)
		}
	}
	return strings.Join(lines, "\n")
}

var continueBranches = strings.NewReplacer("├", "│", "└", " ", "─", " ")

// hang prints a text after a prefix, and wraps it so that all its lines start in that column.
func hang(prefix, body string) { hangWithin(lineWidth(), prefix, body) }

func hangWithin(width int, prefix, body string) {
	indent := strings.Repeat(" ", ansi.StringWidth(prefix))
	for line := range strings.SplitSeq(body, "\n") {
		_, _ = lipgloss.Println(wrap(prefix, line, indent, width))
		prefix = indent
	}
}

// wrap breaks a line only at spaces, unlike lipgloss, so that a path, a flag or a digest stays whole.
func wrap(prefix, line, indent string, width int) string {
	var wrapped strings.Builder
	wrapped.WriteString(prefix)
	column, gap, first := ansi.StringWidth(prefix), "", true
	for word := range strings.SplitSeq(line, " ") {
		if word != "" {
			size := ansi.StringWidth(word)
			if !first && column+len(gap)+size > width {
				wrapped.WriteString("\n")
				column, gap = 0, indent
			}
			wrapped.WriteString(gap)
			wrapped.WriteString(word)
			column, gap, first = column+utf8.RuneCountInString(gap)+size, "", false
		}
		gap += " "
	}
	return wrapped.String()
}

// row prints a labelled value that is not empty, wrapped beside its label.
func row(label, value string) {
	const labelWidth = 11
	if value != "" {
		hang("  "+faint.Styled(padded(label, labelWidth)), text.Printable(value))
	}
}

// count puts a number before a noun, in the plural if need be.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// number groups the digits of a count in threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}
