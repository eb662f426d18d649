package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// The files that say what is installed, and from where. A name that is a folder's stands for the files in it.
const (
	nodeManifests = `package.json package.yaml package.json5 package-lock.json npm-shrinkwrap.json .npmrc .corepack.env
		pnpm-lock.yaml pnpm-workspace.yaml .pnpmfile.* yarn.lock .yarnrc .yarnrc.yml bun.lock bun.lockb bunfig.toml`
	pythonManifests = `pyproject.toml setup.py setup.cfg uv.lock uv.toml poetry.lock poetry.toml pdm.lock pdm.toml pylock*.toml
		*requirements*.txt *requirements*.in *constraints*.txt requirements`
	rubyManifests   = "Gemfile Gemfile.* gems.rb gems.locked *.gemspec .bundle"
	phpManifests    = "composer.json composer.lock composer.local.json"
	rustManifests   = "Cargo.toml Cargo.lock .cargo"
	goManifests     = "go.mod go.sum go.work"
	dotnetManifests = "*.csproj *.fsproj *.vbproj *.sln *.slnx Directory.*.props Directory.*.targets nuget.config packages.config packages.lock.json global.json"
)

// An installer is a program with verbs that install what a project's manifests name.
type installer struct {
	// verbs are as they are typed, since a spec gives `install` and `add` one id.
	verbs string
	// flags are the options that neither add a package nor leave the project.
	flags     string
	manifests string
	// root is the manifest without which it would look for another project.
	root string
}

var installers = map[string]installer{
	"npm": {
		verbs: "install i in ci clean-install ic", manifests: nodeManifests, root: "package.json",
		flags: `-s -q --verbose --loglevel --json --color --no-color --no-progress --no-audit --no-fund --no-update-notifier --offline --prefer-offline
			--prefer-online -w -ws --include-workspace-root --omit --include --production -C --no-save --dry-run --legacy-peer-deps --ignore-scripts --package-lock-only`,
	},
	"pnpm": {
		verbs: "install i fetch", manifests: nodeManifests, root: "package.json",
		flags: `-r -F -w -s --loglevel --reporter --color --no-color --stream -C -P --offline --prefer-offline --force
			--frozen-lockfile --no-frozen-lockfile --lockfile-only --ignore-scripts`,
	},
	"yarn": {
		verbs: "install", manifests: nodeManifests, root: "package.json",
		flags: "-s --json --verbose --offline --non-interactive --no-progress --frozen-lockfile --ignore-engines --prefer-offline --cwd --immutable --ignore-scripts --production",
	},
	"bun": {
		verbs: "install i ci", manifests: nodeManifests, root: "package.json",
		flags: "--silent -F --cwd --frozen-lockfile --ignore-scripts --production",
	},
	"uv": {
		verbs: "sync", manifests: pythonManifests, root: "pyproject.toml",
		flags: `-q -v -n --color --offline --no-progress --no-python-downloads --directory --extra --all-extras --no-extra --dev --no-dev --only-dev --group
			--no-group --only-group --all-groups --no-default-groups --package --all-packages --locked --frozen -p --inexact --reinstall`,
	},
	"poetry": {
		verbs: "install sync", manifests: pythonManifests, root: "pyproject.toml",
		flags: "-q -v -n --ansi --no-ansi --no-plugins --no-cache -C --with --without --only -E --all-extras --no-root",
	},
	"pdm":      {verbs: "install sync", manifests: pythonManifests, root: "pyproject.toml", flags: "-d -G"},
	"bundle":   {verbs: "install", manifests: rubyManifests, root: "Gemfile", flags: "-j --quiet --local"},
	"composer": {verbs: "install i", manifests: phpManifests, root: "composer.json", flags: "-q -v --ansi --no-ansi -n --no-plugins --no-scripts --no-cache -d --dev --no-dev --prefer-dist --no-progress --dry-run"},
}

