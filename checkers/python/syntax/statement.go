package syntax

import "strings"

func (p *parser) statements() *Node {
	block := p.node(Block, "")
	for p.peek().kind != endToken && p.peek().kind != dedentToken {
		if n := p.compound(); n != nil {
			block.Kids = append(block.Kids, n)
		} else {
			p.simpleLine(block)
		}
	}
	return block
}

// suite parses a colon and the block after it.
func (p *parser) suite() *Node {
	defer p.restore(p.descend())
	if p.expect(":"); p.peek().kind != newlineToken {
		block := p.node(Block, "")
		p.simpleLine(block)
		return block
	}
	p.next()
	p.expectKind(indentToken)
	block := p.statements()
	p.expectKind(dedentToken)
	return block
}

func (p *parser) optionalSuite(keyword string) *Node {
	if p.accept(keyword) {
		return p.suite()
	}
	return p.node(Block, "")
}

func (p *parser) simpleLine(block *Node) {
	block.Kids = append(block.Kids, p.simple())
	for p.accept(";") && p.peek().kind != newlineToken {
		block.Kids = append(block.Kids, p.simple())
	}
	p.expectKind(newlineToken)
}

func (p *parser) simple() *Node {
	switch {
	case p.sees("pass"), p.sees("break"), p.sees("continue"):
		return p.node(Jump, p.next().text)
	case p.sees("global"), p.sees("nonlocal"):
		return p.node(Declare, p.next().text, p.separated(func() *Node { return p.named(Name) })...)
	case p.accept("return"):
		return p.node(Return, "", p.optional(p.list))
	case p.accept("raise"):
		return p.node(Raise, "", p.optional(p.expression), p.after("from", p.expression))
	case p.accept("assert"):
		return p.node(Assert, "", p.expression(), p.after(",", p.expression))
	case p.accept("del"):
		n := p.node(Delete, "", p.target())
		for p.accept(",") && p.seesExpression() {
			n.Kids = append(n.Kids, p.target())
		}
		return n
	case p.accept("import"):
		return p.node(Import, "", p.separated(func() *Node { return p.alias(Package) })...)
	case p.accept("from"):
		return p.from()
	case p.peek().isName("type") && p.ahead(1).kind == nameToken:
		p.next()
		n := p.node(TypeAlias, "", p.newName())
		whole := p.typeParameters(n)
		p.expect("=")
		n.Kids = append(n.Kids, p.expression())
		return whole
	}
	return p.assignment()
}

func (p *parser) assignment() *Node {
	isBracketed := p.sees("(")
	first := p.yieldOrList()
	switch t := p.peek(); {
	case t.is("="):
		n := p.node(Assign, "", first)
		for p.accept("=") {
			p.bind(n.Last())
			n.Kids = append(n.Kids, p.yieldOrList())
		}
		return n
	case p.accept(":"):
		if isBracketed && first.Kind == Name { // (x): int does not make x a local variable
			p.fail()
		}
		return p.node(AnnAssign, "", p.bind(first), p.expression(), p.after("=", p.yieldOrList))
	case t.kind == symbolToken && strings.HasSuffix(t.text, "=") && precedence(t.text[:len(t.text)-1]) > 0:
		p.next()
		return p.node(AugAssign, t.text[:len(t.text)-1], p.bind(first), p.yieldOrList())
	}
	return first
}

// bind turns an expression into a target.
func (p *parser) bind(n *Node) *Node {
	switch n.Kind {
	case Name:
		n.Kind = Target
	case Tuple, List, Star:
		for _, kid := range n.Kids {
			p.bind(kid)
		}
	case Attribute, Subscript:
	default:
		p.fail()
	}
	return n
}

func (p *parser) newName() *Node { return p.named(Target) }

func (p *parser) target() *Node { return p.bind(p.starOr(p.operand)) }

func (p *parser) dottedName() string {
	parts := []string{p.expectKind(nameToken)}
	for p.accept(".") {
		parts = append(parts, p.expectKind(nameToken))
	}
	return strings.Join(parts, ".")
}

// alias parses what is imported. Without "as" it is of the given kind.
func (p *parser) alias(kind Kind) *Node {
	name := p.dottedName()
	if p.accept("as") {
		return p.node(Alias, name, p.newName())
	}
	top, _, _ := strings.Cut(name, ".")
	return p.node(kind, name, p.node(Target, top))
}

func (p *parser) from() *Node {
	n := p.node(From, "")
	var module strings.Builder
	for p.sees(".") || p.sees("...") {
		module.WriteString(p.next().text)
	}
	if !p.sees("import") {
		module.WriteString(p.dottedName())
	}
	n.Text = module.String()
	p.expect("import")
	alias := func() *Node { return p.alias(Alias) }
	switch {
	case p.accept("*"):
		n.Kids = []*Node{p.node(Alias, "*", nil)}
	case p.accept("("):
		n.Kids = p.until(")", alias)
	default:
		n.Kids = p.separated(alias)
	}
	return n
}

