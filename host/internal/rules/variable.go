package rules

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/policy"
	"cchost/pdk"
)

// shortestName is how many letters a variable and a flag must have in common.
const shortestName = 3

var plainName = strings.NewReplacer("-", "", "_", "", "dbname", "database")

// standsFor reports whether a variable's name ends in a flag's, as AWS_PROFILE and PGHOST do.
// With short, the start of the flag's name will do, as in RAILS_ENV for --environment.
func standsFor(variable, flag string, short bool) bool {
	variable, flag = plainName.Replace(strings.ToLower(variable)), plainName.Replace(strings.ToLower(flag))
	for ; len(flag) >= shortestName; flag = flag[:len(flag)-1] {
		if ends := strings.HasSuffix(variable, flag); ends || !short {
			return ends
		}
	}
	return false
}

// isOn reports whether a value can turn a switch on.
func isOn(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// matchFlagAsVariable looks for a variable that gives one of a flag's names the value, which is "" for a switch.
func (v *invocation) matchFlagAsVariable(f *form, names []string, value string) policy.Fit {
	best := policy.NoFit
	for _, variable := range v.step.Env {
		short := value != "" && pdk.Known(variable.Value)
		switch {
		case !slices.ContainsFunc(names, func(name string) bool { return standsFor(variable.Name, name, short) }):
		case value == "":
			best = max(best, matchIf(isOn(variable.Value)))
		default:
			best = max(best, v.matchWord(f, value, variable.Value))
		}
	}
	return best
}

// matchVariables looks for each of a rule's assignments, as such or as the flag that it stands for.
func (v *invocation) matchVariables(f *form, args []string) policy.Fit {
	result := policy.ExactFit
	for _, wanted := range f.env {
		best := policy.NoFit
		for _, given := range v.step.Env {
			if given.Name == wanted.Name {
				best = v.matchWord(f, wanted.Value, given.Value)
			}
		}
		// A rule that names no program can only mean the one that the variable is named after.
		if len(args) > 0 && (len(f.words) > 0 || strings.HasPrefix(disk.Fold(wanted.Name), disk.Fold(path.Base(args[0])))) {
			best = max(best, v.matchVariableAsFlag(f, wanted, args))
		}
		result = min(result, best)
	}
	return result
}

func (v *invocation) matchVariableAsFlag(f *form, wanted pdk.Variable, args []string) policy.Fit {
	var flags []pdk.Flag
	if readings, _ := v.checkers.Parse(v.mainName(args[0]), args[1:]); len(readings) > 0 {
		flags = flagsOf(&readings[0])
	}
	for i, arg := range args { // the spec may lack the flag
		name, value, attached := strings.Cut(arg, "=")
		if !attached && i+1 < len(args) {
			value = args[i+1]
		}
		if isOption(name) {
			flags = append(flags, pdk.Flag{Names: []string{name}, Values: []string{value}})
		}
	}
	best := policy.NoFit
	for _, flag := range flags {
		if !slices.ContainsFunc(flag.Names, func(name string) bool { return standsFor(wanted.Name, name, pdk.Known(flag.Value())) }) {
			continue
		}
		isSwitch := len(flag.Values) == 0 && isOn(wanted.Value)
		best = max(best, matchIf(isSwitch), v.matchWord(f, wanted.Value, flag.Value()))
	}
	return best
}
