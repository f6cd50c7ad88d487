package compiler

import (
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// Lag asks when the rows in a probe's span were loaded, by a column that has the time of that.
type Lag struct {
	*Probe
	Loaded TimeField
}

// Arrival is those rows of a day that were loaded within one hour.
type Arrival struct {
	Day  calendar.Day
	At   time.Time // when the last of them was
	Rows int64
}

// maxArrivals keeps a column that is no load time from bringing many rows.
const maxArrivals = 50_000

// SQL returns a statement with a row for each Arrival.
func (l Lag) SQL() string {
	w := layout.NewWriter(l.Relation)
	keys := []layout.Column{layout.As(l.Time.Day(l.Time.Value), w.Name("local_day")), layout.As(l.Loaded.bin(true, l.Span.From), w.Name("load_bin"))}
	columns := append(keys, layout.As(d.Max.Of(l.Loaded.Value), w.Name("loaded")), layout.As(d.CountRows.Of(), w.Name("rows_loaded")))
	where := d.All(l.Time.within(l.Span), d.IsFinite.Of(l.Loaded.Value))
	return layout.Comment(l.Table.Key) + w.Finish(layout.Select(columns, layout.Table).Where(where).GroupBy(layout.Names(keys)...).Limit(maxArrivals))
}

// Read returns none if there are too many.
func (l Lag) Read(rows [][]any) (arrivals []Arrival, err error) {
	columns := positions(4)
	r := newRow(columns)
	for i := 0; i < len(rows) && len(rows) < maxArrivals && len(rows[i]) == len(columns); i++ {
		r.values = rows[i]
		arrivals = append(arrivals, Arrival{calendar.Date(r.time(columns[0]).Date()), l.Loaded.read(r.time(columns[2])), r.number(columns[3])})
	}
	return arrivals, r.err
}

// Values returns a statement for some columns as they are stored, in a table's first rows.
func Values(relation *d.Relation, rows uint64, columns ...d.Column) string {
	var values []layout.Column
	for _, column := range columns {
		values = append(values, layout.Column{Value: relation.Value(column.Stored())})
	}
	return layout.NewWriter(relation).Finish(layout.Select(values, layout.Table).Limit(rows))
}

// Ends returns a statement for the least and the greatest value of a column as it is stored.
func Ends(relation *d.Relation, column d.Column) string {
	value := relation.Value(column.Stored())
	return layout.NewWriter(relation).Finish(layout.Select([]layout.Column{{Value: d.Min.Of(value)}, {Value: d.Max.Of(value)}}, layout.Table))
}
