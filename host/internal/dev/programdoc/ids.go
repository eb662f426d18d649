package main

import (
	"maps"
	"slices"
	"strings"

	"cchost/pdk"
	"cchost/pdk/pack"
)

const byCode = "by code"

// idsByGroup returns a program's sorted ids, by kind of effect.
func idsByGroup(program pack.Program, verbs map[string]*pdk.VerbSpec) map[string][]string {
	groups := map[string]map[string]bool{}
	add := func(group, id string) {
		if groups[group] == nil {
			groups[group] = map[string]bool{}
		}
		groups[group][id] = true
	}
	addEffect := func(prefix string, e *pdk.Effect) {
		if e != nil {
			add(groupOf(e), prefix+e.ID)
		}
	}
	for _, verb := range verbs {
		addEffect("", verb.Does)
		for _, flag := range verb.Special {
			addEffect("", flag.Does)
		}
	}
	for _, rule := range verbs[""].Rules {
		for pattern := range strings.SplitSeq(rule.Verbs, "\n") {
			addEffect(dotted(program.Name, pattern), rule.Spec.Does)
		}
		for _, flag := range rule.Spec.Special {
			addEffect(program.Name+".VERB", flag.Does)
		}
	}
	for _, id := range program.IDs {
		if id != "*" || verbs[""].Rules == nil {
			add(byCode, program.Name+"."+id)
		}
	}
	sorted := map[string][]string{}
	for group, ids := range groups {
		collapse(ids, program.Name, verbs)
		sorted[group] = slices.Sorted(maps.Keys(ids))
	}
	return sorted
}

func groupOf(e *pdk.Effect) string {
	if e.Danger == pdk.High || e.Approval || e.Kind == pdk.Secret {
		return "danger"
	}
	return string(e.Kind)
}

func dotted(program, verb string) string {
	return strings.Join(strings.Fields(program+" "+verb), ".")
}

// collapse replaces an ending that the program and most of its verbs have by one id with VERB in it.
func collapse(ids map[string]bool, program string, verbs map[string]*pdk.VerbSpec) {
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		ending := strings.TrimPrefix(strings.TrimPrefix(id, program), ".VERB")
		var same []string
		for verb := range verbs {
			if full := dotted(program, verb) + ending; ids[full] {
				same = append(same, full)
			}
		}
		if ending != "" && (len(same) > 3 && len(same) > len(verbs)*9/10 || len(same) > 0 && ids[program+".VERB"+ending]) {
			for _, full := range same {
				delete(ids, full)
			}
			ids[program+".VERB"+ending] = true
		}
	}
}
