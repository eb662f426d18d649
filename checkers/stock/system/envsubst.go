package system

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func envsubst(c *pdk.Call) {
	c.Add(pdk.Effect{Kind: pdk.Read})
	texts := slices.Clone(c.Operands)
	if c.Request.Stdin != nil {
		texts = append(texts, *c.Request.Stdin)
	}
	for _, rest := range strings.Split(strings.Join(texts, " "), "$")[1:] {
		rest = strings.TrimPrefix(rest, "{")
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
		if name := strings.TrimSuffix(rest, after); pdk.SecretName(name) {
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("secret"), Danger: pdk.High, Phrase: "prints the variable " + name})
		}
	}
}
