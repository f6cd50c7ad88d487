// Package memory keeps the counts of past days and hours, so that a run reads only what it judges and what may have changed.
package memory

import (
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

const (
	day  = 24 * time.Hour
	week = 7 * day

	// How far back a series goes, unless a check asks for more.
	keptDays, keptHours = 800 * day, 120 * day
	// slight is the share by which an old count may fall, and be taken all the same.
	slight = 0.1
	// fewRows is how many rows may come or go without being a sign of anything.
	fewRows = 5
)

// series is the rows of each segment in a span. Those with none are left out.
type series struct {
	Span     calendar.Span   `json:"span"`
	Segments measure.Tallies `json:"-"`
	// Groups has each group's part of Segments, if the series has groups.
	Groups map[measure.Group]measure.Part `json:"-"`
	// CountedAt is the clock of the last run, and WholeAt that of the last to count the whole span.
	CountedAt time.Time `json:"counted_at"`
	WholeAt   time.Time `json:"whole_at"`
	// DamagedAt is when old segments were first found to have lost or repeated rows. The series has them as they were before.
	DamagedAt time.Time `json:"damaged_at,omitzero"`
	// Life is how long the table keeps its rows, if it was found to drop the oldest.
	Life time.Duration `json:"life,omitempty"`
}

// usualAt returns the median rows at the same time of the four weeks on either side.
func usualAt(t measure.Tallies, start time.Time, zone *time.Location) int64 {
	var rows []int64
	for weeks := -4; weeks <= 4; weeks++ {
		if n := t.At(start.In(zone).AddDate(0, 0, 7*weeks)).Rows; n != 0 {
			rows = append(rows, n)
		}
	}
	slices.Sort(rows)
	return rows[(len(rows)-1)/2]
}

// isDamage reports whether a segment has lost rows, or had them all loaded again. Any other gain is a backfill,
// and a segment that has come to its usual size was repaired.
func isDamage(t measure.Tallies, was measure.Tally, now int64, zone *time.Location) bool {
	const nearUsual = 0.75
	switch {
	case was.Rows > 0 && float64(now) < (1-slight)*float64(was.Rows):
		return float64(now) < nearUsual*float64(usualAt(t, was.Start, zone))
	case was.Rows > fewRows && now > was.Rows && now%was.Rows == 0:
		return nearUsual*float64(now) > float64(usualAt(t, was.Start, zone))
	}
	return false
}

// mend takes new counts of a span that was counted before. A baseline must not learn damage, so those segments keep
// their old counts, and are returned.
func mend(t measure.Tallies, span calendar.Span, fresh measure.Tallies, zone *time.Location) (mended, held measure.Tallies) {
	mended = slices.Clone(fresh.Within(span))
	for _, was := range t.Within(span) {
		if isDamage(t, was, fresh.At(was.Start).Rows, zone) {
			held, mended = append(held, was), mended.With(only(was), measure.Tallies{was})
		}
	}
	return t.With(span, mended), held
}

// only returns a span in which just that segment begins.
func only(segment measure.Tally) calendar.Span {
	return calendar.Span{From: segment.Start, To: segment.Start.Add(time.Second)}
}

// withGroups returns some groups with their segments in a span replaced by those of others. One with none left is dropped.
func withGroups(groups map[measure.Group]measure.Part, span calendar.Span, others map[measure.Group]measure.Part) map[measure.Group]measure.Part {
	return replaceGroups(maps.Clone(groups), span, others)
}

// replaceGroups is withGroups in the same map, so that the old segments need not all be held beside the new.
func replaceGroups(groups map[measure.Group]measure.Part, span calendar.Span, others map[measure.Group]measure.Part) map[measure.Group]measure.Part {
	if groups == nil {
		groups = make(map[measure.Group]measure.Part, len(others))
	}
	for group := range others {
		if _, isKnown := groups[group]; !isKnown {
			groups[group] = measure.Part{}
		}
	}
	for group, part := range groups {
		if segments := part.Segments.With(span, others[group].Segments); len(segments) > 0 {
			groups[group] = measure.Part{Segments: segments}
		} else {
			delete(groups, group)
		}
	}
	return groups
}
