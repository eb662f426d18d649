package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// ifs returns the characters that separate fields.
func (in *interp) ifs() (chars string, known bool) {
	v := in.get("IFS")
	if len(v) == 1 && len(v[0]) == 0 {
		return defaultIFS, true
	}
	chars, known = v.single()
	return chars, known && isASCII(chars)
}

func (in *interp) hasDefaultIFS() bool {
	chars, known := in.ifs()
	return known && chars == defaultIFS
}

// fields splits and globs one way in which a word came out.
func (in *interp) fields(w *syntax.Word, way []piece) value {
	if slices.ContainsFunc(way, func(p piece) bool { return p.globs && strings.ContainsAny(p.text, "*?[") }) {
		in.show(w, expansion{way}.texts()...) // zsh quotes a pattern that matches nothing
	}
	result, vanishes := unset, in.nullglob && slices.ContainsFunc(way, in.mayGlob)
	for len(way) > 0 {
		end := 1
		for end < len(way) && !way[end].starts {
			end++
		}
		result = in.extend(w, result, in.splitElement(w, way[:end]))
		way = way[end:]
	}
	if vanishes {
		return optional(result)
	}
	return result
}

// mayStopSplitting reports whether a word has a "$" that may expand nothing, after another
// part. bash then forgets that anything before it was expanded, and does not split the word.
func mayStopSplitting(w *syntax.Word) bool {
	return len(w.Parts) > 1 && slices.ContainsFunc(w.Parts[1:], func(part syntax.WordPart) bool {
		if p, ok := part.(*syntax.ParamExp); ok {
			return p.Short && p.Param.Value == "!"
		}
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "$")
	})
}

// hasSeparator reports whether splitting may make a difference to a piece.
func (in *interp) hasSeparator(p piece) bool {
	if !p.splits {
		return false
	}
	chars, known := in.ifs()
	return !known || p.starts || p.count != one || strings.ContainsAny(p.text, chars) || !in.lacks(p.text, chars)
}

// mayGlob reports whether a piece can hold a wildcard.
func (in *interp) mayGlob(p piece) bool {
	return p.globs && (strings.ContainsAny(p.text, "*?[") || !in.lacks(p.text, "*?["))
}

// optional returns v with each field there any number of times, or not at all.
func optional(v value) (result value) {
	for _, l := range v {
		l = slices.Clone(l)
		for i := range l {
			l[i].count = anyNumber
		}
		result = result.add(l)
	}
	return result
}

// splitElement handles the pieces up to the next element of a list.
func (in *interp) splitElement(w *syntax.Word, way []piece) value {
	way = slices.DeleteFunc(slices.Clone(way), func(p piece) bool { return p.text == "" && !p.quoted })
	if len(way) == 1 && way[0].splits {
		way[0] = in.openList(way[0])
	}
	if !slices.ContainsFunc(way, func(p piece) bool { return p.count != one }) {
		return in.split(w, way)
	}
	count := way[0].count
	way[0].count = one
	if len(way) == 1 {
		fields := in.split(w, way)
		if len(fields) == 1 && len(fields[0]) == 1 {
			return value{{{fields[0][0].text, max(count, fields[0][0].count)}}}
		}
		if in.wildMembers(way[0]) != nil {
			return value{{{in.anyMember(w, fields.texts()), anyNumber}}}
		}
	}
	return value{{{in.opaque(w, expansion{way}.texts()...), anyNumber}}}
}

// openList turns the lines of a program's output into fields, if each line stays one.
func (in *interp) openList(p piece) piece {
	origin := in.OriginOfText(p.text)
	if chars, known := in.ifs(); known && origin.Separator == "\n" && strings.Contains(chars, "\n") {
		p.field = field{origin.Item, max(oneOrMore, p.count)}
	}
	return p
}

