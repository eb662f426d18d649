package system

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// psOptions holds the letters of ps's two syntaxes, and the columns asked for.
type psOptions struct{ dashed, bare, columns string }

// ps changes nothing, but it can show the environment of every process.
func ps(c *pdk.Call) {
	o := readPS(c)
	columns := strings.FieldsFunc(o.columns, func(r rune) bool { return strings.ContainsRune(", \t\n:=", r) })
	shows := strings.Contains(o.bare, "e") || strings.Contains(o.dashed, "E") ||
		slices.ContainsFunc(columns, func(name string) bool { return strings.HasPrefix(name, "env") })

	// When dashed options conflict, Linux's ps reads them again as bare ones,
	// among which e means environments: `ps -ef -o args` shows them.
	if strings.Contains(o.dashed, "e") {
		const selectors = "CGgpqtUu"
		compatible := "AeFfHjLlwy"
		if strings.Contains(o.dashed, "o") {
			compatible = "AeHLow"
		}
		if strings.Trim(o.dashed, compatible+selectors) != "" {
			shows = true
		} else if strings.ContainsAny(o.dashed, selectors) || o.bare != "" {
			c.NotUnderstood("whether -e means every process or their environments")
		}
	}
	if shows {
		c.Add(pdk.Effect{
			Kind: pdk.Secret, ID: c.ID("environment"), Danger: pdk.High,
			Phrase: "can print the environments of processes, credentials included", Hint: "Use ps aux, or ps -A -o COLUMNS.",
		})
	}
}

func readPS(c *pdk.Call) (o psOptions) {
	for args := c.Operands; len(args) > 0; args = args[1:] {
		arg := args[0]
		if !pdk.Within(arg, pdk.Digits) {
			c.NotUnderstood(arg + ", which could be an option")
			continue
		}
		letters, dashed := strings.CutPrefix(arg, "-")
		seen, valued := &o.bare, "kOopqtU"
		if dashed {
			seen, valued = &o.dashed, "CGgOopqtUu"
		}
		option, value, attached := "", "", false
		switch end := strings.IndexAny(letters, valued); {
		case strings.HasPrefix(arg, "--"):
			option, value, attached = strings.Cut(arg, "=")
			if !slices.Contains([]string{"--format", "--sort", "--pid", "--ppid", "--user", "--cols", "--width"}, option) {
				continue
			}
		case end < 0:
			*seen += letters
			continue
		case letters[end] == 'u' && strings.Contains(letters, "x"): // -aux is read as aux
			o.dashed += letters
			continue
		default:
			*seen += letters[:end+1]
			option, value = letters[end:end+1], letters[end+1:]
			attached = value != ""
		}
		if !attached && len(args) > 1 && !strings.HasPrefix(args[1], "-") {
			args = args[1:]
			value = args[0]
		}
		switch option {
		case "o", "O", "--format":
			o.columns += "," + value
			if !pdk.Known(value) {
				c.NotUnderstood("the columns " + value)
			}
		case "u", "g", "C":
			// To BSD these take no value: `ps -u eww`, `ps -CE`.
			rest := strings.TrimLeft(value, "acfgjlmnrsuvwxhCHLMSTXZ")
			if strings.HasPrefix(rest, "e") || attached && strings.Contains(value, "E") {
				c.NotUnderstood("whether " + value + " is a name or options")
			}
		}
	}
	return o
}
