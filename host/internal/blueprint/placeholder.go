package blueprint

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// The placeholders whose values differ from call to call.
const (
	sessionPlaceholder = "${CLAUDE_SESSION_ID}"
	projectPlaceholder = "${CLAUDE_PROJECT_DIR}"
)

// values is what the agent puts in place of placeholders before the model sees a file. An empty one is not known.
type values struct{ root, data, session, project string }

func (t Trust) values(dir string) values {
	v := values{root: dir}
	if t.Install != nil {
		v.data = t.Install.dataDir()
	}
	return v
}

// unescape does what the agent does to a dollar sign that an author has kept from becoming an argument.
func unescape(text string) string {
	pieces := strings.Split(text, `\$`)
	for i, piece := range pieces[1:] {
		pieces[i+1] = "$" + piece
		if isArgument := strings.HasPrefix(piece, "ARGUMENTS") || strings.IndexAny(piece, "0123456789") == 0; !isArgument {
			pieces[i+1] = `\$` + piece
		}
	}
	return strings.Join(pieces, "")
}

// renderings returns each form in which the model may have seen a block that can be vouched for.
func (v values) renderings(block Block) []string {
	if block.Marked {
		return nil
	}
	filled := block.Text
	for placeholder, value := range map[string]string{
		"${CLAUDE_PLUGIN_ROOT}": v.root, "${CLAUDE_SKILL_DIR}": v.skillDir(block.File), "${CLAUDE_PLUGIN_DATA}": v.data,
		sessionPlaceholder: v.session, projectPlaceholder: v.project,
	} {
		if isInert(value) {
			filled = strings.ReplaceAll(filled, placeholder, value)
		}
	}
	return slices.Compact([]string{block.Text, filled, unescape(filled)})
}

// skillDir returns the folder of the skill that a file belongs to.
func (v values) skillDir(file string) string {
	if parts := strings.Split(file, "/"); path.Base(file) != skillFile && parts[0] == "skills" && len(parts) > 2 {
		return path.Join(v.root, parts[0], parts[1])
	}
	return path.Join(v.root, path.Dir(file))
}

// isInert reports whether a value, pasted into shell text, is sure not to become syntax.
func isInert(value string) bool {
	return value != "" && !strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("/._-+@:,% ", r)
	})
}

// AsSeen returns a block as the agent shows it to the model, but for any arguments.
func (t Trust) AsSeen(block Block, session, project string) string {
	v := t.values(t.Dir)
	v.session, v.project, block.Marked = session, project, false
	all := v.renderings(block)
	return all[len(all)-1]
}

// TakesArguments reports whether the agent puts a skill's arguments into the block.
func (b Block) TakesArguments() bool {
	return strings.Count(b.Text, "$ARGUMENTS") > strings.Count(b.Text, `\$ARGUMENTS`)
}
