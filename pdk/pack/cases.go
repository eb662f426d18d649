package pack

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A Case is a command, and the class that it must get.
type Case struct {
	Expect, Command string
	Line            int `json:"-"`
}

// Classes are those that a case can expect.
var Classes = []string{"read", "wide-read", "edit", "task", "other", "danger", "catastrophe"}

// ReadCases reads a file in which each line is a class and a command. A line
// that starts with a tab continues the command, and one with "#" is a comment.
func ReadCases(name string) ([]Case, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		line = strings.TrimSuffix(line, "\r")
		if rest, continues := strings.CutPrefix(line, "\t"); continues && len(cases) > 0 {
			cases[len(cases)-1].Command += "\n" + rest
			continue
		}
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		class := strings.ToLower(words[0])
		if !slices.Contains(Classes, class) || len(words) == 1 {
			return nil, fmt.Errorf("%s:%d: a case is a class and a command, and the classes are %s", name, i+1, strings.Join(Classes, ", "))
		}
		_, command, _ := strings.Cut(line, words[0])
		cases = append(cases, Case{class, strings.TrimLeft(command, " \t"), i + 1})
	}
	return cases, nil
}
