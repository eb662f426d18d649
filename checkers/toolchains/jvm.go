package toolchains

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// These are matched whole, since Maven mixes words such as -pl with attached values such as -Dtest=x.
const (
	mavenSwitches = `-V --show-version -q --quiet -B --batch-mode -e --errors -o --offline -U --update-snapshots -N --non-recursive
		-ntp --no-transfer-progress -am --also-make -amd --also-make-dependents -fae --fail-at-end -ff --fail-fast -fn --fail-never
		-nsu --no-snapshot-updates -C --strict-checksums`
	// mavenGoals stay inside the project.
	mavenGoals = `clean validate initialize generate-sources process-sources generate-resources process-resources compile process-classes
		generate-test-sources process-test-sources generate-test-resources process-test-resources test-compile process-test-classes test
		prepare-package package pre-integration-test integration-test post-integration-test verify site
		compiler:compile compiler:testCompile resources:resources surefire:test failsafe:integration-test failsafe:verify surefire-report:report
		dependency:tree dependency:list dependency:analyze dependency:resolve dependency:go-offline dependency:sources dependency:build-classpath
		help:effective-pom help:active-profiles help:all-profiles help:evaluate enforcer:enforce javadoc:javadoc javadoc:jar source:jar
		versions:display-dependency-updates versions:display-plugin-updates versions:display-property-updates
		spotless:check spotless:apply checkstyle:check checkstyle:checkstyle pmd:check pmd:pmd pmd:cpd-check spotbugs:check spotbugs:spotbugs
		fmt:check fmt:format formatter:format formatter:validate spring-javaformat:apply spring-javaformat:validate ktlint:check ktlint:format
		license:check jacoco:prepare-agent jacoco:report jacoco:check spring-boot:run quarkus:dev exec:java`
	// jvmProperties only pick what to build or test.
	jvmProperties = `test it.test groups excludedGroups includes excludes scope classifier revision version file.encoding user.language
		user.country user.timezone style.color spring.profiles.active spring-boot.run.profiles quarkus.profile cucumber.filter.tags
		maven.compiler.release maven.compiler.source maven.compiler.target org.gradle.warning.mode org.gradle.console`
)

// onJVM adds that JAVA_HOME is only believed where the system installs its JDKs.
func onJVM(h pdk.Handler) pdk.Handler {
	return func(c *pdk.Call) {
		if home, ok := c.Getenv("JAVA_HOME"); ok && !isSystemJDK(home) {
			c.NotUnderstood("the JDK in " + home)
		}
		h(c)
	}
}

func isSystemJDK(home string) bool {
	for folder := range strings.FieldsSeq("/usr/lib/jvm/ /Library/Java/JavaVirtualMachines/ /opt/homebrew/opt/openjdk") {
		if strings.HasPrefix(home, folder) {
			return pdk.Known(home) && !strings.Contains(home, "..")
		}
	}
	return false
}

func maven(c *pdk.Call) {
	args := c.Operands
	if len(args) == 1 && is.OneOf(args[0], "-v --version -version -h --help") {
		c.Drop(pdk.Task)
		obeys(c, ".mvn") // it holds options for the JVM
		return
	}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		option, value, attached := strings.Cut(arg, "=")
		if len(arg) > 2 && is.OneOf(arg[:2], "-D -P -T") {
			option, value, attached = arg[:2], arg[2:], true
		}
		takesValue := is.OneOf(option, "-D --define -P --activate-profiles -T --threads -pl --projects -rf --resume-from --color -f --file -s --settings -l --log-file")
		valueFollows := len(args) > 0 && !strings.HasPrefix(args[0], "-") && !pdk.MayBeOption(args[0])
		if takesValue && !attached && valueFollows {
			value, args, attached = args[0], args[1:], true
		}
		switch {
		case is.OneOf(arg, mavenSwitches), is.OneOf(arg, mavenGoals):
		case takesValue && attached:
			mavenOption(c, option, value)
		case arg == "-X" || arg == "--debug":
			c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("debug"), Danger: pdk.Low, Phrase: "logs its properties, the environment included"})
		case strings.HasPrefix(arg, "-"):
			c.DoubtFlag(arg)
		default:
			mavenGoal(c, arg)
		}
	}
}

