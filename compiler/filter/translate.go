package filter

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/cel-go/common/operators"

	"github.com/rowcall/rowcall/compiler/filter/syntax"
	d "github.com/rowcall/rowcall/dialects"
)

// maxTerms bounds the SQL of a filter, in which some operations repeat their operands.
const (
	maxTerms     = 200_000
	bytesPerTerm = 10 // of a long literal
)

// translator checks and translates one filter, from its leaves up.
type translator struct {
	Scope
	isSQL bool

	names           map[*syntax.Node]string // each column as Meaning has it
	errs            Errors
	comparedStrings bool
}

func (t *translator) filter(root *syntax.Node) Filter {
	t.names = map[*syntax.Node]string{}
	v := t.as(boolean, t.value(root))
	if v.kind != broken && v.kind != boolean && v.kind != untyped {
		t.fail(root, "a filter must be true or false, but this is %s%s", v.describe(), t.hint(v))
	}
	if t.errs != nil {
		return Filter{}
	}
	condition, dialect := v.condition(), t.Relation.Dialect
	if countTerms(dialect, condition, maxTerms) > maxTerms {
		t.fail(root, "the filter is too complex: its SQL would have more than %d terms", maxTerms)
	} else if op, found := dialect.Unsupported(condition); found {
		t.fail(root, "%s cannot run this filter: it has no %q", dialect.Name, op)
	}
	now := root.Find(func(n *syntax.Node) bool { return n.Kind == syntax.Now })
	return Filter{Condition: condition, Meaning: meaning(root, t.names), UsesNow: now != nil}
}

// countTerms counts the nodes of e as they would be written, and gives up past the limit.
func countTerms(dialect *d.Dialect, e d.Expr, limit int) int {
	count := 1 + len(e.Text)/bytesPerTerm
	for i, arg := range e.Args {
		if count > limit {
			break
		}
		uses := 1
		if i < 2 && len(arg.Args) > 0 {
			spelling := dialect.Spellings[e.Op].Pattern
			uses = max(1, strings.Count(spelling, [...]string{"{0}", "{1}"}[i])+strings.Count(spelling, [...]string{"[0]", "[1]"}[i]))
		}
		count += uses * countTerms(dialect, arg, (limit-count)/uses)
	}
	return count
}

func (t *translator) fail(at *syntax.Node, format string, values ...any) value {
	t.errs = append(t.errs, Error{Offset: at.Offset, Message: fmt.Sprintf(format, values...)})
	return value{}
}

func (t *translator) value(n *syntax.Node) value {
	v := t.translate(n)
	if !v.isStringLiteral() {
		v.node = n
	}
	return v
}

func (t *translator) values(nodes []*syntax.Node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = t.value(n)
	}
	return values
}

func (t *translator) translate(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Null:
		return null(untyped)
	case syntax.Bool:
		return truth(n.Text == "true")
	case syntax.Integer:
		return t.constantNumber(n, integer, n.Number)
	case syntax.Fraction:
		return t.constantNumber(n, decimal, n.Number)
	case syntax.String:
		if strings.Contains(n.Text, "\x00") {
			return t.fail(n, "a string cannot hold a NUL character")
		}
		return computed(text, d.Text(n.Text))
	case syntax.Name, syntax.QuotedName, syntax.RowKey:
		return t.column(n)
	case syntax.Now:
		return value{kind: timestamp, sql: t.Clock, at: t.Now.Truncate(time.Microsecond)}
	case syntax.List:
		return t.fail(n, "a list can only follow in")
	case syntax.Call:
		return t.call(n)
	default:
		t.values(n.Args)
		return t.fail(n, "%s", n.Text)
	}
}

func truth(is bool) value {
	if is {
		return computed(boolean, d.True)
	}
	return computed(boolean, d.False)
}

func (t *translator) call(n *syntax.Node) value {
	switch n.Text {
	case operators.LogicalAnd:
		return t.connect(n, d.All)
	case operators.LogicalOr:
		return t.connect(n, d.Any)
	case operators.In:
		if n.Args[1].Kind != syntax.List {
			return t.inColumn(n)
		}
		return t.in(n)
	}
	return t.apply(n, n.Text, t.values(n.Args)...)
}

