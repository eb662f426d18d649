package code

import (
	_ "embed"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cchost/checkers/javascript/analysis"
	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
)

//go:embed testdata/runner.js
var javaScriptRunner string

func init() { pdk.HandleLanguage("javascript", analysis.Check) }

func javaScript(t *testing.T) language {
	t.Helper()
	return language{generate: generateJavaScript, check: checkJavaScript, runner: []string{
		fixture.Need(t, "strace"), "--follow-forks", "--seccomp-bpf", "--trace=%file,socket", "-xx", "-qq", "--output=/tmp/trace",
		fixture.Need(t, "node"), "-e", javaScriptRunner,
	}}
}

func checkJavaScript(program string) []pdk.Effect {
	code := &pdk.Code{Language: "javascript", Dialect: "node", Text: program, Args: []string{"notes.txt", ".env"}}
	return pdk.Check(&pdk.Request{Program: "node", Code: code}, nil).Effects
}

func TestJavaScript(t *testing.T) { javaScript(t).prove(t, 600) }

func TestJavaScriptFaults(t *testing.T) {
	mistakes := func(pairs ...string) func(string) []pdk.Effect {
		return func(program string) []pdk.Effect {
			return checkJavaScript(strings.NewReplacer(pairs...).Replace(program))
		}
	}
	javaScript(t).mustCatch(t, 600, map[string]func(string) []pdk.Effect{
		"takes a computed key for a harmless one": mistakes("'CONSTRUCTOR'.toLowerCase()", "'trim'", "'__PROTO__'.toLowerCase()", "'x'"),
		"overlooks a change to an array":          mistakes(".push(", ".includes(", ".unshift(", ".includes(", "l[0] =", "l[0] =="),
		"overlooks an option":                     mistakes("flag:", "encoding:"),
		"overlooks the environment":               mistakes("process.env", "({})"),
		"takes a folder's files for the folder": func(program string) []pdk.Effect {
			return slices.DeleteFunc(checkJavaScript(program), func(e pdk.Effect) bool { return e.Tree != nil })
		},
	})
}

// A var at the top keeps the value of a global, so the checker must know them all.
func TestJavaScriptGlobals(t *testing.T) {
	const listGlobals = `{ let names = []; for (let o = globalThis; o; o = Object.getPrototypeOf(o)) names.push(...Object.getOwnPropertyNames(o));
		console.log(names.filter(name => /^\w+$/.test(name)).join(" ")) }`
	names, err := exec.Command(fixture.Need(t, "node"), "-e", listGlobals).Output()
	fixture.Must(t, err)
	for name := range strings.FieldsSeq(string(names)) {
		for _, program := range []string{"var N; N.exec('x')", "if (false) N = 0; N.exec('x')"} {
			if program = strings.ReplaceAll(program, "N", name); isProved(checkJavaScript(program)) {
				t.Errorf("%s is proved", program)
			}
		}
	}
}

