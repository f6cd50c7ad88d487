package syntax

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/operators"

	"github.com/rowcall/rowcall/checks"
)

var (
	sqlConstants = []string{"TRUE", "FALSE", "NULL", "CURRENT_DATE", "CURRENT_TIMESTAMP"}
	sqlReserved  = []string{"AND", "OR", "NOT", "IS", "IN", "LIKE", "ILIKE", "BETWEEN", "WHEN", "THEN", "ELSE", "FROM", "WHERE"}

	// sqlFunctions gives CEL's name for each function that is only renamed.
	sqlFunctions = map[string]string{
		"LOWER": "lowerAscii", "UPPER": "upperAscii", "TRIM": "trim", "LENGTH": "size", "CHAR_LENGTH": "size",
		"COALESCE": "coalesce", "ABS": "abs", "DATE": "date",
	}
	sqlTypes = map[string]string{
		"DATE": "date", "TIMESTAMP": "timestamp", "TIMESTAMPTZ": "timestamp", "DOUBLE": "double", "FLOAT": "double", "FLOAT8": "double",
	}
	sqlParts = map[string]string{
		"YEAR": "getFullYear", "MONTH": "getMonth", "DAY": "getDate", "DOY": "getDayOfYear",
		"DOW": "getDayOfWeek", "ISODOW": "getDayOfWeek", "HOUR": "getHours", "MINUTE": "getMinutes",
	}
)

func (p *sqlParser) primary() *Node {
	switch t := p.take(); {
	case t.kind == numberToken:
		return number(t.offset, t.text)
	case t.kind == stringToken:
		return leaf(String, t.offset, t.text)
	case t.kind == nameToken:
		return p.path(leaf(QuotedName, t.offset, t.text))
	case t.kind == wordToken && !slices.Contains(sqlReserved, t.key):
		return p.word(t)
	case t.key == "(":
		n := p.expression()
		p.expect(")")
		return n
	default:
		return p.unexpected(t, "a column or a value")
	}
}

func (p *sqlParser) word(t token) *Node {
	next := p.peek()
	switch t.key {
	case "NULL":
		return leaf(Null, t.offset, "")
	case "TRUE", "FALSE":
		return leaf(Bool, t.offset, strings.ToLower(t.key))
	case "CURRENT_DATE", "CURRENT_TIMESTAMP", "NOW":
		return p.clock(t)
	case "SELECT", "EXISTS":
		return p.fail(t, "a filter cannot hold a subquery; put it in a view, and check the view")
	case "CASE":
		return p.conditional(t)
	case "INTERVAL":
		if next.kind == stringToken || next.kind == numberToken {
			return p.interval(t)
		}
	case "DATE", "TIMESTAMP", "TIMESTAMPTZ":
		if p.acceptTimeZone(); p.peek().kind == stringToken {
			return t.call(sqlTypes[t.key], p.primary())
		}
	}
	if next.key == "(" {
		return p.function(t)
	}
	return p.path(leaf(Name, t.offset, t.text))
}

// path reads the keys that follow a column's name.
func (p *sqlParser) path(column *Node) *Node {
	for p.accept(".") {
		key := p.take()
		if key.kind != wordToken && key.kind != nameToken {
			return p.unexpected(key, "a key")
		}
		column = member(column, key.text)
	}
	return column
}

func (p *sqlParser) clock(t token) *Node {
	if p.accept("(") {
		p.expect(")")
	}
	if t.key == "CURRENT_DATE" {
		return t.call("date", leaf(Now, t.offset, ""))
	}
	return leaf(Now, t.offset, "")
}

func (p *sqlParser) acceptTimeZone() {
	if p.accept("WITH") || p.accept("WITHOUT") {
		p.expect("TIME")
		p.expect("ZONE")
	}
}

func (p *sqlParser) function(t token) *Node {
	switch t.key {
	case "EXTRACT":
		return p.extract(t)
	case "CAST":
		p.expect("(")
		operand := p.expression()
		p.expect("AS")
		n := p.cast(operand)
		p.expect(")")
		return n
	case "NULLIF":
		args := p.arguments()
		if len(args) != 2 {
			return invalid(t.offset, args, "NULLIF takes two values")
		}
		return t.apply(operators.Conditional, t.apply(operators.Equals, args...), leaf(Null, t.offset, ""), args[0])
	}
	if name, known := sqlFunctions[t.key]; known {
		return t.call(name, p.arguments()...)
	}
	p.skipBrackets()
	names := slices.Concat(slices.Sorted(maps.Keys(sqlFunctions)), []string{"EXTRACT", "CAST", "NULLIF", "NOW"})
	if slices.Contains(celFunctions, t.text) {
		return invalid(t.offset, nil, "%s is a function of CEL; a filter is all CEL or all SQL", t.text)
	}
	hint := checks.DidYouMean(t.text, slices.Concat(names, celFunctions))
	if hint == "" {
		hint = "; in SQL it has " + strings.Join(names, ", ")
	}
	return invalid(t.offset, nil, "a filter has no function %s%s", t.text, hint)
}

// skipBrackets passes the arguments of an unknown function, whatever their grammar.
func (p *sqlParser) skipBrackets() {
	p.expect("(")
	for open := 1; open > 0; {
		switch t := p.take(); {
		case t.key == "(":
			open++
		case t.key == ")":
			open--
		case t.kind == endToken:
			p.unexpected(t, ")")
			return
		}
	}
}

func (p *sqlParser) cast(operand *Node) *Node {
	t := p.take()
	if sqlTypes[t.key] == "" {
		return p.unexpected(t, "DATE, TIMESTAMP or DOUBLE PRECISION, the only types that a filter casts to")
	}
	p.accept("PRECISION")
	p.acceptTimeZone()
	return t.call(sqlTypes[t.key], operand)
}

func (p *sqlParser) extract(t token) *Node {
	p.expect("(")
	field := p.take()
	part := strings.ToUpper(field.text)
	if sqlParts[part] == "" {
		return p.unexpected(field, "one of "+strings.Join(slices.Sorted(maps.Keys(sqlParts)), ", "))
	}
	p.expect("FROM")
	n := t.call(sqlParts[part], p.expression())
	p.expect(")")
	// CEL counts these from 0, and its week begins on Sunday.
	switch part {
	case "ISODOW":
		n = t.apply(operators.Modulo, t.apply(operators.Add, n, integer(t.offset, 6)), integer(t.offset, 7))
	case "MONTH", "DOY":
	default:
		return n
	}
	return t.apply(operators.Add, n, integer(t.offset, 1))
}

func (p *sqlParser) conditional(t token) *Node {
	var subject *Node
	if p.peek().key != "WHEN" {
		subject = p.expression()
	}
	p.expect("WHEN")
	var cases [][2]*Node
	for more := true; more; more = p.accept("WHEN") {
		condition := p.expression()
		if subject != nil {
			condition = t.compare(operators.Equals, subject, condition)
		}
		p.expect("THEN")
		cases = append(cases, [2]*Node{condition, p.expression()})
	}
	n := leaf(Null, t.offset, "")
	if p.accept("ELSE") {
		n = p.expression()
	}
	p.expect("END")
	for _, c := range slices.Backward(cases) {
		n = t.apply(operators.Conditional, c[0], c[1], n)
	}
	return n
}
