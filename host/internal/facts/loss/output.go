package loss

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
)

// A folderKind says who fills a folder. One inside another has the later of the two kinds.
type folderKind int

const (
	plainFolder  folderKind = iota
	likelyOutput            // it has the name of an output, but people keep things there too
	buildOutput             // it has such a name, and git ignores it
	cacheFolder             // programs keep things there, some of which are slow to get again
	toolsOwn                // only one tool writes there, and it does so again
)

func (k folderKind) worth() Worth {
	switch k {
	case plainFolder:
		return Work
	case buildOutput, toolsOwn:
		return Restorable
	}
	return Doubtful
}

var (
	toolFolders = strings.Fields(`node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .next .nuxt .turbo
		.svelte-kit .parcel-cache .vite .angular .astro .docusaurus .nyc_output .dart_tool .zig-cache .stack-work dist-newstyle CMakeFiles`)
	cacheFolders = strings.Fields(`.cache .gradle .build .venv Caches DerivedData`)
	// markers tell a tool's folder from another of the same name.
	markers = map[string]string{"target": "CACHEDIR.TAG", ".venv": "pyvenv.cfg", "venv": "pyvenv.cfg"}

	outputFolders = strings.Fields(`dist build _build target obj coverage htmlcov .output _site zig-out storybook-static playwright-report test-results`)
	// looseFolders count only if git ignores them, as hidden ones do.
	looseFolders = strings.Fields(`bin lib out tmp temp log logs cache vendor deps Pods env gen generated`)
)

func (a *Appraiser) kindOf(dir string, repo *gitstate.Repository) folderKind {
	name, parent := path.Base(dir), path.Dir(dir)
	has := func(name string) bool { return a.Finder.Files.Lstat(name) != nil }
	isOutput := slices.Contains(outputFolders, name) || name == "bin" && has(parent+"/obj")
	mayBeOutput := isOutput || name[0] == '.' || slices.Contains(looseFolders, name)
	switch {
	case slices.Contains(toolFolders, name), path.Ext(name) == ".egg-info", markers[name] != "" && has(dir+"/"+markers[name]):
		return toolsOwn
	case slices.Contains(cacheFolders, name):
		return cacheFolder
	case !mayBeOutput:
		return plainFolder
	}
	isIgnored := repo != nil && disk.Ignored(dir, true)
	holdsSource := repo != nil && repo.MayTrack(dir)
	switch {
	case isOutput && isIgnored && !holdsSource:
		return buildOutput
	case isIgnored, isOutput && !holdsSource:
		return likelyOutput
	}
	return plainFolder
}

// Extensions, or for a hidden file whole names.
var (
	compiled = strings.Fields(".pyc .pyo .o .class .tsbuildinfo .ds_store .coverage .eslintcache")
	leftOver = strings.Fields(".log .tmp .pid .lock .bak .orig .rej .swp .aux .toc .fls .fdb_latexmk .prof .cpuprofile")
	// builtIfIgnored are written by hand too, but then git does not ignore them.
	builtIfIgnored = strings.Fields(".js .mjs .cjs .map .css .html .so .a .d .dylib .dll .exe .wasm .jar .whl .tgz .out .test")
	// kept are work even among a build's output.
	kept = strings.Fields(".db .sqlite .sqlite3 .duckdb .dump .tfstate .docx .xlsx .pptx .odt .ods .psd .blend .ipynb .ckpt .safetensors")
)

// IsData reports whether a file is a database or a document by its name.
func IsData(name string) bool { return slices.Contains(kept, strings.ToLower(path.Ext(name))) }

// untrackedWorth appraises a file that git has no copy of.
func untrackedWorth(name string, info fs.FileInfo, in folderKind) Worth {
	extension := strings.ToLower(path.Ext(name))
	isProgram := extension == "" && info.Mode()&0o100 != 0
	switch {
	case in >= cacheFolder:
		return in.worth()
	case !info.Mode().IsRegular():
		return min(in.worth(), Doubtful)
	case info.Size() == 0, slices.Contains(compiled, extension):
		return Restorable
	case IsData(name):
		return Work
	case in != plainFolder:
		return in.worth()
	case slices.Contains(leftOver, extension), (isProgram || slices.Contains(builtIfIgnored, extension)) && disk.Ignored(name, false):
		return Doubtful
	}
	return Work
}

// MayPassForOutput reports whether a file or folder with that resolved name could be taken for something that a build can bring back.
func (a *Appraiser) MayPassForOutput(name string) bool {
	return a.folder(name).kind != plainFolder || slices.Contains(compiled, strings.ToLower(path.Ext(name)))
}
