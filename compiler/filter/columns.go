package filter

import (
	"slices"

	"github.com/google/cel-go/common/operators"

	"github.com/rowcall/rowcall/compiler/filter/syntax"
	d "github.com/rowcall/rowcall/dialects"
)

// Column is one use of a column in a filter.
type Column struct {
	Name string // as Relation.Column takes it
	// Type is String or Float where the filter treats the column as text or as a number, and else empty.
	Type d.Type
	// Doubtful is set where only the types tell whether Name is a column or a string, as in "a" != b.
	Doubtful bool
}

// Columns lists the columns that a filter uses, for a table whose types are yet to be found. isColumn knows the
// table's names. A filter that does not parse uses none.
func Columns(text string, isColumn func(name string) bool) []Column {
	parsed := parse(text)
	if parsed.errs != nil {
		return nil
	}
	root, doubtful := parsed.tree.Root, false
	if tree, isSQL := syntax.ParseSQL(text); isSQL && !parsed.tree.IsSQL {
		// "Unit Price" > 5 parses as CEL too, and Compile settles on SQL.
		if tree.Root.Find(func(n *syntax.Node) bool { return n.Kind == syntax.QuotedName && isColumn(d.DoubleQuote(n.Text)) }) != nil {
			root, doubtful = tree.Root, tree.Root.Text == operators.NotEquals
		}
	}
	var columns []Column
	var visit func(n *syntax.Node, as d.Type)
	visit = func(n *syntax.Node, as d.Type) {
		switch n.Kind {
		case syntax.Name:
			columns = append(columns, Column{Name: n.Text, Type: as})
		case syntax.QuotedName, syntax.RowKey:
			columns = append(columns, Column{d.DoubleQuote(n.Text), as, doubtful && as == "" && n.Kind == syntax.QuotedName})
		default:
			args := n.Args
			if n.Kind == syntax.Call && n.Text == operators.Conditional {
				visit(args[0], "") // The condition has no part in the result's type.
				args = args[1:]
			}
			if n.Text == operators.In && n.Kind == syntax.Call && args[1].Kind != syntax.List {
				visit(args[0], "")
				visit(args[1], d.String) // An array in a cell is text.
				return
			}
			as = argumentType(n, as)
			for _, arg := range args {
				visit(arg, as)
			}
		}
	}
	visit(root, "")
	return columns
}

// argumentType returns the type that a call asks of its arguments, where as is asked of its result.
func argumentType(n *syntax.Node, as d.Type) d.Type {
	switch n.Text {
	case "size", "lowerAscii", "upperAscii", "trim", "contains", "startsWith", "endsWith", "matches", syntax.Like:
		return d.String
	case "abs", "double", operators.Multiply, operators.Divide, operators.Modulo, operators.Negate:
		return d.Float
	case operators.Equals, operators.NotEquals, operators.In:
		return shownBy(n.Args)
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		// Digits stay numbers beside a string, so that price > "5" is a mistake, and not compared letter by letter.
		if shown := shownBy(n.Args); shown == d.Float {
			return shown
		}
	}
	if !keepsType(n) {
		return ""
	}
	if as == "" {
		return shownBy(n.Args)
	}
	return as
}

// keepsType reports whether a node's value has the type of its arguments.
func keepsType(n *syntax.Node) bool {
	return n.Kind == syntax.List || slices.Contains([]string{"coalesce", operators.Conditional, operators.Add, operators.Subtract}, n.Text)
}

// shownBy returns the type of the first node that shows one without the columns' types.
func shownBy(nodes []*syntax.Node) (shown d.Type) {
	for _, n := range nodes {
		switch {
		case n.Kind == syntax.String:
			shown = d.String
		case n.Number != nil:
			shown = d.Float
		case n.Kind != syntax.Call && n.Kind != syntax.List:
		case keepsType(n):
			shown = shownBy(n.Args)
		case n.Text == "size" || argumentType(&syntax.Node{Text: n.Text}, "") == d.Float:
			shown = d.Float
		}
		if shown != "" {
			break
		}
	}
	return shown
}
