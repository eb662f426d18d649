package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// A HookFile is the [Format] of a JSON file that the user also edits, in which
// "hooks" maps each event to groups of a matcher and its hooks.
type HookFile struct {
	// Events starts with the one that comes before a tool is used.
	Events []string
	// Entry returns the JSON of the hook.
	Entry func(hook string) string
	// Comments says that the agent accepts them.
	Comments bool
	// KeepPlaces says that the agent knows a hook by its position, which must then not change.
	KeepPlaces bool
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(encoded.String())
}

// Register implements [Format].
func (f HookFile) Register(file, hook string) (changed bool, err error) {
	if data, err := readIfThere(file); hook == "" && data == nil {
		return false, err
	}
	return edit(file, func(old []byte) ([]byte, error) { return f.withHook(old, hook) })
}

// An Entry is one of cchost's hooks in a [HookFile].
type Entry struct {
	Registration
	// Group and Index are its position.
	Group, Index  int
	Matcher, Hook gjson.Result
}

// Entries returns cchost's hooks for an event.
func Entries(settings gjson.Result, event string) (entries []Entry) {
	for i, group := range settings.Get("hooks." + event).Array() {
		for j, hook := range group.Get("hooks").Array() {
			command := hook.Get("command").Str
			found := InShell(command)
			if path.Base(command) == HookProgram && hook.Get("args").Exists() { // it is started with no shell
				found = &Registration{Program: command, Command: []string{command}}
			}
			if found != nil {
				found.Flaw = flawOf(group.Get("matcher").Str, hook)
				entries = append(entries, Entry{*found, i, j, group.Get("matcher"), hook})
			}
		}
	}
	return entries
}

func flawOf(matcher string, hook gjson.Result) string {
	onFailure := hook.Get("onFailure")
	switch {
	case matcher != "" && matcher != "*" && matcher != ".*":
		return "sees only the tools that match " + Quote(matcher)
	case hook.Get("if").Exists():
		return `has an "if", so it sees only some calls`
	case hook.Get("async").Bool():
		return `is "async", so the agent does not wait for its answer`
	case hook.Get("type").Str != "command":
		return `is not of the type "command"`
	case onFailure.Exists() && onFailure.Str != "block" && onFailure.Str != "continue":
		return `has a value of "onFailure" that turns it off`
	}
	return ""
}

// Registered implements [Format].
func (f HookFile) Registered(file string) (*Registration, error) {
	data, err := readIfThere(file)
	text := f.plain(string(bytes.TrimPrefix(data, ByteOrderMark)))
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	if err := f.checkShape(text); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var found *Registration
	for _, entry := range Entries(gjson.Parse(text), f.Events[0]) {
		if found == nil || found.Flaw != "" {
			found = &entry.Registration
		}
	}
	return found, nil
}

// plain returns the JSON that the agent makes of a file's text.
func (f HookFile) plain(text string) string {
	if f.Comments {
		return withoutComments(text)
	}
	return text
}

func (f HookFile) withHook(old []byte, hook string) ([]byte, error) {
	body, marked := bytes.CutPrefix(old, ByteOrderMark)
	original := string(bytes.TrimSpace(body))
	if original == "" {
		original, body = "{}", []byte("{}\n")
	}
	if err := f.checkShape(f.plain(string(body))); err != nil {
		return nil, err
	}
	doc := &document{text: original, commented: f.plain(original) != original}
	for _, event := range f.Events {
		f.setHook(doc, event, hook)
	}
	if doc.text == original {
		return old, doc.err
	}
	if len(doc.json().Get("hooks").Map()) == 0 {
		doc.remove("hooks")
	}
	// A file that is laid out evenly stays so. Any other keeps its own layout.
	text, lineEnd := doc.text, "\n"
	if bytes.Contains(body, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	for _, indent := range []string{"  ", "    ", "\t"} {
		if strings.ReplaceAll(indented(original, indent), "\n", lineEnd) == original {
			text = strings.ReplaceAll(indented(text, indent), "\n", lineEnd)
			break
		}
	}
	data := bytes.Replace(body, []byte(original), []byte(text), 1)
	if marked {
		data = slices.Concat(ByteOrderMark, data)
	}
	return data, errors.Join(doc.err, f.checkShape(f.plain(text)))
}

func indented(text, indent string) string {
	var compact, out bytes.Buffer
	_ = json.Compact(&compact, []byte(text))
	_ = json.Indent(&out, compact.Bytes(), "", indent)
	return out.String()
}

// DecodeObject decodes a JSON object, with errors that a user can act on.
func DecodeObject[T any](data []byte) (members map[string]T, err error) {
	err = json.Unmarshal(data, &members)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n")), err)
	} else if err != nil || members == nil {
		return nil, errors.New("it does not hold a JSON object")
	}
	return members, nil
}

