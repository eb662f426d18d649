package pdk

import (
	"slices"
	"strings"
)

// Roles that are not in roleEffects, because they name no file or address.
const (
	roleText       Role = "text"       // mere data
	roleCredential Role = "credential" // a password or a token
	roleDir        Role = "dir"        // the folder to change to
	roleCommand    Role = "command"    // a program and its arguments
	roleShell      Role = "shell"      // text for sh
)

var roleEffects = map[Role]Effect{
	"list":        {Kind: List},
	"read":        {Kind: Read},
	"data":        {Kind: Read, AsData: true},
	"read-tree":   {Kind: Read, Tree: &Filter{}},
	"write":       {Kind: Write},
	"overwrite":   {Kind: Write, Truncates: true},
	"write-tree":  {Kind: Write, Tree: &Filter{}},
	"create":      {Kind: Write, How: Create},
	"attributes":  {Kind: Write, How: Attributes},
	"delete":      {Kind: Delete},
	"delete-tree": {Kind: Delete, Tree: &Filter{}},
	"exec":        {Kind: Exec},
	"code":        {Kind: Exec},
	"url":         {Kind: Fetch},
	"send":        {Kind: Send},
}

// Valid reports whether the engine knows the role.
func (r Role) Valid() bool {
	_, ok := roleEffects[r]
	return ok || r == roleText || r == roleCredential || r == roleDir || r == roleCommand || r == roleShell
}

// use records that the program uses the values in the given role.
func (c *Call) use(role Role, values ...string) {
	switch role {
	case roleText, "":
		return
	case roleCredential:
		c.Credentials = append(c.Credentials, values...)
		return
	case roleDir:
		for _, dir := range values {
			c.Dir = Join(c.Dir, dir)
		}
		return
	case roleCommand:
		c.Add(Effect{Kind: Run, Command: &Command{Args: values}})
		return
	case roleShell:
		for _, script := range values {
			c.Add(Effect{Kind: Run, Command: &Command{Shell: "sh", Script: script}})
		}
		return
	}
	effect := roleEffects[role]
	switch {
	case role == "code" || role == "url" || role == "send":
		effect.Data = values
	case effect.Kind == Read:
		// "-" is standard input.
		effect.Paths = slices.DeleteFunc(slices.Clone(values), func(s string) bool { return s == "-" })
	default:
		effect.Paths = values
	}
	if effect.Tree != nil {
		effect.Tree = &Filter{} // handlers may change it
	}
	c.Add(effect)
}

// useOperands gives each operand its role. Fixed positions are filled first,
// from the left; the repeating one gets the rest.
func (c *Call) useOperands(positions []Operand, implied string) {
	rest := c.Operands
	for i, position := range positions {
		count := min(1, len(rest))
		if position.Repeats {
			count = max(0, len(rest)-(len(positions)-i-1))
		}
		if count > 0 {
			c.use(position.Role, rest[:count:count]...)
		} else if implied != "" && (position.Repeats || len(positions) == 1) {
			c.use(position.Role, implied)
		}
		rest = rest[count:]
	}
	if len(rest) > 0 {
		c.NotUnderstood("the argument " + rest[0])
	}
}

// Join returns the path that a program in dir reaches by name. Unlike
// path.Join it keeps "..", which only the host can resolve.
func Join(dir, name string) string {
	switch {
	case name == "":
		return dir
	case dir == "" || name[0] == '/' || MayBeOption(name):
		return name
	}
	return dir + "/" + name
}

// Untilde is for a path in which the program, and not the shell, expands a leading
// "~". A checker is not told where the home folder is, so it becomes a hole.
func Untilde(path string) string {
	if !strings.HasPrefix(path, "~") {
		return path
	}
	_, rest, _ := strings.Cut(path, "/")
	return Any + "/" + rest
}
