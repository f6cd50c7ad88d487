package measure

import (
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Answer answers a Query.
type Answer struct {
	Field    Field
	Tally             // without a Grain
	Segments Tallies  // with one
	Total    int      // how many segments there are, with those that Outside left out
	Columns  []Column // of Nulls and of Catalog
	// Groups has, for a query with By, those that have rows in its span. Their Segments leave out the empty ones.
	// Tally and Segments are their sums. Total counts the segments of all groups from the query's Since.
	Groups      map[Group]Part
	GroupsTotal int // with those that Outside left out
	// IsDamaged is set if the segments are remembered, and the table has since lost or repeated some of their rows.
	IsDamaged bool
}

// Part is one group's share of an answer.
type Part struct {
	Tally
	Segments Tallies
}

// Column is a column of a table.
type Column struct {
	Name string `json:"name"`
	// Type is the engine's own word for it. It is empty for a file's column that has no values to tell it by.
	Type string `json:"type,omitempty"`
	// AsField names it as a query's Field, if it can be one.
	AsField string `json:"-"`
	// IsGuessed is set if its type comes from its values.
	IsGuessed bool `json:"-"`
}

// TypeAfter returns the type of a column that had another before. Guessed text stays text on a day when it holds only digits.
func (c Column) TypeAfter(before string) string {
	if c.Name != "" && (c.Type == "" || c.IsGuessed && before == "string") {
		return before
	}
	return c.Type
}

// Of returns the answer as if the table had only one group's rows.
func (a Answer) Of(group Group) Answer {
	part := a.Groups[group]
	return Answer{Field: a.Field, Tally: part.Tally, Segments: part.Segments, Total: len(part.Segments), Columns: a.Columns}
}

// AddUpGroups sets Tally and Segments from Groups.
func (a *Answer) AddUpGroups() {
	byStart := map[int64]Tally{}
	for _, part := range a.Groups {
		a.Tally = a.Plus(part.Tally)
		for _, segment := range part.Segments {
			byStart[segment.Start.Unix()] = segment.Plus(byStart[segment.Start.Unix()])
		}
	}
	a.Segments = slices.SortedFunc(maps.Values(byStart), func(x, y Tally) int { return x.Start.Compare(y.Start) })
}

// Field is how a column's values lie in time.
type Field struct {
	Zone   *time.Location // where days begin
	IsDate bool
	Wall   *time.Location // in which a timestamp without a zone was written; nil for other types
}

// isDouble reports whether a segment is an autumn hour that the field cannot tell from its neighbour.
func (f Field) isDouble(grain calendar.Interval, start time.Time) bool {
	return grain == calendar.Hourly && f.Wall != nil && calendar.IsRepeated(start, f.Wall)
}

// Size returns the rows of a segment to hold against bounds: half of them, if it has those of two hours.
func (f Field) Size(grain calendar.Interval, segment Tally) *big.Rat {
	if f.isDouble(grain, segment.Start) {
		return big.NewRat(segment.Rows, 2)
	}
	return big.NewRat(segment.Rows, 1)
}

// Starts returns the starts of the segments in a query's span, oldest first. A segment whose days are
// all excluded is none, and the first of two hours that cannot be told apart is part of the second.
func (f Field) Starts(q Query) (starts []time.Time) {
	for end := q.Span.To; end.After(q.Span.From); {
		last := end.Add(-time.Second)
		end = q.Grain.Floor(last, f.Zone)
		isJoined := f.isDouble(q.Grain, end) && f.isDouble(q.Grain, end.Add(time.Hour))
		if !isJoined && q.Exclude.StepBack(calendar.DayOf(last, f.Zone)) >= calendar.DayOf(end, f.Zone) {
			starts = append(starts, end)
		}
	}
	slices.Reverse(starts)
	return starts
}

// Narrow answers a query from the answer to a wider one of a finer grain, as if no row lay at or after end.
func (a Answer) Narrow(q Query, end time.Time) Answer {
	span := q.Span
	if span.To.IsZero() || end.Before(span.To) {
		span.To = end
	}
	narrowed := func(segments Tallies) Part {
		switch segments = segments.Within(span); q.Grain {
		case "":
			return Part{Tally: segments.Total()}
		case calendar.Hourly, calendar.Daily:
			return Part{Segments: segments}
		}
		return Part{Segments: segments.RollUp(q.Grain, a.Field.Zone)}
	}
	all := narrowed(a.Segments)
	narrow := Answer{Field: a.Field, Columns: a.Columns, Tally: all.Tally, Segments: all.Segments}
	if q.By == nil {
		if q.WithEmpty {
			narrow.Segments = narrow.Segments.WithEmpty(a.Field.Starts(q))
		}
		narrow.Total = len(narrow.Segments)
		return narrow
	}
	narrow.Groups = make(map[Group]Part, len(a.Groups))
	for group, wide := range a.Groups {
		if len(wide.Segments.Within(span)) > 0 {
			narrow.Groups[group] = narrowed(wide.Segments)
			narrow.Total += len(narrow.Groups[group].Segments.Within(calendar.Span{From: q.Since}))
		}
	}
	narrow.GroupsTotal = len(narrow.Groups)
	return narrow
}
