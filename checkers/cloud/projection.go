package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// plainEndings are those of the fields that name a resource or say how it is doing.
var plainEndings = []string{"Name", "Arn", "Id", "Status", "State", "StatusReason", "Time", "Timestamp", "At", "Type", "Runtime", "Location"}

// selectsPlainFields reports whether a JMESPath query, such as Stacks[0].StackStatus or
// tasks[].{id:taskArn,now:lastStatus}, leaves only fields of an answer that hold no settings.
func selectsPlainFields(query string) bool {
	path, fields := strings.ReplaceAll(query, " ", ""), ""
	switch at := max(strings.LastIndex(path, ".["), strings.LastIndex(path, ".{")); {
	case strings.HasPrefix(path, "{"):
		path, fields = "", strings.Trim(path, "{}")
	case at >= 0:
		path, fields = path[:at], strings.TrimRight(path[at+len(".["):], "]}")
	default:
		fields = path
	}
	return isFieldPath(path) && !slices.ContainsFunc(strings.Split(fields, ","), func(field string) bool {
		if label, value, isLabelled := strings.Cut(field, ":"); isLabelled && is.MadeOf(label, "_") {
			field = value
		}
		last := field[strings.LastIndexByte(field, '.')+1:]
		isPlain := func(ending string) bool { return strings.HasSuffix(last, ending) || last == strings.ToLower(ending) }
		return !isFieldPath(field) || !slices.ContainsFunc(plainEndings, isPlain)
	})
}

// isFieldPath accepts names and indexes, but no filter or function, which could tell of other fields.
func isFieldPath(path string) bool {
	isDotted := is.MadeOf(path, ".[]*") && !strings.Contains(path, ".[")
	return path == "" || pdk.Known(path) && isDotted
}

// checkWholeObjects is for a client whose tables are plain, while JSON and YAML have all of an object's settings.
func checkWholeObjects(c *pdk.Call) {
	isTable := func(format string) bool { return is.OneOf(format, "table wide name id url server tree tree=detailed") }
	if slices.ContainsFunc(c.Values("--output"), func(format string) bool { return !isTable(format) }) {
		addInspect(c, "prints settings that may hold credentials")
	}
}