// fetchers are tasks by their specs, as any build would fetch the same.
var fetchers = map[string]string{"cargo.fetch": rustManifests, "go.mod.download": goManifests, "dotnet.restore": dotnetManifests}

// checkInstall makes a task of installing what the committed manifests name.
func checkInstall(c *pdk.Call) {
	tool, isInstaller := installers[c.Request.Program]
	switch id := c.ID(); {
	case fetchers[id] != "" && c.Does(pdk.Task):
		c.Add(pdk.Effect{Kind: pdk.System, Danger: pdk.Low, Replay: pdk.Safe, Phrase: fromUncommitted, When: uncommitted(fetchers[id])})
	case id == "pip.install":
		installRequirements(c, &pdk.Condition{Test: pdk.SharedEnvironment})
	case id == "uv.pip.install" && !c.Has("--system"):
		installRequirements(c, &pdk.Condition{Test: pdk.Inherited, Arg: ".venv", Not: true})
	case isInstaller && len(c.Operands) == 0 && tool.isAskedToInstall(c) && c.Only(strings.Fields(tool.flags)...):
		installsOnlyIf(c, uncommitted(tool.manifests), &pdk.Condition{Test: pdk.Inherited, Arg: tool.root, Not: true})
	}
}

// isAskedToInstall is also true without a verb: of those calls, only a bare `yarn` or `bundle` changes the system.
func (tool installer) isAskedToInstall(c *pdk.Call) bool {
	if c.Verb == "" {
		return true
	}
	isValue := func(arg string) bool {
		return slices.ContainsFunc(c.Flags, func(f pdk.Flag) bool { return f.Value() == arg })
	}
	isVerb := func(arg string) bool { return is.OneOf(arg, tool.verbs) && !isValue(arg) }
	return is.OneOf(c.Verb, "install ci sync") && slices.ContainsFunc(c.Request.Args, isVerb)
}

// installRequirements is for pip's -r, -c and -e, and for the project itself as an operand.
func installRequirements(c *pdk.Call, elsewhere *pdk.Condition) {
	lists, projects := c.Values("-r", "-c"), slices.Concat(c.Values("-e"), c.Operands)
	isOtherPackage := func(spec string) bool {
		folder, extras, _ := strings.Cut(spec, "[")
		return !is.OneOf(folder, ". ./") || !pdk.Known(extras) || strings.ContainsAny(extras, "@:/")
	}
	isOtherList := func(file string) bool { return strings.ContainsAny(file, ":\n") || pdk.IsStdin(file) }
	isPlain := c.Only("-r", "-c", "-e", "-q", "-v", "-n", "--no-color", "--no-input", "--no-cache-dir", "--disable-pip-version-check",
		"--timeout", "--retries", "--no-deps", "--no-build-isolation", "--dry-run", "--offline", "--no-progress")
	if !isPlain || len(lists)+len(projects) == 0 || slices.ContainsFunc(projects, isOtherPackage) || slices.ContainsFunc(lists, isOtherList) {
		return
	}
	changed := uncommitted(pythonManifests)
	for _, list := range lists {
		changed.Arg += "\n" + pdk.Join(".", list)
	}
	installsOnlyIf(c, changed, elsewhere)
}

const fromUncommitted = "installs packages from a manifest that may differ from the committed one"

func uncommitted(manifests string) *pdk.Condition {
	return &pdk.Condition{Test: pdk.Uncommitted, Arg: strings.Join(strings.Fields(manifests), "\n")}
}

// installsOnlyIf leaves the call a change to the system if a manifest has changed, or if it may install elsewhere.
func installsOnlyIf(c *pdk.Call, changed, elsewhere *pdk.Condition) {
	at := slices.IndexFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.System })
	if at < 0 {
		return
	}
	install := c.Effects[at]
	c.Effects[at].When = elsewhere
	install.When, install.Phrase = changed, fromUncommitted
	c.Add(install)
	c.Add(pdk.Effect{Kind: pdk.Task, ID: install.ID, Danger: pdk.Low, Phrase: "installs the project's packages"})
}
