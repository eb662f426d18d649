package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	handle(maven, "mvn")
}

var (
	// mavenWords are the switches and goals that stay inside the project.
	mavenWords = []string{
		"-h", "--help", "-v", "--version", "-version", "-V", "-q", "--quiet", "-B", "--batch-mode", "-e", "--errors", "-o", "--offline",
		"-U", "-N", "-ntp", "--no-transfer-progress", "-am", "--also-make", "-fae", "--fail-at-end",
		"clean", "validate", "generate-sources", "compile", "test-compile", "test", "package", "integration-test", "verify",
		"dependency:tree", "dependency:list", "dependency:analyze", "spotless:check", "spotless:apply", "checkstyle:check", "jacoco:report",
	}
	// mavenProperties only pick what to build or test. Others name programs, as -Djvm does.
	mavenProperties = []string{
		"test", "it.test", "groups", "skipTests", "skipITs", "maven.test.skip", "failIfNoTests", "surefire.failIfNoSpecifiedTests", "includes",
	}
)

func maven(c *pdk.Call) {
	args := c.Operands
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		hasValue := len(args) > 0 && !strings.HasPrefix(args[0], "-") && !pdk.MayBeOption(args[0])
		switch {
		case slices.Contains(mavenWords, arg):
		case hasValue && (arg == "-f" || arg == "--file"):
			runsCodeIn(c, args[0])
			args = args[1:]
		case hasValue && slices.Contains([]string{"-pl", "--projects", "-P", "-T"}, arg):
			args = args[1:]
		case strings.HasPrefix(arg, "-D"):
			checkDefinition(c, arg[2:], mavenProperties)
		case len(arg) > 2 && (arg[:2] == "-P" || arg[:2] == "-T"):
		case !strings.HasPrefix(arg, "-") && strings.Count(arg, ":") > 1:
			addDownload(c, "the plugin "+arg, nil)
		default:
			c.NotUnderstood("the argument " + arg)
		}
	}
}
