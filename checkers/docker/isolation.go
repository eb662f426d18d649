package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// escapingCapabilities each let a container's root take over the machine.
var escapingCapabilities = []string{
	"ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_RAWIO", "SYS_BOOT", "DAC_READ_SEARCH", "BPF", "MAC_ADMIN", "MAC_OVERRIDE",
}

// checkIsolation finds the options that take a container's walls away.
func checkIsolation(c *pdk.Call) {
	for _, flag := range c.Flags {
		value := flag.Value()
		switch {
		// The network and shared memory are left out: the command has them already.
		case flag.Is("--pid", "--userns", "--cgroupns"):
			if value == "host" {
				addEscape(c, "namespace", "shares a namespace of this machine through "+flag.Names[0]+"=host")
			}
		case flag.Is("--cap-add"):
			if slices.Contains(escapingCapabilities, strings.TrimPrefix(strings.ToUpper(value), "CAP_")) {
				addEscape(c, "capability", "grants a container "+value+", with which it can break out")
			}
		case flag.Is("--security-opt"):
			if has.Suffix(value, "unconfined", "disable") {
				addEscape(c, "unconfined", "turns off a container's confinement")
			}
		case flag.Is("--device"):
			if !isSharedDevice(value) {
				addEscape(c, "device", "hands a container a device of this machine")
			}
		case flag.Is("--device-cgroup-rule"):
			addEscape(c, "device", "hands a container devices of this machine")
		}
	}
}

// isSharedDevice reports whether a device is for graphics, sound or virtual
// machines, and so gives no way to the machine's data.
func isSharedDevice(device string) bool {
	prefixes := []string{"/dev/dri", "/dev/nvidia", "/dev/kfd", "/dev/kvm", "/dev/snd", "/dev/fuse", "/dev/net/tun", "nvidia.com/"}
	return pdk.Within(device, pdk.Digits) && !strings.Contains(device, "..") &&
		has.Prefix(device, prefixes...)
}

func addEscape(c *pdk.Call, id, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID(id), Danger: pdk.High, Phrase: phrase})
}