func mavenOption(c *pdk.Call, option, value string) {
	switch option {
	case "-D", "--define":
		switch name, setting, _ := strings.Cut(value, "="); {
		case name == "mdep.outputFile" || name == "outputFile":
			c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{setting}})
		case name == "exec.mainClass":
			checkClass(c, setting)
		case name == "expression" && strings.HasPrefix(setting, "project.") && isPlain(setting):
		case name == "expression", name == "showPasswords":
			c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("settings"), Danger: pdk.Low, Phrase: "prints settings that may hold credentials"})
		default:
			checkSetting(c, value, jvmProperties)
		}
	case "-P", "--activate-profiles":
		for profile := range strings.SplitSeq(value, ",") {
			if !strings.HasPrefix(profile, "!") {
				checkTaskName(c, profile)
			}
		}
	case "-f", "--file", "-s", "--settings":
		runsCodeIn(c, value)
	case "-l", "--log-file":
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{value}})
	}
}

// mavenGoal judges a phase or goal that reaches beyond the project, or is not known.
func mavenGoal(c *pdk.Call, goal string) {
	switch {
	case strings.Count(goal, ":") > 1:
		addDownload(c, "the plugin "+goal, nil)
	case goal == "install":
		c.Add(pdk.Effect{
			Kind: pdk.System, ID: c.ID("install"), Danger: pdk.Low, Replay: pdk.Safe,
			Phrase: "installs the build in the local repository", Hint: "`verify` builds and tests without installing.",
		})
	case goal == "help:system":
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("environment"), Danger: pdk.High, Phrase: "prints the whole environment"})
	default:
		checkTaskName(c, goal)
		c.NotUnderstood("the goal " + goal)
	}
}

func gradle(c *pdk.Call) {
	checkValues(c) // it picks out its own options before it knows those of the tasks
	for _, setting := range c.Values("-D", "-P") {
		checkSetting(c, setting, jvmProperties)
	}
	for _, args := range c.Values("--args") {
		runProgram(c, strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(args)))
	}
	for _, path := range c.Operands {
		task := path[strings.LastIndexByte(path, ':')+1:] // the rest names a project
		switch {
		case checkOverride(c, path):
		case is.OneOf(task, "installDist installShadowDist installBootDist"): // into the build folder
		case is.OneOf(task, "init wrapper jib sonar sonarqube update dropAll"):
			c.NotUnderstood("what the task " + task + " changes")
		case len(task) > 1 && strings.HasPrefix("properties", task) && !is.OneOf(c.Value("--property"), "version group name"):
			c.Add(pdk.Effect{
				Kind: pdk.Inspect, ID: c.ID("properties"), Danger: pdk.Low,
				Phrase: "prints properties, those of ~/.gradle included", Hint: "Pick one with --property.",
			})
		default:
			checkTaskName(c, task)
			checkAbbreviation(c, task)
		}
	}
	runsTargets(c, "", c.Operands, func(path string) string { return path[strings.LastIndexByte(path, ':')+1:] })
	toolOnFiles(c)
}

const sbtTasks = `clean compile test testOnly testQuick testFull package assembly doc update run projects about dependencyTree evicted
	scalafmt scalafmtAll scalafmtCheck scalafmtCheckAll scalafmtSbt scalafmtSbtCheck coverage coverageReport`

func sbt(c *pdk.Call) {
	if len(c.Operands) == 0 {
		addRunsInput(c)
	}
	for line := range strings.SplitSeq(strings.Join(c.Operands, ";"), ";") {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		task := strings.TrimLeft(words[0][strings.LastIndexAny(words[0], "/:")+1:], "+") // core/Test/compile
		isOneLine := pdk.Known(line) && !strings.Contains(line, "\n")
		if !is.OneOf(task, sbtTasks) || !isPlain(words[0]) || !isOneLine {
			c.NotUnderstood("the command " + words[0])
		}
		runNamed(c, task, words[1:])
	}
}

