package syntax

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/google/cel-go/common/operators"
)

// sqlParser descends through SQL's levels of precedence. After a mistake it stands at the end of the text,
// so that every loop stops.
type sqlParser struct {
	tokens  []token
	at      int
	nesting int
	errs    Errors
}

func parseSQL(tokens []token) (*Node, Errors) {
	p := &sqlParser{tokens: tokens}
	p.accept("WHERE")
	root := p.expression()
	if t := p.peek(); t.key == ";" {
		p.fail(t, "a filter is one condition: it cannot hold a semicolon or a second statement")
	} else if t.kind == wordToken && p.tokens[p.at-1].kind == wordToken {
		p.fail(t, "expected an operator, not %q; a name with spaces needs double quotes", t.text)
	} else if t.kind != endToken {
		p.unexpected(t, "AND, OR or the end of the filter")
	}
	return root, p.errs
}

func (p *sqlParser) peek() token { return p.tokens[p.at] }

func (p *sqlParser) take() token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *sqlParser) accept(key string) bool {
	found := p.peek().key == key
	if found {
		p.take()
	}
	return found
}

func (p *sqlParser) expect(key string) {
	if !p.accept(key) {
		p.unexpected(p.peek(), key)
	}
}

func (p *sqlParser) fail(t token, format string, values ...any) *Node {
	if p.errs == nil {
		p.errs = Errors{{t.offset, fmt.Sprintf(format, values...)}}
	}
	p.at = len(p.tokens) - 1
	return leaf(Invalid, t.offset, "")
}

var celSymbolsInSQL = map[string]string{"==": "=", "&&": "AND", "!": "NOT", "[": "(", "`": `"`}

func (p *sqlParser) unexpected(t token, wanted string) *Node {
	switch {
	case t.kind == brokenToken:
		return p.fail(t, "%s", t.text)
	case t.kind == endToken:
		return p.fail(t, "the filter ends too soon: expected %s", wanted)
	case t.key == "||":
		return p.fail(t, "a filter in SQL has no ||; write OR to join conditions, or + to join strings")
	case celSymbolsInSQL[t.key] != "":
		return p.fail(t, "SQL writes %s, not %s; a filter is all CEL or all SQL", celSymbolsInSQL[t.key], t.key)
	}
	return p.fail(t, "expected %s, not %q", wanted, t.text)
}

// nested guards the stack wherever the grammar recurs.
func (p *sqlParser) nested(parse func() *Node) *Node {
	if p.nesting > maxDepth {
		return p.fail(p.peek(), "%s", tooDeep)
	}
	p.nesting++
	defer func() { p.nesting-- }()
	return parse()
}

func (t token) apply(operator string, args ...*Node) *Node {
	return operation(t.offset, operator, t.key, args...)
}

func (t token) call(name string, args ...*Node) *Node {
	return function(t.offset, name, t.key, args...)
}

func (t token) negateIf(negated bool, n *Node) *Node {
	if negated {
		return t.apply(operators.LogicalNot, n)
	}
	return n
}

func (p *sqlParser) expression() *Node {
	return p.nested(func() *Node {
		return p.chain("OR", operators.LogicalOr, func() *Node { return p.chain("AND", operators.LogicalAnd, p.negation) })
	})
}

func (p *sqlParser) chain(key, operator string, operand func() *Node) *Node {
	first := operand()
	t := p.peek()
	if t.key != key {
		return first
	}
	operands := []*Node{first}
	for p.accept(key) {
		operands = append(operands, operand())
	}
	return t.apply(operator, operands...)
}

func (p *sqlParser) negation() *Node {
	if t := p.peek(); p.accept("NOT") {
		return t.apply(operators.LogicalNot, p.nested(p.negation))
	}
	n := p.predicate()
	for p.peek().key == "IS" {
		n = p.is(p.take(), n)
	}
	return n
}

func (p *sqlParser) is(t token, left *Node) *Node {
	negated := p.accept("NOT")
	isNull := func(n *Node) *Node { return t.apply(operators.Equals, n, leaf(Null, t.offset, "")) }
	switch what := p.take(); what.key {
	case "NULL", "UNKNOWN":
		return t.negateIf(negated, isNull(left))
	case "TRUE", "FALSE":
		t.key = "IS " + what.key
		return t.negateIf(negated, t.call("coalesce", t.negateIf(what.key == "FALSE", left), leaf(Bool, t.offset, "false")))
	case "DISTINCT":
		p.expect("FROM")
		right := p.sum()
		oneIsNull := t.apply(operators.NotEquals, isNull(left), isNull(right))
		if left.Kind == String || right.Kind == String {
			oneIsNull = leaf(Bool, t.offset, "true") // a literal is never NULL, and may not be tested for it
		}
		return t.negateIf(negated, t.call("coalesce", t.apply(operators.NotEquals, left, right), oneIsNull))
	default:
		return p.unexpected(what, "NULL, TRUE, FALSE or DISTINCT FROM")
	}
}

