package filter

import (
	"slices"

	"github.com/google/cel-go/common/operators"

	"github.com/rowcall/rowcall/compiler/filter/syntax"
	d "github.com/rowcall/rowcall/dialects"
)

// isLoose reports whether v is text from inside a column, which takes the type that its use needs.
func (v value) isLoose() bool { return v.column != nil && v.column.IsLoose && v.kind == text }

// as reads a loose value as a kind. It leaves any other as it is.
func (t *translator) as(k kind, v value) value {
	if !v.isLoose() || k == text {
		return v
	}
	sql := t.Relation.Loosely(*v.column, map[kind]d.Type{double: d.Float, boolean: d.Bool, timestamp: d.Instant}[k])
	return value{kind: k, sql: sql, node: v.node, fromRow: true, isWide: true}
}

// fitLoose gives a call's loose arguments the first kind with which the call means something.
func (t *translator) fitLoose(n *syntax.Node, function string, args []value) []value {
	if function == operators.Conditional {
		args = append([]value{t.as(boolean, args[0])}, args[1:]...)
	}
	if !slices.ContainsFunc(args, value.isLoose) || isNullTest(function, args) {
		return args
	}
	candidates := []kind{text, double, boolean, timestamp}
	switch op, isComparison := comparisons[function]; {
	case function == "date" || function == "timestamp" || slices.ContainsFunc(args, func(arg value) bool { return arg.kind.isTime() }):
		candidates = []kind{timestamp}
	case (isComparison && isOrdering(op) || function == operators.Add) && args[0].isLoose() && args[1].isLoose():
		t.fail(n, "%s needs to know what %q holds: put it in double(...) or timestamp(...)", n.Written, args[0].column.Name)
	}
	for _, k := range candidates {
		fitted := make([]value, len(args))
		for i, arg := range args {
			fitted[i] = t.as(k, arg)
		}
		if found, _ := resolve(function, fitted); found != nil {
			return fitted
		}
	}
	return args
}

// inColumn is true where a column holds an array that has the subject. Elements compare by their text, so 1 matches "1".
func (t *translator) inColumn(n *syntax.Node) value {
	subject, array := t.value(n.Args[0]), t.value(n.Args[1])
	var element d.Expr
	switch {
	case subject.kind == broken || array.kind == broken:
		return value{}
	case subject.isNull || array.isNull:
		return null(boolean)
	case array.column.Type != d.Other && array.column.Type != d.String:
		return t.fail(n, "%s needs a list or an array, but this is %s", n.Written, array.describe())
	case subject.kind == text:
		element = subject.sql
	case subject.kind == integer && subject.isConstant():
		element = d.Text(subject.number.RatString())
	case subject.kind == integer:
		element = d.IntegerText.Of(subject.sql)
	default:
		return t.fail(n, "only a string or an integer can be sought in an array, but this is %s", subject.describe())
	}
	has := t.Relation.Has(*array.column, element)
	if subject.fromRow {
		has = d.If(d.IsNotNull.Of(element), has)
	}
	return value{kind: boolean, sql: has, fromRow: true}
}
