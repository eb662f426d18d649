package shell

import (
	"strings"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

// usage is how much of a stream earlier commands may have taken.
type usage int

const (
	unused     usage = iota
	usedLines        // whole lines
	usedFields       // whole items that end in NUL
	usedBytes
)

// A stream is a standard input. Commands share it, so its usage only grows.
type stream struct {
	texts []string
	used  usage
	// mayFail says that reading may give an error.
	pipe, mayFail bool
	// before, for a pipe, is the input of the whole pipeline.
	before *stream
}

// A sink is a standard output whose text is used. The text itself is in the state.
type sink struct {
	// garbled says that the text in the state is not all that was written.
	garbled bool
	pipe    bool
}

func (in *interp) consume(how usage) {
	if in.stdin.used != unused && in.stdin.used != how {
		how = usedBytes
	}
	in.stdin.used = how
}

// spoil records that any part of the stream, or of those before it, may have been taken.
func (s *stream) spoil() {
	for ; s != nil; s = s.before {
		s.used = usedBytes
	}
}

func (in *interp) garble() {
	if in.stdout != nil {
		in.stdout.garbled = true
	}
}

// print writes one of the texts.
func (in *interp) print(texts ...string) {
	if in.stdout != nil {
		in.set(output, scalar(in.concatTexts(output, in.get(output).texts(), texts)...))
	}
}

// capture runs a command in a subshell and returns what it may print.
func (in *interp) capture(site any, run func() outcome) []string {
	entry, outer, firstStep := in.st, in.stdout, len(in.trail)
	in.stdout = &sink{garbled: in.trapsErrors} // a handler may print at any point
	in.set(output, emptyText)
	texts := withoutMissingToolchains(in.lookupIn(in.subshell(run), output).value.texts())
	if in.stdout.garbled {
		texts = []string{in.printedBy(in.opaque(site, texts...), in.trail[firstStep:]...)}
	}
	in.st, in.stdout = entry, outer
	return texts
}

// remaining returns what is left of the standard input.
func (in *interp) remaining(site any) []string {
	if in.stdin.used == unused {
		return in.stdin.texts
	}
	return []string{in.opaque(site, in.stdin.texts...)}
}

// records splits text at a separator. The last record is what follows the last
// separator, and is often empty. It fails if a hole may hide a separator.
func (in *interp) records(text, separator string) (records list, ok bool) {
	for record := range strings.SplitSeq(text, separator) {
		in.spend(1)
		f := field{text: record}
		if origin := in.OriginOfText(record); origin.Item != "" && origin.Separator == separator {
			f = field{origin.Item, oneOrMore}
		}
		if !in.lacks(f.text, separator) {
			return nil, false
		}
		records = append(records, f)
	}
	return records, true
}

// inputRecords returns the records that the next reader may get. The
// unfinished ones are those that the input may end in, without a separator.
func (in *interp) inputRecords(site any, separator string, onlyNext bool) (finished, unfinished []string) {
	how := usedLines
	if separator != "\n" {
		how = usedFields
	}
	used := in.stdin.used
	defer in.consume(how)
	for _, text := range in.stdin.texts {
		records, ok := in.records(text, separator)
		if !ok || used != unused && used != how {
			anything := []string{in.opaque(site, in.stdin.texts...)}
			return anything, anything
		}
		last := len(records) - 1
		unfinished = append(unfinished, records[last].text)
		if records[last].count == one {
			records = records[:last]
		}
		if onlyNext && used == unused {
			records = records[:min(1, len(records))]
		}
		finished = append(finished, records.texts()...)
	}
	if len(finished) > maxAlternatives/2 {
		finished = []string{in.oneOf(site, finished)}
	}
	return addText(nil, finished...), addText(unfinished, "")
}

// lacks reports whether no hole of text can hold one of the characters, and
// whether the paths in it are what their shape promises.
func (in *interp) lacks(text, chars string) bool {
	const wordChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-"
	for _, h := range steps.Holes(text) {
		origin, ok := in.Origin(h), false
		switch {
		case origin.OneOf != nil:
			ok = !strings.ContainsAny(strings.Join(origin.OneOf, ""), chars)
			in.spend(len(origin.OneOf) / 8)
		case origin.Tree != nil:
			ok = in.treeLacks(origin.Tree, chars)
		case h.Shape() == pdk.Digits:
			ok = !strings.ContainsAny(chars, "0123456789")
		case h.Shape() == pdk.PlainWord:
			ok = !strings.ContainsAny(chars, wordChars)
		case h.Shape() == pdk.RefName, origin.Toolchain:
			ok = strings.Trim(chars, " \t\n\x00*?[\\") == ""
		default:
			ok = chars == ""
		}
		if !ok {
			return false
		}
	}
	return true
}
