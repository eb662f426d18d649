package analysis

import (
	"path"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// This file knows the calls that the proof does not accept, but whose dangers can be told.

const httpClients = "fetch node-fetch axios got ky superagent undici needle http https"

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
	case "copyFile", "cp", "copy":
		in.transfer(c, pdk.Copy)
	case "rename", "move":
		in.transfer(c, pdk.Move)
	case "symlink", "link":
		in.transfer(c, pdk.Link)
	case "chmod", "chown":
		if !in.Script {
			in.eachPath(c.at(0), func(name string) bool { return in.Write(name, pdk.Attributes) })
		}
	case "createWriteStream", "truncate", "outputFile", "writeJson", "writeJSON", "outputJson":
		in.writeFile(c.at(0), c.at(1))
	case "open":
		if flags, _ := c.at(1).only(textKind); strings.ContainsAny(flags, "wa+") {
			in.writeFile(c.at(0), nil)
			break
		}
		return in.readFile(c.at(0))
	case "createReadStream", "readJson", "readJSON":
		return in.readFile(c.at(0))
	case "mkdtemp":
		return undefined // whatever is done in a new folder is no danger
	case "realpath":
		return c.at(0)
	}
	return opaque
}

func (in *interpreter) transfer(c call, how pdk.WriteMode) {
	for _, from := range c.at(0).strings() {
		for _, to := range c.at(1).strings() {
			in.spend(1)
			in.Transfer(from, to, how)
		}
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

func (in *interpreter) spawn(function string, c call) {
	usesShell, _ := in.option(c.from(1).without(isArray), "shell").without(atom.isData).truth()
	for _, command := range c.at(0).without(atom.isNothing).strings() {
		switch strings.TrimSuffix(function, "Sync") {
		case "exec", "execaCommand":
			in.Shell(command, in.folder(c))
		case "spawn", "execFile", "execa", "sync", "cross-spawn":
			in.runEach([]string{command}, c.at(1), in.folder(c), usesShell)
		}
	}
}

func isArray(a atom) bool { return a.isObject() && a.object.class == arrayClass }

// folder returns the cwd among a call's options.
func (in *interpreter) folder(c call) string {
	dir, _ := in.option(c.from(0), "cwd").without(atom.isNothing).without(atom.isData).only(textKind)
	return dir
}

// maxCommands bounds the commands of one call.
const maxCommands = 16

// runEach records a command for each way to choose the arguments.
func (in *interpreter) runEach(start []string, lists value, dir string, usesShell bool) {
	if !lists.may(isArray) {
		lists = in.tuple(site{role: "no arguments"})
	}
	for _, list := range lists {
		if !isArray(list) {
			continue
		}
		commands := [][]string{start}
		for _, f := range list.object.fields {
			var longer [][]string
			for _, command := range commands {
				for _, word := range f.value.strings() {
					longer = append(longer, append(command[:len(command):len(command)], word))
				}
			}
			in.spend(len(longer))
			commands = longer[:min(len(longer), maxCommands)]
		}
		for _, command := range commands {
			if len(list.object.items.value) > 0 {
				command = append(command, pdk.Any)
			}
			if usesShell {
				in.Shell(strings.Join(command, " "), dir)
			} else {
				in.Run(command, dir)
			}
		}
	}
}

// asOneWord is for a value in a tagged template, which Bun and zx quote for the shell.
func asOneWord(v value) (words value) {
	for _, word := range v.strings() {
		if !is.MadeOf(path.Clean(word), "._-/=:@"+acts.Home+acts.Here) {
			word = pdk.Any
		}
		words = union(words, text(word))
	}
	return words
}

func (in *interpreter) tagged(tag, template value) {
	isShell := func(a atom) bool {
		return a.kind == nativeKind && is.OneOf(a.text, "Bun.$ bun.$ zx.$ execa.$ execa.execa $")
	}
	for _, line := range template.strings() {
		if tag.may(isShell) {
			in.Shell(line, "")
		} else {
			in.Query(line)
		}
	}
}

func (in *interpreter) request(function string, c call) {
	sends := is.OneOf(function, "post put patch delete")
	if !sends && !is.OneOf(function, "get head request "+httpClients) {
		return
	}
	for _, method := range in.option(c.from(0).without(isText), "method").without(atom.isNothing).strings() {
		sends = sends || !is.OneOf(strings.ToUpper(method), "GET HEAD")
	}
	if !in.Script { // a script signs in to its own services
		in.show(c.from(0).without(func(a atom) bool { return a.kind == functionKind }))
	}
	for _, address := range c.at(0).strings() {
		in.Request(address, sends)
	}
}

// findQuery goes by a method's name, since every database has a client of its own.
func (in *interpreter) findQuery(method key, c call) {
	switch filter := c.from(0); {
	case method == "dropDatabase", method == "flushall", method == "flushAll", method == "deleteMany" && !filter.may(hasMembers):
		in.inline(pdk.Effect{Kind: pdk.Service, Danger: pdk.High, Phrase: "empties a database or a table"})
	case method == "deleteMany":
		in.inline(pdk.Effect{Kind: pdk.Service, Danger: pdk.Medium, Phrase: "deletes from a database"})
	}
	if is.OneOf(string(method), "query exec execute run prepare raw unsafe $executeRawUnsafe $queryRawUnsafe") {
		for _, statements := range c.at(0).strings() {
			in.Query(statements)
		}
	}
}

func hasMembers(a atom) bool { return !a.isObject() || len(a.object.fields) > 0 }

func isPath(specifier string) bool {
	root, _, _ := strings.Cut(specifier, "/")
	return specifier != "" && (root == "" || root == "." || root == ".." || root == acts.Here || root == acts.Home)
}

// load is for a module that may not be the project's: a file elsewhere, or a download.
func (in *interpreter) load(specifier string) {
	specifier = strings.Replace(strings.TrimPrefix(specifier, "file://"), acts.Here, ".", 1)
	scheme, _, hasScheme := strings.Cut(specifier, ":")
	effect := pdk.Effect{Kind: pdk.Exec, Phrase: "runs a module that may not be the project's"}
	switch {
	case in.Script || scheme == "node" || scheme == "bun":
		return
	case isPath(specifier) && acts.Known(specifier):
		effect.Paths, effect.Phrase = []string{specifier}, ""
	case isPath(specifier) && specifier[0] != '.', hasScheme:
	case in.code.Dialect == "bun" && !is.OneOf(specifier, takenNames):
		// Bun downloads what it does not find.
		effect.When = &pdk.Condition{Test: pdk.Inherited, Arg: "node_modules", Not: true}
	default:
		return
	}
	in.Add(specifier, effect)
}
