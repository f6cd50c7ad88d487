package filter

import (
	"slices"

	"github.com/google/cel-go/common/operators"

	"github.com/rowcall/rowcall/compiler/filter/syntax"
	d "github.com/rowcall/rowcall/dialects"
)

var comparisons = map[string]d.Op{
	operators.Equals: d.Equal, operators.NotEquals: d.NotEqual,
	operators.Less: d.Less, operators.LessEquals: d.LessOrEqual,
	operators.Greater: d.Greater, operators.GreaterEquals: d.GreaterOrEqual,
}

// mirrored is each comparison with its sides exchanged.
var mirrored = map[d.Op]d.Op{
	d.Equal: d.Equal, d.NotEqual: d.NotEqual,
	d.Less: d.Greater, d.LessOrEqual: d.GreaterOrEqual, d.Greater: d.Less, d.GreaterOrEqual: d.LessOrEqual,
}

func isOrdering(op d.Op) bool { return op != d.Equal && op != d.NotEqual }

func (t *translator) compare(op d.Op, a, b value) value {
	if b.fromRow && !a.fromRow || a.isConstant() && !b.isConstant() && !b.isStringLiteral() {
		op, a, b = mirrored[op], b, a
	}
	var sql d.Expr
	switch {
	case a.kind.isTime() || b.kind.isTime():
		sql = t.compareTimes(op, a, b)
	case a.kind == duration:
		sql = t.compareDurations(op, a, b)
	case a.kind == text:
		sql = t.compareStrings(op, a, b)
	case a.kind == boolean:
		sql = op.Of(a.sql, b.sql)
	default:
		sql = t.compareNumbers(op, a, b)
	}
	if sql.IsZero() {
		return value{}
	}
	return computed(boolean, sql)
}

func isNullTest(function string, args []value) bool {
	return (function == operators.Equals || function == operators.NotEquals) &&
		(args[0].node.Kind == syntax.Null || args[1].node.Kind == syntax.Null)
}

func nullTest(function string, args []value) value {
	subject, op := args[0], d.IsNull
	if subject.node.Kind == syntax.Null {
		subject = args[1]
	}
	if function == operators.NotEquals {
		op = d.IsNotNull
	}
	switch {
	case subject.sql.IsZero():
		return truth(subject.isNull == (op == d.IsNull))
	case subject.column != nil && !subject.column.IsConverted():
		return computed(boolean, op.Of(subject.column.Bare()))
	}
	return computed(boolean, op.Of(subject.sql))
}

func not(_ *translator, _ *syntax.Node, args []value) value {
	if sql := args[0].sql; sql.Op == d.In {
		return computed(boolean, d.NotIn.Of(sql.Args...))
	}
	return computed(boolean, d.Not.Of(args[0].sql))
}

// in is true where the subject == an item, so a null in the list matches NULL.
// The literals that can be compared as they stand share one IN.
func (t *translator) in(n *syntax.Node) value {
	subject := t.value(n.Args[0])
	result := value{kind: boolean, fromRow: subject.fromRow}
	var list, others []d.Expr
	for _, item := range t.values(n.Args[1].Args) {
		equal := t.apply(item.node, operators.Equals, subject, item)
		if equal.kind == broken {
			result.kind = broken
		}
		result.fromRow = result.fromRow || item.fromRow
		switch sql := equal.condition(); {
		case sql.Op != d.Equal || !subject.fromRow || !item.isConstant() && !item.isStringLiteral():
			others = append(others, sql)
		case list == nil:
			list = slices.Clone(sql.Args)
		case sql.Args[1].Op == list[1].Op && list[0].Equal(sql.Args[0]):
			list = append(list, sql.Args[1])
		default:
			others = append(others, sql)
		}
	}
	switch {
	case len(list) > 2:
		others = slices.Insert(others, 0, d.In.Of(list...))
	case len(list) == 2:
		others = slices.Insert(others, 0, d.Equal.Of(list...))
	case others == nil:
		others = []d.Expr{d.False}
	}
	result.sql = d.Any(others...)
	return result
}

// conditional is SQL's CASE: a NULL condition takes the second result.
func conditional(t *translator, _ *syntax.Node, args []value) value {
	result, first, second := t.alike(args[1], args[2])
	if !result.isNull {
		result.sql = d.IfElse(args[0].condition(), first, second)
	}
	return result
}

func coalesce(t *translator, _ *syntax.Node, args []value) value {
	if args[0].isNull && args[1].isStringLiteral() {
		return args[1] // An empty column may be a time, so the string must stay a literal.
	}
	result, first, second := t.alike(args[0], args[1])
	if !result.isNull {
		rest := []d.Expr{second}
		if second.Op == d.Coalesce {
			rest = second.Args
		}
		result.sql = d.Coalesce.Of(append([]d.Expr{first}, rest...)...)
	}
	return result
}

// alike writes two alternatives in one SQL type, and describes a value that is either.
func (t *translator) alike(a, b value) (either value, first, second d.Expr) {
	if a, b = t.readBeside(a, b); a.kind == broken || b.kind == broken {
		return value{}, d.Null, d.Null
	}
	either = value{kind: max(a.kind, b.kind), scale: max(a.scale, b.scale), isNull: a.isNull && b.isNull}
	either.isWall = (a.isWall || b.isWall) && (a.isWall || a.sql.IsZero()) && (b.isWall || b.sql.IsZero())
	write := func(v value) d.Expr {
		switch {
		case v.isNull:
			return d.Null
		case either.isWall:
			return t.wall(t.timestampOf(v), a, b)
		case either.kind == timestamp:
			return d.AnchorToUTC.Of(t.instant(t.timestampOf(v)))
		case either.kind == date:
			return v.date()
		case either.kind == double:
			return v.double()
		case either.kind == boolean || either.kind == text:
			return v.sql
		}
		return v.wide(either.kind, either.scale)
	}
	either.isWide = true
	return either, write(a), write(b)
}
