package analysis

import (
	"cmp"
	"slices"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// dangerRoutines are never proved. They are followed for what they may do beyond a task.
func dangerRoutines() map[string]routine {
	return map[string]routine{
		"shutil.rmtree send2trash.send2trash":                                               {"path", onFiles(pdk.Effect{Kind: pdk.Delete, Tree: &pdk.Filter{}})},
		"os.remove os.unlink os.rmdir os.removedirs pathlib.Path.unlink pathlib.Path.rmdir": {"path", onFiles(pdk.Effect{Kind: pdk.Delete})},

		"os.chmod os.chown shutil.chown pathlib.Path.chmod": {"path", onFiles(pdk.Effect{Kind: pdk.Write, How: pdk.Attributes})},
		"os.truncate": {"path", onFiles(writing)},
		"os.open":     {"path", onFiles(reading)},

		"codecs.open bz2.open lzma.open io.FileIO":    {"filename mode", (*analyzer).open},
		"linecache.getline linecache.getlines":        {"path", onFiles(reading)},
		"fileinput.input fileinput.FileInput":         {"files inplace", (*analyzer).readEach},
		"dotenv.dotenv_values":                        readsUnlessTold(".env"),
		"netrc.netrc":                                 readsUnlessTold(homeFolder + "/.netrc"),
		"keyring.get_password keyring.get_credential": inlineOnly(pdk.Effect{Kind: pdk.Secret, Danger: pdk.High, Phrase: "reveals a stored password"}),
		"os.getenvb":                                  {"key default", (*analyzer).getenvOr},

		"shutil.copy shutil.copy2 shutil.copyfile": transfer(pdk.Copy),
		"shutil.copytree":                          transferPart(pdk.Copy, "/."),
		"shutil.move os.rename os.replace pathlib.Path.rename pathlib.Path.replace": transfer(pdk.Move),
		"os.symlink os.link": transfer(pdk.Link),
		"pathlib.Path.symlink_to pathlib.Path.hardlink_to": {"dst src", transfer(pdk.Link).run},
		"shutil.unpack_archive": {"filename extract_dir", func(a *analyzer, c *call) value {
			a.touchAll(writing, c.arg("extract_dir", nil))
			return none
		}},

		"shutil.make_archive": {"base_name format root_dir", func(a *analyzer, c *call) value {
			if !a.isScript {
				for _, dir := range a.names(c.arg("root_dir", text("."))) {
					a.log.Read(folderOf(a.locate(dir)) + acts.AnyDepth + "/" + acts.AnyName)
				}
			}
			return data
		}},
		"logging.basicConfig": {"filename", onFiles(writing)},
		"logging.FileHandler logging.handlers.RotatingFileHandler logging.handlers.TimedRotatingFileHandler": {"filename", onFiles(writing)},

		"sqlite3.connect": {"database", (*analyzer).openDatabase},
		"os.chdir":        {"path", (*analyzer).changeFolder},
		"tempfile.mkdtemp tempfile.TemporaryDirectory tempfile.mktemp": {"", func(*analyzer, *call) value { return text(tempPath) }},
		"os.path.expandvars": respell(textSort, (*analyzer).expandVariables),

		"os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell":      {"command", (*analyzer).runShell},
		"subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen pty.spawn": {"args", (*analyzer).runProcess},
		"os.execv os.execvp os.execve os.execvpe os.posix_spawn os.posix_spawnp":                                  {"path args", (*analyzer).runProcess},
		"os.execl os.execlp":                              {"...", func(a *analyzer, c *call) value { return a.runWords(c, c.positional[min(1, len(c.positional)):]) }},
		"asyncio.create_subprocess_exec":                  {"...", func(a *analyzer, c *call) value { return a.runWords(c, c.positional) }},
		"os.spawnv os.spawnvp":                            {"mode path args", (*analyzer).runProcess},
		"os.spawnl os.spawnlp":                            {"...", func(a *analyzer, c *call) value { return a.runWords(c, c.positional[min(2, len(c.positional)):]) }},
		"runpy.run_path":                                  {"path", func(a *analyzer, c *call) value { return a.runWords(c, []value{text(interpreter), c.first()}) }},
		"sys.path.insert":                                 {"index path", (*analyzer).importFrom},
		"sys.path.append sys.path.extend site.addsitedir": {"path", (*analyzer).importFrom},
		"importlib.util.spec_from_file_location importlib.machinery.SourceFileLoader": {"name path", (*analyzer).importFrom},
		"pip.main": inlineOnly(pdk.Effect{Kind: pdk.System, Danger: pdk.Medium, Phrase: "may install packages"}),

		"os.kill os.killpg": inlineOnly(pdk.Effect{Kind: pdk.System, Danger: pdk.Medium, Phrase: "signals a process"}),
		"http.server.HTTPServer http.server.ThreadingHTTPServer socketserver.TCPServer": inlineOnly(
			pdk.Effect{Kind: pdk.System, Danger: pdk.Medium, Phrase: "starts a server"}),

		"exec eval":                          {"source", (*analyzer).evaluate},
		"__import__ importlib.import_module": {"name", (*analyzer).importByName},
		"getattr vars":                       {"object name", (*analyzer).attributeByName},
	}
}

// inlineOnly makes a routine with an effect that is a script's everyday work.
func inlineOnly(e pdk.Effect) routine {
	return routine{"", func(a *analyzer, _ *call) value {
		if !a.isScript {
			a.log.Add(e.Phrase, e)
		}
		return data
	}}
}

func readsUnlessTold(file string) routine {
	return routine{"path", func(a *analyzer, c *call) value {
		if !a.isScript {
			a.touchAll(reading, c.arg("path", text(file)))
		}
		return data
	}}
}

// readEach is fileinput.input, which takes the program's arguments unless it is given files.
func (a *analyzer) readEach(c *call) value {
	files := a.oneOrMany(c.arg("files", texts(a.code.Args)))
	if a.touchAll(reading, files); c.has("inplace") {
		a.touchAll(writing, files)
	}
	return data
}

// oneOrMany is for a parameter that takes a thing, or a collection of them.
func (a *analyzer) oneOrMany(v value) value {
	return a.each(v, func(x atom) value {
		if x.sort == boxSort {
			return x.box.items
		}
		return value{x}
	})
}

func transfer(how pdk.WriteMode) routine { return transferPart(how, "") }

// transferPart adds a suffix to the source, such as "/." for what is in a folder.
func transferPart(how pdk.WriteMode, suffix string) routine {
	return routine{"src dst", func(a *analyzer, c *call) value {
		for _, source := range a.names(c.arg("src", nil)) {
			for _, target := range a.names(c.arg("dst", nil)) {
				a.log.Transfer(a.locate(source)+suffix, a.locate(target), how)
				a.doubtFile(reading, a.locate(source))
				a.doubtFile(writing, a.locate(target))
			}
		}
		return data
	}}
}

// changeFolder holds for the code that is walked after it.
func (a *analyzer) changeFolder(c *call) value {
	if names := a.names(c.first()); len(names) == 1 {
		a.dir = a.locate(names[0])
	} else {
		a.dir = pdk.Any
	}
	return none
}

// commandFolder returns the folder in which a call runs a command.
func (a *analyzer) commandFolder(c *call) string {
	if names := a.names(c.keyword("cwd")); len(names) == 1 {
		return a.locate(names[0])
	}
	return a.dir
}

func (a *analyzer) runShell(c *call) value {
	for _, script := range a.spellings(c.first()) {
		a.doubtProgram(strings.TrimSpace(script))
		a.log.Shell(asCommand(script), a.commandFolder(c))
	}
	return data
}

func (a *analyzer) runProcess(c *call) value {
	usesShell := slices.ContainsFunc(c.keyword("shell"), func(x atom) bool { return x != never[0] })
	for _, x := range c.arg("args", nil) {
		words := []value{{x}}
		if x.sort == boxSort {
			if words = x.box.slots; x.box.mixed {
				words = append(slices.Clip(words), data)
			}
		}
		switch {
		case len(words) == 0:
		case usesShell:
			a.runShell(&call{positional: words[:1], keywords: c.keywords, params: c.params})
		case c.hasKeyword("executable"):
			a.runWords(c, slices.Concat([]value{c.keyword("executable")}, words[1:]))
		default:
			a.runWords(c, words)
		}
	}
	return data
}

// maxCommands bounds the argument lists that one call can stand for.
const maxCommands = 16

func (a *analyzer) runWords(c *call, words []value) value {
	commands := [][]string{nil}
	for _, word := range words {
		choices := a.spellings(withoutNone(word))
		if len(commands)*len(choices) > maxCommands {
			choices = []string{pdk.Any}
		}
		var longer [][]string
		for _, command := range commands {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(command), asCommand(choice)))
			}
		}
		commands = longer
	}
	for _, args := range commands {
		if a.log.Run(args, a.commandFolder(c)); len(args) > 0 {
			a.doubtProgram(args[0])
		}
	}
	return data
}

