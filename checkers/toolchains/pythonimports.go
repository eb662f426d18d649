package toolchains

import (
	"slices"
	"strings"
	"sync"

	"cchost/pdk"
)

// standardModules is sys.stdlib_module_names, from Python 3.8 to 3.15, with the optional modules that those try to import,
// and those that Ubuntu's handler of crashes does.
const standardModules = `
abc aifc annotationlib apport apt apt_pkg argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii binhex bisect builtins bz2
calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent configparser
contextlib contextvars copy copyreg cprofile crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils
doctest dummy_threading email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch formatter fractions
ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr imp
importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma macpath mailbox mailcap marshal math
mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse
org os ossaudiodev parser pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint problem_report profile
profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter
runpy sched secrets select selectors shelve shlex shutil signal site sitecustomize smtpd smtplib sndhdr socket socketserver spwd
sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symbol symtable sys
sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace
traceback tracemalloc tty turtle types typing unicodedata unittest urllib usercustomize uu uuid venv warnings wave weakref
webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`

// standardNames lists those for a glob, with the private ones such as _json.
var standardNames = sync.OnceValue(func() string {
	names := append(strings.Fields(standardModules), "__future__")
	for letter := 'a'; letter <= 'z'; letter++ {
		names = append(names, "_"+string(letter)+"*")
	}
	return strings.Join(names, ",")
})

// importsFromFolder records that -m, -c and code on standard input look in the working folder before the library: for the
// given modules, and for each module of the standard library, which others and even a traceback import in turn.
func importsFromFolder(c *pdk.Call, modules ...string) {
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"."}, Quiet: true, Phrase: "imports modules from"})
	names := "{" + strings.Join(slices.Concat(modules, []string{standardNames()}), ",") + "}"
	const endings = "{.py,.pyc,.so,.*.so}"
	// Up to 3.11, copy tries to import org.python.core, which needs no __init__. A traceback can quote from a file named <string>.
	for _, glob := range []string{names + endings, names + "/__init__" + endings, "org/python*", "<*>"} {
		c.Add(pdk.Effect{
			Kind: pdk.Task, ID: c.ID("shadowed"), Danger: pdk.Low, When: &pdk.Condition{Test: pdk.Matched, Arg: glob},
			Phrase: "imports a file of the working folder in the place of a module of its own",
		})
	}
}
