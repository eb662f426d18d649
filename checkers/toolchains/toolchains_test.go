package toolchains

import (
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
	"cchost/pdk/pack/packtest"
)

func init() { pdk.Register(Handlers) }

func ask(src *pack.Source, words ...string) pdk.Reply {
	return src.Check(pdk.Request{Program: words[0], Args: words[1:]})
}

func hasKind(reply pdk.Reply, kind pdk.Kind) bool {
	return slices.ContainsFunc(reply.Effects, func(e pdk.Effect) bool { return e.Kind == kind })
}

// A task without paths could not be told from another project's.
func TestEveryTaskNamesItsFolder(t *testing.T) {
	src := packtest.Read(t, ".")
	for program, verbs := range src.Specs {
		for verb := range verbs {
			for _, e := range ask(src, strings.Fields(program+" "+verb)...).Effects {
				if e.Kind == pdk.Task && !slices.Contains(e.Paths, ".") {
					t.Errorf("%s %s: the task %s has the paths %q", program, verb, e.ID, e.Paths)
				}
			}
		}
	}
}

func TestUnderstood(t *testing.T) {
	src := packtest.Read(t, ".")
	for command, want := range map[string]bool{
		"python|-uB|-Werror|tool.py":                     true,
		"python|-X|pycache_prefix=/x|tool.py":            false,
		"python|-m":                                      false,
		"python|" + pdk.Any:                              false,
		"python|tool.py|" + pdk.Any:                      true,
		"go|build|-ldflags|-s -X main.v=" + pdk.Token:    true,
		"go|build|-ldflags|-s -X main.v=" + pdk.Any:      false,
		"go|build|-ldflags|-X 'a.b=c -X' -extld=./tool":  false,
		"go|build|-ldflags|-buildid -X @arguments":       false,
		"mvn|-pl|core|-T1C|test|-Dtest=A":                true,
		"mvn|-pl|" + pdk.Any + "|test":                   false,
		"mvn|-D|jvm=./tool|test":                         false,
		"npm|run|build|--loglevel|--script-shell=./tool": false,
	} {
		if got := !hasKind(ask(src, strings.Split(command, "|")...), pdk.Unknown); got != want {
			t.Errorf("%q: understood is %v", command, got)
		}
	}
}

// A task may run unasked, so what it prints needs an effect of its own.
func TestTasksThatShowCredentials(t *testing.T) {
	src := packtest.Read(t, ".")
	for command, want := range map[string]bool{
		"gradle properties": true, "gradle :app:prop": true, "gradle properties --property version": false, "gradle -d test": true,
		"mvn -X test": true, "mvn help:evaluate -Dexpression=env.TOKEN": true, "mvn help:evaluate -Dexpression=project.version": false,
	} {
		if got := hasKind(ask(src, strings.Fields(command)...), pdk.Inspect); got != want {
			t.Errorf("%s: shows credentials is %v", command, got)
		}
	}
}

func TestTaskNames(t *testing.T) {
	src := packtest.Read(t, ".")
	for want, names := range map[pdk.Danger]string{
		"": `build build:release assembleRelease testReleaseUnitTest test:deploy pushover pre-push lint-migrations db:migrate:status
			migration:generate db:generate db:test:prepare release-notes clean test:db:reset build:no-install verify-install`,
		pdk.Medium: `deploy DEPLOY db:push publishToMavenLocal install-hooks migrate db:migrate run-migrations semantic-release
			test-and-deploy build-and-release build-and-install db:seed db:rollback flywayMigrate tf-apply deploy:test db:test:purge
			dev-install hooks:install local_uninstall`,
		pdk.High: "db:drop db-reset reset_db resetDB db:schema:load migrate:fresh ecto.reset flywayClean",
	} {
		for name := range strings.FieldsSeq(names) {
			var got pdk.Danger
			for _, e := range ask(src, "make", name).Effects {
				if e.Kind == pdk.Service {
					got = e.Danger
				}
			}
			if got != want {
				t.Errorf("%s has the danger %q, want %q", name, got, want)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	src := packtest.Read(f, ".")
	for _, seed := range []string{
		"python|-Bm|json.tool|--indent|2|a|b", "python|-W", "go|build|-ldflags|all=-X 'a=b'", "go|run|a.go|b.go|c",
		"mvn|-f|pom.xml|-Da=b|a:b:c", "npx|-p|a@1|b", "pnpm|-F|a|exec|b", "yarn|workspace|a", "cargo|+nightly|fmt|--|a",
		"mise|exec|a|--|b", "mise|run|a|:::|b", "turbo|run|a#b|--|c", "prettier|{a,../b}", "make|A=b|-f|-", "uv|run|-m|a",
		"java|-cp|a:b|-Dc=d|-jar|e", "gradle|:a:b|--args=c", "sbt|a/b c;d", "cmake|--build|a|--|-j2", "tox|-e|a,b|--|c", "composer|exec|a",
		"clang-tidy|a|--|-Ib", "biome|check|a/*/b", "adb|shell|getprop|a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		words := strings.Split(command, "|")
		if _, ok := src.Programs[words[0]]; !ok {
			return
		}
		reply := ask(src, words...)
		if err := reply.Validate(); err != nil {
			t.Error(err)
		}
	})
}
