package analysis

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// provedOperations are the functions of fs that the proof accepts.
const provedOperations = "readFile writeFile appendFile mkdir readdir stat lstat exists access createReadStream copyFile"

// A style is how a function of fs gives its result.
type style uint8

const (
	returned style = iota
	promised
	calledBack
)

// fileOperation takes apart a name such as fs.readFileSync. It returns "" for one that is not of fs.
func fileOperation(name string) (string, style) {
	if operation, found := strings.CutPrefix(name, "fs.promises."); found {
		return operation, promised
	}
	operation, found := strings.CutPrefix(name, "fs.")
	if !found {
		return "", returned
	}
	if operation, found := strings.CutSuffix(operation, "Sync"); found || operation == "createReadStream" {
		return operation, returned
	}
	return operation, calledBack
}

func (in *interpreter) callFileSystem(operation string, s style, c call) value {
	var callback value
	if last := len(c.list) - 1; s == calledBack && last > 0 && c.list[last].may(atom.isCode) {
		callback, c.list = c.list[last], c.list[:last]
		in.acceptOptions(callback.without(atom.isCode), "")
	}
	if in.refuseCode(c.from(0)); c.spread || s == calledBack && callback == nil {
		in.doubt("these arguments of fs." + operation)
	}
	result := in.operate(operation, c)
	switch s {
	case promised:
		return in.promise(c.site("promise"), result)
	case calledBack:
		if callback != nil { // streams and fs-extra take none
			in.invoke(callback, call{c.node, given(data, union(result, undefined))})
			return undefined
		}
	}
	return result
}

func (in *interpreter) operate(operation string, c call) value {
	switch operation {
	case "readFile":
		in.acceptOptions(c.from(1), "encoding")
		return in.open(c.at(0), in.option(c.at(1), "flag"))
	case "createReadStream":
		in.acceptOptions(c.from(1), "encoding start end highWaterMark")
		return union(native(openedStream), in.open(c.at(0), in.option(c.at(1), "flags")).where(atom.isMark))
	case "copyFile":
		in.acceptOptions(c.from(2), "")
		in.transfer(c, pdk.Copy)
	case "writeFile", "appendFile":
		in.acceptOptions(c.from(2), "encoding flag")
		in.writeFile(c.at(0), c.at(1))
	case "mkdir":
		in.acceptOptions(c.from(1), "recursive")
		in.changeFile(c.at(0), pdk.Create)
		return data
	case "readdir":
		in.acceptOptions(c.from(1), "encoding recursive withFileTypes")
		return in.readdir(c)
	case "stat", "lstat", "exists", "access":
		in.acceptOptions(c.from(1), "throwIfNoEntry")
		in.eachPath(c.at(0), in.List)
		return data
	default:
		return in.operateUnproved(operation, c)
	}
	return undefined
}

// eachPath records an act for each path, and reports whether too little is known of one to judge it.
// A number would be a descriptor, and an object may pass for a URL.
func (in *interpreter) eachPath(paths value, record func(name string) (exact bool)) (vague bool) {
	for _, a := range paths {
		if !a.isNothing() && !a.isMark() && (!isText(a) || !record(a.text)) {
			in.doubt("a path that is not known")
			vague = vague || !isText(a) || isVague(a.text)
		}
	}
	return vague
}

func isVague(name string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(name, acts.Here), acts.Home)
	return strings.ContainsAny(rest, pdk.Any+acts.Here+acts.Home) || !acts.Known(rest) && strings.Contains(rest, "..")
}

// open is for a read with flags, which can make it a write.
func (in *interpreter) open(paths, flags value) value {
	if flags.may(func(a atom) bool { return !a.isNothing() && !a.isData() && !is.OneOf(a.text, "r rs sr") }) {
		in.writeFile(paths, nil)
	}
	if flags, _ := flags.only(textKind); flags != "" && !strings.ContainsAny(flags, "r+") {
		return data
	}
	return in.readFile(paths)
}

func isDescriptor(numbers string) func(atom) bool {
	return func(a atom) bool { return a.kind == scalarKind && is.OneOf(a.text, numbers) }
}

func (in *interpreter) readFile(paths value) value {
	result := data
	vague := in.eachPath(paths.without(isDescriptor("0")), func(name string) bool {
		if !in.Script {
			return in.Read(name)
		}
		// Scripts load secrets to use them. Only showing one counts.
		result = union(result, in.mark(contentsKind, name))
		return true
	})
	if vague {
		in.inline(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "reads a file whose name it computes, which may be a secret"})
	}
	return result
}

func (in *interpreter) writeFile(paths, contents value) {
	if !in.Script {
		in.show(contents)
	}
	in.changeFile(paths.without(isDescriptor("1 2")), "")
}

// changeFile judges a change to listed files by their folder, unless that is the working folder, which has protected ones.
func (in *interpreter) changeFile(paths value, how pdk.WriteMode) {
	escapes := false
	vague := in.eachPath(paths, func(name string) bool {
		name = strings.ReplaceAll(name, acts.AnyDepth, acts.AnyName)
		top, _, _ := strings.Cut(path.Clean(strings.Replace(name, acts.Here, ".", 1)), "/")
		escapes = escapes || strings.Contains(top, acts.AnyName) || how == pdk.Create && strings.Contains(name, "..")
		return in.Write(name, how)
	})
	if vague || escapes {
		in.inline(pdk.Effect{Kind: pdk.System, Danger: pdk.Low, Phrase: "changes a file whose name it computes"})
	}
}

func (in *interpreter) readdir(c call) value {
	options := c.at(1)
	encodings := union(options.without(atom.isObject), in.option(options, "encoding")).without(atom.isNothing)
	if encodings.may(func(a atom) bool { return !is.OneOf(a.text, "utf8 utf-8") }) {
		in.doubt("names in another encoding")
	}
	names, parents := text(acts.AnyName), c.at(0)
	if isRecursive, _ := in.option(options, "recursive").truth(); isRecursive {
		names = text(acts.AnyDepth + "/" + acts.AnyName)
		parents = union(parents, combine(parents.strings(), names.strings(), func(dir, name string) string { return normalize(join(dir, name)) }))
	}
	in.eachPath(parents, in.List)

	var items value
	withTypes, withoutTypes := in.option(options, "withFileTypes").truth()
	if withoutTypes {
		items = names
	}
	if withTypes {
		entry := in.objectAt(c.site("entry"), plainClass)
		in.define(entry, "name", text(acts.AnyName))
		in.define(entry, "parentPath", union(parents, undefined))
		items = union(items, entry.value())
	}
	return in.collection(c.site("names"), arrayClass, items)
}

func (in *interpreter) transfer(c call, how pdk.WriteMode) {
	for _, from := range c.at(0).strings() {
		for _, to := range c.at(1).strings() {
			in.spend(1)
			in.Transfer(from, to, how)
		}
	}
	if in.Script {
		return
	}
	if how == pdk.Copy {
		in.readFile(c.at(0))
		in.changeFile(c.at(1), "")
	} else if slices.ContainsFunc(union(c.at(0), c.at(1)).strings(), func(name string) bool { return !acts.Known(strings.TrimPrefix(name, acts.Here)) }) {
		in.inline(pdk.Effect{Kind: pdk.System, Danger: pdk.Low, Phrase: "moves or links a file that cchost cannot place"})
	}
}
