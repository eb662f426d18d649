package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"cchost/host/internal/text"
)

type kind string

const (
	wrongArity   kind = "wrong arity"
	inventedFlag kind = "invented flag"
	inventedVerb kind = "invented verb"
	lackingVerb  kind = "lacking verb"
	lackingFlag  kind = "lacking flag"
	lackingValue kind = "lacking optional value"
	// explained counts the findings of any kind that the notes expect.
	explained kind = "explained"
)

var kinds = []kind{wrongArity, inventedFlag, inventedVerb, lackingVerb, lackingFlag, lackingValue}

type finding struct {
	Kind      kind   `json:"kind"`
	Verb      string `json:"verb"`
	Flag      string `json:"flag,omitempty"`
	Spec      string `json:"spec,omitempty"`
	Help      string `json:"help,omitempty"`
	Explained string `json:"explained,omitempty"`
}

type result struct {
	Program string `json:"program"`
	Skipped string `json:"skipped,omitempty"`
	// Pages counts the help pages read, and Flags the spellings compared.
	Pages int `json:"pages"`
	Flags int `json:"flags"`
	// Unread lists the verbs whose help was not to be had.
	Unread   []string  `json:"unread,omitempty"`
	Findings []finding `json:"findings"`
}

type report struct {
	Programs []result     `json:"programs"`
	Counts   map[kind]int `json:"counts"`
}

func newReport(results []result) report {
	r := report{results, map[kind]int{explained: 0}}
	for _, k := range kinds {
		r.Counts[k] = 0
	}
	for _, program := range results {
		for _, f := range program.Findings {
			if f.Explained != "" {
				f.Kind = explained
			}
			r.Counts[f.Kind]++
		}
	}
	return r
}

func (r report) print(w io.Writer, lacks bool) {
	skipped := map[string][]string{}
	var programs, pages, flags int
	for _, p := range r.Programs {
		if p.Skipped != "" {
			skipped[p.Skipped] = append(skipped[p.Skipped], p.Program)
			continue
		}
		programs, pages, flags = programs+1, pages+p.Pages, flags+p.Flags
		for _, line := range p.lines(lacks) {
			fmt.Fprintln(w, text.Printable(line))
		}
	}
	for _, why := range slices.Sorted(maps.Keys(skipped)) {
		fmt.Fprintf(w, "skipped, %s (%d): %s\n", why, len(skipped[why]), strings.Join(skipped[why], " "))
	}
	fmt.Fprintf(w, "programs: %d, help pages: %d, flags: %d", programs, pages, flags)
	for _, k := range append(kinds, explained) {
		fmt.Fprintf(w, ", %s: %d", k, r.Counts[k])
	}
	fmt.Fprintln(w)
}

// lines joins the flags of a verb, and then the verbs that have the same findings.
func (p result) lines(lacks bool) (lines []string) {
	for _, k := range kinds {
		if !lacks && strings.HasPrefix(string(k), "lacking") {
			continue
		}
		items, verbs := map[string][]string{}, map[string][]string{}
		for _, f := range p.Findings {
			switch verb := strings.ReplaceAll(f.Verb, " ", "."); {
			case f.Kind != k || f.Explained != "":
			case k == wrongArity:
				what := fmt.Sprintf("the spec has %s, the help %q", f.Spec, text.Clip(f.Help, 90))
				verbs[what] = append(verbs[what], verb)
			case f.Flag == "":
				items[""] = append(items[""], verb)
			default:
				items[verb] = append(items[verb], f.Flag)
			}
		}
		for _, verb := range slices.Sorted(maps.Keys(items)) {
			what := strings.Join(items[verb], " ")
			verbs[what] = append(verbs[what], verb)
		}
		start := len(lines)
		for what, where := range verbs {
			lines = append(lines, fmt.Sprintf("%s: %s: %s", strings.TrimSpace(p.Program+" "+strings.Join(where, " ")), k, what))
		}
		slices.Sort(lines[start:])
	}
	if lacks && len(p.Unread) > 0 {
		lines = append(lines, p.Program+": no help was found for: "+strings.Join(p.Unread, ", "))
	}
	return lines
}