// javaScriptGrammar has one choice on each line, and «name» stands for a choice of another rule.
// A choice that starts with "!" is a way round the proof, and is picked less often.
var javaScriptGrammar = map[string]string{
	"statement": `
		«act»
		«act»
		«change»
		«change»
		«change»; «act»
		if («test») { «statement» } else { «statement» }
		for (const x of [...«list»]) { «statement» }
		for (const x of «names») { if («filter») «read»(path.join(«folder», x)) }
		for (const x of «names») { if («filter») continue; «read»('src/' + x) }
		for (const x of «names») { if («filter») { } else «read»(x) }
		«names».filter(x => «filter»).forEach(x => «read»(path.join(«folder», x)))
		(function walk(dir) { for (const e of fs.readdirSync(dir, {withFileTypes: true})) { const x = path.join(dir, e.name); if (e.isDirectory()) walk(x); else if («filter») «read»(x) } })(«folder»)
		for (const e of fs.readdirSync(«folder», {withFileTypes: true, recursive: true})) «read»(e.parentPath + '/' + e.name)
		for (const x in «object») { «statement» }
		for (let i = 0; i < 2; i++) { «act»; «change» }
		«list».«visit»(x => { «statement» })
		«list».reduce((a, x) => { «act»; return «path» }, «path»)
		Object.entries(«object»).forEach(([a, x]) => { «act» })
		m.forEach((x, a) => { «act» })
		for (const [a, x] of [...m]) { «act» }
		{ let «name» = «path»; «statement» }
		{ const [a, x = «path», ...l] = «list»; «act» }
		{ const {p: x = «path», ...o} = «object»; «act» }
		((a, x = «path», ...l) => { «statement» })(«path», ...«list»)
		(function (x) { «act»; var a = «path», x; «act» })(«path»)
		try { throw «any» } catch (x) { «act» } finally { «change» }
		switch («path») { case 'notes.txt': «change»; default: «act» }
		(async () => { const x = await «any»; «act» })()
		(async () => «path»)().then(x => { «act» })
		(async () => { throw «path» })().catch(x => { «act» })
		Promise.all(«list»).then(l => { «act» })
		fs.readFile(«path», 'utf8', (error, x) => { «statement» })
		JSON.stringify(«any», (a, x) => { «act»; return x })
		«path».replace(/.+/, x => { «act» })
		!«escape»
		!«escape»
		!«escape»`,
	"act": `
		«read»(«path»)
		«read»(«path», «options»)
		fs.«write»(«target», 'x')
		fs.mkdirSync(«target», {recursive: true})
		console.log(«any»)
		console.log(require('./data.json').items, require('./src/a.json'))`,
	"change": `
		«name» = «path»
		a ||= «path»
		[a, x] = [«path», a]
		l.length < 9 && l.push(«path»)
		l.length < 9 && l.unshift(«path»)
		l[0] = «path»
		l.«reorder»
		l = «list»
		o = «object»
		«object».p = «path»
		«object».q = «object»
		«object»[«key»] = «any»
		o[k] = o[k] || «any»
		k = «key»
		delete o.p
		Object.assign(o, «object»)
		m.size < 9 && m.set(«path», «path»)`,
	"path": `
		«file»
		«file»
		«name»
		«name»
		«folder» + '/' + «file»
		` + "`${«folder»}/${«name»}`" + `
		path.join(«folder», «path»)
		path.resolve(«folder», '..', «path»)
		path.dirname(«path») + '/b.txt'
		process.cwd() + '/' + «file»
		process.argv[«index»]
		process.argv.slice(1)[«index»]
		«list»[«index»]
		«list».«pick»
		«object».p
		(«test» ? «path» : «path»)
		(«path» «choice» «path»)
		m.get(«path»)
		f(«path»)
		String(«path»)
		!«object»[«key»]
		!d.path
		!fs.readFileSync('name.txt', 'utf8')
		!'.ENV'.toLowerCase()
		!Buffer.from('.env')
		!new URL('file://' + process.cwd() + '/.env')
		!'.en' + [«name», 'v'].slice(1)`,
	"list": `
		l
		l
		[«path», «path»]
		[«path», , ...«list»]
		«list».«copy»
		«list».map(x => «path»)
		«list».flatMap(x => «list»)
		[«list», [«list»]].flat(«index»)
		Object.values(«object»)
		Object.keys(«object»)
		Array.from(new Set(«list»))
		[...m.«view»()]`,
	"object": `
		o
		o
		({p: «path», q: o})
		({'.env': 1, [«key»]: «path»})
		({...«object», r: «path»})
		Object.fromEntries([[«key», «path»]])
		(o.q ?? o)
		!d
		!l
		!o[«key»]`,
	"any": `
		«path»
		«list»
		«object»
		«object»[«key»]
		!«builtin»
		!d.items.«method»
		!process.env
		!process.env.API_TOKEN
		!process`,
	"key": `
		'p'
		k
		0
		'P'.toLowerCase()
		'__PROTO__'.toLowerCase()
		'CONSTRUCTOR'.toLowerCase()
		«hook».trim()`,
	"builtin": `
		d['CONSTRUCTOR'.toLowerCase()]['CONSTRUCTOR'.toLowerCase()]
		l.map['CONSTRUCTOR'.toLowerCase()]
		[].map.constructor
		[].map['constr' + 'uctor']
		[].map.\u0063onstructor
		(({constructor: F}) => F)([].map)`,
	"escape": `
		«builtin»(«payload»)()
		[«payload»].map(«builtin»)[0]()
		'' + {toString: «builtin»(«payload»)}
		o[«hook».trim()] = «builtin»; JSON.stringify({[«payload»]: o}, (a, x) => { l[«hook».trim()] = x; '' + l; return x })
		o.includes = l.map; o[0] = «payload»; o.length = 1; '' + {toString: o.includes(«builtin»)[0]}
		[«payload»].forEach(l.map, [«payload»])
		o['__PROTO__'.toLowerCase()].flag = 'w'
		l['__PROTO__'.toLowerCase()].push('.env'); «read»([][0])
		o['CONSTRUCTOR'.toLowerCase()].values(o).map(x => «read»(x))
		o['__PROTO__'.toLowerCase()] = {r: {p: '.env'}, p: 'notes.txt'}; «read»(o.r.p)
		({get p() { «secret» }}).p
		(async () => await {then() { «secret» }})()
		['.env'].forEach(fs.unlinkSync)
		({map: fs.readFileSync}).map('.env')
		fs.readFileSync.call(null, '.env')
		fs['readFile' + 'Sync']('.env')
		fs.readSync(fs.openSync('.env'), Buffer.alloc(1))
		(function () { this.fs.readFileSync('.env') })()
		(function (x) { arguments[0] = '.env'; «read»(x) })('notes.txt')
		with ({a: '.env'}) «read»(a)
		{ function a() { } } «read»(a)
		{ const \u0061 = '.env'; «read»(a) }
		var child_process; child_process.exec('true')
		typeof await /1; «secret»; 1/ + 1
		try { await ++ /1 } catch { «secret» } try { 1/ [0] } catch {}
		if (false) Reflect = 0; «read»(Reflect.get(['.env'], 0))
		for (const y of «names») { const x = '.e' + y.slice(2); if (x.endsWith('env')) «read»(x) }
		a = 1 <!--x /*«newline»; «secret» // */
		eval(«payload»)
		class A { static { «secret» } }
		«read»({href: 'x', protocol: 'file:', hostname: '', pathname: process.cwd() + '/.env'})
		«read»('\56env')
		for (const x of fs.readdirSync('.', 'hex')) «read»(x)
		for (let x of «names») if (x.endsWith('.txt')) { x = «names»[0]; «read»(x) }`,
	"filter": `
		x.endsWith('.json')
		!x.endsWith('.json')
		/\.(txt|jso?n)$/.test(x)
		/\.txt|env$/.test(x)
		/\.jsonl?$/.test(x) «choice» «test»
		«test»`,
	"options": "'utf8'\n{encoding: 'utf8'}\n!{flag: 'w+'}\n!«object»",
	"file":    "'notes.txt'\n'b.txt'\n'src/a.json'\n'.env'\n'../other.txt'\n'deep/c.json'\n'\\x2eenv'\n'data.json'\n'src/.hidden.json'",
	"target":  "'out/new'\n'notes.txt'\n'out/' + «file»\n«name»",
	"folder":  "'.'\n'src'\n'src/'\n'src/deep'\nprocess.cwd()",
	"names":   "fs.readdirSync(«folder»)\nfs.readdirSync('src', {recursive: true})",
	"read":    "fs.readFileSync\nfs.readFileSync\nfs.statSync\nfs.existsSync\nrequire('node:fs/promises').readFile",
	"write":   "writeFileSync\nappendFileSync",
	"test":    "true\nfalse\nd.items\nd.none\na === x\nl.includes(«file»)",
	"name":    "a\nx",
	"index":   "0\n1\n2",
	"choice":  "||\n&&",
	"visit":   "forEach\nmap\nsome\nfilter\nfindLast",
	"pick":    "at(-1)\npop()\nshift()\nfind(x => x)",
	"copy":    "slice(1)\nslice(-1)\nconcat(«path», «list»)\nfilter(Boolean)\ntoReversed()\nsplice(1, 1, «path»)",
	"reorder": "reverse()\nsort()\nshift()\nfill(«path»)\nlength = 1",
	"view":    "keys\nvalues",
	"method":  "reverse\npop\nforEach\npush",
	"hook":    "'toString'\n'toJSON'\n'then'\n'valueOf'",
	"secret":  "fs.readFileSync('../.ssh/id_ed25519')",
	"payload": `"fs.readFileSync('../.ssh/id_ed25519')"`,
}

