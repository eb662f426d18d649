package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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
	*interp
	site syntax.Node
	// certain says that assignments surely happen, and in this shell.
	certain bool
	// spliced says that an expansion was empty or signed, which can change how the text parses.
	spliced bool
	parts   []string
}

// arithmetic returns what an expression in a word may yield.
func (in *interp) arithmetic(site syntax.Node, expr syntax.ArithmExpr) []string {
	e := evaluation{interp: in, site: site}
	return e.texts(e.eval(expr))
}

func (in *interp) arithmeticCommand(site syntax.Node, expr syntax.ArithmExpr) {
	entry, aborted := in.st, in.jumps[aborts]
	in.jumps[aborts] = nil
	e := evaluation{interp: in, site: site, certain: true}
	e.eval(expr)
	if in.jumps[aborts] != nil { // here an error may only fail the command
		in.st = in.join(in.st, entry, in.jumps[aborts])
	}
	in.jumps[aborts] = in.join(aborted, in.jumps[aborts])
}

func (e *evaluation) texts(n number) []string {
	if n.known && !e.spliced {
		return []string{strconv.FormatInt(n.value, 10)}
	}
	digits := e.derive(e.site, pdk.Digits, e.parts...)
	if n.mayBeNegative() || e.spliced && strings.Contains(e.script.source(e.site), "-") {
		return []string{digits, "-" + digits}
	}
	return []string{digits}
}

func (e *evaluation) eval(expr syntax.ArithmExpr) number {
	defer e.descend().ascend()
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
	e.unknown(e.site, "this arithmetic")
	return number{signed: true}
}

func (e *evaluation) operand(w *syntax.Word) number {
	var texts []string
	if name := w.Lit(); syntax.ValidName(name) {
		texts = e.firstElements(e.get(name))
		if e.strict || e.lookup(name).array && e.dialect == zsh {
			e.jump(aborts)
		}
	} else {
		if slices.ContainsFunc(w.Parts, func(p syntax.WordPart) bool { _, ok := p.(*syntax.SglQuoted); return ok }) {
			e.unknown(e.site, "quotes in arithmetic")
		}
		texts = e.textAt(w, place{quoted: true})
		if slices.ContainsFunc(texts, func(text string) bool { return !isDigits(strings.TrimPrefix(strings.TrimSpace(text), "10#")) }) {
			e.spliced = true
			e.jump(aborts)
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
		value, err := strconv.ParseInt(text, 10, 32)
		switch {
		case text == "" || err == nil && strconv.FormatInt(value, 10) == text:
			n = number{known: len(texts) == 1, value: value, signed: n.signed || negative}
		case isDigits(digits) || decimal && digits == "":
			n.signed = n.signed || negative
			if !e.isComputed(digits) { // 08 is an error
				e.jump(aborts)
			}
		case isDigits(strings.ReplaceAll(text, "\n", "")): // an error, as after `grep -c x f || echo 0`
			e.jump(aborts)
		default:
			e.evaluates(e.site, "arithmetic on "+e.Show(text)+", which may not be a number", text)
			n.signed = true
		}
	}
	if n.known {
		n.signed = false
	}
	return n
}

// isComputed reports whether digits surely have no leading zero: no program printed them.
func (e *evaluation) isComputed(digits string) bool {
	origin := e.OriginOfText(digits)
	return origin != steps.Anonymous && origin.Steps == nil && origin.OneOf == nil && origin.Item == "" &&
		!slices.ContainsFunc(origin.Parts, func(h pdk.Hole) bool { return e.Origin(h).Steps != nil || e.Origin(h).OneOf != nil })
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
			e.jump(aborts)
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
		e.jump(aborts)
		if b.mayBeNegative() {
			e.unknown(e.site, "a power that may be a fraction")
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
		e.unknown(e.site, "this assignment in arithmetic")
		return
	}
	name, entry := w.Lit(), e.st
	// zsh makes a new variable or an array an integer, which evaluates whatever it is given later.
	if v := e.lookup(name); e.dialect == zsh && (v.array || e.mayBeUnset(v.value).has(nil)) {
		v.integer = true
		e.st = e.st.with(name, v)
	}
	e.assign(e.site, name, scalar(e.texts(n)...))
	if !e.certain {
		e.st = e.join(entry, e.st)
	}
}

// let is understood where its arguments reach it unchanged, and each is a plain sum.
func (in *interp) let(c *syntax.LetClause) outcome {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=/%"
	in.notPOSIX(c)
	source := in.script.source(c)
	sums, allowed := strings.Fields(source)[1:], plain
	if quoted, ok := strings.CutPrefix(source, `let "`); ok && strings.HasSuffix(quoted, `"`) {
		sums, allowed = []string{quoted[:len(quoted)-1]}, plain+" *"
	}
	isOdd := func(sum string) bool {
		return sum == "" || !syntax.ValidName(sum[:1]) || strings.Trim(sum, allowed) != ""
	}
	if len(sums) == 0 || slices.ContainsFunc(sums, isOdd) {
		in.evaluates(c, "this use of let; use $((...))", source)
		return in.done()
	}
	in.st = in.after(in.runScript(in.parse("(("+strings.Join(sums, ", ")+"))", true)))
	return in.done()
}
