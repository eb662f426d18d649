package toolchains

import (
	"strings"

	"cchost/pdk"
	"cchost/pdk/taskname"
)

// checkTaskName keeps `make install` and `npm run deploy:prod` from passing for a build.
func checkTaskName(c *pdk.Call, name string) {
	effect := pdk.Effect{Kind: pdk.Service, ID: c.ID("far-reaching")}
	switch words := taskname.Split(name); {
	case !pdk.Within(name, pdk.Digits):
		c.NotUnderstood("which task " + name + " is")
		return
	case words.WipesDatabase():
		effect.Danger, effect.Phrase = pdk.High, "runs "+name+", which by its name empties a database"
	case words.IsFarReaching():
		effect.Danger, effect.Phrase = pdk.Medium, "runs "+name+", which by its name acts beyond the project"
		effect.Local = words.Installs() && !words.Ships()
	default:
		return
	}
	c.Add(effect)
}

// checkSubcommands is for a program of the project, whose bare words may be its verbs: `cargo run -- migrate`.
func checkSubcommands(c *pdk.Call, args []string) {
	for _, arg := range args {
		if pdk.Known(arg) && !strings.HasPrefix(arg, "-") && !strings.ContainsAny(arg, "/.= ") {
			checkTaskName(c, arg)
		}
	}
}

// checkAbbreviation is for Gradle, to which the start of each word is enough.
func checkAbbreviation(c *pdk.Call, name string) {
	if full := taskname.Split(name).MayAbbreviate(); full != "" {
		c.NotUnderstood("whether " + name + " is short for a task that would " + full)
	}
}
