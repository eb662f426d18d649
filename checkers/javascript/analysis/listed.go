package analysis

import (
	"strings"
	"sync"

	"cchost/checkers/internal/is"
)

// What the proof accepts of the globals and modules, besides those of files.go and path.go.
const (
	listedModules = "fs fs.promises path os process util crypto readline zlib"
	namespaces    = `console JSON Math Object Array Map Set Date RegExp Error TypeError SyntaxError RangeError Buffer Promise URL URLSearchParams
		Intl Intl.NumberFormat Intl.DateTimeFormat Intl.Collator TextEncoder performance process.env process.stdin process.stdout process.stderr`
	numbers = `Math.PI Math.E Math.LN2 Math.LN10 Math.SQRT2 process.pid process.stdin.isTTY process.stdout.isTTY process.stdout.columns
		Number.MAX_SAFE_INTEGER Number.MIN_SAFE_INTEGER Number.MAX_VALUE Number.MIN_VALUE Number.EPSILON Number.POSITIVE_INFINITY Number.NEGATIVE_INFINITY`
	// The functions, by what they return. None calls an argument or keeps it.
	scalarFunctions = `Number BigInt Boolean parseInt parseFloat isNaN isFinite Number.isInteger Number.isFinite Number.isNaN Number.parseInt Number.parseFloat
		Array.isArray Object.hasOwn Date.now Date.parse Buffer.byteLength process.exit util.isDeepStrictEqual
		Math.abs Math.ceil Math.floor Math.round Math.trunc Math.sign Math.min Math.max Math.pow Math.sqrt Math.hypot Math.exp Math.log Math.log2
		Math.log10 Math.sin Math.cos Math.tan Math.atan2 Math.random Math.cbrt Math.asin Math.acos Math.atan Math.tanh Math.imul Math.fround
		Number.isSafeInteger Object.is Date.UTC Buffer.isBuffer os.totalmem os.freemem os.uptime os.availableParallelism
		performance.now process.uptime process.hrtime.bigint console.groupEnd`
	// dataFunctions take their arguments for text or for options, none of which names code.
	dataFunctions = `Date Intl.NumberFormat Intl.DateTimeFormat Intl.Collator Buffer.alloc Buffer.concat path.parse os.cpus os.loadavg
		process.memoryUsage process.hrtime crypto.Hash.digest`
	// unaryFunctions return data too, but a second argument would be called or kept.
	unaryFunctions = `JSON.parse Error TypeError SyntaxError RangeError crypto.randomBytes`
	compressors    = "zlib.gzipSync zlib.gunzipSync zlib.deflateSync zlib.inflateSync zlib.brotliCompressSync"
	textFunctions  = `encodeURIComponent decodeURIComponent encodeURI decodeURI btoa atob String.fromCharCode String.fromCodePoint
		os.platform os.arch os.type os.release os.hostname crypto.randomUUID path.basename path.extname path.relative path.isAbsolute`
	printingFunctions = `console.log console.error console.warn console.info console.debug console.table console.time console.timeEnd console.group console.assert
		process.stdout.write process.stderr.write`
	otherFunctions = `require String JSON.stringify Object.keys Object.values Object.entries Object.fromEntries Object.assign Array.from
		Object.groupBy structuredClone Buffer.from Promise.all Promise.resolve setTimeout process.cwd os.homedir readline.createInterface
		console.dir util.inspect util.format crypto.createHash crypto.createHmac crypto.Hash.update`

	// takenNames are the other globals in lower case. Those of `node -e` include its modules.
	takenNames = `undefined global globalThis self window module exports eval escape unescape fetch performance navigator localStorage sessionStorage
		queueMicrotask structuredClone setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate gc
		constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable
		assert async_hooks buffer child_process cluster constants dgram diagnostics_channel dns domain events http http2 https inspector net
		perf_hooks punycode querystring readline repl sea sqlite stream string_decoder sys test timers tls trace_events tty url v8 vm wasi
		worker_threads zlib`
)

// listOfName and listOfMethod return the one of these lists that has a name, or "". In WebAssembly a search of them all is slow.
var (
	listOfName = indexed(
		namespaces, listedModules, numbers, printingFunctions, otherFunctions, scalarFunctions, textFunctions,
		dataFunctions, unaryFunctions, compressors, pathFunctions,
	)
	listOfMethod = indexed(scalarMethods, textMethods, dataMethods, patternMethods, visitingMethods, changingMethods)
)

// indexed takes a name that several lists have to be of the last.
func indexed(lists ...string) func(name string) string {
	index := sync.OnceValue(func() map[string]string {
		all := map[string]string{}
		for _, list := range lists {
			for name := range strings.FieldsSeq(list) {
				all[name] = list
			}
		}
		return all
	})
	return func(name string) string { return index()[name] }
}

func isListed(name string) bool {
	operation, _ := fileOperation(name)
	return listOfName(name) != "" || is.OneOf(operation, provedOperations) || streamMethod(name) != ""
}

// The built-in methods that call nothing and change nothing but a date, by what they return.
// A method is known by its name alone, so each must be harmless on every built-in object that has it.
const (
	scalarMethods = `includes indexOf lastIndexOf startsWith endsWith has hasOwnProperty localeCompare charCodeAt codePointAt equals
		getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds isFile isDirectory isSymbolicLink
		getUTCFullYear getUTCMonth getUTCDate getUTCDay getUTCHours getUTCMinutes getUTCSeconds getMilliseconds getTimezoneOffset
		setFullYear setMonth setDate setHours setMinutes setSeconds setUTCFullYear setUTCMonth setUTCDate setUTCHours
		readUInt8 readUInt16BE readUInt16LE readUInt32BE readUInt32LE`
	textMethods = `join toString trim trimStart trimEnd toUpperCase toLowerCase padStart padEnd repeat substring substr charAt normalize
		toFixed toPrecision toExponential toISOString toUTCString toDateString toLocaleString toLocaleDateString toLocaleTimeString`
	dataMethods = "toJSON format formatToParts resolvedOptions compare encode getAll"
	// patternMethods look up further methods in a pattern.
	patternMethods = "match matchAll exec test search split replace replaceAll"
	// visitingMethods call their first argument with each item.
	visitingMethods = "forEach map flatMap filter find findLast findIndex findLastIndex some every reduce reduceRight"
	changingMethods = "push unshift add set pop shift splice sort reverse fill delete clear"
)
