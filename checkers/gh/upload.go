package main

import (
	"strings"

	"cchost/pdk"
)

// reportUploads marks the files that gh reads as sent too: it reads one only to
// upload it, except in the verbs named here.
func reportUploads(c *pdk.Call) {
	switch c.Verb {
	case "alias import", "attestation verify", "attestation trusted-root":
		return
	case "ci lint", "ci config compile": // glab's; these only ask the project's own GitLab about the file
		return
	case "secret set", "securefile create": // meant for secrets
		return
	}
	for i := range len(c.Effects) {
		read := &c.Effects[i]
		if read.Kind != pdk.Read {
			continue
		}
		for _, path := range read.Paths {
			// An asset or an attachment may be given as FILE#LABEL.
			if file, _, labelled := strings.Cut(path, "#"); labelled && file != "" {
				read.Paths = append(read.Paths, file)
			}
			if strings.ContainsAny(path, "*?[") {
				c.NotUnderstood("which files " + path + " matches")
			}
		}
		c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("upload"), Danger: pdk.Medium, Phrase: "uploads", Paths: read.Paths})
	}
}
