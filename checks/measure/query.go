// Package measure says what can be asked of a table, and what comes back. It knows no rule and no SQL.
package measure

import (
	"math/big"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Measure is what a query finds out about the rows that it keeps.
type Measure int

// The measures.
const (
	Rows     Measure = iota // how many there are, or the sum of the table's count_field
	Records                 // how many there are, whatever the count_field
	Newest                  // the field's latest value
	Modified                // when the table's files last changed
	Catalog                 // the table's columns
	Nulls                   // Rows, and those in which each of some columns is NULL
	Sum                     // Records, and the sum of a column
	// Duplicates is the records that have a value in all of some columns, and those beyond the first with the same values.
	// Those of several segments do not add up.
	Duplicates
)

// ReadsRows reports whether the measure needs a statement.
func (m Measure) ReadsRows() bool { return m != Modified && m != Catalog }

// ClockSkew is how far past the clock a time may lie and not be in the future.
const ClockSkew = 5 * time.Minute

// Query is one thing to find out about a table.
type Query struct {
	Measure Measure
	Field   string   // the column that dates a row
	Filters []Filter // all must hold
	Now     time.Time
	// Columns are those of Nulls, Sum or Duplicates. For Nulls, nil is all but Except.
	Columns, Except []string
	// IsOfOther asks the table that the check is held against.
	IsOfOther bool
	// By asks for each group of rows that have the same values in these columns.
	By []string

	// Grain asks for each segment that has rows, in place of one figure.
	Grain calendar.Interval
	// DaysOfDates makes the Grain daily if the field is a date, where hours would be a mistake.
	DaysOfDates bool
	// Span limits the rows by the field. With a Grain, its ends lie on the edges of segments.
	Span    calendar.Span
	Exclude calendar.Exclusions
	// Judged, if set, is the parts of Span that must be counted now, oldest first. The rest is a baseline, and may be
	// remembered from an earlier run. It needs an hourly or daily Grain.
	Judged []calendar.Span
	// Only, if set, is the parts of Span that are needed. The answer may have other segments, and those may be wrong.
	Only []calendar.Span
	// LateBy is how long after their own time rows may still arrive.
	LateBy time.Duration
	// WithEmpty adds the segments of Span that have no rows. With By, it only counts them against Outside.
	WithEmpty bool
	// Outside lets the warehouse leave out the segments within these bounds. With By, it may leave out a group that has
	// no segment outside them from Since on, unless that is one of Watched, or is new: it has no rows before Since.
	Outside *Bounds
	Since   time.Time
	Watched []Group
	// Clock, if set, leaves out the times that are still in the future then, so that one bad row is not the newest.
	Clock time.Time
}

// Filter is a condition in CEL or SQL, and the config key that holds it.
type Filter struct{ Key, Text string }

// SpanOf returns the span that the query reads of a field. A date is in the future until its day begins.
func (q Query) SpanOf(field Field) calendar.Span {
	switch {
	case q.Clock.IsZero():
		return q.Span
	case field.IsDate:
		return calendar.Span{To: (calendar.DayOf(q.Clock, field.Zone) + 1).Start(field.Zone)}
	}
	return calendar.Span{To: q.Clock.Add(ClockSkew + time.Microsecond)}
}

// Bounds is an inclusive range of exact values. A nil end is open.
type Bounds struct{ Min, Max *big.Rat }

// Below reports whether value is under the range.
func (b Bounds) Below(value *big.Rat) bool { return b.Min != nil && value.Cmp(b.Min) < 0 }

// Above reports whether value is over the range.
func (b Bounds) Above(value *big.Rat) bool { return b.Max != nil && value.Cmp(b.Max) > 0 }

// Outside reports whether value is under or over the range.
func (b Bounds) Outside(value *big.Rat) bool { return b.Below(value) || b.Above(value) }