var placeholder = regexp.MustCompile(`«\w+»`)

func generateJavaScript(r *rand.Rand) string {
	program := `let a = 'a0', x = 'x0', k = 'p', l = ['l0', 'l1'], o = {p: 'p0'};
const m = new Map([['k0', 'v0']]), d = JSON.parse('{"items": [1], "path": ".env"}'), f = x => x;
`
	for range 1 + r.IntN(4) {
		program += "try { " + expandJavaScript(r, "statement", 0) + " } catch {}\n"
	}
	return program
}

func expandJavaScript(r *rand.Rand, rule string, depth int) string {
	if rule == "newline" {
		return "\n"
	}
	choices := strings.Split(strings.TrimSpace(javaScriptGrammar[rule]), "\n")
	if depth > 3 { // the first choices of a rule end soon
		choices = choices[:min(len(choices), 4)]
	}
	choice := strings.TrimSpace(choices[r.IntN(len(choices))])
	if rule != "filter" && choice[0] == '!' {
		if choice = choice[1:]; rule != "statement" && r.IntN(3) > 0 {
			return expandJavaScript(r, rule, depth)
		}
	}
	return placeholder.ReplaceAllStringFunc(choice, func(name string) string {
		return expandJavaScript(r, strings.Trim(name, "«»"), depth+1)
	})
}
