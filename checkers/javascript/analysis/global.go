package analysis

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// What the proof accepts of the globals and modules, besides those of files.go and path.go.
const (
	listedModules = "fs fs.promises path os process util crypto"
	namespaces    = `console JSON Math Object Array Map Set Date RegExp Error TypeError SyntaxError Buffer Promise URL
		process.env process.stdin process.stdout process.stderr`
	// The functions, by what they return. None calls an argument or keeps it.
	scalarFunctions = `Number BigInt Boolean parseInt parseFloat isNaN isFinite Number.isInteger Number.isFinite Number.isNaN Number.parseInt Number.parseFloat
		Array.isArray Object.hasOwn Date.now Date.parse Buffer.byteLength process.exit util.isDeepStrictEqual
		Math.abs Math.ceil Math.floor Math.round Math.trunc Math.sign Math.min Math.max Math.pow Math.sqrt Math.hypot Math.exp Math.log Math.log2
		Math.log10 Math.sin Math.cos Math.tan Math.atan2 Math.random os.totalmem os.freemem`
	textFunctions = `encodeURIComponent decodeURIComponent encodeURI decodeURI btoa atob String.fromCharCode String.fromCodePoint
		os.platform os.arch os.type os.release crypto.randomUUID path.basename path.extname path.relative path.isAbsolute`
	printingFunctions = `console.log console.error console.warn console.info console.debug console.table console.time console.timeEnd
		process.stdout.write process.stderr.write`
	otherFunctions = `require String JSON.parse JSON.stringify Object.keys Object.values Object.entries Object.fromEntries Object.assign Array.from
		Buffer.from Buffer.concat Promise.all process.cwd os.homedir process.stdin.on process.stdin.once process.stdin.resume process.stdin.setEncoding
		console.dir util.inspect crypto.createHash crypto.Hash.update crypto.Hash.digest`

	// takenNames are the other globals in lower case. Those of `node -e` include its modules.
	takenNames = `undefined global globalThis module exports eval escape unescape fetch performance navigator localStorage sessionStorage
		queueMicrotask structuredClone setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate gc
		constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable
		assert async_hooks buffer child_process cluster constants dgram diagnostics_channel dns domain events http http2 https inspector net
		perf_hooks punycode querystring readline repl sea sqlite stream string_decoder sys test timers tls trace_events tty url v8 vm wasi
		worker_threads zlib`
)

func isListed(name string) bool {
	for _, list := range [...]string{namespaces, listedModules, printingFunctions, otherFunctions, scalarFunctions, textFunctions, pathFunctions} {
		if is.OneOf(name, list) {
			return true
		}
	}
	operation, _ := fileOperation(name)
	return is.OneOf(operation, provedOperations)
}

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
		return opaque
	case owner == "globalThis" || owner == "global":
		return in.global(string(k))
	case k == "default" || name == "path.posix":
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
	case "Math.PI", "Math.E", "Number.MAX_SAFE_INTEGER", "Number.EPSILON", "process.pid":
		return anyScalar
	case "import.meta.dirname", "import.meta.dir":
		return in.ownPath(true)
	case "import.meta.url", "import.meta.filename":
		return in.ownPath(false)
	case "Bun.env":
		return native("process.env")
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

func (in *interpreter) environmentVariable(name string) value {
	isComputed := func(v pdk.Variable) bool { return v.Name == name && !pdk.Within(v.Value, pdk.PlainWord) }
	switch {
	case slices.ContainsFunc(in.env, isComputed) && !in.Script: // as in DEBUG=$TOKEN
		in.Add(name, pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "can show the variable " + name + ", whose value is not known"})
	case name == "HOME":
		return text(acts.Home)
	case acts.Known(name) && pdk.PublicName(name) && name == strings.ToUpper(name):
		return union(anyText, undefined)
	}
	in.doubt("the variable " + name)
	return union(anyText, undefined, in.mark(variableKind, name))
}

func (in *interpreter) mark(k kind, name string) value {
	in.raise(&in.marked)
	return value{{kind: k, text: name}}
}

// marks returns the variables and files whose contents are somewhere in the values.
func (in *interpreter) marks(values ...value) (marks value) {
	if !in.marked {
		return nil
	}
	for _, a := range in.reachable(union(nil, values...)) {
		if a.isMark() {
			marks = union(marks, value{a})
		} else if a.kind == nativeKind && (a.text == "process.env" || a.text == "process") {
			marks = union(marks, value{{kind: variableKind, text: pdk.Any}})
		}
	}
	return marks
}

// show is for a value that is printed.
func (in *interpreter) show(v value) {
	if all := in.reachable(v); all.may(atom.isCode) {
		in.refuseCode(all)
		in.raise(&in.marked) // process.env is one
	}
	for _, mark := range in.marks(v) {
		if mark.kind == variableKind {
			in.Reveal(mark.text)
		} else {
			in.Read(mark.text)
		}
	}
}

func isStdin(a atom) bool { return a.kind == nativeKind && a.text == "process.stdin" }

// module returns what require or import yields for a name.
func (in *interpreter) module(specifier string) value {
	name := strings.TrimPrefix(specifier, "node:")
	if name == "fs/promises" {
		name = "fs.promises"
	} else if strings.ContainsAny(name, "./") || !acts.Known(name) {
		name = "module " + name
	}
	if !is.OneOf(name, listedModules) {
		in.doubt("the module " + specifier)
		in.load(specifier)
	}
	switch name {
	case "fs-extra", "graceful-fs":
		name = "fs"
	case "module zx/globals":
		name = "zx"
	}
	return native(name)
}

