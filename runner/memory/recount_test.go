package memory

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/dialects"
)

// later returns the plan of a run that judges some segments, so many segments after the last run.
func later(grain calendar.Interval, length time.Duration, judged, after int, lateBy time.Duration) (segments int) {
	end := time.Date(2026, time.March, 31, 0, 0, 0, 0, time.UTC)
	back := func(n int) time.Time { return end.Add(-time.Duration(n) * length) }
	query := measure.Query{Grain: grain, Span: calendar.Span{From: back(112), To: end}, Judged: []calendar.Span{{From: back(judged), To: end}}, LateBy: lateBy}
	r := recount{
		series: series{Span: calendar.Span{From: back(200), To: back(after)}, Segments: measure.Tallies{{Start: back(200), Rows: 1}}, CountedAt: back(after).Add(time.Minute)},
		probe:  &compiler.Probe{Question: compiler.Question{Query: query}, Relation: &dialects.Relation{MaySkip: true}},
		now:    end.Add(time.Minute),
	}
	r.probe.Time.Zone = time.UTC
	r.plan(50)
	for _, part := range r.parts {
		segments += int(part.To.Sub(part.From) / length)
	}
	return segments
}

func TestALaterRunReadsLittle(t *testing.T) {
	assert.Equal(t, 3, later(calendar.Daily, day, 1, 1, 0))
	assert.Equal(t, 3, later(calendar.Daily, day, 1, 0, 0), "on the same day")
	assert.Equal(t, 8, later(calendar.Daily, day, 7, 1, 0), "with a window")
	assert.Equal(t, 10, later(calendar.Daily, day, 1, 8, 0), "after a missed week")
	assert.Equal(t, 5, later(calendar.Daily, day, 1, 1, 2*day), "with late rows")
	assert.Equal(t, 3, later(calendar.Hourly, time.Hour, 1, 1, 0))
	assert.Equal(t, 25, later(calendar.Hourly, time.Hour, 24, 1, 0))
}

func TestSpotChecksComeToEveryDay(t *testing.T) {
	now := time.Date(2026, time.March, 31, 6, 0, 0, 0, time.UTC)
	span := calendar.Span{From: now.Add(-112 * day), To: now}
	seen, recent := map[int]bool{}, 0
	for i := range 730 {
		age := spotAge(now.AddDate(0, 0, i), calendar.Daily, span)
		if seen[age] = true; age <= 28 {
			recent++
		}
	}
	assert.Len(t, seen, 110)
	assert.Greater(t, recent, 730/2)
}
