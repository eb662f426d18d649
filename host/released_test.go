package host_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/finding"
	"cchost/pdk"
	"cchost/pdk/pack"
)

var newRelease = flag.String("release", "", "record this build's effect ids in testdata/released under this `name`")

// A release is what a version's effect ids were. testdata/released/README.md says more.
type release struct {
	// IDs are those that rules could name.
	IDs []string
	// Commands lists, for each id, commands that a rule on it stopped.
	Commands map[string][]string
}

func releases(t *testing.T) map[string]release {
	all := map[string]release{}
	files, _ := filepath.Glob(filepath.Join(fixture.Root(), "testdata/released/*/ids.json.gz"))
	for _, name := range files {
		data, err := os.ReadFile(name)
		fixture.Must(t, err)
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		fixture.Must(t, err)
		var r release
		fixture.Must(t, json.NewDecoder(unpacked).Decode(&r))
		all[filepath.Base(filepath.Dir(name))] = r
	}
	return all
}

// checkerIDs returns the ids that checkers give a command.
func checkerIDs(session *host.Session, command string) (ids []string) {
	for _, part := range session.Check(command).Parts {
		for _, f := range part.Findings {
			if part.Checker != "" && f.Class != host.Failure && !slices.Contains(finding.IDs, f.ID) {
				ids = append(ids, f.ID)
			}
		}
	}
	return ids
}

func TestReleasedIDsLoad(t *testing.T) {
	e, err := engine.New(fixture.Home(t), embedded.Checkers())
	fixture.Must(t, err)
	all := releases(t)
	if len(all) == 0 {
		t.Fatal("no releases")
	}
	for name, r := range all {
		for _, id := range r.IDs {
			if e.CheckID(strings.ReplaceAll(id, "*", "any")) != "" {
				t.Errorf("%s of release %s has vanished; bring it back, or list it in host/internal/config/moved.toml", id, name)
			}
		}
	}
}

func TestReleasedIDsStillDeny(t *testing.T) {
	w := newWorld(t)
	session, now := w.session(host.Default), map[string][]string{}
	type denial struct{ release, id, command string }
	var changed []denial
	for name, r := range releases(t) {
		for id, commands := range r.Commands {
			covers := func(other string) bool { return config.UnderID(other, id) }
			for _, command := range commands {
				if now[command] == nil {
					now[command] = checkerIDs(session, command)
				}
				if !slices.ContainsFunc(now[command], covers) {
					changed = append(changed, denial{name, id, command})
				}
			}
		}
	}
	exempt, err := os.ReadFile(filepath.Join(fixture.Root(), "testdata/released/corrected.txt"))
	fixture.Must(t, err)
	slices.SortFunc(changed, func(a, b denial) int { return strings.Compare(a.id+" "+a.command, b.id+" "+b.command) })
	denied := ""
	for _, d := range changed {
		entry := d.id + " " + strings.ReplaceAll(d.command, "\n", `\n`)
		if bytes.Contains(exempt, []byte("\n"+entry+"\n")) {
			continue
		}
		if d.id != denied {
			denied = d.id
			w.configure(layers{user: "deny = [{effect = '" + d.id + "'}]"})
		}
		if session.Check(d.command).Verdict != host.Deny {
			t.Errorf("an id of release %s has narrowed to %v; see testdata/released/README.md\n%s", d.release, now[d.command], entry)
		}
	}
}

func TestRecordRelease(t *testing.T) {
	if *newRelease == "" {
		return
	}
	w := newWorld(t)
	e, err := engine.New(w.home, embedded.Checkers())
	fixture.Must(t, err)
	r, session := release{IDs: slices.Clone(finding.IDs), Commands: map[string][]string{}}, w.session(host.Default)
	for _, program := range e.Checkers.Commands() {
		r.IDs = append(r.IDs, e.Checkers.IDs(program)...)
	}
	for _, command := range sampleCommands(t) {
		for _, id := range checkerIDs(session, command) {
			isOperand := strings.HasSuffix(id, ".x") && !slices.Contains(r.IDs, id) // a program whose verbs are known by rule takes it for one
			if !slices.Contains(r.Commands[id], command) && e.CheckID(id) == "" && !isOperand {
				r.Commands[id] = append(r.Commands[id], command)
			}
		}
	}
	r.IDs = slices.Compact(slices.Sorted(slices.Values(r.IDs)))
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	encoder := json.NewEncoder(packer)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	fixture.Must(t, encoder.Encode(r))
	fixture.Must(t, packer.Close())
	fixture.Write(t, filepath.Join(fixture.Root(), "testdata/released", *newRelease, "ids.json.gz"), packed.String())
}

// sampleCommands returns the cases, and each verb of each spec: alone, and with each flag that has an id.
func sampleCommands(t *testing.T) (commands []string) {
	for _, file := range fixture.CaseFiles(t) {
		for _, c := range fixture.Cases(t, file) {
			commands = append(commands, c.Command)
		}
	}
	manifests, _ := filepath.Glob(filepath.Join(fixture.Root(), "checkers/*", pack.ManifestFile))
	for _, manifest := range manifests {
		source, err := pack.Read(filepath.Dir(manifest))
		fixture.Must(t, err)
		for program, verbs := range source.Specs {
			for verb, spec := range verbs {
				commands = append(commands, strings.TrimSpace(program+" "+verb))
				for spelling := range spec.Verbs {
					commands = append(commands, strings.TrimSpace(program+" "+verb)+" "+spelling)
				}
				for _, special := range spec.Special {
					for entry := range strings.FieldsSeq(special.Flags) {
						if special.Does != nil && spec.Does != nil {
							commands = append(commands, strings.Join(strings.Fields(program+" "+verb+" "+pdk.OptionNames(entry)[0]+" x"), " "))
						}
					}
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(commands)))
}
