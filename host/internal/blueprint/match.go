package blueprint

import (
	"slices"
	"strings"

	"cchost/host/internal/shell"
)

// StateFolders are where plugins keep files in a project. The agent loads nothing from them.
var StateFolders = []string{".claude/state", ".claude/logs", ".claude/cache"}

// A Match says where a command stands in a trusted plugin.
type Match struct {
	// Source names the plugin, the file, and the line of the block's opening fence.
	Source string
	// DataDir is empty for a plugin that the agent has not installed.
	Dir, DataDir string
	// Files has the plugin's files, which are all as they were trusted.
	Files map[string]string
}

// Match returns nil unless the command is a whole block, or consecutive whole statements of one.
// session and project are what the agent fills in for them.
func (s *Set) Match(command shell.Outline, session, project string) *Match {
	lines := codeLines(command.Statements...)
	for _, place := range s.places {
		known := place.values(place.Dir)
		known.session, known.project = session, project
		if match := place.confirm(command, place.index().candidates(lines, session, project), known); match != nil {
			return match
		}
	}
	return nil
}

func (p *Place) confirm(command shell.Outline, candidates []location, known values) *Match {
	if len(candidates) == 0 {
		return nil
	}
	plugin, err := p.Verified()
	if err != nil {
		return nil
	}
	files := plugin.markdownFiles
	for _, at := range candidates {
		var blocks []Block
		if int(at.file) < len(files) {
			blocks = plugin.markdown[files[at.file]]()
		}
		if int(at.block) >= len(blocks) {
			continue
		}
		block := blocks[at.block]
		if slices.ContainsFunc(known.renderings(block), func(text string) bool { return holds(text, command) }) {
			return &Match{p.Name + ", " + block.Source(), p.Dir, known.data, plugin.Files}
		}
	}
	return nil
}

// holds reports whether the command's statements stand in the text, in a row.
func holds(text string, command shell.Outline) bool {
	block, err := shell.OutlineOf(text)
	wanted := command.Statements
	// Where the parser is in doubt, what it takes for a comment could be code.
	if err != nil || command.Doubtful && !addsNothing(command.Text, block.Text) {
		return false
	}
	// Each try can be as long as the command, so for blocks of many equal statements there is a limit.
	work := 8 * (len(block.Statements) + len(wanted))
	for rest := block.Statements; len(rest) >= len(wanted) && work > 0; rest = rest[1:] {
		same := 0
		breaksAlike := func(i int) bool { return i == 0 || wanted[i].SameLine == rest[i].SameLine }
		for same < len(wanted) && isCopy(wanted[same], rest[same]) && breaksAlike(same) {
			same++
		}
		work -= same
		if same == len(wanted) {
			return true
		}
	}
	return false
}

func isCopy(s, original shell.Statement) bool {
	return s.SameTree(original) && addsNothing(s.Text, original.Text)
}

// addsNothing reports whether each line of text is one of the original's, at most without its indentation or comment.
func addsNothing(text, original string) bool {
	normal, _ := normalise(original)
	known := map[string]bool{"": true}
	for line := range strings.Lines(original + "\n" + normal) {
		known[strings.Trim(line, " \t\n")] = true
	}
	for line := range strings.Lines(text) {
		if !known[strings.Trim(line, " \t\n")] {
			return false
		}
	}
	return true
}
