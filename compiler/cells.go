package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// Split asks for a probe's rows in some spans, which must not overlap: in all, by each key, and by all keys at once.
type Split struct {
	*Probe
	Spans  []calendar.Span
	Keys   []Key
	ByHour bool // of the day, too; the field must not be a date
}

// The ways to split. One that is 0 or more is by that key alone.
const (
	inAll = -1 - iota
	byBin
	byAllKeys
)

// SQL returns one statement that reads only the spans. It counts by all keys first and rolls up after, because
// grouping sets keep Postgres from a parallel scan. A split with too many rows stays in the warehouse.
func (s Split) SQL() string {
	w := layout.NewWriter(s.Relation)
	var keys []layout.Column
	for i, key := range s.Keys {
		keys = append(keys, layout.As(key.Value, w.Name(fmt.Sprint("value_", i+1))))
	}
	if s.ByHour {
		keys = append(keys, layout.As(s.Time.bin(true, s.extent().From), w.Name("bin")))
	}
	var cases []d.Expr
	for i, span := range s.Spans {
		cases = append(cases, d.When.Of(s.Time.within(span), d.Int(i)))
	}
	figure := s.aggregates(d.Expr{})[len(s.Of)] // its rows, or its sum
	span, rows, combine := layout.As(d.Case.Of(cases...), w.Name("span")), layout.As(figure.value, w.Name("rows_in_cell")), figure.combine
	if s.Field == "" {
		span.Value = d.Absolute.Of(d.Int(0)) // A bare number in a GROUP BY is a column's position.
	}
	where := d.All(s.within(s.Spans), s.Condition, NotExcluded(s.Time.Day(s.Time.Value), s.Exclude, s.extent()))
	cells := w.Step("cells", s.Time.selectRows(w, append(slices.Clone(keys), span, rows), layout.Table, where).GroupBy(append(layout.Names(keys), span.Name)...))

	kind, sets := s.splits(keys)
	split := layout.As(kind, w.Name("split"))
	columns := []layout.Column{split}
	for _, key := range keys {
		columns = append(columns, key.Carried())
	}
	for i := range s.Spans {
		columns = append(columns, layout.As(combine.Of(d.If(d.Equal.Of(span.Ref(), d.Int(i)), rows.Ref())), w.Name(fmt.Sprint("rows_", i))))
	}
	rolledUp := layout.Select(columns, cells)
	if keys == nil {
		return layout.Comment(s.Table.Key) + w.Finish(rolledUp)
	}
	all := layout.Column{Value: d.Word("*")}
	size := layout.As(d.Over.Of(d.CountRows.Of(), split.Ref()), w.Name("size"))
	widest := layout.As(d.OverAll.Of(d.Max.Of(d.IfElse(d.GreaterOrEqual.Of(split.Ref(), d.Int(0)), size.Ref(), d.Int(0)))), w.Name("widest"))
	step := w.Step("splits", rolledUp.GroupBy(groupingSets(sets...)))
	step = w.Step("sized", layout.Select([]layout.Column{all, size}, step))
	step = w.Step("compared", layout.Select([]layout.Column{all, widest}, step))
	atMost := func(c layout.Column, n int) d.Expr { return d.LessOrEqual.Of(c.Ref(), d.Int(n)) }
	fits := d.Any(atMost(size, measure.MaxGroups), d.All(atMost(size, measure.MaxCells), atMost(widest, measure.MaxGroups)))
	return layout.Comment(s.Table.Key) + w.Finish(layout.Select(layout.Carried(columns), step).Where(fits))
}