var sqlComparisons = map[string]string{
	"=": operators.Equals, "<>": operators.NotEquals, "!=": operators.NotEquals,
	"<": operators.Less, "<=": operators.LessEquals, ">": operators.Greater, ">=": operators.GreaterEquals,
}

func (p *sqlParser) predicate() *Node {
	left := p.sum()
	if operator := sqlComparisons[p.peek().key]; operator != "" {
		t := p.take()
		if operator == operators.Equals && p.peek().key == "ANY" && p.tokens[p.at+1].key == "(" {
			p.take()
			return t.apply(operators.In, left, p.primary())
		}
		return t.compare(operator, left, p.sum())
	}
	negated := p.accept("NOT")
	switch t := p.peek(); {
	case p.accept("IN"):
		return t.negateIf(negated, t.in(left, p.arguments()))
	case p.accept("BETWEEN"):
		low := t.compare(operators.GreaterEquals, left, p.sum())
		p.expect("AND")
		return t.negateIf(negated, t.apply(operators.LogicalAnd, low, t.compare(operators.LessEquals, left, p.sum())))
	case p.accept("LIKE") || p.accept("ILIKE"):
		return t.negateIf(negated, p.like(t, left))
	case negated:
		return p.unexpected(t, "IN, BETWEEN, LIKE or ILIKE")
	}
	return left
}

// in writes x IN (1, NULL) as x IN (1) OR NULL, since a null in CEL's list would match NULL.
func (t token) in(subject *Node, items []*Node) *Node {
	known := slices.DeleteFunc(slices.Clone(items), func(n *Node) bool { return n.Kind == Null })
	n := t.compare(operators.In, subject, branch(List, t.offset, "", "", known...))
	if len(known) < len(items) {
		return t.apply(operators.LogicalOr, n, leaf(Null, t.offset, ""))
	}
	return n
}

// compare turns EXTRACT(MONTH FROM x) = 3, which is x.getMonth() + 1 == 3, into x.getMonth() == 2.
func (t token) compare(operator string, left, right *Node) *Node {
	numbers := []*Node{right}
	if right.Kind == List {
		numbers = right.Args
	}
	if !left.calls(operators.Add) || left.Written != "EXTRACT" || slices.ContainsFunc(numbers, func(n *Node) bool { return n.Number == nil }) {
		return t.apply(operator, left, right)
	}
	lowered := make([]*Node, len(numbers))
	for i, n := range numbers {
		lowered[i] = &Node{Kind: n.Kind, Offset: n.Offset, Number: new(big.Rat).Sub(n.Number, left.Args[1].Number)}
	}
	if right.Kind == List {
		return t.apply(operator, left.Args[0], branch(List, right.Offset, "", "", lowered...))
	}
	return t.apply(operator, left.Args[0], lowered[0])
}

func (p *sqlParser) arguments() (args []*Node) {
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		args = append(args, p.expression())
	}
	p.expect(")")
	return args
}

func (p *sqlParser) sum() *Node {
	n := p.product()
	for p.peek().key == "+" || p.peek().key == "-" {
		t, right := p.take(), p.product()
		switch {
		case right.calls(months) && t.key == "-":
			n = t.call(AddMonths, n, t.apply(operators.Negate, right.Args[0]))
		case right.calls(months):
			n = t.call(AddMonths, n, right.Args[0])
		case t.key == "-":
			n = t.apply(operators.Subtract, n, right)
		default:
			n = t.apply(operators.Add, n, right)
		}
	}
	return n
}

var sqlProducts = map[string]string{"*": operators.Multiply, "/": operators.Divide, "%": operators.Modulo}

func (p *sqlParser) product() *Node {
	n := p.signed()
	for sqlProducts[p.peek().key] != "" {
		t := p.take()
		n = t.apply(sqlProducts[t.key], n, p.signed())
	}
	return n
}

func (p *sqlParser) signed() *Node {
	if t := p.peek(); p.accept("-") {
		return t.apply(operators.Negate, p.nested(p.signed))
	}
	p.accept("+")
	n := p.primary()
	for p.accept("::") {
		n = p.cast(n)
	}
	return n
}
