// The tasks checker finds the commands that a task runner would start, for the host to judge. See docs/code.md.
package main

import (
	"cchost/checkers/tasks/justfile"
	"cchost/checkers/tasks/makefile"
	"cchost/checkers/tasks/mise"
	"cchost/checkers/tasks/packagejson"
	"cchost/checkers/tasks/plan"
	"cchost/checkers/tasks/taskfile"
	"cchost/pdk"
)

var readers = map[string]func(*plan.Plan){
	"package-json": packagejson.Read,
	"makefile":     makefile.Read,
	"justfile":     justfile.Read,
	"taskfile":     taskfile.Read,
	"mise":         mise.Read,
}

func init() {
	for language, read := range readers {
		pdk.HandleLanguage(language, plan.Handler(read))
	}
}

func main() {}
