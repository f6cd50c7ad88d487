package rules

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// This file is time_distribution_size with inferred bounds.

// historyQuery asks for the days or hours of the segments judged, of those that were wrong, and of the history of both.
func historyQuery(c Case) measure.Query {
	query, lookback := c.Query(), segmentsQuery(c).Span
	query.Grain, query.Span = calendar.Daily, lookback
	reach := calendar.Day(infer.ReachDays)
	if c.Interval == calendar.Hourly {
		query.Grain, reach = calendar.Hourly, infer.HistoryDays
	}
	query.Judged = append(spansOf(c.wrongBefore(lookback.From)), lookback)
	query.Span.From = c.reachingPast(calendar.DayOf(query.Judged[0].From, c.Zone) - reach).Start(c.Zone)
	return query
}

func (c Case) wrongBefore(t time.Time) []Segment {
	return slices.DeleteFunc(c.wrong(), func(s Segment) bool {
		return !s.At.Before(t) || !s.To.Equal(c.Interval.End(c.Interval.Floor(s.At, c.Zone), c.Zone))
	})
}

// segmentJudge gives segments their ranges, oldest first.
type segmentJudge struct {
	Case
	field   measure.Field
	counted measure.Tallies // without excluded days
	hours   *infer.Hours
	levels  int // how many of the accepted levels hours has taken in
}

func (c Case) newSegmentJudge(answer measure.Answer) *segmentJudge {
	return &segmentJudge{Case: c, field: answer.Field, counted: slices.DeleteFunc(slices.Clone(answer.Segments), func(t measure.Tally) bool {
		return t.Rows == 0 || c.Exclude.Has(calendar.DayOf(t.Start, c.Zone))
	})}
}

func (j *segmentJudge) rows(span calendar.Span) int64 { return j.counted.Within(span).Total().Rows }

func (j *segmentJudge) hasRowsSince(t time.Time) bool {
	return len(j.counted.Within(calendar.Span{From: t})) > 0
}

// judge returns the segment that begins at start, with no Kind if it passes. One that lacks some days of history is not judged,
// unless it breaks min or max, or the table has had no rows in that time or since.
func (j *segmentJudge) judge(start time.Time) (s Segment, lacking int) {
	s = j.Segment(start, 0, "")
	s.Count = j.rows(calendar.Span{From: s.At, To: s.To})
	expected := j.expect(s)
	if s.Allowed, s.Reason = j.allowed(expected), expected.Reason; expected.Lacking == 0 {
		s.Baseline = &expected.Typical
	} else if !j.hasRowsSince(start.AddDate(0, 0, -infer.HistoryDays)) {
		s.Allowed.Min = new(1.0)
	} else if j.counted[0].Start.After(start) && s.Count == 0 { // before the table began
		return s, expected.Lacking
	}
	if s.Kind = s.Allowed.side(s.Count); s.Kind != "" {
		return s, 0
	}
	return s, expected.Lacking
}

func (j *segmentJudge) expect(s Segment) infer.Expectation {
	if j.Interval == calendar.Hourly {
		levels := slices.DeleteFunc(slices.Clone(j.Past.Levels), func(l Level) bool { return l.span(j.Zone).From.After(s.At) })
		if j.hours == nil || len(levels) != j.levels {
			j.hours, j.levels = infer.NewHours(j.hourlyHistory(levels), j.options()), len(levels)
		}
		return j.hours.Expect(infer.HourOf(s.At, j.Zone), s.To.Sub(s.At).Hours()/j.perHour(s.At))
	}
	first, last := calendar.DayOf(s.At, j.Zone), calendar.DayOf(s.To, j.Zone)-1
	rows := j.adjustedFor(j.rowsByDay(measure.Answer{Segments: j.counted}), first, last)
	days, _ := j.included(rows, first, last)
	return infer.Segment(j.points(rows, first-infer.ReachDays, first), j.Interval, days, j.options())
}

// perHour returns the share of a segment's rows that one hour has: a half, where the field cannot tell two hours apart.
func (j *segmentJudge) perHour(start time.Time) float64 {
	return *approximate(j.field.Size(calendar.Hourly, measure.Tally{Start: start, Rows: 1}))
}

// hourlyHistory returns a series of days for each hour of the clock, without what was muted, and at the last of some levels.
// An hour that clocks skip is absent, and one that they repeat has the mean of the two.
func (j *segmentJudge) hourlyHistory(levels []Level) (series [infer.HoursInDay][]infer.Point) {
	if len(j.counted) == 0 {
		return series
	}
	rows, first := j.rowsByHour(), calendar.DayOf(j.counted[0].Start, j.Zone)
	for _, muted := range j.Past.muted(math.MaxInt32) {
		for _, days := range rows {
			days.even(muted)
		}
	}
	for _, level := range levels {
		rows.relevel(level.span(j.Zone), j.Zone)
	}
	for hour, days := range rows {
		for day := first; day <= j.Day(); day++ {
			if count, isKnown := days[day]; isKnown {
				series[hour] = append(series[hour], infer.Point{Day: day, Count: count})
			}
		}
	}
	return series
}