func (in *interpreter) require(c call) (result value) {
	for _, specifier := range c.at(0).strings() {
		if isPath(specifier) && isJSON(specifier) && !in.Script {
			in.requireJSON(specifier)
			result = union(result, data)
		} else {
			result = union(result, in.module(specifier))
		}
	}
	return result
}

func (in *interpreter) callNative(name string, c call) value {
	if operation, style := fileOperation(name); operation != "" {
		return in.callFileSystem(operation, style, c)
	}
	switch name {
	case "Array.from":
		return in.arrayFrom(c)
	case "JSON.stringify":
		return in.stringify(c)
	case "process.stdin.on", "process.stdin.once":
		// Other events would hand the listener a function.
		if event, _ := c.at(0).only(textKind); !is.OneOf(event, "data end close error") {
			in.doubt("this event of standard input")
		}
		in.invoke(c.at(1), call{c.node, given(data)})
		return native("process.stdin")
	}
	result, listed := in.callListed(name, c)
	if !listed {
		return in.callUnlisted(name, c)
	}
	in.refuseCode(c.from(0))
	return result
}

// callListed is for the functions that call no argument.
func (in *interpreter) callListed(name string, c call) (result value, listed bool) {
	first := c.at(0)
	switch name {
	case "require":
		return in.require(c), true
	case "String":
		return in.concat(text(""), first), len(c.list) > 0
	case "JSON.parse", "new Error", "new TypeError": // a second argument would be called, or kept
		return union(data, in.marks(first)), len(c.at(1).without(atom.isPrimitive)) == 0
	case "Buffer.from":
		return union(data, in.marks(first)), !in.reachable(first).may(atom.isOpaque)
	case "Buffer.concat", "new Date", "new RegExp", "crypto.Hash.digest":
		return union(data, in.marks(first)), true
	case "new URL": // for the search for dangers, it is also its text
		return union(data, in.concat(text(""), first)), len(c.list) == 1
	case "crypto.createHash", "crypto.Hash.update":
		in.acceptOptions(c.from(1), "")
		return native("crypto.Hash"), true
	case "console.dir", "util.inspect": // other options name a function to call
		in.acceptOptions(c.from(1), "depth colors")
		in.show(first)
		return anyText, true
	case "Object.keys":
		return in.collection(c.site(name), arrayClass, in.names(first)), true
	case "Object.values":
		return in.collection(c.site(name), arrayClass, in.values(first)), true
	case "Object.entries":
		return in.collection(c.site(name), arrayClass, in.tuple(c.site("entry"), in.names(first), in.values(first))), true
	case "Object.fromEntries":
		result, pairs := in.objectAt(c.site(name), plainClass).value(), in.elements(first)
		for _, k := range keysOf(in.member(pairs, "0")) {
			in.setMember(result, k, in.member(pairs, "1"))
		}
		return result, true
	case "Object.assign":
		in.copyMembers(first, c.from(1))
		return first, !first.may(atom.isPrimitive)
	case "new Set":
		return in.collection(c.site(name), setClass, in.elements(first)), true
	case "new Map":
		pairs := in.elements(first)
		return in.collection(c.site(name), mapClass, in.tuple(c.site("entry"), in.member(pairs, "0"), in.member(pairs, "1"))), true
	case "Array", "new Array":
		return in.collection(c.site(name), arrayClass, union(c.from(0), undefined)), true
	case "Promise.all":
		return in.promise(c.site(name), in.collection(c.site("results"), arrayClass, in.awaited(in.elements(first)))), true
	case "process.cwd":
		return text(acts.Here), true
	case "os.homedir":
		return text(acts.Home), true
	case "process.stdin.resume", "process.stdin.setEncoding":
		return native("process.stdin"), true
	}
	switch {
	case is.OneOf(name, scalarFunctions):
		return anyScalar, true
	case is.OneOf(name, textFunctions):
		return union(anyText, in.marks(first)), true
	case is.OneOf(name, pathFunctions):
		return in.callPath(name, c), true
	case is.OneOf(name, printingFunctions):
		in.show(c.from(0))
		return anyScalar, true
	}
	return nil, false
}

func (in *interpreter) arrayFrom(c call) value {
	in.refuseCode(c.at(0), c.from(2))
	items := in.elements(c.at(0))
	mapped := in.invoke(c.at(1).without(atom.isNothing), call{c.node, given(items, anyScalar)})
	if c.at(1).may(atom.isNothing) {
		mapped = union(mapped, items)
	}
	return in.collection(c.site("copy"), arrayClass, mapped)
}

func (in *interpreter) stringify(c call) value {
	all := in.reachable(c.at(0))
	if all.may(atom.isCode) {
		in.raise(&in.marked)
	}
	in.refuseCode(all, c.from(2))
	replaced := &in.objectAt(c.site("replaced"), arrayClass).items
	if replacer := c.at(1).without(atom.isObject).without(atom.isPrimitive); len(replacer) > 0 {
		// It is also given the parts of what it returns, and what a toJSON returns.
		in.add(replaced, in.invoke(replacer, call{c.node, given(anyText, in.reachable(union(all, replaced.value, data)))}))
		in.refuseCode(replaced.value)
	}
	return union(anyText, undefined, in.marks(all))
}
