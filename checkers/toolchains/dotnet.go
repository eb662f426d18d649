package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/settings"
	"cchost/pdk"
)

func dotnet(c *pdk.Call) {
	checkValues(c)
	slashed := readMSBuildOptions(c)
	for _, arg := range c.Request.Args {
		// MSBuild also takes options from a file.
		if strings.HasPrefix(arg, "@") || strings.HasPrefix(arg, "/") && strings.Contains(arg, ":") && !slices.Contains(slashed, arg) {
			c.NotUnderstood("the argument " + arg)
		}
	}
	switch {
	case c.Verb == "run":
		checkTaskName(c, programName(c.Value("--project")))
		runProgram(c, c.Operands)
		runsCodeIn(c, outsidePaths(c.Operands[:len(c.Operands)-c.AfterDashes])...) // a source file
	case c.Verb == "" && len(c.Operands) > 0 && strings.HasSuffix(c.Operands[0], ".dll"):
		runFile(c, c.Operands)
	case c.Verb == "" && len(c.Operands) > 0:
		c.DoubtVerb(c.Operands[0])
	case !c.Does(pdk.Task):
		obeys(c, "global.json") // it can name a folder of SDKs
		if c.Verb == "package search" || c.Verb == "workload list" {
			settings.Above(c, settings.PicksServer, "nuget.config", "NuGet.config", "NuGet.Config")
		}
	}
}

// readMSBuildOptions checks properties and targets. It returns the operands that are options in truth, such as /p:Name=value.
func readMSBuildOptions(c *pdk.Call) (slashed []string) {
	properties, targets := c.Values("-p:*"), c.Values("-t:*")
	for _, operand := range c.Operands {
		name, value, _ := strings.Cut(operand, ":")
		switch name = strings.ToLower(name); {
		case !is.OneOf(c.Verb, "build pack clean restore test"):
			continue
		case is.OneOf(name, "/p /property"):
			properties = append(properties, value)
		case is.OneOf(name, "/t /target"):
			targets = append(targets, value)
		case !is.OneOf(name, "/nologo /m /maxcpucount /v /verbosity /nr /nodereuse /tl /clp /warnaserror /nowarn") || !isMSBuildWord(value):
			continue
		}
		slashed = append(slashed, operand)
	}
	c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool {
		return e.Kind == pdk.Exec && len(e.Paths) == 1 && slices.Contains(slashed, e.Paths[0])
	})
	for i := range c.Effects {
		e := &c.Effects[i]
		e.Paths = slices.DeleteFunc(slices.Clone(e.Paths), func(path string) bool { return e.Kind == pdk.Exec && slices.Contains(slashed, path) })
	}
	for _, value := range c.Values("-m:*", "-v:*", "-nr:*", "-tl:*", "-clp:*", "-nowarn:*") {
		if !isMSBuildWord(value) {
			c.NotUnderstood("the value " + value)
		}
	}
	for _, property := range splitLists(properties) {
		if checkSetting(c, property, msbuildProperties); !isMSBuildWord(property) {
			c.NotUnderstood("the property " + property)
		}
	}
	for _, target := range splitLists(targets) {
		if checkTaskName(c, target); !isMSBuildWord(target) {
			c.NotUnderstood("the target " + target)
		}
	}
	return slashed
}

// msbuildProperties only pick what is built, and name no file or program.
const msbuildProperties = `Configuration Platform TargetFramework RuntimeIdentifier Version VersionPrefix VersionSuffix PackageVersion
	LangVersion Nullable NoWarn WarningsAsErrors DefineConstants DebugType DebugSymbols AnalysisLevel CoverletOutputFormat`

// isMSBuildWord leaves out paths, and what dotnet could hand to MSBuild as further options.
func isMSBuildWord(value string) bool {
	value = strings.ReplaceAll(value, "Any CPU", "")
	return pdk.Within(value, pdk.Digits) && !strings.ContainsAny(value, "/\\$%@\"' \t\n") && !strings.Contains(value, "..")
}

func splitLists(lists []string) []string {
	return strings.FieldsFunc(strings.Join(lists, ";"), func(r rune) bool { return r == ';' || r == ',' })
}
