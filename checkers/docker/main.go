// The docker checker speaks for docker, podman and their Compose programs. The specs
// list the verbs; the code finds what a container can reach on this machine.
package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func init() {
	pdk.Register(pdk.Handlers{
		"docker":         check,
		"docker-compose": judgeAs("docker", "compose"),
		"podman":         checkPodman,
		"podman-compose": judgeAs("docker", "compose"),
		"nerdctl":        judgeAs("docker"),
	})
}

func judgeAs(command ...string) pdk.Handler {
	return func(c *pdk.Call) {
		report.Run(c, pdk.Command{Args: slices.Concat(command, c.Operands)})
		if c.Request.Program == "docker-compose" && len(c.Operands) > 0 {
			c.AddEquivalent(slices.Concat(command, c.Operands)...)
		}
	}
}

func main() {}

func checkPodman(c *pdk.Call) {
	switch c.Verb {
	case "compose":
		args := c.Request.Args
		if args[0] != "compose" {
			c.NotUnderstood("an option before compose")
		}
		c.Operands = args[slices.Index(args, "compose")+1:]
		judgeAs("docker", "compose")(c)
	case "pod create":
		checkIsolation(c)
		checkMounts(c)
	case "volume ls":
		checkInspect(c)
	case "pod top":
		checkTop(c)
	case "build", "image build":
		checkMounts(c)
		checkBuild(c)
		markLocal(c)
	default:
		check(c)
	}
}

// localVerbs change only the images, containers, networks and volumes of the daemon.
const localVerbs = "build bake pull tag load rmi run create start stop restart kill exec cp rm up down wait use connect"

func markLocal(c *pdk.Call) {
	group, _, _ := strings.Cut(c.Verb, " ")
	verb := c.Verb[strings.LastIndexByte(c.Verb, ' ')+1:]
	isForDaemon := group == verb || is.OneOf(group, "container image compose buildx builder network volume")
	if !isForDaemon || !is.OneOf(verb, localVerbs) || c.Has("--context") || strings.Contains(c.Verb, "imagetools") {
		return
	}
	for i := range c.Effects {
		e := &c.Effects[i]
		e.Local = e.Kind == pdk.Service && !strings.HasSuffix(e.ID, ".push")
	}
}

func check(c *pdk.Call) {
	addEquivalents(c)
	if hosts := daemonHosts(c); len(hosts) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("host"), Danger: pdk.Medium, Phrase: "talks to a daemon that the command picks", Data: hosts})
	} else {
		defer markLocal(c)
	}
	if strings.HasPrefix(c.Verb, "compose ") {
		checkCompose(c)
	}
	switch strings.TrimPrefix(c.Verb, "container ") {
	case "run", "create", "compose run", "service create":
		checkIsolation(c)
		checkMounts(c)
		runInside(c)
	case "exec", "compose exec":
		runInside(c)
	case "volume create":
		checkVolumeDevice(c)
	case "cp", "compose cp":
		checkCopy(c)
	case "build", "image build", "buildx build":
		checkBuild(c)
	case "bake", "buildx bake":
		checkBake(c)
	case "inspect", "image inspect", "volume inspect":
		checkInspect(c)
	case "top":
		checkTop(c)
	case "ps", "ls", "list":
		printNames(c)
	}
}

// daemonHosts returns the values of -H or --host. In `history` the first means
// something else, and in `service create` the second.
func daemonHosts(c *pdk.Call) []string {
	var hosts []string
	for _, flag := range c.Flags {
		if flag.Is("-H") && flag.Is("--host") {
			hosts = append(hosts, flag.Value())
		}
	}
	return hosts
}

// runInside hands the host the command that follows the container or image.
func runInside(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	args := c.Operands[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if entrypoint := c.Value("--entrypoint"); entrypoint != "" {
		args = slices.Concat([]string{entrypoint}, args)
	}
	if len(args) > 0 {
		report.Run(c, pdk.Command{Args: args, Remote: true})
	}
}

// checkTop knows that the daemon hands further arguments to ps, whose "e"
// shows the environment.
func checkTop(c *pdk.Call) {
	options := c.Operands
	if len(options) > 0 && !c.Has("--latest") {
		options = options[1:]
	}
	for _, arg := range options {
		if !slices.Contains([]string{"aux", "auxww", "ax", "-ef", "-e"}, arg) {
			c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("options"), Phrase: "runs ps with options that could show the environment"})
			return
		}
	}
}

// printNames covers `ps --format`. With --no-trunc, names come in lists.
func printNames(c *pdk.Call) {
	isField := slices.Contains([]string{"{{.Names}}", "{{ .Names }}", "{{.ID}}", "{{ .ID }}"}, c.Value("--format"))
	if isField && c.Only("--format", "--all", "--filter", "--last", "--latest", "--context") {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Token, Many: true}
	}
}

// checkCopy tells a path from CONTAINER:PATH, and from "-", which is an archive in a pipe.
func checkCopy(c *pdk.Call) {
	report.CopyAcross(c, func(arg string) bool { return has.Prefix(arg, "/", ".") || arg != "-" && !strings.Contains(arg, ":") })
}
