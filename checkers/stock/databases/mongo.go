package databases

import (
	"strings"

	"cchost/pdk"
)

// mongo does not parse JavaScript. It only recognises the usual ways to lose data.
func mongo(c *pdk.Call) {
	script := strings.Join(c.Values("--eval"), "\n")
	for _, method := range []string{"dropDatabase", "drop", "deleteMany", "remove"} {
		if strings.Contains(script, "."+method+"(") {
			c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("destroy"), Danger: pdk.High, Phrase: "destroys data with " + method})
		}
	}
}