// compound returns nil if a simple statement comes next.
func (p *parser) compound() *Node {
	switch {
	case p.accept("if"):
		return p.conditional()
	case p.accept("while"):
		return p.node(While, "", p.namedExpression(), p.suite(), p.optionalSuite("else"))
	case p.accept("for"):
		return p.node(For, "", p.loopTarget(), p.list(), p.suite(), p.optionalSuite("else"))
	case p.accept("with"):
		return p.with()
	case p.accept("try"):
		return p.try()
	case p.sees("async") && (p.ahead(1).is("for") || p.ahead(1).is("with")):
		p.next()
		return p.node(Async, "", p.compound())
	case p.sees("@"), p.sees("async"), p.sees("def"), p.sees("class"):
		return p.definition()
	case p.peek().isName("match") && p.lineEndsInColon():
		return p.match()
	}
	return nil
}

func (p *parser) conditional() *Node {
	n := p.node(If, "", p.namedExpression(), p.suite(), nil)
	if p.accept("elif") {
		defer p.restore(p.descend())
		n.Kids[2] = p.node(Block, "", p.conditional())
	} else {
		n.Kids[2] = p.optionalSuite("else")
	}
	return n
}

// loopTarget parses what stands between "for" and "in", and the "in".
func (p *parser) loopTarget() *Node {
	n := p.tupleOf(p.target)
	p.expect("in")
	return n
}

func (p *parser) with() *Node {
	item := func() *Node { return p.node(Item, "", p.expression(), p.after("as", p.target)) }
	var items []*Node
	if length, isList := p.group(); p.sees("(") && isList && p.ahead(length).is(":") {
		p.next()
		items = p.until(")", item)
	} else {
		items = p.separated(item)
	}
	return p.node(With, "", append(items, p.suite())...)
}

func (p *parser) try() *Node {
	n := p.node(Try, "", p.suite(), nil, nil)
	for p.accept("except") {
		star := ""
		if p.accept("*") {
			star = "*"
		}
		n.Kids = append(n.Kids, p.node(Handler, star, p.optional(p.expression), p.after("as", p.newName), p.suite()))
	}
	n.Kids[1] = p.optionalSuite("else")
	n.Kids[2] = p.optionalSuite("finally")
	return n
}

func (p *parser) definition() *Node {
	decorators := p.node(List, "")
	for p.accept("@") {
		decorators.Kids = append(decorators.Kids, p.namedExpression())
		p.expectKind(newlineToken)
	}
	if p.accept("class") {
		n := p.node(Class, "", p.newName(), decorators)
		whole, bases := p.typeParameters(n), p.node(List, "")
		if p.accept("(") {
			bases.Kids = p.until(")", p.argument)
		}
		n.Kids = append(n.Kids, bases, p.suite())
		return whole
	}
	isAsync := p.accept("async")
	p.expect("def")
	n := p.node(Def, "", p.newName(), decorators)
	whole := p.typeParameters(n)
	p.expect("(")
	n.Kids = append(n.Kids, p.parameters(")"), p.after("->", p.expression), p.suite())
	if isAsync {
		return p.node(Async, "", whole)
	}
	return whole
}

// typeParameters skips them. It returns the definition, inside a Generic if there were any.
func (p *parser) typeParameters(definition *Node) *Node {
	if !p.sees("[") {
		return definition
	}
	length, _ := p.group()
	p.at += length
	return p.node(Generic, "", definition)
}

// parameters parses those of a function, or those of a lambda, which a colon closes.
func (p *parser) parameters(closing string) *Node {
	var params []*Node
	passing := ""
	p.until(closing, func() *Node {
		how := passing
		switch {
		case p.accept("/"):
			for _, param := range params {
				param.Text = "/"
			}
			return nil
		case p.sees("*"), p.sees("**"):
			how, passing = p.next().text, "="
			if p.sees(",") {
				return nil
			}
		}
		param := p.node(Param, how, p.newName(), nil, nil)
		if closing == ")" && p.accept(":") {
			param.Kids[1] = p.starOr(p.expression)
		}
		param.Kids[2] = p.after("=", p.expression)
		params = append(params, param)
		return nil
	})
	return p.node(List, "", params...)
}

// lineEndsInColon tells the statement "match" from a variable of that name.
func (p *parser) lineEndsInColon() bool {
	length := 1
	for p.ahead(length).kind != newlineToken && p.ahead(length).kind != endToken {
		length++
	}
	return p.ahead(length - 1).is(":")
}

func (p *parser) match() *Node {
	p.next()
	n := p.node(Match, "", p.tupleOf(p.element))
	p.expect(":")
	p.expectKind(newlineToken)
	p.expectKind(indentToken)
	for p.peek().isName("case") {
		p.next()
		n.Kids = append(n.Kids, p.node(Case, "", p.captures(), p.after("if", p.namedExpression), p.suite()))
	}
	p.expectKind(dedentToken)
	return n
}

// captures skips a pattern, and returns the names that it binds.
func (p *parser) captures() *Node {
	n := p.node(List, "")
	for open, isDotted := 0, false; p.peek().kind != endToken; {
		if open == 0 && (p.sees(":") || p.sees("if")) {
			break
		}
		t := p.next()
		isUsed := isDotted || p.sees(".") || p.sees("(") || p.sees("=")
		if t.kind == nameToken && t.text != "_" && !isUsed {
			n.Kids = append(n.Kids, p.node(Target, t.text))
		}
		open, isDotted = open+t.nesting(), t.is(".")
	}
	return n
}
