package config

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/BurntSushi/toml"

	"cchost/host/internal/facts/disk"
)

// Rules returns the file's rules with the verdict "allow", "ask" or "deny".
func (f *File) Rules(verdict string) []Rule {
	return map[string][]Rule{"allow": f.Allow, "ask": f.Ask, "deny": f.Deny}[verdict]
}

// AddRule appends a rule to a file, unless it is there already.
func AddRule(name, verdict string, rule Rule, checkID IDCheck) (added bool, err error) {
	return addRule(disk.Edit, name, verdict, rule, checkID)
}

func addRule(edit editor, name, verdict string, rule Rule, checkID IDCheck) (added bool, err error) {
	if err := rule.Validate(checkID); err != nil {
		return false, err
	}
	keys, err := toml.Marshal(rule)
	if err != nil {
		return false, err
	}
	return appendTable(edit, name, "[["+verdict+"]]\n"+string(keys), func(f *File) bool { return slices.Contains(f.Rules(verdict), rule) })
}

// DeclareReadOnly appends that the rule's command or tool only reads.
func DeclareReadOnly(name string, rule Rule, checkID IDCheck) (added bool, err error) {
	return declareReadOnly(disk.Edit, name, rule, checkID)
}

func declareReadOnly(edit editor, name string, rule Rule, checkID IDCheck) (added bool, err error) {
	if err := rule.Validate(checkID); err != nil {
		return false, err
	}
	key := toml.Key{"programs", rule.Command}
	if rule.Tool != "" {
		key = toml.Key{"tools", rule.Tool}
	}
	return appendTable(edit, name, "["+key.String()+"]\nread_only = true\n", func(f *File) bool {
		return f.Programs[rule.Command].ReadOnly || f.Tools[rule.Tool].ReadOnly
	})
}

// SetPin makes a file pin a checker, in place of any earlier pin of that name.
func SetPin(name, checker string, pin Pin, checkID IDCheck) error {
	keys, err := toml.Marshal(pin)
	if err != nil {
		return err
	}
	header := "[" + toml.Key{"checkers", checker}.String() + "]"
	replaced := false
	err = disk.Edit(name, 0o644, func(data []byte) ([]byte, error) {
		table := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(header) + `(.*\n)(?:(?:version|digest|source) *=.*\n?)+`)
		at := table.FindSubmatchIndex(data)
		if replaced = at != nil; !replaced {
			return data, nil
		}
		if bytes.Contains(data, []byte("\r\n")) {
			keys = bytes.ReplaceAll(keys, []byte("\n"), []byte("\r\n"))
		}
		data = slices.Concat(data[:at[3]], keys, data[at[1]:])
		_, err := Parse(name, data, checkID)
		return data, err
	})
	if err == nil && !replaced {
		_, err = appendTable(disk.Edit, name, header+"\n"+string(keys), func(f *File) bool { return f.Checkers[checker] == pin })
	}
	return err
}

// appendTable leaves the rest of the file's text, comments included, as it is.
func appendTable(edit editor, name, table string, has func(*File) bool) (added bool, err error) {
	if err := checkLinks(name); err != nil {
		return false, err
	}
	err = edit(name, 0o644, func(data []byte) ([]byte, error) {
		if data == nil {
			data = fmt.Appendf(nil, "format = %d\n", Format)
		}
		if IsForeign(data) {
			return nil, fmt.Errorf("%s was left as it is: %w", name, ErrForeign)
		}
		if file, err := Parse(name, data, nil); err != nil || has(file) {
			return data, err
		}
		text := []byte("\n" + table)
		if !bytes.HasSuffix(data, []byte("\n")) {
			text = append([]byte("\n"), text...)
		}
		if bytes.Contains(data, []byte("\r\n")) {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		data = slices.Concat(data, text)
		if file, err := Parse(name, data, nil); err != nil || !has(file) {
			return nil, fmt.Errorf("%s already has that key in another form; edit the file by hand", name)
		}
		added = true
		return data, nil
	})
	return added, err
}
