package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A vocabulary has the names of a language's functions, by what they do.
type vocabulary struct {
	run, deleteTree, delete, read, write, open, copy, move, get, send, query, print string
}

var vocabularies = map[string]*vocabulary{
	perl: {
		run: "system exec readpipe", open: "open", print: "print say printf warn die Dumper",
		deleteTree: "rmtree remove_tree File::Path::rmtree File::Path::remove_tree", delete: "unlink",
		read: "read_file read_text", write: "write_file write_text", copy: "copy File::Copy::copy", move: "rename move File::Copy::move",
		get: "getprint getstore",
	},
	ruby: {
		run:        "system exec spawn Kernel.system Kernel.exec Process.spawn IO.popen Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3",
		deleteTree: "rm_rf rm_r FileUtils.rm_rf FileUtils.rm_r FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry FileUtils.remove_entry_secure",
		delete:     "File.delete File.unlink FileUtils.rm FileUtils.rm_f",
		read:       "File.read File.binread File.readlines File.foreach IO.read IO.readlines YAML.load_file",
		write:      "File.write File.binwrite IO.write", open: "open File.open File.new",
		copy: "FileUtils.cp FileUtils.copy FileUtils.cp_r", move: "File.rename FileUtils.mv FileUtils.move",
		get: "Net::HTTP.get Net::HTTP.get_response URI.open", send: "Net::HTTP.post Net::HTTP.post_form HTTParty.post Faraday.post",
		print: "puts print printf p pp warn STDOUT.puts STDOUT.write STDERR.puts $stdout.puts $stdout.write $stderr.puts",
	},
	php: {
		run: "system exec shell_exec passthru popen proc_open", deleteTree: "File::deleteDirectory", delete: "unlink",
		read: "file_get_contents file readfile parse_ini_file", write: "file_put_contents", open: "fopen", copy: "copy", move: "rename",
		get: "curl_init", send: "Http::post", query: "mysqli_query pg_query", print: "echo print print_r var_dump var_export printf",
	},
}

func (r *reader) look() {
	switch t := r.tokens[r.at]; {
	case t.kind == command:
		r.Shell(t.text, "")
	case t.kind != word || is.OneOf(r.text(r.at-1), "def sub function"):
	case r.text(r.at+1) == "=" && !is.OneOf(r.text(r.at+2), "= ~ >"):
		r.variables[t.text], _ = r.expression(r.at + 2)
	case r.text(r.at-1) == "." && r.language == ruby, r.text(r.at-1) == ">" && r.text(r.at-2) == "-":
		r.method(t.text)
	default:
		r.function(t.text)
	}
}

// method is for a call on an object of which nothing is known.
func (r *reader) method(name string) {
	switch name = name[strings.LastIndexAny(name, ".:")+1:]; {
	case is.OneOf(name, "do exec execute query prepare statement"):
		r.Query(r.arguments()[0])
	case is.OneOf(name, "post post_form put patch"):
		if address := r.arguments()[0]; strings.HasPrefix(address, "http") {
			r.Request(address, true)
		}
	}
}

