package expand

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A number is what is known of the result of arithmetic. Overflow is not
// modelled: at worst it puts a minus before digits.
type number struct {
	known bool
	value int64
	// signed says that an unknown number may be negative.
	signed bool
}

func (n number) mayBeNegative() bool { return n.signed || n.known && n.value < 0 }

// An evaluation is one arithmetic expression at work. Shells evaluate the text
// of every operand, and a subscript in it can run commands, so each must be a number.
type evaluation struct {
	*Expander
	site syntax.Node
	// certain says that assignments surely happen, and in this shell.
	certain bool
	// spliced says that an expansion was empty or signed, which can change how the text parses.
	spliced bool
	parts   []string
}

// arithmetic returns what an expression in a word may yield.
func (ex *Expander) arithmetic(site syntax.Node, expr syntax.ArithmExpr) []string {
	e := evaluation{Expander: ex, site: site}
	return e.texts(e.eval(expr))
}

// ArithmeticCommand runs ((...)).
func (ex *Expander) ArithmeticCommand(site syntax.Node, expr syntax.ArithmExpr) {
	entry, aborted := ex.State.Current, ex.State.Jumps[state.Abort]
	ex.State.Jumps[state.Abort] = nil
	e := evaluation{Expander: ex, site: site, certain: true}
	e.eval(expr)
	if ex.State.Jumps[state.Abort] != nil { // here an error may only fail the command
		ex.State.Current = ex.State.Join(ex.State.Current, entry, ex.State.Jumps[state.Abort])
	}
	ex.State.Jumps[state.Abort] = ex.State.Join(aborted, ex.State.Jumps[state.Abort])
}

// CheckNumbers evaluates texts that a shell takes for numbers.
func (ex *Expander) CheckNumbers(site syntax.Node, texts []string) {
	(&evaluation{Expander: ex, site: site}).numberOf(texts)
}

func (e *evaluation) texts(n number) []string {
	if n.known && !e.spliced {
		return []string{strconv.FormatInt(n.value, 10)}
	}
	digits := e.Holes.Derive(e.site, pdk.Digits, e.parts...)
	if n.mayBeNegative() || e.spliced && strings.Contains(e.Scope.Script.Source(e.site), "-") {
		return []string{digits, "-" + digits}
	}
	return []string{digits}
}

func (e *evaluation) eval(expr syntax.ArithmExpr) number {
	defer e.Budget.Descend().Ascend()
	switch x := expr.(type) {
	case nil:
		return number{known: true}
	case *syntax.ParenArithm:
		return e.eval(x.X)
	case *syntax.Word:
		return e.operand(x)
	case *syntax.UnaryArithm:
		return e.unary(x)
	case *syntax.BinaryArithm:
		return e.binary(x)
	}
	e.Record.Unknown(e.site, "this arithmetic")
	return number{signed: true}
}

func (e *evaluation) operand(w *syntax.Word) number {
	var texts []string
	if name := w.Lit(); syntax.ValidName(name) {
		texts = e.State.Get(name).FirstElements()
		if e.State.Strict || e.State.Lookup(name).Array && e.Scope.IsZsh() {
			e.State.Jump(state.Abort)
		}
	} else {
		if slices.ContainsFunc(w.Parts, func(p syntax.WordPart) bool { _, ok := p.(*syntax.SglQuoted); return ok }) {
			e.Record.Unknown(e.site, "quotes in arithmetic")
		}
		texts = e.textAt(w, place{quoted: true})
		if slices.ContainsFunc(texts, func(text string) bool { return !value.IsDigits(strings.TrimPrefix(strings.TrimSpace(text), "10#")) }) {
			e.spliced = true
			e.State.Jump(state.Abort)
		}
	}
	return e.numberOf(texts)
}

func (e *evaluation) numberOf(texts []string) number {
	e.parts = append(e.parts, texts...)
	var n number
	for _, text := range texts {
		text = strings.Trim(text, " \t\n")
		digits, negative := strings.CutPrefix(text, "-")
		digits, decimal := strings.CutPrefix(digits, "10#")
		parsed, err := strconv.ParseInt(text, 10, 32)
		switch {
		case text == "" || err == nil && strconv.FormatInt(parsed, 10) == text:
			n = number{known: len(texts) == 1, value: parsed, signed: n.signed || negative}
		case value.IsDigits(digits) || decimal && digits == "":
			n.signed = n.signed || negative
			if !e.isComputed(digits) { // 08 is an error
				e.State.Jump(state.Abort)
			}
		case value.IsDigits(strings.ReplaceAll(text, "\n", "")): // an error, as after `grep -c x f || echo 0`
			e.State.Jump(state.Abort)
		default:
			e.Reevaluation(e.site, "arithmetic on "+e.Holes.Show(text)+", which may not be a number", text)
			n.signed = true
		}
	}
	n.signed = n.signed && !n.known
	return n
}