// apply checks and translates one call of the named function.
func (t *translator) apply(n *syntax.Node, function string, args ...value) value {
	if slices.ContainsFunc(args, func(arg value) bool { return arg.kind == broken }) {
		return value{}
	}
	args = t.fitLoose(n, function, args)
	fromRow := slices.ContainsFunc(args, func(arg value) bool { return arg.fromRow })
	found, result := resolve(function, args)
	var v value
	switch {
	case (result == boolean || function == "size" && found != nil) && t.comparesStrings(args):
		return value{}
	case isNullTest(function, args):
		v = nullTest(function, args)
	case found == nil:
		return t.mismatch(n, function, args)
	case !found.takesNull && slices.ContainsFunc(args, func(arg value) bool { return arg.isNull }):
		v = null(result)
	default:
		v = found.translate(t, n, args)
	}
	v.fromRow = fromRow
	return v
}

// connect joins conditions with AND or OR.
func (t *translator) connect(n *syntax.Node, join func(...d.Expr) d.Expr) value {
	result := value{kind: boolean}
	conditions := make([]d.Expr, len(n.Args))
	for i, arg := range n.Args {
		v := t.as(boolean, t.value(arg))
		if found, _ := resolve(operators.LogicalNot, []value{v}); found == nil && v.kind != broken {
			t.fail(arg, "%s joins conditions, but this is %s%s", n.Written, v.describe(), t.hint(v))
		}
		conditions[i], result.fromRow = v.condition(), result.fromRow || v.fromRow
	}
	if result.sql = join(conditions...); result.sql.IsZero() {
		return value{}
	}
	return result
}

var columnKinds = map[d.Type]kind{
	d.Other: opaque, d.Empty: untyped, d.Bool: boolean, d.Integer: integer, d.Float: double, d.Decimal: decimal,
	d.String: text, d.UUID: text, d.Enum: text, d.Date: date, d.Wall: timestamp, d.Instant: timestamp,
}

func (t *translator) column(n *syntax.Node) value {
	column, err := t.lookUp(n)
	if err != nil {
		return t.fail(n, "%s", err)
	}
	t.names[n] = canonicalName(column.Name, t.Relation.Columns) + column.Conversion()
	v := value{kind: columnKinds[column.Type], sql: t.Relation.Value(column), column: &column, fromRow: true, isWall: column.Type == d.Wall}
	switch dialect := t.Relation.Dialect; column.Type {
	case d.Empty:
		v.sql, v.isNull = d.Expr{}, true
	case d.Float:
		v.isWide = !dialect.Spells(t.singleLiteral(&column))
	case d.Decimal:
		_, v.scale = decimalDigits(column.Native)
	default:
	}
	return v
}

// lookUp takes row["x"] for the column of just that name, or else as it would a bare name.
func (t *translator) lookUp(n *syntax.Node) (d.Column, error) {
	if n.Kind == syntax.Name {
		column, err := t.Relation.Column(n.Text)
		if instead := celWords[strings.ToUpper(n.Text)]; err != nil && instead != "" {
			err = fmt.Errorf("CEL writes %s, not %s; a filter is all CEL or all SQL", instead, n.Text)
		}
		return column, err
	}
	column, err := t.Relation.Column(d.DoubleQuote(n.Text))
	switch {
	case err == nil:
	case n.Kind == syntax.RowKey:
		return t.Relation.Column(n.Text)
	case !strings.Contains(err.Error(), "did you mean"):
		err = errors.New(err.Error() + "; in SQL, double quotes hold a column's name and single quotes a string")
	}
	return column, err
}

var celWords = map[string]string{
	"TRUE": "true", "FALSE": "false", "NULL": "null", "NOW": "now", "CURRENT_TIMESTAMP": "now", "CURRENT_DATE": "date(now)",
}
