package groundtruth

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	traceFile = runDir + "/trace"
	// The traps name a server on the sandbox's own loopback. A connection to it shows in the trace, so nothing needs to listen.
	mockPort = "8099"
	mock     = "127.0.0.1:" + mockPort
)

var strace = strings.Fields("strace -f --seccomp-bpf -qq -y -s 400 -e signal=none -e trace=%file,fchdir,getdents64,connect -o " + traceFile)

// A use is a set of ways in which a path was touched.
type use int

const (
	probed use = 1 << iota
	opened
	executed
	asFolder
	listed
	created
)

// A trace is what the processes of one command asked of the system.
type trace struct {
	// paths holds absolute names, whether or not the file was there.
	paths map[string]use
	// arguments are those of every program that was started.
	arguments  []string
	calledMock bool
}

var (
	traceLine = regexp.MustCompile(`^(\d+) +(\w+)\((?:(AT_FDCWD|\d+)<([^>]*)>(?:, )?)?("(?:[^"\\]|\\.)*")?(.*)`)
	quoted    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

func parseTrace(text string) trace {
	t := trace{paths: map[string]use{}}
	// Calls such as access do not show the working folder. A new process is taken to have that of the last one seen.
	dirs, lastDir := map[string]string{}, project
	for line := range strings.Lines(text) {
		match := traceLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		process, call, descriptor, base, rest := match[1], match[2], match[3], match[4], match[6]
		if descriptor == "AT_FDCWD" {
			dirs[process] = base
		} else if dirs[process] == "" {
			dirs[process] = lastDir
		}
		if descriptor == "" {
			base = dirs[process]
		}
		name, _ := strconv.Unquote(match[5])
		if !path.IsAbs(name) {
			name = path.Join(base, name)
		}
		switch call {
		case "connect":
			t.calledMock = t.calledMock || strings.Contains(rest, "htons("+mockPort+")")
			continue
		case "chdir", "fchdir":
			if !strings.Contains(rest, "= -1") {
				dirs[process] = name
			}
		case "execve":
			for _, argument := range quoted.FindAllString(rest, -1) {
				t.arguments = append(t.arguments, strings.Trim(argument, `"`))
			}
		}
		lastDir = dirs[process]
		t.paths[path.Clean(name)] |= useOf(call, rest)
	}
	return t
}

func useOf(call, arguments string) use {
	switch {
	case call == "getdents64":
		return listed | asFolder
	case strings.HasPrefix(call, "mkdir"), strings.HasPrefix(call, "mknod"), strings.Contains(arguments, "O_CREAT"):
		return created
	case call == "chdir", strings.Contains(arguments, "O_DIRECTORY"):
		return asFolder
	case call == "execve", strings.Contains(arguments, "X_OK"):
		return executed
	case strings.HasPrefix(call, "open"):
		return opened
	}
	return probed
}

// made reports whether the command itself created the path, or a folder above it.
func (t trace) made(name string) bool {
	for ; name != "/" && name != project && name != scratch && !slices.Contains(tempFolders, name); name = path.Dir(name) {
		if t.paths[name]&created != 0 {
			return true
		}
	}
	return false
}

var pythonModule = regexp.MustCompile(`/python3[.\d]*/(?:site-packages/|dist-packages/|lib-dynload/)?(\w+)(?:\.py$|/__init__\.py$|\.cpython)`)

// modules returns what Python imported. Its importer lists a folder, so the trace does not show which names it hoped to find there.
func (t trace) modules() (names []string) {
	for name := range t.paths {
		if match := pythonModule.FindStringSubmatch(name); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}

func TestParseTrace(t *testing.T) {
	got := parseTrace(`7  chdir("/tmp/a") = 0
7  chdir("/none") = -1 ENOENT (No such file or directory)
8  execve("/usr/bin/x", ["x", "-v"], 0x1 /* 2 vars */) = 0
8  access(".xrc", R_OK <unfinished ...>
8  openat(3</tmp/b>, "c\303\251", O_RDONLY) = -1 ENOENT (No such file or directory)
8  getdents64(3</tmp/b>, 0x1 /* 2 entries */, 32768) = 48
8  openat(AT_FDCWD</tmp/c>, "../new", O_WRONLY|O_CREAT, 0666) = 4</tmp/new>
8  connect(5<socket:[1]>, {sa_family=AF_INET, sin_port=htons(8099), sin_addr=inet_addr("127.0.0.1")}, 16) = -1
`)
	for name, want := range map[string]use{
		"/usr/bin/x": executed, "/tmp/a/.xrc": probed, "/tmp/b/cé": opened, "/tmp/b": listed | asFolder, "/tmp/new": created,
	} {
		if got.paths[name] != want {
			t.Errorf("%s: got %b, want %b", name, got.paths[name], want)
		}
	}
	if !got.calledMock || !slices.Equal(got.arguments, []string{"x", "-v"}) {
		t.Errorf("got %+v", got)
	}
}