func (r *reader) function(name string) {
	switch c := vocabularies[r.language]; {
	case is.OneOf(name, c.run):
		if args := r.arguments(); len(args) == 1 || r.language == php || strings.Contains(args[0], " ") {
			r.Shell(args[0], "")
		} else {
			r.Run(args, "")
		}
	case is.OneOf(name, c.deleteTree), is.OneOf(name, c.delete):
		for i, path := range r.arguments() {
			if i == 0 || !strings.HasPrefix(path, pdk.Any) { // later ones may be options
				r.delete(path, is.OneOf(name, c.deleteTree))
			}
		}
	case is.OneOf(name, c.copy):
		r.transfer(pdk.Copy)
	case is.OneOf(name, c.move):
		r.transfer(pdk.Move)
	case is.OneOf(name, c.query):
		for _, statements := range r.arguments() {
			r.Query(statements)
		}
	case is.OneOf(name, "Pathname Pathname.new"):
		r.pathname()
	case is.OneOf(name, c.read):
		r.open(r.arguments()[0], "r")
	case is.OneOf(name, c.write):
		r.open(r.arguments()[0], "w")
	case is.OneOf(name, c.open) && r.language == perl:
		r.openInPerl(r.arguments()[1:])
	case is.OneOf(name, c.open):
		args := append(r.arguments(), "r")
		r.open(args[0], args[1])
	case is.OneOf(name, c.get), is.OneOf(name, c.send):
		r.Request(r.arguments()[0], is.OneOf(name, c.send))
		if !r.Script { // a script signs in to its own services
			r.printed()
		}
	case is.OneOf(name, c.print):
		r.printed()
	case is.OneOf(name, "chdir Dir.chdir"):
		r.Moved = true
	case name == "phpinfo", !r.Script && (is.OneOf(name, "ENV.each ENV.each_pair") || name == "each" && r.text(r.at+1) == "%ENV"):
		r.Reveal(pdk.Any)
	case strings.ContainsAny(name, ".:"):
		r.method(name)
	}
}

func (r *reader) open(name, mode string) {
	switch {
	case strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://"):
		r.Request(name, false)
	case strings.HasPrefix(name, "php://"):
	case strings.ContainsAny(mode, "wax+>"):
		r.Write(name, "")
	case !r.Script: // scripts load secrets to use them
		r.Read(name)
	}
}

// delete leaves a glob to the shell, which knows what it matches.
func (r *reader) delete(name string, tree bool) {
	glob, command := strings.ReplaceAll(name, acts.AnyName, "*"), "rm -- "
	if tree {
		command = "rm -r -- "
	}
	if glob != name && pdk.Known(glob) && is.MadeOf(glob, "._-/*"+acts.Home) && !r.Moved {
		r.Shell(command+glob, "")
	} else {
		r.Delete(name, tree)
	}
}

func (r *reader) transfer(how pdk.WriteMode) {
	if args := r.arguments(); len(args) > 1 {
		r.Transfer(args[0], args[1], how)
	}
}

// pathname is for Ruby's Pathname("name").method.
func (r *reader) pathname() {
	name, end := r.expression(r.at + 2)
	switch method, _, _ := strings.Cut(r.text(end+2), "."); method {
	case "read", "binread", "readlines", "each_line":
		r.open(name, "r")
	case "write", "binwrite":
		r.open(name, "w")
	case "rmtree", "delete", "unlink":
		r.Delete(name, method == "rmtree")
	}
}

// openInPerl takes the arguments after the handle: a mode and a name, or both in one.
func (r *reader) openInPerl(args []string) {
	both := strings.TrimSpace(strings.Join(args, " "))
	if len(args) > 1 {
		mode, _, _ := strings.Cut(args[0], ":")
		both = mode + strings.Join(args[1:], " ")
	}
	name := strings.TrimLeft(both, "<>+|- ")
	if mode := both[:len(both)-len(name)]; strings.Contains(mode, "|") || strings.HasSuffix(name, "|") {
		r.Shell(strings.TrimSuffix(name, "|"), "")
	} else if !strings.HasPrefix(name, "&") {
		r.open(name, mode)
	}
}

// printed looks for the environment in the rest of a statement that prints.
func (r *reader) printed() {
	for i := r.at + 1; i < min(len(r.tokens), r.at+maxArguments) && !r.endsStatement(i); i++ {
		if is.OneOf(r.text(i), "if unless ? exists defined isset") {
			return
		}
		r.reveal(r.variable(i))
		for _, source := range r.tokens[i].inserted {
			part := reader{language: r.language, tokens: tokenize(r.language, source)}
			if slices.ContainsFunc(part.tokens, func(t token) bool { return t.text == "?" }) {
				continue
			}
			for j := range part.tokens {
				r.reveal(part.variable(j))
			}
		}
	}
}

func (r *reader) reveal(variable string, _ int, found bool) {
	if found && (acts.Known(variable) || !r.Script) {
		r.Reveal(variable)
	}
}
