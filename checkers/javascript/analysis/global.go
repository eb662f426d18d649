package analysis

import (
	"path"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// global returns what a name means that the program has not declared.
func (in *interpreter) global(name string) value {
	switch name {
	case "undefined", "NaN", "Infinity":
		return scalar(name)
	case "__dirname", "__filename":
		return in.ownPath(name == "__dirname")
	}
	if isListed(name) {
		return native(name)
	}
	in.doubt("the name " + name)
	if in.pass == 1 && !is.OneOf(name, takenNames) {
		in.changes++ // the program may yet assign to it
		return nil
	}
	return native(name)
}

// ownPath returns the path of the script, or of its folder.
func (in *interpreter) ownPath(folder bool) value {
	switch file := in.code.File; {
	case file == "" && folder:
		return text(".")
	case file == "":
		return anyText
	case folder:
		return text(resolve(acts.Here, path.Dir(file)))
	default:
		return text(resolve(acts.Here, file))
	}
}

// maxNativeName ends a chain of members that a loop would make longer for ever.
const maxNativeName = 64

func (in *interpreter) nativeMember(owner string, k key) value {
	name := owner + "." + string(k)
	switch {
	case owner == "process.env":
		return in.environmentVariable(string(k))
	case !k.isKnown() || len(name) > maxNativeName || strings.Contains(string(k), "."):
		in.doubt("a member of " + owner + " that is not known")
		in.release(native(owner))
		return opaque
	case name == "globalThis.env": // in a listener of process, `this` is that
		return in.member(native("process"), k)
	case is.OneOf(owner, globalObject):
		if v := in.top.variables[string(k)]; v != nil {
			return union(v.value, native(string(k)))
		}
		return in.global(string(k))
	case name == "path.posix":
		return native(owner)
	case k == "default":
		in.doubt(name)
		return native(owner)
	}
	switch name {
	case "process.argv":
		return in.argv()
	case "path.sep":
		return text("/")
	case "os.EOL":
		return text("\n")
	case "process.version", "process.platform", "process.arch", "process.execPath":
		return anyText
	case "process.versions":
		return data
	case "process.stdin.fd":
		return scalar("0")
	case "import.meta.dirname", "import.meta.dir":
		return in.ownPath(true)
	case "import.meta.url", "import.meta.filename":
		return in.ownPath(false)
	case "process.env", "Bun.env", "import.meta.env":
		in.raise(&in.marked)
		return native("process.env")
	case "module.require", "process.mainModule.require", "process.getBuiltinModule", "import.meta.require":
		in.doubt(name)
		return native("require")
	}
	if listOfName(name) == numbers {
		return anyScalar
	}
	if !isListed(name) {
		in.doubt(name)
	}
	return native(name)
}

func (in *interpreter) argv() value {
	items := []value{anyText}
	if in.code.File != "" || in.code.FromStdin {
		items = append(items, anyText)
	}
	for _, arg := range in.code.Args {
		if strings.ContainsFunc(arg, acts.IsWildcard) {
			arg = pdk.Any
		}
		items = append(items, text(arg))
	}
	return in.tuple(site{role: "argv"}, items...)
}
