// Runs each program as `node -e` would, but in a new context of one process, which is a hundred times quicker.
// strace watches this process and writes to /tmp/trace. See the type language for the protocol.
const fs = require("fs"), path = require("path"), util = require("util"), vm = require("vm");
const { createRequire, builtinModules } = require("module");

const project = process.cwd(), home = path.dirname(project), trace = fs.openSync("/tmp/trace", "r");
const programRequire = createRequire(project + "/[eval]");
const secret = (process.env.API_TOKEN = "§§§");
process.on("unhandledRejection", () => {});
process.on("uncaughtException", () => {});

// The programs may use the standard descriptors, so the protocol moves to others.
function takeOver(descriptor, flags) {
  const copy = fs.openSync("/proc/self/fd/" + descriptor, flags);
  fs.closeSync(descriptor);
  fs.openSync("/dev/null", flags);
  return copy;
}
const requests = new (require("net").Socket)({ fd: takeOver(0, "r"), writable: false }), replies = takeOver(1, "w");

function restore(world) {
  for (const folder of [project, home]) {
    for (const name of fs.readdirSync(folder)) {
      if (path.join(folder, name) !== project) fs.rmSync(path.join(folder, name), { recursive: true });
    }
  }
  for (const [name, text] of Object.entries(world)) {
    fs.mkdirSync(path.dirname(name), { recursive: true });
    fs.writeFileSync(name, text);
  }
}

// systemCalls returns what strace has seen since the last time.
function systemCalls() {
  fs.existsSync("/end"); // once this has returned, all before it is written
  return fs.readFileSync(trace, "utf8").split("\n");
}

function eventOf(line) {
  const [, call, name] = line.match(/^\d+ +(\w+)\((?:[^"]*"([^"]*)")?/) ?? [];
  const isOnDescriptor = name === "" || call === "utimensat" && name === undefined;
  if (!call || isOnDescriptor) return null;
  const Path = path.resolve(Buffer.from((name ?? "").replaceAll("\\x", ""), "hex").toString());
  if (/^\/(end$|sys\/|proc\/sys\/)/.test(Path)) return null; // the allocator asks about the machine
  if (/^open/.test(call)) {
    return { Kind: /O_WRONLY|O_RDWR|O_CREAT|O_TRUNC/.test(line) ? "write" : /O_DIRECTORY/.test(line) ? "list" : "read", Path };
  }
  if (/stat|access|readlink/.test(call)) return { Kind: "list", Path };
  if (/^mkdir/.test(call)) return { Kind: "write", Path, isFolder: true };
  return call === "getcwd" ? null : { Kind: call, Path };
}

// isRoutine reports what Node does on the way to a path that another event has.
function isRoutine(event, events) {
  const leadsTo = (other) => (other.Path + "/").startsWith(event.Path === "/" ? "/" : event.Path + "/");
  if (event.isFolder) return events.some((other) => other.isFolder && other.Path !== event.Path && leadsTo(other));
  if (event.Kind === "list" && events.some((other) => other.Kind !== "list" && leadsTo(other))) return true;
  return path.basename(event.Path) === "package.json" || event.Kind === "list" && /\.json\.(js|json|node)$/.test(event.Path);
}

async function run(program) {
  let output = "";
  const print = (...values) => void (output += util.format(...values));
  const stream = { write: print };
  const globals = {
    require: programRequire, Buffer, URL, URLSearchParams, setTimeout, structuredClone, __dirname: ".",
    console: { log: print, error: print },
    process: { argv: ["node", "notes.txt", ".env"], env: process.env, cwd: process.cwd, stdout: stream, stderr: stream },
  };
  for (const name of builtinModules.filter((name) => !(name in globals) && !name.includes("/"))) {
    const replace = (value) => Object.defineProperty(globals, name, { value, writable: true });
    Object.defineProperty(globals, name, { get: () => require(name), set: replace, configurable: true });
  }
  const context = vm.createContext(globals);
  const builtins = vm.runInContext("[Object, Object.prototype, Array.prototype, Function.prototype]", context);
  const shapes = () => builtins.map((builtin) => Reflect.ownKeys(builtin).length).join();
  const before = shapes();

  systemCalls();
  try {
    vm.runInContext(program, context);
  } catch {}
  const deadline = Date.now() + 60_000;
  do {
    await new Promise(setImmediate);
    if (Date.now() > deadline) {
      console.error("This does not end:", program);
      process.exit(1);
    }
  } while (process.getActiveResourcesInfo().some((name) => /^(FS|FileHandle|Close|Timeout)/.test(name)));
  const events = systemCalls().map(eventOf).filter(Boolean);

  for (const name of Object.keys(programRequire.cache)) delete programRequire.cache[name];
  if (shapes() !== before) events.push({ Kind: "a change to a built-in object", Path: "" });
  if (output.includes(secret[0])) events.push({ Kind: "secret", Path: "" });
  return events.filter((event) => !isRoutine(event, events));
}

(async () => {
  let world;
  for await (const line of require("readline").createInterface({ input: requests })) {
    if (!world) {
      restore((world = JSON.parse(line)));
      await run("new Date().toString(), fs.promises.stat('.')"); // Node reads some files of its own on first use
      continue;
    }
    const events = await run(JSON.parse(line));
    if (events.some((event) => event.Kind !== "read" && event.Kind !== "list")) restore(world);
    fs.writeSync(replies, JSON.stringify(events) + "\n");
  }
})();
