package onboarding

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// pace holds, for an interval, how many segments are studied, the fewest that will do, and the lookback proposed.
var pace = map[calendar.Interval]struct{ studied, fewest, lookback int }{
	calendar.Daily:   {91, 5, 7},
	calendar.Weekly:  {52, 5, 4},
	calendar.Monthly: {36, 5, 3},
	calendar.Yearly:  {10, 4, 2},
}

const (
	// incidentShare is the most of a table's segments that can be incidents. Beyond it, they are its nature.
	incidentShare = 0.2
	// stoppedAfter is the least silence that is taken for a stopped feed rather than for an incident.
	stoppedAfter = 7 * 24 * time.Hour
	// sharpSpread is the ratio of max to min up to which bounds catch both half a load and a double one.
	sharpSpread = 3
)

func (h history) newest() time.Time { return h.segments[len(h.segments)-1].Start }

// hasStopped reports whether the present silence is far longer than any recent one.
func (h history) hasStopped() bool {
	longest, days := stoppedAfter, measure.Tallies(h.segments).RollUp(calendar.Daily, h.table.Zone)
	for i := max(1, len(days)-pace[calendar.Daily].studied); i < len(days); i++ {
		longest = max(longest, days[i].Start.Sub(days[i-1].Start))
	}
	return (h.now.Sub(h.newest())-h.wait())/2 > longest
}

// complete returns the latest whole segments, the empty ones too, but neither excluded days nor the table's first
// segment, which may be partial.
func (h history) complete(interval calendar.Interval) []measure.Tally {
	zone := h.table.Zone
	filled, rows := measure.Tallies(h.segments).RollUp(interval, zone), map[int64]int64{}
	for _, segment := range filled {
		rows[segment.Start.Unix()] = segment.Rows
	}
	var segments []measure.Tally
	for _, start := range interval.Last(pace[interval].studied, interval.Floor(h.now.Add(-h.wait()), zone), zone) {
		if start.After(filled[0].Start) && (interval != calendar.Daily || !h.exclude.Has(calendar.DayOf(start, zone))) {
			segments = append(segments, measure.Tally{Start: start, Rows: rows[start.Unix()]})
		}
	}
	return segments
}

// rhythm is what one interval's segments usually hold.
type rhythm struct {
	interval         calendar.Interval
	exclude          calendar.Exclusions
	leavesOutRows    bool // an excluded weekday usually has some
	usual, incidents []measure.Tally
	low, high        int64
	margin           float64 // the factor by which bounds lie outside low and high
}

func (r rhythm) spread() float64 { return float64(r.above(r.high)) / float64(r.below(r.low)) }

// below and above step outside a count by the margin, to a round number.
func (r rhythm) below(n int64) int64 { return max(1, int64(float64(n)/r.margin)/step(n)*step(n)) }
func (r rhythm) above(n int64) int64 { return (int64(float64(n)*r.margin)/step(n) + 1) * step(n) }

// rhythm returns the shortest interval whose bounds are sharp, or failing that the one with the narrowest.
// That is never an hour, since counts do not show whether rows stream in or come in a nightly load.
func (h history) rhythm() (best rhythm, found bool) {
	for _, interval := range calendar.Intervals[1:] {
		r, isSteady := h.rhythmAt(interval)
		if isSteady && r.spread() <= sharpSpread {
			return r, true
		}
		if isSteady && (!found || r.spread() < best.spread()) {
			best, found = r, true
		}
	}
	return best, found
}

func (h history) rhythmAt(interval calendar.Interval) (r rhythm, isSteady bool) {
	r.interval = interval
	if interval == calendar.Daily {
		r.exclude = h.weekdaysWhere(func(own, typical float64) bool {
			standsOut := own < 0.6*typical || own > typical/0.6
			r.leavesOutRows = r.leavesOutRows || standsOut && own > 0
			return standsOut
		})
		r.leavesOutRows = r.leavesOutRows && !r.exclude.IsZero()
		r.exclude = r.exclude.And(h.oddDaysOfMonth())
	}
	segments := slices.DeleteFunc(h.complete(interval), func(s measure.Tally) bool { return r.exclude.Has(h.day(s)) })
	if len(segments) < pace[interval].fewest {
		return r, false
	}
	var noise float64
	r.usual, r.incidents, noise = h.splitIncidents(segments, interval)
	if float64(len(r.incidents)) > incidentShare*float64(len(segments)) {
		return r, false
	}
	counts := rowsOf(r.usual)
	r.low, r.high = int64(slices.Min(counts)), int64(slices.Max(counts))
	// The extremes of few segments lie well within what will come.
	r.margin = math.Exp(max(0.05, noise*(1.5+10/float64(len(counts)))))
	return r, r.low > 0 && (r.low == r.high || median(counts) >= fewestRows)
}

