package analysis

import (
	"path"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// callUnlisted is for the functions that the proof does not accept, but whose dangers may be told.
func (in *interpreter) callUnlisted(name string, c call) value {
	in.doubt(name)
	module, _, _ := strings.Cut(name, ".")
	function := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case name == "import":
		return in.promise(c.site(name), in.require(c))
	case is.OneOf(name, "util.promisify url.fileURLToPath url.pathToFileURL"):
		return c.at(0)
	case name == "module.createRequire":
		return native("require")
	case name == "require.resolve":
		return in.resolveModule(c.at(0))
	case is.OneOf(name, "process.on process.once process.off"):
		in.handOver(c.from(0))
		return native("process")
	case name == "os.tmpdir":
		return text("/tmp")
	case name == "Deno.env.get":
		return in.members(native("process.env"), keysOf(c.at(0)))
	case name == "Deno.env.toObject" || name == "process.report.getReport":
		return in.member(native("process"), "env")
	case name == "dotenv.config" && !in.Script:
		return union(foreign, in.mark(contentsKind, ".env"))
	case is.OneOf(name, "rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync del.deleteSync del.deleteAsync"):
		return in.operateUnproved("remove", c)
	case startsCommands(native(name)[0]):
		return in.spawn(name, c)
	case name == "Bun.file" || name == "Bun.write" || module == "Deno" && isPower(name):
		return in.callRuntime(function, c)
	case is.OneOf(strings.TrimPrefix(name, "new "), "net.connect net.createConnection tls.connect dgram.createSocket http2.connect WebSocket"):
		in.Request(pdk.Any, true)
	case module == "simple-git":
		in.lose("runs git through a library, which cchost does not follow")
	case name == "process.kill":
		in.inline(pdk.Effect{Kind: pdk.System, Danger: pdk.Low, Phrase: "signals a process"})
	case is.OneOf(module, httpClients):
		in.request(function, c)
	case isPower(name):
		if in.lose("calls " + name + ", which cchost does not follow"); function == "chdir" {
			in.raise(&in.Moved)
		}
	case !in.Script && !isListed(module):
		in.handFiles(c.from(0))
	}
	in.findQuery(key(function), c)
	return in.callUnknown(name, c)
}

// handFiles takes a library to read the hidden files, and those outside the folder, that it is given.
func (in *interpreter) handFiles(arguments value) {
	for _, name := range arguments.where(isText).strings() {
		isHidden := strings.HasPrefix(name, ".") || strings.Contains(name, "/.")
		isOutside := strings.HasPrefix(name, acts.Home) || path.IsAbs(name) && path.Ext(name) != "" // without one it may be a route
		if (isHidden || isOutside) && pdk.Known(name) && is.MadeOf(name, "._-/"+acts.Home+acts.Here) {
			in.Read(name)
		}
	}
}

// lesserOperations are not proved, but only look at names, or use a file that is already open.
const lesserOperations = "close fstat fsync read write readlink opendir glob statfs watch watchFile unwatchFile pathExists ensureDir makeTempDir"

// operateUnproved is for the rest of fs, and of fs-extra.
func (in *interpreter) operateUnproved(operation string, c call) value {
	in.doubt("fs." + operation)
	switch operation {
	case "rm", "rmdir", "unlink", "remove", "emptyDir":
		tree, _ := in.option(c.at(1), "recursive").truth()
		if tree = tree || operation == "remove" || operation == "emptyDir"; tree || operation != "rmdir" {
			for _, name := range c.at(0).without(atom.isNothing).strings() {
				in.Delete(name, tree)
			}
		}
	case "cp", "copy":
		in.transfer(c, pdk.Copy)
		in.readFile(combine(c.at(0).strings(), []string{acts.AnyDepth + "/" + acts.AnyName}, join))
	case "rename", "move":
		in.transfer(c, pdk.Move)
	case "symlink", "link":
		in.transfer(c, pdk.Link)
	case "chmod", "chown":
		if !in.Script {
			in.changeFile(c.at(0), pdk.Attributes)
		}
	case "createWriteStream", "truncate", "outputFile", "writeJson", "writeJSON", "outputJson":
		in.writeFile(c.at(0), c.at(1))
	case "open":
		return union(foreign, in.open(c.at(0), c.at(1).without(atom.isCode)).where(atom.isMark))
	case "readJson", "readJSON", "openAsBlob":
		return in.readFile(c.at(0))
	case "mkdtemp":
		return undefined // whatever is done in a new folder is no danger
	case "realpath":
		return c.at(0)
	default:
		if !is.OneOf(operation, lesserOperations) {
			in.lose("calls fs." + operation + ", which cchost does not follow")
		}
	}
	return foreign
}