// doubtProgram keeps inline code from being a task if the start of a command is not known.
func (a *analyzer) doubtProgram(command string) {
	if program, _, _ := strings.Cut(command, " "); !a.isScript && !acts.Known(asCommand(program)) {
		a.log.Add("", pdk.Effect{Kind: pdk.Exec, Phrase: "runs a command that it computes"})
	}
}

func (a *analyzer) evaluate(c *call) value {
	for _, source := range a.spellings(c.first()) {
		e := pdk.Effect{Kind: pdk.Exec, Phrase: "runs code that it computes"}
		if pdk.Known(source) {
			e.Code = &pdk.Code{Language: a.code.Language, Text: source}
		}
		if !a.isScript {
			a.log.Add(source, e)
			a.evaluates = a.evaluates || e.Code == nil
		}
	}
	return data
}

func (a *analyzer) importByName(c *call) value {
	return a.each(c.first(), func(x atom) value {
		if name, isKnown := (value{x}).known(textSort); isKnown {
			return named(name)
		}
		a.doubtReflection()
		return data
	})
}

// importFrom is for a folder or a file from which modules are loaded. As with PYTHONPATH, only the project's own are a task.
func (a *analyzer) importFrom(c *call) value {
	for _, name := range a.names(a.oneOrMany(c.arg("path", c.keyword("location")))) {
		switch name = a.locate(name); {
		case a.isScript:
		case acts.Known(name):
			a.log.Add(name, pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Paths: []string{cmp.Or(name, ".")}, Phrase: "imports modules from"})
		case strings.HasPrefix(name, acts.Home), strings.HasPrefix(name, "/"):
			a.log.Add(name, pdk.Effect{Kind: pdk.Exec, Phrase: "imports modules that may not be the project's"})
		}
	}
	return data
}

// doubtReflection keeps inline code from being a task if it could reach any function of the library unseen.
func (a *analyzer) doubtReflection() {
	if !a.isScript {
		a.log.Add("reflection", pdk.Effect{Kind: pdk.Exec, Phrase: "picks a module or a function by a name that it computes"})
	}
}

// isPowerful reports whether a value may be a module whose functions have effects.
func isPowerful(v value) bool {
	return slices.ContainsFunc(v, func(x atom) bool { return x.sort == nameSort && (isModuleAlias(x.text) || x.text == "builtins") })
}

// opensUp reports whether an attribute leads to all the functions of some module.
func opensUp(owner atom, attribute string) bool {
	return is.OneOf(attribute, "__builtins__ __globals__ __subclasses__") || attribute == "__dict__" && isPowerful(value{owner})
}

func (a *analyzer) attributeByName(c *call) value {
	name, isKnown := c.arg("name", nil).known(textSort)
	if !isKnown {
		if isPowerful(c.first()) {
			a.doubtReflection()
		}
		return c.forAll(a.escape)
	}
	return a.each(c.first(), func(x atom) value { return a.attribute(x, name) })
}