// oddDaysOfMonth returns the first and the last day of the month, each if it always stands out.
func (h history) oddDaysOfMonth() (odd calendar.Exclusions) {
	days := h.complete(calendar.Daily)
	if len(days) == 0 {
		return odd
	}
	usual, incidents, _ := h.splitIncidents(days, calendar.Daily)
	for _, entry := range []string{"month_start", "month_end"} {
		var candidate calendar.Exclusions
		_ = candidate.Add(entry)
		count := func(segments []measure.Tally) int {
			return len(slices.DeleteFunc(slices.Clone(segments), func(s measure.Tally) bool { return s.Rows == 0 || !candidate.Has(h.day(s)) }))
		}
		if count(incidents) >= 2 && count(usual) == 0 {
			odd = odd.And(candidate)
		}
	}
	return odd
}

// weekdaysWhere returns the weekdays whose median count stands out from the typical weekday's, if they are a minority.
func (h history) weekdaysWhere(standsOut func(own, typical float64) bool) (odd calendar.Exclusions) {
	counts := map[time.Weekday][]float64{}
	for _, day := range h.complete(calendar.Daily) {
		counts[h.day(day).Weekday()] = append(counts[h.day(day).Weekday()], float64(day.Rows))
	}
	var medians []float64
	for _, some := range counts {
		if len(some) < 2 {
			return odd
		}
		medians = append(medians, median(some))
	}
	for _, weekday := range slices.Sorted(maps.Keys(counts)) {
		if standsOut(median(counts[weekday]), median(medians)) {
			odd.Weekdays = append(odd.Weekdays, weekday)
		}
	}
	if 2*len(odd.Weekdays) >= len(medians) || median(medians) == 0 {
		return calendar.Exclusions{}
	}
	return odd
}

// splitIncidents sets apart the segments that lie far from the median of their neighbours. A day's are the same
// weekday of other weeks, so that a quiet Sunday is no incident. noise is the standard deviation of the counts' logarithm.
func (h history) splitIncidents(segments []measure.Tally, interval calendar.Interval) (usual, incidents []measure.Tally, noise float64) {
	eachSide, byWeekday := 10, interval == calendar.Daily && h.day(segments[len(segments)-1])-h.day(segments[0]) >= 3*7
	if byWeekday {
		eachSide = 4 * 7
	}
	deviations, chances := make([]float64, len(segments)), make([]float64, len(segments))
	for i, segment := range segments {
		neighbours := slices.DeleteFunc(slices.Clone(segments[max(0, i-eachSide):min(len(segments), i+eachSide+1)]), func(s measure.Tally) bool {
			return byWeekday && h.day(s).Weekday() != h.day(segment).Weekday()
		})
		typical := max(median(rowsOf(neighbours)), 0) + 1 // The added row keeps empty segments finite.
		deviations[i], chances[i] = math.Abs(math.Log(float64(max(segment.Rows, 0)+1)/typical)), 1/math.Sqrt(typical)
	}
	limit := incidentLimit(deviations, math.Log(1.2))
	for i, segment := range segments {
		if deviations[i] > max(limit, 3*chances[i]) {
			incidents = append(incidents, segment)
		} else {
			usual = append(usual, segment)
		}
	}
	return usual, incidents, max(1.5*median(deviations), median(chances))
}

// incidentLimit is the deviation past which a count is an incident: about three standard deviations
// of the noise, judged by its median so that incidents do not move it, and never less than floor.
func incidentLimit(deviations []float64, floor float64) float64 {
	return max(4.5*median(deviations), floor)
}

func rowsOf(segments []measure.Tally) []float64 {
	rows := make([]float64, len(segments))
	for i, segment := range segments {
		rows[i] = float64(segment.Rows)
	}
	return rows
}

func median(values []float64) float64 { return infer.Median(slices.Clone(values)) }

// step is the largest power of ten that is at most a twentieth of n.
func step(n int64) int64 { return int64(math.Pow10(int(math.Log10(max(float64(n)/20, 1))))) }
