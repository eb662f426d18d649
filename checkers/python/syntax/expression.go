package syntax

import "strings"

func (p *parser) seesExpression() bool {
	switch t := p.peek(); t.kind {
	case nameToken, numberToken, stringToken, bytesToken, formatStart:
		return true
	case symbolToken:
		switch t.text {
		case "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False":
			return true
		}
	default:
	}
	return false
}

func (p *parser) optional(part func() *Node) *Node {
	if p.seesExpression() {
		return part()
	}
	return nil
}

// tupleOf parses one part, or with a comma a tuple of them.
func (p *parser) tupleOf(part func() *Node) *Node {
	first := part()
	if !p.sees(",") {
		return first
	}
	n := p.node(Tuple, "", first)
	for p.accept(",") && p.seesExpression() {
		n.Kids = append(n.Kids, part())
	}
	return n
}

func (p *parser) starOr(part func() *Node) *Node {
	if p.accept("*") {
		return p.node(Star, "*", part())
	}
	return part()
}

func (p *parser) element() *Node { return p.starOr(p.namedExpression) }

func (p *parser) list() *Node { return p.tupleOf(p.element) }

func (p *parser) yieldOrList() *Node {
	switch {
	case !p.accept("yield"):
		return p.list()
	case p.accept("from"):
		return p.node(Yield, "from", p.expression())
	}
	return p.node(Yield, "", p.optional(p.list))
}

func (p *parser) namedExpression() *Node {
	if p.peek().kind != nameToken || !p.ahead(1).is(":=") {
		return p.expression()
	}
	target := p.newName()
	p.next()
	return p.node(Walrus, "", target, p.expression())
}

func (p *parser) expression() *Node {
	defer p.restore(p.descend())
	if p.accept("lambda") {
		return p.node(Lambda, "", p.parameters(":"), p.expression())
	}
	value := p.disjunction()
	if !p.accept("if") {
		return value
	}
	test := p.disjunction()
	p.expect("else")
	return p.node(IfElse, "", test, value, p.expression())
}

func (p *parser) disjunction() *Node { return p.logic("or", p.conjunction) }

func (p *parser) conjunction() *Node { return p.logic("and", p.negation) }

func (p *parser) logic(operator string, operand func() *Node) *Node {
	first := operand()
	if !p.sees(operator) {
		return first
	}
	n := p.node(Logic, operator, first)
	for p.accept(operator) {
		n.Kids = append(n.Kids, operand())
	}
	return n
}

func (p *parser) negation() *Node {
	if p.accept("not") {
		defer p.restore(p.descend())
		return p.node(Unary, "not", p.negation())
	}
	first := p.operand()
	operator := p.comparator()
	if operator == "" {
		return first
	}
	n := p.node(Compare, "", first)
	var operators []string
	for ; operator != ""; operator = p.comparator() {
		operators, n.Kids = append(operators, operator), append(n.Kids, p.operand())
	}
	n.Text = strings.Join(operators, ",")
	return n
}

func (p *parser) comparator() string {
	if p.peek().kind != symbolToken {
		return ""
	}
	switch p.peek().text {
	case "<", ">", "==", ">=", "<=", "!=", "in":
		return p.next().text
	case "not":
		p.next()
		p.expect("in")
		return "not in"
	case "is":
		if p.next(); p.accept("not") {
			return "is not"
		}
		return "is"
	}
	return ""
}

const (
	loosest = 1
	power   = 7
)

// precedence is 0 for what is no binary operator.
func precedence(operator string) int {
	switch operator {
	case "|":
		return loosest
	case "^":
		return 2
	case "&":
		return 3
	case "<<", ">>":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "//", "%", "@":
		return 6
	case "**":
		return power
	}
	return 0
}

// operand parses what can stand beside a comparison.
func (p *parser) operand() *Node { return p.binary(loosest) }

func (p *parser) binary(least int) *Node {
	defer p.restore(p.descend())
	var n *Node
	switch {
	case p.sees("-"), p.sees("+"), p.sees("~"):
		n = p.node(Unary, p.next().text, p.binary(power))
	case p.accept("await"):
		n = p.node(Await, "", p.primary())
	default:
		n = p.primary()
	}
	for p.peek().kind == symbolToken && precedence(p.peek().text) >= least {
		operator := p.next().text
		p.descend()
		n = p.node(Binary, operator, n, p.binary(min(precedence(operator)+1, power))) // only ** groups to the right
	}
	return n
}

