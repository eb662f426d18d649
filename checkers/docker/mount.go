package main

import (
	"path"
	"slices"
	"strings"

	"cchost/pdk"
)

// checkMounts reports the paths of this machine that a container gets.
func checkMounts(c *pdk.Call) {
	for _, volume := range c.Values("--volume") {
		// SOURCE:TARGET[:OPTIONS], where a source that is no path names a volume.
		parts := strings.Split(volume, ":")
		if len(parts) > 1 && !isVolumeName(parts[0]) {
			mount(c, parts[0], len(parts) > 2 && slices.Contains(strings.Split(parts[2], ","), "ro"))
		}
	}
	for _, value := range c.Values("--mount") {
		options := settings(value)
		readOnly := slices.ContainsFunc([]string{"readonly", "ro"}, func(key string) bool { return options[key] == "true" || options[key] == "1" })
		sources := []string{options["volume-opt=device"]}
		if strings.EqualFold(options["type"], "bind") || !pdk.Known(options["type"]) {
			sources = []string{options["source"], options["src"]}
		}
		for _, source := range sources {
			if source != "" {
				mount(c, source, readOnly)
			}
		}
	}
}

// checkVolumeDevice covers a named volume that is a bind mount in disguise.
func checkVolumeDevice(c *pdk.Call) {
	for _, option := range c.Values("--opt") {
		if device, ok := strings.CutPrefix(option, "device="); ok && !isVolumeName(device) && !strings.Contains(device, ":") {
			mount(c, device, false)
		}
	}
}

func isVolumeName(source string) bool {
	return !strings.HasPrefix(source, ".") && !strings.Contains(source, "/") && pdk.Within(source, pdk.PlainWord)
}

// systemFolders give whoever mounts them the machine, or every user's files.
var systemFolders = []string{
	"/", "/boot", "/bin", "/dev", "/etc", "/home", "/lib", "/proc", "/root", "/run", "/sbin", "/sys", "/usr", "/var",
	"/var/lib", "/var/lib/docker", "/var/run", "/Users", "/private", "/private/etc", "/private/var", "/host_mnt",
}

func mount(c *pdk.Call, source string, readOnly bool) {
	clean := path.Clean(source)
	switch {
	case slices.Contains(systemFolders, clean):
		addEscape(c, "mount", "hands a container "+clean+" of this machine")
		return
	case slices.Contains([]string{"docker.sock", "docker.sock.raw", "containerd.sock", "podman.sock"}, path.Base(clean)):
		addEscape(c, "socket", "hands a container the daemon's socket, and so the whole machine")
		return
	}
	// A project's own .env is left out: its code reads that outside a container too.
	beneath := &pdk.Filter{Exclude: []string{".env", ".env.*"}, SkipIgnored: true}
	c.Add(pdk.Effect{Kind: pdk.Read, ID: c.ID("mount"), Phrase: "lets a container read", Paths: []string{source}, Tree: beneath})
	if !readOnly && clean != "/dev/null" {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("mount"), Phrase: "lets a container change", Paths: []string{source}})
	}
}

// settings reads a list such as "type=bind,src=.,readonly". A bare key is
// "true", and a driver's option goes by both names: "volume-opt=device".
func settings(list string) map[string]string {
	options := map[string]string{}
	for entry := range strings.SplitSeq(list, ",") {
		key, value, found := strings.Cut(strings.Trim(entry, `"`), "=")
		key = strings.ToLower(key)
		if !found {
			value = "true"
		} else if key == "volume-opt" {
			var name string
			name, value, _ = strings.Cut(value, "=")
			key += "=" + name
		}
		options[key] = value
	}
	return options
}
