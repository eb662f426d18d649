// Package blueprint finds the shell blocks of plugins, keeps which plugins the user
// trusts, and tells whether a command is text from one of them. What a match may do is up to package filter.
//
//   - markdown.go and plugin.go read a plugin, and installed.go finds those that the agent has installed.
//   - normalise.go and manifest.go are the manifest format, which other tools share.
//   - trust.go stores what is trusted, and set.go, index.go and match.go use it on each call.
package blueprint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// normalise removes comments, trailing blanks and spare empty lines, as the manifest format
// has it. That can make different commands equal, so it is only good for finding text.
// spansLines says that a line ends within quotes.
func normalise(text string) (normal string, spansLines bool) {
	var lines []string
	var quote byte
	for line := range strings.SplitSeq(lineEnds.Replace(text), "\n") {
		line, quote = withoutComment(trimEnd(line), quote)
		spansLines = spansLines || quote != 0
		if line != "" || len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, line)
		}
	}
	return strings.TrimSuffix(strings.Join(lines, "\n"), "\n"), spansLines
}

// withoutComment takes the quote that is open at the start of the line, and returns the one at its end.
func withoutComment(line string, quote byte) (string, byte) {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '#' && (i == 0 || strings.Contains(" \t", line[i-1:i])):
			return trimEnd(line[:i]), 0
		}
	}
	return line, quote
}

// trimEnd takes for white space what Python does, which is four characters more than Go.
func trimEnd(line string) string {
	return strings.TrimRightFunc(line, func(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f })
}

// logicalCommands cuts text at the line ends that are not escaped, unless it has a heredoc or a quote of several lines.
func logicalCommands(text string) (commands []string) {
	normal, spansLines := normalise(text)
	if spansLines || strings.Contains(normal, "<<") {
		return []string{normal}
	}
	start, end := 0, 0
	for line := range strings.Lines(normal) {
		end += len(line)
		line = strings.TrimSuffix(line, "\n")
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 0 || end == len(normal) {
			if command := strings.TrimSuffix(normal[start:end], "\n"); command != "" {
				commands = append(commands, command)
			}
			start = end
		}
	}
	return commands
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
