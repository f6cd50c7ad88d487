package compiler

import (
	"fmt"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// SampleRows is how many rows a Sample reads.
const SampleRows = 20_000

// Sample is a cheap look at some columns of a probe's table. It fetches none of their values.
type Sample struct {
	*Probe
	Keys []Key
	// Spans, if set, is where the rows are taken from, unless finding them would take a scan.
	Spans []calendar.Span
}

// Spread is what a Sample saw of a column.
type Spread struct {
	Key
	Rows    int64 // that were looked at
	Filled  int64 // of those, how many are not NULL
	Values  int64 // how many different ones, with NULL as one
	Longest int64 // of text, in characters
	WithAt  int64 // how many rows hold an @
}

// SQL returns a statement with one row.
func (s Sample) SQL() string {
	w := layout.NewWriter(s.Relation)
	var values []layout.Column
	figures := []layout.Column{{Value: d.CountRows.Of()}}
	for i, key := range s.Keys {
		value := layout.As(key.Value, w.Name(fmt.Sprint("value_", i+1)))
		longest, withAt := d.Int(0), d.Int(0)
		if key.Type == d.String {
			longest, withAt = d.Max.Of(d.Length.Of(value.Ref())), d.CountWhere.Of(d.Contains.Of(value.Ref(), d.Text("@")))
		}
		for _, figure := range []d.Expr{d.CountValues.Of(value.Ref()), d.CountValues.Of(d.Word("DISTINCT " + value.Name)), longest, withAt} {
			figures = append(figures, layout.As(figure, w.Name("figure")))
		}
		values = append(values, value)
	}
	sample := layout.Select(values, layout.Table).Limit(SampleRows)
	if s.Spans != nil && s.CanSkip() {
		sample = sample.Where(s.within(s.Spans))
	}
	return layout.Comment(s.Table.Key) + w.Finish(layout.Select(figures, w.Step("some_rows", sample)))
}

// Read turns the statement's row into a Spread for each key.
func (s Sample) Read(rows [][]any) ([]Spread, error) {
	columns := positions(1 + 4*len(s.Keys))
	if len(rows) != 1 || len(rows[0]) != len(columns) {
		return nil, fmt.Errorf("the warehouse did not return the one row of %d columns that was due", len(columns))
	}
	r, spreads := newRow(columns), make([]Spread, len(s.Keys))
	r.values = rows[0]
	for i, key := range s.Keys {
		own := columns[1+4*i:]
		spreads[i] = Spread{key, r.number(columns[0]), r.number(own[0]), r.number(own[1]), r.number(own[2]), r.number(own[3])}
		if spreads[i].Filled < spreads[i].Rows {
			spreads[i].Values++
		}
	}
	return spreads, r.err
}
