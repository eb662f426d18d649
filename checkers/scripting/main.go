// The scripting checker finds the common dangerous calls in Perl, Ruby and PHP. It reads tokens and follows no control flow,
// so it proves nothing: its findings only add to those of the interpreter.
package main

import (
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

const (
	perl = "perl"
	ruby = "ruby"
	php  = "php"
)

func init() {
	for _, language := range []string{perl, ruby, php} {
		pdk.HandleLanguage(language, check)
	}
}

func main() {}

// The limits of one program, and of the tokens that one call's arguments are looked for in.
const (
	maxSource    = 256 << 10
	maxActs      = 256
	maxArguments = 64
	maxText      = 1 << 12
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

type reader struct {
	acts.Log
	language string
	tokens   []token
	// at is the token that is being looked at.
	at int
	// variables holds the last text that was assigned to each.
	variables map[string]string
}

func check(c *pdk.Call) {
	code := c.Request.Code
	r := reader{language: code.Language, variables: map[string]string{}}
	r.Script = code.File != ""
	r.Line = func() int { return 1 + strings.Count(code.Text[:r.tokens[r.at].offset], "\n") }
	r.tokens = tokenize(code.Language, code.Text[:min(len(code.Text), maxSource)])
	for ; r.at < len(r.tokens) && len(r.Effects) < maxActs; r.at++ {
		r.look()
	}
	for _, effect := range r.Effects {
		c.Add(effect)
	}
	if !r.Script && (len(code.Text) > maxSource || r.at < len(r.tokens)) {
		c.Add(acts.OverLimit)
	}
}

// text returns the text of a word or a mark, or "".
func (r *reader) text(i int) string {
	if i < 0 || i >= len(r.tokens) || r.tokens[i].kind > word {
		return ""
	}
	return r.tokens[i].text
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

func (r *reader) endsStatement(i int) bool {
	return r.text(i) == ";" || r.language == ruby && r.text(i) == "\n"
}

// variable reads a use of the environment. For all of it the name is [pdk.Any].
func (r *reader) variable(i int) (name string, next int, found bool) {
	switch text := r.text(i); {
	case is.OneOf(text, "ENV.to_h ENV.to_hash ENV.to_a ENV.inspect ENV.map ENV.values") || text == "%ENV" && r.text(i-1) != "keys":
		return pdk.Any, i + 1, true
	case !is.OneOf(text, "$ENV ENV ENV.fetch $_ENV $_SERVER getenv"):
		return "", i, false
	case i+2 < len(r.tokens) && is.OneOf(r.text(i+1), "{ [ (") && r.text(i+2) != ")":
		if key := r.tokens[i+2]; key.kind == quoted || r.language == perl && isLetter(key.text[0]) {
			return key.text, i + 4, true
		}
	}
	return pdk.Any, i + 1, true
}

// arguments returns at least one text for the call at the current token.
func (r *reader) arguments() (args []string) {
	i := r.at + 1
	if r.text(i) == "(" {
		i++
	}
	for {
		arg, next := r.expression(i)
		if args = append(args, arg); r.text(next) != "," || next > r.at+maxArguments {
			return args
		}
		i = next + 1
	}
}

// expression joins the strings and variables from a token up to the end of an argument. Anything else is a hole.
func (r *reader) expression(i int) (text string, next int) {
	depth, joins := 0, false
	for end := min(len(r.tokens), i+maxArguments); i < end && !r.endsStatement(i); i++ {
		part := ""
		name, after, isVariable := r.variable(i)
		switch t := r.tokens[i]; {
		case t.kind == quoted:
			part = t.text
		case is.OneOf(r.text(i), "( [ {"):
			depth++
		case depth > 0 && is.OneOf(r.text(i), ") ] }"):
			depth--
		case depth == 0 && is.OneOf(r.text(i), ", ) ] } or and if unless for foreach do | &"):
			end = i
			i--
		case isVariable && name == "HOME":
			part, i = acts.Home, after-1
		case r.text(i) == "Dir.home":
			part = acts.Home
		case r.text(i) == "," && joins:
			part = "/"
		case is.OneOf(r.text(i), "File.expand_path File.join glob Dir.glob URI URI.parse"):
			joins = t.text == "File.join"
			if t.text == "File.expand_path" && i+2 < end && strings.HasPrefix(r.tokens[i+2].text, "~") {
				r.tokens[i+2].text = acts.Home + r.tokens[i+2].text[1:]
			}
		case r.variables[r.text(i)] != "":
			part = r.variables[t.text]
		case !is.OneOf(r.text(i), ". + \n") && !strings.HasSuffix(text, pdk.Any):
			part = pdk.Any
		}
		text += part
	}
	if text == "" || len(text) > maxText {
		return pdk.Any, i
	}
	return text, i
}