func java(c *pdk.Call) {
	args := c.Operands
	if len(args) == 1 && is.OneOf(args[0], "-version --version -h -help --help --list-modules") {
		return
	}
	if len(args) == 2 && is.OneOf(args[0], "-XshowSettings -XshowSettings:properties -XshowSettings:vm") && is.OneOf(args[1], "-version --version") {
		return
	}
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]
		switch {
		case option == "-jar":
			runFile(c, args)
			return
		case is.OneOf(option, "-cp -classpath --class-path -p --module-path"):
			addClassPath(c, args[0])
			args = args[1:]
		case is.OneOf(option, "--source --add-modules --add-opens --add-exports"):
			args = args[1:]
		case strings.HasPrefix(option, "-D"):
			checkSetting(c, option[2:], jvmProperties)
		case is.OneOf(option, "-ea -enableassertions -server --enable-preview -showversion"):
		case len(option) > 4 && is.OneOf(option[:4], "-Xmx -Xms -Xss"):
		default:
			c.DoubtFlag(option)
		}
	}
	switch {
	case len(args) == 0:
		c.NotUnderstood("it without a class")
	case strings.HasSuffix(args[0], ".java") && strings.IndexAny(args[0], "-@") != 0 && !pdk.MayBeOption(args[0]):
		runFile(c, args)
	default:
		addTask(c, "runs the project's class")
		checkClass(c, args[0])
		runProgram(c, args[1:])
	}
}

// checkClass doubts the JDK's own tools and the usual interpreters, which are on the class path too.
func checkClass(c *pdk.Call, name string) {
	top, _, _ := strings.Cut(name, ".")
	isPlatformClass := is.OneOf(top, "java javax jdk sun clojure groovy scala bsh") || strings.HasPrefix(name, "com.sun.")
	if !isPlain(name) || strings.ContainsAny(name, "-@/") || isPlatformClass {
		c.NotUnderstood("whether " + name + " is a class of the project")
	}
	checkTaskName(c, name[strings.LastIndexByte(name, '.')+1:])
}

// addClassPath records the folders and archives that code is loaded from.
func addClassPath(c *pdk.Call, list string) {
	if strings.HasPrefix(list, "@") || !pdk.Within(list, pdk.PlainWord) {
		c.NotUnderstood("the class path " + list)
	}
	entries := strings.FieldsFunc(strings.ReplaceAll(list, "/*", ""), func(r rune) bool { return r == ':' })
	c.Add(pdk.Effect{Kind: pdk.Task, ID: c.ID("path"), Danger: pdk.Low, Paths: entries, Phrase: "loads classes from the class path"})
}

// javac runs the annotation processors that it finds on the class path.
func javac(c *pdk.Call) {
	checkLauncherOptions(c)
	for _, list := range c.Values("-cp", "-p", "-sourcepath", "-processorpath") {
		addClassPath(c, list)
	}
	for _, f := range c.Flags {
		if strings.HasPrefix(f.Value(), "@") {
			c.NotUnderstood("the arguments in the file " + f.Value()[1:])
		}
	}
	toolOnFiles(c)
}

func javap(c *pdk.Call) {
	checkLauncherOptions(c)
	checkLiteralOperands(c)
}

// checkLauncherOptions minds that the JDK's launcher takes -J from anywhere, even where a value is due.
func checkLauncherOptions(c *pdk.Call) {
	checkValues(c)
	if c.Separated {
		c.NotUnderstood("the arguments after --")
	}
}

// javaTool minds that the JDK's launcher takes -J from anywhere, even where a value is due: -J-javaagent: runs code.
func javaTool(c *pdk.Call) {
	report.ArgumentFiles(c)
	for _, arg := range c.Request.Args {
		if start := pdk.Prefix(arg); strings.HasPrefix(start, "-J") || start == "-" && arg != "-" {
			c.DoubtFlag(arg)
		}
	}
}
