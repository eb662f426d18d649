package expand

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// fields splits and globs one way in which a word came out.
func (ex *Expander) fields(w *syntax.Word, way []piece) value.Set {
	if slices.ContainsFunc(way, func(p piece) bool { return p.globs && strings.ContainsAny(p.Text, "*?[") }) {
		ex.Record.Disclosure(w, expansion{way}.texts()...) // zsh quotes a pattern that matches nothing
	}
	result, vanishes := value.Unset, ex.State.Nullglob && slices.ContainsFunc(way, ex.mayGlob)
	for len(way) > 0 {
		end := 1
		for end < len(way) && !way[end].starts {
			end++
		}
		result = ex.Holes.Extend(w, result, ex.splitElement(w, way[:end]))
		way = way[end:]
	}
	if !vanishes {
		return result
	}
	var optional value.Set
	for _, l := range result {
		optional = optional.Add(l.Optional())
	}
	return optional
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
func (ex *Expander) hasSeparator(p piece) bool {
	if !p.splits {
		return false
	}
	chars, known := ex.State.IFS()
	return !known || p.isListPart() || ex.Files.MayContain(p.Text, chars)
}

// mayGlob reports whether a piece can hold a wildcard.
func (ex *Expander) mayGlob(p piece) bool { return p.globs && ex.Files.MayContain(p.Text, "*?[") }

// splitElement handles the pieces up to the next element of a list.
func (ex *Expander) splitElement(w *syntax.Word, way []piece) value.Set {
	way = slices.DeleteFunc(slices.Clone(way), func(p piece) bool { return p.Text == "" && !p.quoted })
	if len(way) == 1 && way[0].splits {
		way[0] = ex.openList(way[0])
	}
	if !slices.ContainsFunc(way, func(p piece) bool { return p.Count != value.One }) {
		return ex.split(w, way)
	}
	count := way[0].Count
	way[0].Count = value.One
	if len(way) == 1 {
		fields := ex.split(w, way)
		if len(fields) == 1 && len(fields[0]) == 1 {
			return value.Set{{{Text: fields[0][0].Text, Count: max(count, fields[0][0].Count)}}}
		}
		if ex.wildMembers(way[0]) != nil {
			return value.AnyNumberOf(ex.Files.AnyMember(w, fields.Texts()))
		}
	}
	return value.AnyNumberOf(ex.Holes.AnyText(w, expansion{way}.texts()...))
}

// openList turns the lines of a program's output into fields, if each line stays one.
func (ex *Expander) openList(p piece) piece {
	origin := ex.Holes.OriginOfText(p.Text)
	if chars, known := ex.State.IFS(); known && origin.Separator == "\n" && strings.Contains(chars, "\n") {
		p.Field = value.Field{Text: origin.Item, Count: max(value.OneOrMore, p.Count)}
	}
	return p
}

func (ex *Expander) split(w *syntax.Word, way []piece) value.Set {
	chars, known := state.DefaultIFS, true
	if slices.ContainsFunc(way, func(p piece) bool { return p.splits }) {
		chars, known = ex.State.IFS()
	}
	if !known || strings.Trim(chars, state.DefaultIFS) != "" { // the number of fields tells which letters a text has
		ex.Record.Disclosure(w, expansion{way}.texts()...)
	}
	if ex.Scope.IsZsh() && chars == state.DefaultIFS {
		chars += "\x00"
	}
	before := ""
	for i, p := range way {
		if p.splits && (!known || !ex.staysWhole(before, p, chars)) {
			if members := ex.wildMembers(p); members != nil {
				return ex.splitEach(w, way, i, members)
			}
			return ex.splitUnknown(w, way)
		}
		before += p.Text
	}
	var fields [][]piece
	var current []piece
	// afterBlank says that a blank ended the last field, which a separator next to it then belongs to.
	afterBlank := false
	for _, p := range way {
		for p.splits {
			at := strings.IndexAny(p.Text, chars)
			if at < 0 {
				break
			}
			if at > 0 {
				head := p
				head.Text = p.Text[:at]
				current, afterBlank = append(current, head), false
			}
			blank := strings.IndexByte(state.DefaultIFS, p.Text[at]) >= 0
			if !blank && ex.Scope.IsZsh() { // it keeps more empty fields
				return ex.splitUnknown(w, way)
			}
			if len(current) > 0 || !blank && !afterBlank {
				fields, current, afterBlank = append(fields, append(current, piece{quoted: true})), nil, blank
			} else if !blank {
				afterBlank = false
			}
			p.Text = p.Text[at+1:]
		}
		if p.Text != "" || p.quoted {
			current, afterBlank = append(current, p), false
		}
	}
	if len(current) > 0 {
		fields = append(fields, current)
	}
	ex.Budget.Spend(len(fields))
	result := value.Unset
	for _, f := range fields {
		result = ex.Holes.Extend(w, result, ex.glob(w, f))
	}
	return result
}

// wildMembers returns the few texts that a piece can be, if one has a wildcard:
// a pattern that matched nothing is left as it is, and used unquoted it is tried again.
func (ex *Expander) wildMembers(p piece) []string {
	const most = 4
	_, h, _, found := steps.CutHole(p.Text)
	if choices := ex.Holes.Origin(h).OneOf; !found || len(choices) > most || !slices.ContainsFunc(choices, disk.HasMeta) {
		return nil
	}
	return ex.Files.Members(p.Text)
}

// splitEach splits a word once for each text that its piece at i can be.
func (ex *Expander) splitEach(w *syntax.Word, way []piece, i int, texts []string) (result value.Set) {
	way = slices.Clone(way)
	for _, text := range texts {
		way[i].Text = text
		result = result.Union(ex.split(w, way))
	}
	return result
}

// staysWhole reports whether splitting and globbing leave the holes of a piece alone.
func (ex *Expander) staysWhole(before string, p piece, chars string) bool {
	if p.globs {
		chars += "*?["
	}
	for text := p.Text; ; {
		head, h, rest, found := steps.CutHole(text)
		if !found {
			return true
		}
		before += head
		// The user's own text inside a file name counts as a plain token.
		inPath := strings.Contains(before, "/") && !pdk.MayBeOption(before)
		inName := inPath && ex.Holes.Origin(h).Inherited && strings.HasPrefix(chars, state.DefaultIFS)
		if !inName && !ex.Files.HolesLack(string(rune(h)), chars) {
			return false
		}
		before, text = before+string(rune(h)), rest
	}
}

// splitUnknown keeps only the fixed start and end of a word whose middle may be any fields.
func (ex *Expander) splitUnknown(w *syntax.Word, way []piece) value.Set {
	middle := ex.Holes.AnyText(w, expansion{way}.texts()...)
	fixed := func(p piece) bool { return !p.splits && (!p.globs || !strings.ContainsAny(p.Text, "*?[]")) }
	prefix, suffix := "", ""
	for i := 0; fixed(way[i]); i++ {
		prefix += way[i].Text
	}
	for i := len(way) - 1; fixed(way[i]); i-- {
		suffix = way[i].Text + suffix
	}
	// With a "[" from the middle, a "]" at the end is part of a pattern.
	if strings.Contains(suffix, "]") || disk.HasMeta(suffix) || pdk.MayBeEmpty(suffix) {
		suffix = ""
	}
	if pdk.MayBeEmpty(prefix) {
		prefix = ""
	}
	several := value.List{{Text: middle, Count: value.AnyNumber}}
	if prefix != "" {
		several = slices.Insert(several, 0, value.Field{Text: prefix + middle})
	}
	if suffix != "" {
		several = append(several, value.Field{Text: middle + suffix})
	}
	if prefix != "" && suffix != "" {
		return value.Set{several, {{Text: prefix + middle + suffix}}}
	}
	return value.Set{several}
}
