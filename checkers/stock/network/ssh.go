package network

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// sshValueLetters are ssh's options that take a value.
const sshValueLetters = "BbcDEeFIiJLlmOoPpQRSWw"

func ssh(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	host, command := c.Operands[0], c.Operands[1:]
	// Options may follow the destination. Moved before it, they are the spec's to read.
	if n := countSSHOptions(command); n > 0 && !c.Separated {
		before := c.Request.Args[:len(c.Request.Args)-len(c.Operands)]
		args := slices.Concat([]string{"ssh"}, before, command[:n], []string{host}, command[n:])
		c.Effects = []pdk.Effect{{Kind: pdk.Run, ID: c.ID(), Command: &pdk.Command{Args: args}}}
		return
	}
	sshSettings(c)
	if c.Has("-G") {
		return
	}
	nameMachine(c, host, "-L", "-R", "-D", "-W", "-w", "-S")
	c.Drop(pdk.Send)
	c.Add(pdk.Effect{Kind: pdk.Send, Danger: pdk.Medium, Data: c.Request.Args, Phrase: "connects to " + host})
	switch {
	case c.Has("-N", "-W", "-O", "-s"):
	case len(command) > 0:
		runRemotely(c, strings.Join(command, " "))
	case c.Request.Stdin != nil:
		runRemotely(c, *c.Request.Stdin)
	}
}

// sameMachineSettings cannot lead a connection to another machine.
const sameMachineSettings = "batchmode connecttimeout connectionattempts serveraliveinterval serveralivecountmax " +
	"stricthostkeychecking userknownhostsfile loglevel identitiesonly identityfile user port requesttty passwordauthentication preferredauthentications"

// nameMachine names a destination as it is typed, which may be an alias. The options lead on to other machines.
func nameMachine(c *pdk.Call, destination string, options ...string) {
	for _, scheme := range []string{"ssh://", "scp://", "sftp://"} {
		destination = strings.TrimPrefix(destination, scheme)
	}
	if user := destination[:strings.LastIndexByte(destination, '@')+1]; strings.ContainsAny(user, "/?#") { // these would end a URL's host
		destination = pdk.Any
	}
	c.Target(pdk.HostTarget, pdk.HostOf("ssh://"+destination))
	reroutes := func(setting string) bool {
		name, _, _ := strings.Cut(strings.ReplaceAll(setting, " ", "="), "=")
		return !is.OneOf(strings.ToLower(name), sameMachineSettings)
	}
	if c.Has("-J", "-F") || c.Has(options...) || slices.ContainsFunc(c.Values("-o"), reroutes) {
		c.Target(pdk.HostTarget, pdk.Any)
	}
}

// nameMachineOfPath names the machine in [user@]host:path, or in a URL.
func nameMachineOfPath(c *pdk.Call, operand string) {
	if !strings.HasPrefix(operand, "scp://") && !strings.HasPrefix(operand, "sftp://") {
		operand, _, _ = strings.Cut(operand, ":")
	}
	nameMachine(c, operand, "-S", "-D")
}

// countSSHOptions returns how many of the leading arguments are options and their values.
func countSSHOptions(args []string) int {
	n := 0
	for n < len(args) && len(args[n]) > 1 && args[n][0] == '-' {
		option := args[n]
		n++
		if option == "--" {
			break
		}
		if strings.IndexAny(option, sshValueLetters) == len(option)-1 {
			if n == len(args) {
				return n - 1
			}
			n++
		}
	}
	return n
}

func runRemotely(c *pdk.Call, script string) {
	report.Run(c, pdk.Command{Shell: "bash", Script: script, Remote: true})
}

// sshSettings finds the commands among the -o settings.
func sshSettings(c *pdk.Call) {
	const separators = "= \t"
	for _, setting := range c.Values("-o") {
		setting = strings.TrimLeft(setting, separators)
		end := strings.IndexAny(setting, separators)
		if end < 0 {
			continue
		}
		value := strings.TrimLeft(setting[end:], separators)
		switch strings.ToLower(setting[:end]) {
		case "proxycommand", "localcommand", "knownhostscommand":
			c.Add(pdk.Effect{Kind: pdk.Run, ID: c.ID("local-command"), Command: &pdk.Command{Shell: "bash", Script: value}})
			c.NotUnderstood("what ssh fills into " + setting[:end])
		case "remotecommand":
			runRemotely(c, value)
		case "userknownhostsfile":
			c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{value}})
		default:
			if c.Has("-G") {
				c.NotUnderstood("the setting " + setting[:end])
			}
		}
	}
}

func scp(c *pdk.Call) {
	sshSettings(c)
	if len(c.Operands) < 2 {
		return
	}
	for _, operand := range c.Operands {
		start, _, _ := strings.Cut(operand, "/")
		if isRemotePath(operand) || !pdk.Known(start) {
			nameMachineOfPath(c, operand)
		}
	}
	sources, target := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
	local := slices.DeleteFunc(slices.Clone(sources), isRemotePath)
	var tree *pdk.Filter
	if c.Has("-r") {
		tree = &pdk.Filter{Follow: true}
	}
	if len(local) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: local, Tree: tree})
	}
	// An unknown target may name a host.
	if isRemotePath(target) || !pdk.Within(target, pdk.PlainWord) {
		c.Drop(pdk.Send)
		c.Add(pdk.Effect{
			Kind: pdk.Send, ID: c.ID("upload"), Danger: pdk.Medium, Phrase: "uploads",
			Paths: local, Tree: tree, Data: []string{target},
		})
	}
	if isRemotePath(target) {
		return
	}
	// Under a target that is a folder, each source keeps its name.
	paths := []string{target}
	for _, source := range sources {
		paths = append(paths, pdk.Join(target, source[strings.LastIndexAny(source, ":/")+1:]))
	}
	c.Add(pdk.Effect{Kind: pdk.Write, Paths: slices.Compact(paths)})
}

// isRemotePath reports whether scp reads the operand as host:path.
func isRemotePath(operand string) bool {
	at := strings.IndexAny(operand, ":/")
	return at > 0 && operand[at] == ':'
}

func sftp(c *pdk.Call) {
	sshSettings(c)
	if len(c.Operands) > 0 {
		nameMachineOfPath(c, c.Operands[0])
	}
	if c.Request.Stdin == nil {
		return
	}
	for line := range strings.Lines(*c.Request.Stdin) {
		line = strings.TrimLeft(line, " \t-@")
		if script, ok := strings.CutPrefix(line, "!"); ok {
			report.Run(c, pdk.Command{Shell: "bash", Script: script})
			continue
		}
		words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word[0] == '-' })
		if len(words) > 1 && slices.Contains([]string{"put", "mput", "reput"}, words[0]) {
			upload(c, strings.Trim(words[1], `"'`), &pdk.Filter{})
		}
	}
}
