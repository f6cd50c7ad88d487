package measure

import (
	"math/big"
	"slices"
	"sort"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Tally is what was measured in a segment, or in all.
type Tally struct {
	Start  time.Time
	Rows   int64
	Newest *time.Time // for a date, the start of its day; nil if there is no value
	// Hits is some of the rows: for Nulls those of each of the answer's Columns, and for Duplicates one figure.
	Hits []int64
	Sum  *Amount
}

// Amount is the sum of a column, and the most by which floating point may have moved it.
type Amount struct{ Value, Noise big.Rat }

// Hit returns the ith of Hits, which a tally of no rows lacks.
func (t Tally) Hit(i int) int64 {
	if i >= len(t.Hits) {
		return 0
	}
	return t.Hits[i]
}

// Plus adds the tally of other rows.
func (t Tally) Plus(other Tally) Tally {
	if t.Rows += other.Rows; t.Newest == nil || other.Newest != nil && other.Newest.After(*t.Newest) {
		t.Newest = other.Newest
	}
	if other.Hits != nil {
		hits := slices.Clone(other.Hits)
		for i := range hits {
			hits[i] += t.Hit(i)
		}
		t.Hits = hits
	}
	if t.Sum == nil {
		t.Sum = other.Sum
	} else if other.Sum != nil {
		sum := &Amount{}
		sum.Value.Add(&t.Sum.Value, &other.Sum.Value)
		sum.Noise.Add(&t.Sum.Noise, &other.Sum.Noise)
		t.Sum = sum
	}
	return t
}

// Tallies is segments, oldest first.
type Tallies []Tally

func (t Tallies) index(at time.Time) int {
	return sort.Search(len(t), func(i int) bool { return !t[i].Start.Before(at) })
}

func (t Tallies) ends(span calendar.Span) (from, to int) {
	if to = len(t); !span.From.IsZero() {
		from = t.index(span.From)
	}
	if !span.To.IsZero() {
		to = max(from, t.index(span.To))
	}
	return from, to
}

// Within returns the segments that begin in a span. They share t's memory.
func (t Tallies) Within(span calendar.Span) Tallies {
	from, to := t.ends(span)
	return t[from:to:to]
}

// At returns the segment that begins at start, which is empty if t lacks it.
func (t Tallies) At(start time.Time) Tally {
	if i := t.index(start); i < len(t) && t[i].Start.Equal(start) {
		return t[i]
	}
	return Tally{Start: start}
}

// With returns the segments with those of a span replaced by another's. They may share the memory of either.
func (t Tallies) With(span calendar.Span, other Tallies) Tallies {
	from, to := t.ends(span)
	switch other = other.Within(span); {
	case to-from == len(t):
		return other
	case slices.EqualFunc(t[from:to], other, Tally.isSame):
		return slices.Clip(t)
	}
	return slices.Concat(t[:from], other, t[to:])
}

func (t Tally) isSame(other Tally) bool {
	return t.Start.Equal(other.Start) && t.Rows == other.Rows && slices.Equal(t.Hits, other.Hits) && t.Newest == other.Newest && t.Sum == other.Sum
}

// Total adds the segments up.
func (t Tallies) Total() (total Tally) {
	for _, segment := range t {
		total = total.Plus(segment)
	}
	return total
}

// RollUp adds the segments up to those of an interval that is at least as long.
func (t Tallies) RollUp(interval calendar.Interval, zone *time.Location) (long Tallies) {
	for _, segment := range t {
		start := interval.Floor(segment.Start, zone)
		if len(long) == 0 || !long[len(long)-1].Start.Equal(start) {
			long = append(long, Tally{Start: start})
		}
		long[len(long)-1] = long[len(long)-1].Plus(segment)
	}
	return long
}

// WithEmpty returns the segments with an empty one for each start that they lack.
func (t Tallies) WithEmpty(starts []time.Time) Tallies {
	all := make(Tallies, 0, len(starts))
	for _, start := range starts {
		for len(t) > 0 && !t[0].Start.After(start) {
			all, t = append(all, t[0]), t[1:]
		}
		if len(all) == 0 || !all[len(all)-1].Start.Equal(start) {
			all = append(all, Tally{Start: start})
		}
	}
	return append(all, t...)
}