func (in *interp) split(w *syntax.Word, way []piece) value {
	chars, known := defaultIFS, true
	if slices.ContainsFunc(way, func(p piece) bool { return p.splits }) {
		chars, known = in.ifs()
	}
	if !known || strings.Trim(chars, defaultIFS) != "" { // the number of fields tells which letters a text has
		in.show(w, expansion{way}.texts()...)
	}
	if in.dialect == zsh && chars == defaultIFS {
		chars += "\x00"
	}
	before := ""
	for i, p := range way {
		if p.splits && (!known || !in.staysWhole(before, p, chars)) {
			if members := in.wildMembers(p); members != nil {
				return in.splitEach(w, way, i, members)
			}
			return in.splitUnknown(w, way)
		}
		before += p.text
	}
	var fields [][]piece
	var current []piece
	// afterBlank says that a blank ended the last field, which a separator next to it then belongs to.
	afterBlank := false
	for _, p := range way {
		for p.splits {
			at := strings.IndexAny(p.text, chars)
			if at < 0 {
				break
			}
			if at > 0 {
				head := p
				head.text = p.text[:at]
				current, afterBlank = append(current, head), false
			}
			blank := strings.IndexByte(defaultIFS, p.text[at]) >= 0
			if !blank && in.dialect == zsh { // it keeps more empty fields
				return in.splitUnknown(w, way)
			}
			if len(current) > 0 || !blank && !afterBlank {
				fields, current, afterBlank = append(fields, append(current, piece{quoted: true})), nil, blank
			} else if !blank {
				afterBlank = false
			}
			p.text = p.text[at+1:]
		}
		if p.text != "" || p.quoted {
			current, afterBlank = append(current, p), false
		}
	}
	if len(current) > 0 {
		fields = append(fields, current)
	}
	in.spend(len(fields))
	result := unset
	for _, f := range fields {
		result = in.extend(w, result, in.glob(w, f))
	}
	return result
}

// wildMembers returns the few texts that a piece can be, if one has a wildcard:
// a pattern that matched nothing is left as it is, and used unquoted it is tried again.
func (in *interp) wildMembers(p piece) []string {
	const most = 4
	_, h, _, found := steps.CutHole(p.text)
	if choices := in.Origin(h).OneOf; !found || len(choices) > most || !slices.ContainsFunc(choices, disk.HasMeta) {
		return nil
	}
	return in.members(p.text)
}

// splitEach splits a word once for each text that its piece at i can be.
func (in *interp) splitEach(w *syntax.Word, way []piece, i int, texts []string) (result value) {
	way = slices.Clone(way)
	for _, text := range texts {
		way[i].text = text
		result = result.union(in.split(w, way))
	}
	return result
}

// staysWhole reports whether splitting and globbing leave the holes of a piece alone.
func (in *interp) staysWhole(before string, p piece, chars string) bool {
	if p.globs {
		chars += "*?["
	}
	for text := p.text; ; {
		head, h, rest, found := steps.CutHole(text)
		if !found {
			return true
		}
		before += head
		// The user's own text inside a file name counts as a plain token.
		inName := in.Origin(h).Inherited && strings.Contains(before, "/") && !pdk.MayBeOption(before) && strings.HasPrefix(chars, defaultIFS)
		if !inName && !in.lacks(string(rune(h)), chars) {
			return false
		}
		before, text = before+string(rune(h)), rest
	}
}

// splitUnknown keeps only the fixed start and end of a word whose middle may be any fields.
func (in *interp) splitUnknown(w *syntax.Word, way []piece) value {
	middle := in.opaque(w, expansion{way}.texts()...)
	fixed := func(p piece) bool { return !p.splits && (!p.globs || !strings.ContainsAny(p.text, "*?[]")) }
	prefix, suffix := "", ""
	for i := 0; fixed(way[i]); i++ {
		prefix += way[i].text
	}
	for i := len(way) - 1; fixed(way[i]); i-- {
		suffix = way[i].text + suffix
	}
	// With a "[" from the middle, a "]" at the end is part of a pattern.
	if strings.Contains(suffix, "]") || disk.HasMeta(suffix) || pdk.MayBeEmpty(suffix) {
		suffix = ""
	}
	if pdk.MayBeEmpty(prefix) {
		prefix = ""
	}
	several := list{{middle, anyNumber}}
	if prefix != "" {
		several = slices.Insert(several, 0, field{text: prefix + middle})
	}
	if suffix != "" {
		several = append(several, field{text: middle + suffix})
	}
	if prefix != "" && suffix != "" {
		return value{several, {{text: prefix + middle + suffix}}}
	}
	return value{several}
}
