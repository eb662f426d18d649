package gitstate

import (
	"errors"
	"strings"
)

var errConfigSyntax = errors.New("not in the syntax of git's configuration")

// ParseConfig follows git's own parser. The one of go-git refuses files that git takes,
// such as one with [branch.main], with a byte order mark or with a value that is not UTF-8.
func ParseConfig(text string) (config Config, err error) {
	rest, section := strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")+"\n", ""
	for err == nil {
		switch rest = strings.TrimLeft(rest, " \t\r\n"); {
		case rest == "":
			return config, nil
		case rest[0] == '#' || rest[0] == ';':
			_, rest, _ = strings.Cut(rest, "\n")
		case rest[0] == '[':
			section, rest, err = parseSection(rest[1:])
		default:
			var s Setting
			if s, rest, err = parseSetting(rest); err == nil {
				s.Key = section + s.Key
				config = append(config, s)
			}
		}
	}
	return config, err
}

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func cutName(text, punctuation string) (name, rest string) {
	rest = strings.TrimLeft(text, alphanumerics+punctuation)
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}

// parseSection returns the start of the section's keys.
func parseSection(text string) (prefix, rest string, err error) {
	name, rest := cutName(text, "-.")
	if rest, closed := strings.CutPrefix(rest, "]"); closed {
		return name + ".", rest, nil
	}
	rest, quoted := strings.CutPrefix(strings.TrimLeft(rest, " \t\r"), `"`)
	var subsection []byte
	for i := 0; quoted && i+1 < len(rest) && rest[i] != '\n'; i++ {
		if strings.HasPrefix(rest[i:], `"]`) {
			return name + "." + string(subsection) + ".", rest[i+2:], nil
		}
		if rest[i] == '\\' {
			i++
		}
		subsection = append(subsection, rest[i])
	}
	return "", "", errConfigSyntax
}

func parseSetting(text string) (s Setting, rest string, err error) {
	s.Key, rest = cutName(text, "-")
	switch rest = strings.TrimLeft(rest, " \t"); {
	case s.Key == "":
		err = errConfigSyntax
	case rest[0] == '\n':
		s.Value = "true"
	case rest[0] == '=':
		s.Value, rest, err = parseValue(rest[1:])
	default:
		err = errConfigSyntax
	}
	return s, rest, err
}

var valueEscapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}

// parseValue takes text that ends in a line end.
func parseValue(text string) (value, rest string, err error) {
	var kept, blanks []byte
	quoted := false
	for ; text != "" && text[0] != '\n'; text = text[1:] {
		char := text[0]
		if !quoted && (char == '#' || char == ';') {
			break
		}
		if !quoted && strings.IndexByte(" \t\r", char) >= 0 {
			blanks = append(blanks, char)
			continue
		}
		if len(kept) > 0 {
			kept = append(kept, blanks...)
		}
		blanks = nil
		switch char {
		case '"':
			quoted = !quoted
		case '\\':
			text = text[1:]
			escaped, ok := valueEscapes[text[0]]
			if !ok {
				return "", "", errConfigSyntax
			}
			kept = append(kept, escaped...)
		default:
			kept = append(kept, char)
		}
	}
	if quoted {
		return "", "", errConfigSyntax
	}
	return string(kept), text, nil
}
