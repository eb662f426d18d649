package analysis

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A power is a part of the runtime that reaches files, commands, the environment or the compiler. Inline code that
// is not proved is a task only while each use of a power, or of a secret, is one that the search for dangers understands.
const (
	globalObject = "globalThis global self window"
	// All the members of these are powers, but for the harmless ones.
	powerfulRoots = globalObject + ` fs child_process process require module eval Function Reflect Deno Worker
		vm worker_threads inspector cluster repl v8 wasi bun:ffi`
	harmlessMembers = `fs.constants fs.existsSync fs.statSync fs.lstatSync module.exports module.paths module.builtinModules module.isBuiltin
		require.resolve Reflect.ownKeys Reflect.has v8.getHeapStatistics Deno.args Deno.build Deno.cwd Deno.errors Deno.exit Deno.inspect Deno.stdin Deno.stdout Deno.version
		process.argv0 process.config process.cpuUsage process.cwd process.emitWarning process.execArgv process.exit process.exitCode process.features
		process.getgid process.getuid process.hrtime process.memoryUsage process.nextTick process.off process.on process.once process.ppid
		process.release process.resourceUsage process.stderr process.stdin process.stdout process.title process.uptime`
	otherPowers = `import import.meta Object.getOwnPropertyDescriptor Object.getOwnPropertyDescriptors
		Bun Bun.$ Bun.file Bun.write Bun.spawn Bun.spawnSync Bun.mmap Bun.connect Bun.secrets.get Bun.FFI Bun.openInEditor`
	// lookingFunctions neither keep their argument nor show its members' values.
	lookingFunctions = "Object.keys Object.getOwnPropertyNames Object.hasOwn util.promisify"
)

func isPower(name string) bool {
	name = strings.TrimPrefix(name, "new ")
	root, rest, _ := strings.Cut(name, ".")
	member, _, _ := strings.Cut(rest, ".")
	return is.OneOf(name, otherPowers) || is.OneOf(root, powerfulRoots) && !is.OneOf(root+"."+member, harmlessMembers)
}

// eval evaluates an expression whose value may go anywhere. Only a few places, such as a test or a declaration, use [interpreter.follow].
func (in *interpreter) eval(expression js.IExpr) value {
	v := in.follow(expression)
	if member, ok := expression.(*js.DotExpr); !ok || member != in.lent {
		in.release(v)
	}
	return v
}

// release is for a value that goes where it is not followed.
func (in *interpreter) release(v value) {
	in.releaseSecrets(v)
	for _, a := range v {
		switch {
		case a.kind != nativeKind || in.Script:
		case a.text == "process.env":
			in.releaseSecrets(value{wholeEnvironment})
		case isPower(a.text):
			in.lose("uses " + a.text + " in a way that cchost does not follow")
		}
	}
}

// releaseSecrets counts each use, since even an error message may quote the value.
func (in *interpreter) releaseSecrets(v value) {
	for _, a := range v {
		if !a.isMark() || in.Script {
			continue
		}
		what := "the variable " + a.text
		if a.kind == contentsKind {
			what = "what " + a.text + " holds"
		} else if !pdk.Known(a.text) {
			what = "any variable of the environment"
		}
		in.Add(a.text, pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "can show " + what + ", which may be a credential"})
	}
}

// lose is for what could hide any danger, so that the code is no task.
func (in *interpreter) lose(phrase string) {
	in.doubt(phrase)
	in.inline(pdk.Effect{Kind: pdk.Exec, Phrase: phrase})
}

// inline records what is everyday work for a project's script, but more than a task in a command.
func (in *interpreter) inline(e pdk.Effect) {
	if !in.Script {
		in.Add(e.Phrase, e)
	}
}
