package network

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func netcat(c *pdk.Call) {
	if !c.Has("-z") || c.Has("-l") {
		upload(c, "-", nil)
	}
}

func socat(c *pdk.Call) {
	for _, address := range c.Operands {
		address, _, _ = strings.Cut(address, ",")
		kind, rest, hasKind := strings.Cut(address, ":")
		switch kind = strings.ToLower(kind); {
		case kind == "-" || kind == "stdin" || kind == "stdio":
			upload(c, "-", nil)
		case kind == "exec" || kind == "system" || kind == "shell":
			c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("remote-control"), Danger: pdk.High, Data: []string{rest}, Phrase: "hands a program to the other end"})
		case slices.Contains([]string{"file", "open", "gopen"}, kind):
			upload(c, rest, nil)
		case !hasKind && strings.Contains(address, "/"):
			upload(c, address, nil)
		}
	}
}

// dig looks up each line of the file that -f names.
func dig(c *pdk.Call) {
	for _, file := range c.Values("-f") {
		upload(c, file, nil)
	}
}

func openssl(c *pdk.Call) {
	if c.Verb == "s_client" {
		upload(c, "-", nil)
	}
}
