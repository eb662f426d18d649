package system

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func printenv(c *pdk.Call) {
	maybeSecret := func(name string) bool { return !pdk.Known(name) || pdk.SecretName(name) }
	if len(c.Operands) == 0 {
		report.EnvironmentDump(c)
	} else if i := slices.IndexFunc(c.Operands, maybeSecret); i >= 0 {
		c.Add(pdk.Effect{
			Kind: pdk.Secret, ID: c.ID("secret"), Danger: pdk.High,
			Phrase: "prints " + c.Operands[i] + ", which may be a credential",
			Hint:   `To see whether it is set: test -n "$NAME".`,
		})
	} else {
		for _, name := range c.Operands {
			c.ShowVariable(name)
		}
	}
}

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
