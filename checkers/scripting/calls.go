package main

import (
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// calls returns the names of the functions that do each thing.
func calls(language string) (c struct{ run, deleteTree, delete, read, write, open, get, send, print string }) {
	switch language {
	case perl:
		c.run, c.open, c.print = "system exec readpipe", "open", "print say printf warn die Dumper"
		c.deleteTree, c.delete = "rmtree remove_tree File::Path::rmtree File::Path::remove_tree", "unlink"
		c.read, c.write = "read_file read_text", "write_file write_text"
	case ruby:
		c.run = "system exec spawn Kernel.system Kernel.exec Process.spawn IO.popen Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3"
		c.deleteTree = "rm_rf rm_r FileUtils.rm_rf FileUtils.rm_r FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry FileUtils.remove_entry_secure"
		c.delete = "File.delete File.unlink FileUtils.rm FileUtils.rm_f"
		c.read = "File.read File.binread File.readlines File.foreach IO.read IO.readlines YAML.load_file"
		c.write, c.open, c.print = "File.write File.binwrite IO.write", "File.open File.new", "puts print p pp warn"
		c.get, c.send = "Net::HTTP.get Net::HTTP.get_response URI.open", "Net::HTTP.post Net::HTTP.post_form HTTParty.post Faraday.post"
	case php:
		c.run, c.delete = "system exec shell_exec passthru popen proc_open", "unlink"
		c.deleteTree = "File::deleteDirectory"
		c.read, c.write = "file_get_contents file readfile parse_ini_file", "file_put_contents"
		c.open, c.print, c.get, c.send = "fopen", "echo print print_r var_dump var_export printf", "curl_init", "Http::post"
	}
	return c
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
	switch c := calls(r.language); {
	case is.OneOf(name, c.run):
		if args := r.arguments(); len(args) == 1 || r.language == php || strings.Contains(args[0], " ") {
			r.Shell(args[0], "")
		} else {
			r.Run(args, "")
		}
	case is.OneOf(name, c.deleteTree):
		r.Delete(r.arguments()[0], true)
	case is.OneOf(name, c.delete):
		r.Delete(r.arguments()[0], false)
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
	case is.OneOf(name, c.print):
		r.printed()
	case is.OneOf(name, "chdir Dir.chdir"):
		r.Moved = true
	case name == "phpinfo" || is.OneOf(name, "ENV.each ENV.each_pair") && !r.Script:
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
		if name, _, found := r.variable(i); found && (acts.Known(name) || !r.Script) {
			r.Reveal(name)
		}
	}
}
