// Package network judges the programs that talk to other machines, or list sockets.
package network

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/network.toml
	"curl":    curl,
	"dig":     dig,
	"http":    httpie,
	"lsof":    lsof,
	"mail":    mail,
	"nc":      netcat,
	"openssl": openssl,
	"rclone":  rclone,
	"socat":   socat,
	"ss":      ss,
	"telnet":  netcat,
	"wget":    wget,

	// specs/ssh.toml
	"scp":  scp,
	"sftp": sftp,
	"ssh":  ssh,
}