func (j *segmentJudge) rowsByHour() (rows hourlyRows) {
	for hour := range rows {
		rows[hour] = dailyRows{}
	}
	left, end := j.counted, j.Interval.Floor(j.Loaded, j.Zone)
	for start := left[0].Start; start.Before(end); start = j.Interval.End(start, j.Zone) {
		at := infer.HourOf(start, j.Zone)
		var count int64
		for ; len(left) > 0 && !left[0].Start.After(start); left = left[1:] {
			count += left[0].Rows
		}
		if twin, isRepeated := rows[at.Hour][at.Day]; isRepeated {
			count = (count + twin + 1) / 2
		}
		if !j.Exclude.Has(at.Day) {
			rows[at.Hour][at.Day] = count
		}
	}
	return rows
}

// lookback returns the segments judged, and the days of history that the newest lacks.
// Those that pass have no Kind, and those that lack history have no Allowed.
func (j *segmentJudge) lookback() (all []Segment, lacking int) {
	query := segmentsQuery(j.Case)
	for _, start := range j.field.Starts(query) {
		var s Segment
		if s, lacking = j.judge(start); lacking > 0 {
			s.Allowed = nil
		}
		wasWrong := slices.ContainsFunc(j.Past.Wrong, func(was Segment) bool { return was.Start == s.Start })
		if s.Count != 0 || query.WithEmpty || wasWrong || len(j.counted) == 0 {
			all = append(all, s)
		}
	}
	return all, lacking
}

// again judges the wrong segments that the lookback has left behind.
func (j *segmentJudge) again(lookback calendar.Span) (again []Segment) {
	for _, was := range j.wrongBefore(lookback.From) {
		if len(j.field.Starts(measure.Query{Grain: j.Interval, Exclude: j.Exclude, Span: calendar.Span{From: was.At, To: was.To}})) == 0 {
			again = append(again, Segment{Start: was.Start})
		} else if now, lacking := j.judge(was.At); lacking == 0 {
			again = append(again, now)
		}
	}
	return again
}

func judgeInferredSegments(c Case, facts Facts) Finding {
	j, span := c.newSegmentJudge(facts.Answers[0]), segmentsQuery(c).Span
	found := &Distribution{Segments: []Segment{}, Judged: span}
	finding := Finding{Day: c.Day(), Distribution: found, Again: j.again(span)}
	all, lacking := j.lookback()
	if c.IsDrawn {
		finding.All.Segments = all
	}
	for _, s := range all {
		if s.Allowed == nil {
			found.Judged.From = s.To
		} else if found.SegmentsTotal++; s.Kind != "" {
			found.Segments = append(found.Segments, s)
		}
	}
	found.keepNewest()
	if found.SegmentsTotal > 0 {
		finding.Value = approximate(found.percent())
	}
	overall := j.verdict(found, all, lacking, facts)
	if finding.Status, finding.Message, finding.HasHistory = overall.Status, overall.Message, overall.HasHistory; finding.Status == Skipped {
		finding.Distribution, finding.Value, finding.Again = &Distribution{Segments: []Segment{}, Judged: span}, nil, nil
	}
	return finding
}

// verdict judges the lookback as a whole, as if it were a window of days, so that lost rows and lost history mean the same for both.
func (j *segmentJudge) verdict(found *Distribution, all []Segment, lacking int, facts Facts) Finding {
	c, span, title := j.Case, segmentsQuery(j.Case).Span, j.Interval.Title()
	f := Finding{Day: c.Day(), Count: new(j.rows(span))}
	if n := len(all); n > 0 {
		f.Baseline = all[n-1].Baseline
	}
	opening := c.fieldOpening("the last "+english.Plural(c.Lookback, title+" time segment")+" had ", Count, " rows")
	switch since := span.From.AddDate(0, 0, -infer.HistoryDays); {
	case !j.hasRowsSince(since):
		f = c.judgeSilence(f, facts, opening, infer.HistoryDays)
	case found.SegmentsFailed > 0:
		newest := found.Segments[len(found.Segments)-1]
		text := fmt.Sprintf("%% of the %s time segments have record counts outside the ranges inferred from its history; %s has %d rows, %s",
			title, newest.Start, newest.Count, newest.Against())
		f = f.saying(Fail, c.fieldOpening(Percent, text), values{Percent: found.percent().FloatString(3)})
	case lacking > 0:
		f.lacksHistory = true
		f = f.saying(Skipped, opening.then(", and the check ", lackingText(lacking)), nil)
		earlier := j.rows(calendar.Span{From: since, To: span.From.AddDate(0, 0, -BurstDays)})
		f = c.judgeBurst(f, facts, opening, earlier, calendar.DayOf(span.From, c.Zone)-infer.MinHistory)
	case found.SegmentsTotal == 0:
		f = f.saying(Skipped, c.fieldOpening("there is no "+title+" time segment to judge"), nil)
	default:
		f = f.saying(Pass, c.fieldOpening(fmt.Sprintf("%d of %[1]d %s time segments have record counts within the ranges inferred from its history",
			found.SegmentsTotal, title)), nil)
	}
	if stuck := c.Past.Stuck; stuck != nil && stuck.To.After(span.To) {
		c.Past.Stuck = nil
	} else if stuck != nil {
		f.Count = new(j.rows(calendar.Span{From: stuck.At, To: span.To}))
	}
	window := *c.Settings
	window.Window, c.Settings = 2*int(c.Interval.End(span.From, c.Zone).Sub(span.From).Hours()/infer.HoursInDay)+1, &window
	return c.remember(f)
}
