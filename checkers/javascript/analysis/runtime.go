package analysis

import "strings"

// callRuntime is for the functions that Bun and Deno have for files.
func (in *interpreter) callRuntime(function string, c call) value {
	switch function = strings.TrimSuffix(function, "Sync"); function {
	case "file":
		file := in.objectAt(c.site(function), bunFileClass)
		in.define(file, "name", c.at(0))
		return union(file.value(), in.readFile(c.at(0)))
	case "write", "writeTextFile", "create":
		in.writeFile(c.at(0), c.at(1))
	case "readTextFile":
		return in.readFile(c.at(0))
	case "open":
		if changes, _ := union(in.option(c.at(1), "write"), in.option(c.at(1), "append")).truth(); changes {
			in.writeFile(c.at(0), nil)
		}
		in.readFile(c.at(0))
	case "readDir":
		in.eachPath(c.at(0), in.List)
	case "remove":
		return in.operateUnproved("rm", c)
	case "chdir":
		in.raise(&in.Moved)
		fallthrough
	default: // the rest have the names that Node has
		return in.operate(function, c)
	}
	return foreign
}

// changeBunFile is for the methods of what Bun.file returns.
func (in *interpreter) changeBunFile(files value, method key, c call) {
	for _, a := range files {
		if !a.isObject() || a.object.class != bunFileClass {
			continue
		}
		switch name := in.stored(a.object, "name"); method {
		case "delete", "unlink":
			in.operateUnproved("unlink", call{c.node, given(name)})
		case "write", "writer":
			in.writeFile(name, c.at(0))
		}
	}
}
