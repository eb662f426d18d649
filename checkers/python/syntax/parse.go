package syntax

// Parse returns the Block of a program, which may have holes. With an error there can
// still be a tree: it is then good for finding dangers, but may not be what runs.
func Parse(source string) (*Node, *Error) {
	l := lex(source)
	if l.err != nil {
		return nil, l.err
	}
	p := &parser{tokens: l.tokens}
	program := p.statements()
	if p.expectKind(endToken); p.err != nil {
		return nil, p.err
	}
	return program, l.doubt
}

// After its first error a parser sees only the end of the text, so every loop ends.
type parser struct {
	tokens []token
	at     int
	depth  int
	err    *Error
}

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) peek() *token { return p.ahead(0) }

func (p *parser) next() *token {
	t := p.peek()
	p.at++
	return t
}

func (t *token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (t *token) isName(name string) bool { return t.kind == nameToken && t.text == name }

func (p *parser) sees(symbol string) bool { return p.peek().is(symbol) }

func (p *parser) accept(symbol string) bool {
	found := p.sees(symbol)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.fail()
	}
}

func (p *parser) expectKind(kind tokenKind) string {
	if p.peek().kind != kind {
		p.fail()
	}
	return p.next().text
}

func (p *parser) fail() {
	if p.err == nil {
		p.err = &Error{Line: p.peek().line, What: "the syntax", TooDeep: p.depth > maxDepth}
	}
	p.at = len(p.tokens)
}

// descend counts one more level of the tree. The caller restores the depth that it returns.
func (p *parser) descend() (outer int) {
	if p.depth++; p.depth > maxDepth {
		p.fail()
	}
	return p.depth - 1
}

func (p *parser) restore(depth int) { p.depth = depth }

// node gives a node the line of its first kid, or else that of the next token.
func (p *parser) node(kind Kind, text string, kids ...*Node) *Node {
	n := &Node{Kind: kind, Line: p.peek().line, Text: text, Kids: kids}
	if len(kids) > 0 && kids[0] != nil {
		n.Line = kids[0].Line
	}
	return n
}

// named makes a node of the next token, which must be a name.
func (p *parser) named(kind Kind) *Node {
	n := p.node(kind, "")
	n.Text = p.expectKind(nameToken)
	return n
}

// after parses a part that a symbol brings in, or returns nil.
func (p *parser) after(symbol string, part func() *Node) *Node {
	if p.accept(symbol) {
		return part()
	}
	return nil
}

// separated parses one or more parts, with commas between them.
func (p *parser) separated(part func() *Node) []*Node {
	parts := []*Node{part()}
	for p.accept(",") {
		parts = append(parts, part())
	}
	return parts
}

// until parses any number of parts with commas, and the symbol that closes them.
func (p *parser) until(closing string, part func() *Node) (parts []*Node) {
	for !p.sees(closing) {
		if n := part(); n != nil {
			parts = append(parts, n)
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect(closing)
	return parts
}

// nesting is what a token adds to the number of open brackets.
func (t *token) nesting() int {
	if t.kind == symbolToken {
		switch t.text {
		case "(", "[", "{", "{=":
			return 1
		case ")", "]", "}":
			return -1
		}
	}
	return 0
}

// group returns the length of the bracketed tokens that come next, and whether a comma or "as" is directly among them.
func (p *parser) group() (length int, isList bool) {
	for open := 0; p.ahead(length).kind != endToken; {
		t := p.ahead(length)
		length++
		if open += t.nesting(); open == 0 {
			break
		}
		isList = isList || open == 1 && (t.is(",") || t.is("as"))
	}
	return length, isList
}
