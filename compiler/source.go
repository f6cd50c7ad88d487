package compiler

import (
	"slices"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// This file puts a step between a table and the query that counts it, where that makes the count quicker.

// selectRows selects from a table's rows. If the field has a format, a step reads each of its values once,
// where an engine would verify and convert it again at each use. So the query must need the field of every row.
func (f TimeField) selectRows(w *layout.Writer, columns []layout.Column, table string, where d.Expr) sq.SelectBuilder {
	if f.Format == "" {
		return layout.Select(columns, table).Where(where)
	}
	converted := layout.As(f.Value, w.Name("row_time"))
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i].Value = f.relation.Knowing(f.Column, converted.Ref(), column.Value)
	}
	where = f.relation.Knowing(f.Column, converted.Ref(), where)
	after := where
	if where.Op == d.And {
		after = d.All(slices.DeleteFunc(slices.Clone(where.Args), func(c d.Expr) bool { return !c.Contains(converted.Ref()) })...)
	}
	rows := layout.Select(append(readBy(columns, after), converted), table).Where(apartFrom(converted.Ref(), where))
	if w.Dialect.Fence != "" {
		rows = rows.Suffix(w.Dialect.Fence + " -- reads each time once")
		if !after.IsZero() { // Of a range that it cannot see into, a planner expects next to no rows, and sorts them.
			after = d.If(after, d.True)
		}
	}
	return layout.Select(columns, w.Step("timed_rows", rows)).Where(after)
}

// apartFrom returns what a condition says without a value. It holds wherever the condition does, and is zero for everywhere.
func apartFrom(value, condition d.Expr) d.Expr {
	if !condition.Contains(value) {
		return condition
	}
	parts := make([]d.Expr, len(condition.Args))
	for i, part := range condition.Args {
		parts[i] = apartFrom(value, part)
	}
	switch {
	case condition.Op == d.And:
		return d.All(parts...)
	case condition.Op == d.Or && !slices.ContainsFunc(parts, d.Expr.IsZero):
		return d.Any(parts...)
	}
	return d.Expr{}
}

// selectByTime is selectRows for a query that groups by a function of the field. See Dialect.HideGroupCount.
func (s *Scan) selectByTime(columns []layout.Column, where d.Expr) sq.SelectBuilder {
	from := s.table
	if s.Dialect.HideGroupCount && (!s.field.IsDate || s.field.Format != "") { // Of a bare date, the planner expects the right number.
		all := layout.Select(readBy(columns, where), s.table)
		from = s.Step("source_rows", all, all.Where(d.False).Suffix("-- adds no row, but allows a parallel plan"))
	}
	return s.field.selectRows(s.Writer, columns, from, where)
}

// readBy returns the table's columns that a query needs.
func readBy(columns []layout.Column, where d.Expr) (read []layout.Column) {
	var names []string
	for _, column := range columns {
		names = column.Value.Names(names)
	}
	for _, name := range where.Names(names) {
		read = append(read, layout.Column{Value: d.Name(name)})
	}
	return read
}