func (p *parser) primary() *Node {
	for n := p.atom(); ; p.descend() {
		switch {
		case p.accept("."):
			n = p.node(Attribute, p.expectKind(nameToken), n)
		case p.accept("("):
			n = p.node(Call, "", n)
			n.Kids = append(n.Kids, p.until(")", p.argument)...)
		case p.accept("["):
			n = p.node(Subscript, "", n, p.index())
		default:
			return n
		}
	}
}

func (p *parser) argument() *Node {
	switch {
	case p.accept("**"):
		return p.node(Star, "**", p.expression())
	case p.peek().kind == nameToken && p.ahead(1).is("="):
		name := p.next().text
		p.next()
		return p.node(Keyword, name, p.expression())
	}
	n := p.element()
	if p.seesClause() {
		return p.comprehension("generator", n)
	}
	return n
}

func (p *parser) index() *Node {
	first := p.slice()
	if first.Kind != Star && p.accept("]") {
		return first
	}
	return p.display(Tuple, first, "]", p.slice)
}

func (p *parser) slice() *Node {
	lower := p.optional(p.element)
	if lower != nil && !p.sees(":") {
		return lower
	}
	p.expect(":")
	bound := func() *Node { return p.optional(p.expression) }
	return p.node(Slice, "", lower, bound(), p.after(":", bound))
}

func (p *parser) atom() *Node {
	switch t := p.peek(); {
	case t.kind == nameToken:
		return p.named(Name)
	case t.kind == numberToken:
		return p.node(Number, p.next().text)
	case t.kind == stringToken, t.kind == bytesToken, t.kind == formatStart:
		return p.strings()
	case p.accept("("):
		return p.parenthesised()
	case p.accept("["):
		return p.collection(List, "list", "]", p.element)
	case p.accept("{"):
		return p.braced()
	case t.is("None"), t.is("True"), t.is("False"), t.is("..."):
		return p.node(Constant, p.next().text)
	}
	p.fail()
	return p.node(Constant, "...")
}

func (p *parser) parenthesised() *Node {
	if p.accept(")") {
		return p.node(Tuple, "")
	}
	var first *Node
	if p.sees("yield") {
		first = p.yieldOrList()
	} else {
		first = p.element()
	}
	if p.accept(")") {
		return first
	}
	return p.collectionFrom(first, Tuple, "generator", ")", p.element)
}

func (p *parser) braced() *Node {
	if p.sees("}") || p.sees("**") {
		return p.collection(Dict, "dict", "}", p.pair)
	}
	first := p.element()
	if p.accept(":") {
		return p.collectionFrom(p.node(Pair, "", first, p.expression()), Dict, "dict", "}", p.pair)
	}
	return p.collectionFrom(first, Set, "set", "}", p.element)
}

func (p *parser) pair() *Node {
	if p.accept("**") {
		return p.node(Star, "**", p.operand())
	}
	key := p.expression()
	p.expect(":")
	return p.node(Pair, "", key, p.expression())
}

// collection parses a display of the given kind, or a comprehension of the given sort, after its opening bracket.
func (p *parser) collection(kind Kind, sort, closing string, part func() *Node) *Node {
	if p.accept(closing) {
		return p.node(kind, "")
	}
	return p.collectionFrom(part(), kind, sort, closing, part)
}

func (p *parser) collectionFrom(first *Node, kind Kind, sort, closing string, part func() *Node) *Node {
	if !p.seesClause() {
		return p.display(kind, first, closing, part)
	}
	n := p.comprehension(sort, first)
	p.expect(closing)
	return n
}

func (p *parser) display(kind Kind, first *Node, closing string, part func() *Node) *Node {
	n := p.node(kind, "", first)
	if p.accept(",") {
		n.Kids = append(n.Kids, p.until(closing, part)...)
	} else {
		p.expect(closing)
	}
	return n
}

func (p *parser) seesClause() bool { return p.sees("for") || p.sees("async") }

func (p *parser) comprehension(sort string, element *Node) *Node {
	if element.Kind == Star { // later versions give it a meaning
		p.fail()
	}
	n := p.node(Comp, sort, element)
	for p.seesClause() {
		isAsync := p.accept("async")
		p.expect("for")
		clause := p.node(Clause, "", p.loopTarget(), p.disjunction())
		for p.accept("if") {
			clause.Kids = append(clause.Kids, p.disjunction())
		}
		if isAsync {
			clause = p.node(Async, "", clause)
		}
		n.Kids = append(n.Kids, clause)
	}
	return n
}