// isComputed reports whether digits surely have no leading zero: no program printed them.
func (e *evaluation) isComputed(digits string) bool {
	isPrinted := func(o *steps.Origin) bool { return o.Steps != nil || o.OneOf != nil }
	origin := e.Holes.OriginOfText(digits)
	if origin == steps.Anonymous || origin.Item != "" || isPrinted(origin) {
		return false
	}
	return !slices.ContainsFunc(origin.Parts, func(h pdk.Hole) bool { return isPrinted(e.Holes.Origin(h)) })
}

func (e *evaluation) unary(x *syntax.UnaryArithm) number {
	n := e.eval(x.X)
	switch x.Op {
	case syntax.Inc, syntax.Dec:
		op := syntax.Add
		if x.Op == syntax.Dec {
			op = syntax.Sub
		}
		changed := e.apply(op, n, number{known: true, value: 1})
		e.assignTo(x.X, changed)
		if x.Post {
			return n
		}
		return changed
	case syntax.Plus:
		return n
	case syntax.Minus:
		return e.apply(syntax.Sub, number{known: true}, n)
	}
	return number{signed: x.Op != syntax.Not}
}

var compoundAssignments = map[syntax.BinAritOperator]syntax.BinAritOperator{
	syntax.AddAssgn: syntax.Add, syntax.SubAssgn: syntax.Sub, syntax.MulAssgn: syntax.Mul, syntax.QuoAssgn: syntax.Quo,
	syntax.RemAssgn: syntax.Rem, syntax.AndAssgn: syntax.And, syntax.OrAssgn: syntax.Or, syntax.XorAssgn: syntax.Xor,
	syntax.ShlAssgn: syntax.Shl, syntax.ShrAssgn: syntax.Shr,
}

func (e *evaluation) binary(x *syntax.BinaryArithm) number {
	if x.Op == syntax.Assgn {
		n := e.eval(x.Y)
		e.assignTo(x.X, n)
		return n
	}
	left := e.eval(x.X)
	if x.Op == syntax.AndArit || x.Op == syntax.OrArit || x.Op == syntax.TernQuest {
		e.certain = false
	}
	right := e.eval(x.Y)
	op, assigns := compoundAssignments[x.Op]
	if !assigns {
		return e.apply(x.Op, left, right)
	}
	n := e.apply(op, left, right)
	e.assignTo(x.X, n)
	return n
}

// apply computes only with the operators whose precedence and meaning all shells share.
func (e *evaluation) apply(op syntax.BinAritOperator, a, b number) number {
	const largest = 1 << 31
	n := number{known: a.known && b.known, signed: a.mayBeNegative() || b.mayBeNegative()}
	switch op {
	case syntax.Add:
		n.value = a.value + b.value
	case syntax.Sub:
		n.value, n.signed = a.value-b.value, true
	case syntax.Mul:
		n.value = a.value * b.value
	case syntax.Quo, syntax.Rem:
		if !b.known || b.value == 0 {
			e.State.Jump(state.Abort)
			return number{signed: n.signed}
		}
		if n.value = a.value / b.value; op == syntax.Rem {
			n.value = a.value % b.value
		}
	case syntax.Eql, syntax.Neq, syntax.Lss, syntax.Gtr, syntax.Leq, syntax.Geq, syntax.AndArit, syntax.OrArit:
		return number{}
	case syntax.TernQuest:
		return number{signed: b.mayBeNegative()}
	case syntax.TernColon, syntax.Comma:
		return number{signed: n.signed}
	case syntax.Pow:
		e.State.Jump(state.Abort)
		if b.mayBeNegative() {
			e.Record.Unknown(e.site, "a power that may be a fraction")
		}
		return number{signed: true}
	default:
		return number{signed: true}
	}
	if n.known && -largest < n.value && n.value < largest {
		return number{known: true, value: n.value}
	}
	return number{signed: n.signed}
}

func (e *evaluation) assignTo(target syntax.ArithmExpr, n number) {
	w, _ := target.(*syntax.Word)
	if w == nil || !syntax.ValidName(w.Lit()) {
		e.Record.Unknown(e.site, "this assignment in arithmetic")
		return
	}
	name, entry := w.Lit(), e.State.Current
	// zsh makes a new variable or an array an integer, which evaluates whatever it is given later.
	if v := e.State.Lookup(name); e.Scope.IsZsh() && (v.Array || v.Value.OrUnset().MayBeUnset()) {
		v.Integer = true
		e.State.Bind(name, v)
	}
	e.Assign(e.site, name, value.Scalar(e.texts(n)...))
	if !e.certain {
		e.State.Current = e.State.Join(entry, e.State.Current)
	}
}
