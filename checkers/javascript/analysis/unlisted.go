package analysis

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

func (in *interpreter) callUnlisted(name string, c call) value {
	in.doubt(name)
	module, _, _ := strings.Cut(name, ".")
	function := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case name == "import":
		return in.promise(c.site(name), in.require(c))
	case name == "util.promisify" || name == "url.fileURLToPath" || name == "path.posix.normalize":
		return c.at(0)
	case name == "module.createRequire":
		return native("require")
	case is.OneOf(name, "net.connect net.createConnection tls.connect dgram.createSocket") || name == "new WebSocket":
		in.Request(pdk.Any, true)
	case name == "process.kill":
		in.inline(pdk.Effect{Kind: pdk.System, Danger: pdk.Low, Phrase: "signals a process"})
	case name == "os.tmpdir":
		return text("/tmp")
	case name == "process.chdir" || name == "Deno.chdir":
		in.raise(&in.Moved)
	case name == "Deno.env.get":
		return in.members(native("process.env"), keysOf(c.at(0)))
	case name == "Deno.env.toObject":
		return native("process.env")
	case is.OneOf(name, "eval Function vm.runInThisContext vm.runInNewContext") || name == "new Function":
		in.inline(pdk.Effect{Kind: pdk.Exec, Phrase: "runs text as code"}) // which would hide any other danger
	case is.OneOf(name, "rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync del.deleteSync del.deleteAsync"):
		return in.operateUnproved("remove", c)
	case is.OneOf(module, "child_process execa cross-spawn shelljs"):
		in.spawn(function, c)
	case module == "Bun" || module == "bun" || module == "Deno" || module == "new Deno":
		return in.callRuntime(strings.TrimSuffix(function, "Sync"), c)
	case is.OneOf(module, httpClients):
		in.request(function, c)
	}
	in.findQuery(key(function), c)
	return in.callUnknown(name, c)
}

// inline records what is everyday work for a project's script, but more than a task in a command.
func (in *interpreter) inline(e pdk.Effect) {
	if !in.Script {
		in.Add(e.Phrase, e)
	}
}

// callRuntime is for the functions of Bun and Deno.
func (in *interpreter) callRuntime(function string, c call) value {
	switch function {
	case "file", "readFile", "readTextFile":
		return union(opaque, in.readFile(c.at(0)))
	case "write", "writeFile", "writeTextFile":
		in.writeFile(c.at(0), c.at(1))
	case "remove":
		return in.operateUnproved("rm", c)
	case "spawn":
		in.runEach([]string{}, union(c.at(0), in.option(c.at(0), "cmd")), in.folder(c), false)
	case "Command":
		for _, program := range c.at(0).strings() {
			in.runEach([]string{program}, in.option(c.at(1), "args"), in.folder(c), false)
		}
	}
	return in.callUnknown(function, c)
}