// checkShape also refuses a repeated key, since the agent reads the last and the first would be edited.
func (f HookFile) checkShape(text string) error {
	top, err := DecodeObject[json.RawMessage]([]byte(text))
	hooks := gjson.Get(text, "hooks")
	if err != nil || !hooks.Exists() {
		return err
	}
	lists, err := DecodeObject[json.RawMessage](top["hooks"])
	if err != nil {
		return errors.New(`"hooks" is not an object`)
	} else if hooks.Raw != string(top["hooks"]) {
		return errors.New(`it has "hooks" twice`)
	}
	for _, event := range f.Events {
		if groups := hooks.Get(event); groups.Exists() && !groups.IsArray() {
			return fmt.Errorf(`"hooks.%s" is not a list`, event)
		} else if groups.Raw != string(lists[event]) {
			return fmt.Errorf(`it has "hooks.%s" twice`, event)
		}
	}
	return nil
}

// setHook leaves exactly one entry of cchost's for the event, or none.
func (f HookFile) setHook(doc *document, event, hook string) {
	list, wanted := "hooks."+event, f.Entry(hook)
	present, removed := false, false
	for _, e := range slices.Backward(Entries(doc.json(), event)) {
		groups := doc.json().Get(list).Array()
		alone, last := len(groups[e.Group].Get("hooks").Array()) == 1, e.Group == len(groups)-1
		isWanted := hook != "" && e.Matcher.Str == "*" && indented(e.Hook.Raw, "") == indented(wanted, "")
		switch {
		case isWanted && !present:
			present = true
		case alone && (last || !f.KeepPlaces):
			doc.remove(fmt.Sprintf("%s.%d", list, e.Group))
			removed = true
		default:
			doc.remove(fmt.Sprintf("%s.%d.hooks.%d", list, e.Group, e.Index))
		}
	}
	if hook != "" && !present {
		doc.addGroup(event, `{"matcher":"*","hooks":[`+wanted+`]}`)
	} else if removed && len(doc.json().Get(list).Array()) == 0 {
		doc.remove(list)
	}
}

// A document is JSON that is being edited. sjson leaves every other byte as it is, and hujson can keep comments.
type document struct {
	text      string
	commented bool
	err       error
}

func (d *document) json() gjson.Result { return gjson.Parse(withoutComments(d.text)) }

func (d *document) remove(dotted string) {
	if d.commented {
		d.patch(`"op":"remove","path":"/` + strings.ReplaceAll(dotted, ".", "/") + `"`)
	} else {
		d.text, _ = sjson.Delete(d.text, dotted)
	}
}

func (d *document) addGroup(event, group string) {
	switch {
	case !d.commented:
		d.text, _ = sjson.SetRaw(d.text, "hooks."+event+".-1", group)
	case !d.json().Get("hooks").Exists():
		d.patch(`"op":"add","path":"/hooks","value":{"` + event + `":[` + group + `]}`)
	case !d.json().Get("hooks." + event).Exists():
		d.patch(`"op":"add","path":"/hooks/` + event + `","value":[` + group + `]`)
	default:
		d.patch(`"op":"add","path":"/hooks/` + event + `/-","value":` + group)
	}
}

func (d *document) patch(operation string) {
	value, err := hujson.Parse([]byte(d.text + "\n")) // a comment on the last line needs its end
	if err == nil {
		err = value.Patch([]byte("[{" + operation + "}]"))
	}
	if d.err = errors.Join(d.err, err); err == nil {
		d.text = strings.TrimSuffix(value.String(), "\n")
	}
}
