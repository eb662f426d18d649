package analysis

import (
	"cchost/checkers/internal/is"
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

// The built-in methods that call nothing and change nothing, by what they return.
// A method is known by its name alone, so each must be harmless on every built-in object that has it.
const (
	scalarMethods = `includes indexOf lastIndexOf startsWith endsWith has hasOwnProperty localeCompare charCodeAt codePointAt equals
		getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds isFile isDirectory isSymbolicLink
		readUInt8 readUInt16BE readUInt16LE readUInt32BE readUInt32LE`
	textMethods = `join toString trim trimStart trimEnd toUpperCase toLowerCase padStart padEnd repeat substring substr charAt normalize
		toFixed toPrecision toExponential toISOString toUTCString toDateString toLocaleString toLocaleDateString toLocaleTimeString`
	// patternMethods look up further methods in a pattern.
	patternMethods = "match matchAll exec test search split replace replaceAll"
	// visitingMethods call their first argument with each item.
	visitingMethods = "forEach map flatMap filter find findLast findIndex findLastIndex some every reduce reduceRight"
	changingMethods = "push unshift add set pop shift splice sort reverse fill delete clear"
)
