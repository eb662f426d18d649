// Package toolchains judges compilers, package managers and interpreters.
// It is linked into the stock module: see ../README.md.
//
// Most of it answers one question: whose code would run? A task or a script
// names the files or folders that hold the code, and the host decides whether
// they are the project's.
package toolchains

import (
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/apple.toml
	"swiftformat": toolchain(specAlone),
	"swiftlint":   toolchain(specAlone),
	"xcodebuild":  toolchain(specAlone),

	// specs/builders.toml
	"cc":     toolchain(compiler),
	"cmake":  toolchain(cmake),
	"ctest":  toolchain(toolOnFiles),
	"dotnet": toolchain(dotnet),
	"meson":  toolchain(toolOnFiles),
	"mix":    toolchain(framework),
	"ninja":  toolchain(namedTasks),
	"swift":  toolchain(swift),

	// specs/bun.toml
	"bun":  toolchain(withJavaScript("bun", bun)),
	"bunx": toolchain(npx),

	// specs/formats.toml
	"buf": toolchain(buf),
	"scc": toolchain(specAlone),

	// specs/go.toml
	"go":            toolchain(goCommand),
	"gofmt":         toolchain(walksOnly(goFiles)),
	"golangci-lint": toolchain(goLinter),
	"gotestsum":     toolchain(gotestsum),
	"govulncheck":   toolchain(goLinter),
	"staticcheck":   toolchain(goLinter),

	// specs/interpreters.toml
	"deno": toolchain(withJavaScript("deno", deno)),
	"node": toolchain(nodeWithCode),
	"perl": toolchain(withDangers("perl", lineFilter)),
	"php":  toolchain(withDangers("php", php)),
	"ruby": toolchain(withDangers("ruby", lineFilter)),
	"tsx":  toolchain(withJavaScript("tsx", tsx)),

	// specs/javascript-tools.toml
	"biome":        toolchain(biome),
	"corepack":     corepack,
	"eslint":       toolchain(javaScriptTool),
	"jest":         toolchain(javaScriptTool),
	"knip":         toolchain(javaScriptTool),
	"markdownlint": toolchain(javaScriptTool),
	"mocha":        toolchain(javaScriptTool),
	"next":         toolchain(javaScriptTool),
	"oxlint":       toolchain(javaScriptTool),
	"playwright":   toolchain(javaScriptTool),
	"prettier":     toolchain(prettier),
	"prisma":       toolchain(javaScriptTool),
	"stylelint":    toolchain(javaScriptTool),
	"tsc":          toolchain(javaScriptTool),
	"npm-run-all":  npmRunAll,
	"concurrently": concurrently,
	"cross-env":    crossEnv,
	"turbo":        toolchain(turbo),
	"vite":         toolchain(javaScriptTool),
	"vitest":       toolchain(javaScriptTool),

	// specs/jvm.toml
	"ant":     toolchain(namedTasks),
	"gradle":  toolchain(onJVM(gradle)),
	"jar":     javaTool,
	"java":    toolchain(onJVM(java)),
	"javac":   toolchain(javac),
	"javap":   toolchain(javap),
	"jdeps":   javaTool,
	"keytool": javaTool,
	"ktlint":  toolchain(ktlint),
	"mvn":     toolchain(onJVM(maven)),
	"sbt":     toolchain(sbt),

	// specs/linters.toml
	"shfmt": toolchain(walksOnly("*.sh", "*.bash", "*.bats", "*.mksh", "*.zsh")),

	// specs/mobile.toml
	"adb":       toolchain(adb),
	"apksigner": javaTool,
	"dart":      toolchain(specAlone),
	"flutter":   toolchain(specAlone),

	// specs/native.toml
	"bazel":        toolchain(specAlone),
	"clang-format": report.ArgumentFiles,
	"clang-tidy":   toolchain(clangTidy),
	"cppcheck":     toolchain(toolOnFiles),
	"zig":          toolchain(specAlone),

	// specs/npm.toml
	"npm": toolchain(npm),
	"npx": toolchain(npx),

	// specs/php.toml
	"artisan":  toolchain(framework),
	"composer": toolchain(composer),
	"phpunit":  toolchain(toolOnFiles),

	// specs/pnpm.toml
	"pnpm": toolchain(pnpm),
	"pnpx": toolchain(runDownload),

	// specs/python-tools.toml
	"alembic":        toolchain(pythonTool),
	"bandit":         toolchain(pythonTool),
	"black":          toolchain(pythonTool),
	"coverage":       toolchain(coverage),
	"detect-secrets": toolchain(pythonTool),
	"django-admin":   toolchain(framework),
	"flake8":         toolchain(pythonTool),
	"isort":          toolchain(pythonTool),
	"mkdocs":         toolchain(pythonTool),
	"mypy":           toolchain(pythonTool),
	"nox":            toolchain(sessions),
	"pre-commit":     toolchain(pythonTool),
	"pylint":         toolchain(pythonTool),
	"pyright":        toolchain(pythonTool),
	"pytest":         toolchain(pythonTool),
	"ruff":           toolchain(pythonTool),
	"tox":            toolchain(sessions),
	"ty":             toolchain(pythonTool),
	"vulture":        toolchain(pythonTool),

	// specs/python.toml
	"hatch":  toolchain(toolOnFiles),
	"pdm":    toolchain(environmentRunner),
	"pip":    toolchain(specAlone),
	"pipx":   toolchain(pipx),
	"poetry": toolchain(poetry),
	"python": toolchain(python),
	"uv":     toolchain(uv),
	"uvx":    toolchain(runDownload),

	// specs/rails.toml
	"rails": toolchain(framework),

	// specs/ruby.toml
	"bundle":  toolchain(bundle),
	"gem":     toolchain(checkPackageNames),
	"rake":    toolchain(namedTasks),
	"rspec":   toolchain(toolOnFiles),
	"rubocop": toolchain(toolOnFiles),

	// specs/runners.toml
	"just": toolchain(just),
	"make": toolchain(makeCommand),
	"task": toolchain(goTask),
	"mise": toolchain(mise),
	"pixi": toolchain(environmentRunner),

	// specs/rust.toml
	"cargo":   toolchain(cargo),
	"rustc":   toolchain(rustc),
	"rustfmt": toolchain(rustfmt),
	"rustup":  toolchain(rustup),

	// specs/system-packages.toml
	"brew":   toolchain(brew),
	"conda":  toolchain(conda),
	"dnf":    toolchain(checkPackageNames),
	"pyenv":  toolchain(toolOnFiles),
	"rpm":    toolchain(checkLiteralOperands),
	"zypper": toolchain(checkPackageNames),

	// specs/yarn.toml
	"yarn": toolchain(yarn),
}
