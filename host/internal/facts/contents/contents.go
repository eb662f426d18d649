// Package contents answers a checker's question from the contents of a file, and keeps back what looks like a credential.
package contents

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"

	"cchost/host/internal/secrets"
	"cchost/pdk"
)

// MaxSize is that of the largest file of which anything is told.
const MaxSize = 1 << 20

// Answer answers a question for a file's text, or for one of its settings.
func Answer(q pdk.Question, name string, data []byte) pdk.Answer {
	status, text := pdk.Found, string(data)
	if q.Topic == pdk.Setting {
		status, text = setting(q, data)
	} else if secrets.InSettings(name, data) {
		status = ""
	}
	if status == "" || len(data) > MaxSize || !IsFit(text) {
		return pdk.Answer{Question: q}
	}
	return pdk.Answer{Question: q, Status: status, Text: text}
}

// IsFit reports whether a text can be told as it is. One with a hole would pose as something that the host knows.
func IsFit(text string) bool {
	return utf8.ValidString(text) && pdk.Known(text) && secrets.Mask(text) == text
}

func setting(q pdk.Question, data []byte) (pdk.Status, string) {
	value, err := parse(q.Format, data)
	if err != nil || slices.ContainsFunc(q.Key, secrets.IsName) {
		return "", ""
	}
	for _, name := range q.Key {
		table, isTable := value.(map[string]any)
		if !isTable {
			return "", ""
		}
		var has bool
		if value, has = table[name]; !has {
			return pdk.Absent, ""
		}
	}
	switch value.(type) {
	case string, bool, int, int64:
		return pdk.Found, fmt.Sprint(value)
	case json.Number:
		if text := fmt.Sprint(value); !strings.ContainsAny(text, ".eE") {
			return pdk.Found, text
		}
	}
	return "", ""
}

func parse(format pdk.Format, data []byte) (value any, err error) {
	switch {
	case format == pdk.YAML:
		err = yaml.Unmarshal(data, &value)
	case format == pdk.TOML:
		err = toml.Unmarshal(data, &value)
	case json.Valid(data): // a decoder would pass over what follows the first value
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		err = decoder.Decode(&value)
	default:
		err = errors.New("it is not JSON")
	}
	return value, err
}
