// Package taskname tells what a script or target does by its name, which is all there is to go by.
package taskname

import (
	"slices"
	"strings"
)

// The telling words.
const (
	shippingWords   = "deploy redeploy undeploy publish unpublish push upload destroy rollback promote provision ship"
	migratingWords  = "migrate migration migrations"
	installingWords = "install reinstall uninstall"
	databaseWords   = "db database schema migrate migration migrations ecto flyway liquibase"
	loadingWords    = "seed setup create prepare load restore import apply update upgrade downgrade up down sync"
	wipingWords     = "drop reset purge wipe truncate flush fresh refresh recreate nuke destroy replant clean"
	// test:deploy and lint-migrations only look.
	checkingWords = "test tests lint check typecheck verify validate"
	// db:migrate:status and migration:generate change no database.
	draftingWords = "status generate gen create new make check list show info validate"
	// build:release and assembleRelease name a kind of build.
	buildingWords = "build assemble compile bundle package test lint check verify run generate process merge minify kapt ksp notes"
)

// listed reports whether word is one of those in list.
func listed(list, word string) bool {
	for other := range strings.FieldsSeq(list) {
		if other == word {
			return true
		}
	}
	return false
}

// A Name is the words of db:push, docker-push or bootPublish, in lower case.
type Name []string

// Split takes a name apart.
func Split(name string) Name {
	var spaced []byte
	for i, b := range []byte(name) {
		switch {
		case strings.IndexByte(":-_./[],@+= ", b) >= 0:
			spaced = append(spaced, ' ')
		case 'A' <= b && b <= 'Z':
			if i > 0 && 'a' <= name[i-1] && name[i-1] <= 'z' || i+1 < len(name) && 'a' <= name[i+1] && name[i+1] <= 'z' {
				spaced = append(spaced, ' ')
			}
			spaced = append(spaced, b-'A'+'a')
		default:
			spaced = append(spaced, b)
		}
	}
	return strings.Fields(string(spaced))
}

// Has reports whether a word of the name is among those in list.
func (n Name) Has(list string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return listed(list, word) })
}

// Ships reports whether a word of the name says that it deploys or publishes.
func (n Name) Ships() bool { return n.Has(shippingWords) }

// Installs reports whether a word of the name says that it installs or uninstalls.
func (n Name) Installs() bool { return n.Has(installingWords) }

// StartsWith reports whether the first word is among those in list.
func (n Name) StartsWith(list string) bool { return len(n) > 0 && listed(list, n[0]) }

// joins reports a name such as test-and-deploy, in which no word excuses another.
func (n Name) joins() bool { return n.Has("and then") }

// OnlyChecks reports a name such as test:deploy.
func (n Name) OnlyChecks() bool {
	return n.StartsWith(checkingWords) && !n.joins() || slices.Equal(n, Name{"pre", "push"})
}

// WipesDatabase reports a name such as db:reset.
func (n Name) WipesDatabase() bool {
	return !n.OnlyChecks() && (!n.Has("test") && (n.Has(databaseWords) && n.Has(wipingWords) || n.Has("schema structure") && n.Has("load")) ||
		n.Has("dropdb resetdb"))
}

// IsFarReaching reports a name that says that it deploys, publishes, releases, migrates or installs.
func (n Name) IsFarReaching() bool {
	switch {
	case n.OnlyChecks(), slices.Equal(n, Name{"release", "notes"}):
		return false
	case n.Has(shippingWords), n.StartsWith(installingWords + " release seed"), n.joins() && n.Has(installingWords+" release"):
		return true
	case n.Has(installingWords) && !n.Has("no skip without"): // dev-install, hooks:install
		return true
	case n.Has(migratingWords):
		return n.joins() || !n.Has(draftingWords)
	case n.Has(databaseWords):
		return n.Has(wipingWords) || n.Has(loadingWords) && !n.Has("test")
	}
	return n.Has("release") && !n.Has(buildingWords) || n.Has("terraform tf infra k8s") && n.Has("apply up down")
}

// MayAbbreviate returns a far-reaching word that the name could be short for, as Gradle's `pub` and `pTML` are, or "".
func (n Name) MayAbbreviate() string {
	if n.OnlyChecks() || len(n) == 0 {
		return ""
	}
	for full := range strings.FieldsSeq(shippingWords + " " + installingWords + " release migrate flyway") {
		isShort := func(word string) bool { return word != full && strings.HasPrefix(full, word) }
		// Later words are often short by themselves, as in runInDocker.
		if isShort(n[0]) || slices.ContainsFunc(n, func(word string) bool { return word != "in" && isShort(word) }) {
			return full
		}
	}
	return ""
}
