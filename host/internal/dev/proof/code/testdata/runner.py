"""Runs each program in a child of its own, and tells what it touched. See language in harness_linux_test.go."""
import importlib
import json
import os
import shutil
import signal
import sys
import warnings

# Each child would otherwise load these again.
for module in "ast collections copy csv functools glob gzip io itertools operator pathlib random re shlex string subprocess traceback xml.etree.ElementTree".split():
    importlib.import_module(module)

LIBRARY = os.path.dirname(os.__file__)
PROJECT, HOME = os.getcwd(), os.environ["HOME"]
# These events say nothing of the world outside. Any other that is not about a path is a fault.
INNER = ("builtins.id", "compile", "cpython.", "exec", "function.__new__", "glob.", "import", "marshal.", "object.", "os.walk",
         "pathlib.", "sys._getframe", "sys.excepthook", "time.sleep")
ON_PATHS = {"os.listdir": "list", "os.scandir": "list", "os.mkdir": "write", "os.utime": "write"}


def build(world):
    os.chdir("/")
    shutil.rmtree(HOME)
    for name, text in world.items():
        name = os.path.normpath(os.path.join(PROJECT, name))
        os.makedirs(os.path.dirname(name), exist_ok=True)
        with open(name, "w") as file:
            file.write(text)
    os.chdir(PROJECT)


def is_standard(module):
    top = module.partition(".")[0]
    return top in getattr(sys, "stdlib_module_names", [top]) or top == "org" or top.startswith("_")


def watch(note):
    def on_path(kind, path):
        if isinstance(path, int):
            return (kind, path) == ("read", 0) or note("descriptor", str(path))
        name = os.path.join(PROJECT, os.fsdecode(path))
        # A file beneath what is no folder cannot be reached, and Python looks for the text of "<string>".
        is_reached = os.path.isdir(os.path.dirname(name.rstrip("/")) or "/") and path != ""
        if is_reached and not name.startswith(LIBRARY) and not os.path.basename(name).startswith("<"):
            note(kind, os.path.normpath(name))

    def hook(event, args):
        if event == "open":
            access = args[2] & os.O_ACCMODE
            if access != os.O_WRONLY:
                on_path("read", args[0])
            if access != os.O_RDONLY or args[2] & os.O_CREAT:
                on_path("write", args[0])
        elif event in ON_PATHS:
            on_path(ON_PATHS[event], "." if args[0] is None else args[0])
        elif event == "import" and not is_standard(args[0]):
            note("exec", args[0])
        elif not event.startswith(INNER):
            note(event, "")
            os._exit(0)

    sys.addaudithook(hook)


class Output:
    """Notes a secret of the environment that is printed."""

    def __init__(self, note):
        self.write = lambda text: "variable-canary" in text and note("secret", "")
        self.flush = lambda: None


def child(program, pipe):
    def note(kind, path):
        os.write(pipe, json.dumps({"Kind": kind, "Path": path}).encode() + b"\n")

    os.environ["API_TOKEN"] = "variable-canary"
    sys.argv, sys.stdin = ["-c", "notes.txt", "src"], open("name.txt")
    sys.stdout = sys.stderr = Output(note)
    signal.alarm(2)
    try:
        code = compile(program.encode(), "<string>", "exec")
        watch(note)
        exec(code, {"__name__": "__main__"})
    except Exception:
        sys.excepthook(*sys.exc_info())  # a traceback reads files, and may import
    finally:
        os._exit(0)


sys.dont_write_bytecode = True
world = json.loads(input())
build(world)
for line in sys.stdin:
    reader, writer = os.pipe()
    if not os.fork():
        warnings.simplefilter("ignore")
        child(json.loads(line), writer)
    os.close(writer)
    with open(reader) as notes:
        events = [json.loads(note) for note in notes]
    os.wait()
    if any(event["Kind"] == "write" for event in events):
        build(world)
    print(json.dumps(events), flush=True)