// splits returns the grouping sets, and the expression that tells their rows apart.
func (s Split) splits(keys []layout.Column) (kind d.Expr, sets []string) {
	var cases []d.Expr
	add := func(kind int, by ...layout.Column) {
		var has d.Expr
		for _, key := range by {
			has = d.All(has, d.Equal.Of(d.Grouping.Of(key.Ref()), d.Int(0)))
		}
		cases, sets = append(cases, d.When.Of(has, d.Int(kind))), append(sets, "("+strings.Join(layout.Names(by), ", ")+")")
	}
	if len(s.Keys) > 1 {
		add(byAllKeys, keys[:len(s.Keys)]...)
	}
	for i := range s.Keys {
		add(i, keys[i])
	}
	if s.ByHour {
		add(byBin, keys[len(s.Keys)])
	}
	if cases == nil {
		return d.Int(inAll), nil
	}
	return d.Case.Of(append(cases, d.Else.Of(d.Int(inAll)))...), append(sets, "()")
}

func (s Split) extent() calendar.Span { return extentOf(s.Spans) }

func extentOf(spans []calendar.Span) calendar.Span {
	whole := spans[0]
	for _, span := range spans {
		whole = whole.Union(span)
	}
	return whole
}

// within keeps the rows of some spans. The range round them all spares most rows the other comparisons.
func (p *Probe) within(spans []calendar.Span) d.Expr {
	var ranges []d.Expr
	whole := extentOf(spans)
	for _, part := range whole.Cover(spans...) {
		ranges = append(ranges, p.Time.within(part))
	}
	if len(ranges) == 1 {
		return ranges[0]
	}
	return d.All(p.Time.within(whole), d.Any(ranges...))
}

// Read turns the statement's rows into cells. A key with too many values is a mistake, of type checks.Diagnostics.
func (s Split) Read(rows [][]any) (measure.Cells, error) {
	cells, first := measure.Cells{ByColumn: make([][]measure.Cell, len(s.Keys))}, 1+len(s.Keys)
	if s.ByHour {
		first++
		for range 24 {
			cells.ByHour = append(cells.ByHour, make([]float64, len(s.Spans)))
		}
	}
	columns := positions(first + len(s.Spans))
	r := newRow(columns)
	for _, values := range rows {
		if len(values) != len(columns) {
			return cells, fmt.Errorf("the warehouse returned %d columns where %d were due", len(values), len(columns))
		}
		cell := measure.Cell{Rows: make([]float64, len(s.Spans))}
		r.values = values
		for i := range cell.Rows {
			if s.Measure == measure.Sum {
				cell.Rows[i], _ = r.exact(s.Probe, columns[first+i]).Float64()
			} else {
				cell.Rows[i] = float64(r.number(columns[first+i]))
			}
		}
		switch kind := int(r.number(columns[0])); kind {
		case inAll:
			if slices.ContainsFunc(values[first:], func(value any) bool { return value != nil }) {
				cells.Total = cell.Rows
			}
		case byBin:
			hour := cells.ByHour[s.Time.read(r.time(columns[first-1])).In(s.Time.Zone).Hour()]
			for i, n := range cell.Rows {
				hour[i] += n
			}
		case byAllKeys:
			for i, key := range s.Keys {
				cell.Pairs = append(cell.Pairs, key.Pair(values[1+i]))
			}
			cells.ByAll = append(cells.ByAll, cell)
		default:
			cell.Pairs = []measure.Pair{s.Keys[kind].Pair(values[1+kind])}
			cells.ByColumn[kind] = append(cells.ByColumn[kind], cell)
		}
		if r.err != nil {
			return cells, r.err
		}
	}
	for i, key := range s.Keys {
		if cells.Total != nil && cells.ByColumn[i] == nil {
			return cells, checks.Mistake("the column %q has more than %d values, which is too many to explain by", key.Name, measure.MaxGroups)
		}
	}
	if len(s.Keys) == 1 {
		cells.ByAll = cells.ByColumn[0]
	}
	// Engines return them in any order, which would decide between slices that are equal.
	slices.SortFunc(cells.ByAll, func(a, b measure.Cell) int {
		return slices.CompareFunc(a.Pairs, b.Pairs, func(x, y measure.Pair) int {
			if x.Value == y.Value {
				return 0
			}
			return strings.Compare(fmt.Sprint(x.Value), fmt.Sprint(y.Value))
		})
	})
	return cells, nil
}

// positions names columns by their numbers, for a row.
func positions(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(i))
	}
	return names
}
