package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

// TimeDistributionSize holds the rows of each segment against min and max, or against its own inferred range.
var TimeDistributionSize = &Rule{
	Name: "time_distribution_size", About: Segments, countsRows: true, hasPeers: true,
	Keys: []Key{
		intervalKey, minKey, maxKey, boundsKey, directionKey, sensitivityKey, lookbackKey,
		{
			Name: "include_empty", Label: "Judge empty segments", About: "Judge a segment that has no rows as 0. Needs lookback. Default: true.",
			At: func(s *Settings) any { return &s.IncludeEmpty },
		},
		groupByKey, delayKey, lateByKey, excludeKey,
	},
	Required: [][]string{{"field"}, {"interval"}, {"min", "max", "bounds"}},
	fit:      fitDistribution,
	describe: func(s *Settings) string {
		return fmt.Sprintf("%s rows by %s, %s", s.Interval.Title(), s.Field, s.boundsText(""))
	},
	day: func(c Case) calendar.Day { return calendar.DayOf(c.At, c.Zone) },
	needs: func(c Case) Needs {
		if c.Bounds == Inferred {
			return needing(historyQuery(c))
		}
		if wrong := c.wrongSegments(); len(wrong) > 0 {
			return needing(c.byGroup(segmentsQuery(c), true), c.byGroup(againQuery(c, wrong), false))
		}
		return needing(c.byGroup(segmentsQuery(c), true))
	},
	judge: judgeDistribution,
}

var (
	intervalKey = Key{
		Name: "interval", Label: "Interval", About: "The length of a segment.",
		Choices: []string{"hourly", "daily", "weekly", "monthly", "yearly"}, At: func(s *Settings) any { return (*string)(&s.Interval) },
	}
	lookbackKey = Key{
		Name: "lookback", Label: "Lookback, in segments", About: "Judge only this many of the last complete segments.",
		Least: 1, Most: 100_000, At: func(s *Settings) any { return &s.Lookback },
	}
)

var segmentsInACentury = map[calendar.Interval]int{calendar.Daily: 36_600, calendar.Weekly: 5300, calendar.Monthly: 1200, calendar.Yearly: 100}

func (s *Settings) fitLookback(entry Entry) {
	if most, limited := segmentsInACentury[s.Interval]; limited && s.Lookback > most {
		entry.Fail("lookback", "lookback is past the limit of %d %s segments", most, s.Interval)
	}
}

func fitDistribution(s *Settings, entry Entry) {
	s.fitCounts(entry)
	s.fitInferred(entry)
	s.fitLookback(entry)
	if entry.Has("lookback") {
		return
	}
	if s.Bounds == Inferred {
		entry.Fail("bounds", "bounds: inferred needs lookback, which says how many segments are judged")
	}
	if s.IncludeEmpty != nil && *s.IncludeEmpty {
		entry.Fail("include_empty", "include_empty needs lookback, which says how far back segments are expected")
	}
	entry.Note("delay", "changes nothing without lookback: every segment that has rows is judged")
}

func segmentsQuery(c Case) measure.Query {
	query := c.Query()
	query.Grain, query.Exclude, query.Outside = c.Interval, c.Exclude, new(c.Range())
	if c.Lookback > 0 {
		end := c.Interval.Floor(c.Loaded, c.Zone)
		query.Span = calendar.Span{From: c.Interval.Last(c.Lookback, end, c.Zone)[0], To: end}
		query.WithEmpty = c.IncludeEmpty == nil || *c.IncludeEmpty
	} else if c.LateBy > 0 {
		query.Span.To = c.Interval.Floor(c.At.Add(-c.LateBy), c.Zone)
	}
	return query
}

// hourlyGap is how long a spell of failing hours may pause and still be one.
const hourlyGap = 6 * time.Hour

// wrongSegments returns what to judge again, unless the check's own query shows all of it, with or without rows.
func (c Case) wrongSegments() []Segment {
	wrong, query := c.wrong(), segmentsQuery(c)
	if len(wrong) == 0 || query.WithEmpty && query.Span.Contains(wrong[0].At) {
		return nil
	}
	return wrong
}

func againQuery(c Case, wrong []Segment) measure.Query {
	query, last := segmentsQuery(c), c.Interval.Floor(wrong[len(wrong)-1].At, c.Zone)
	query.Span, query.WithEmpty = calendar.Span{From: c.Interval.Floor(wrong[0].At, c.Zone), To: c.Interval.End(last, c.Zone)}, true
	return query
}

// failingSegments returns those of an answer that lie outside the bounds.
func (c Case) failingSegments(answer measure.Answer) []Segment {
	failing, bounds := []Segment{}, c.Range()
	for _, segment := range answer.Segments {
		kind := Short
		if size := answer.Field.Size(c.Interval, segment); bounds.Above(size) {
			kind = Oversized
		} else if !bounds.Below(size) {
			continue
		}
		failing = append(failing, c.Segment(segment.Start, segment.Rows, kind))
	}
	return failing
}

// Segment returns the failing segment that begins at start.
func (c Case) Segment(start time.Time, rows int64, kind Side) Segment {
	s := Segment{Start: c.Interval.Label(start, c.Zone), Count: rows, Kind: kind, At: start, To: c.Interval.End(start, c.Zone)}
	if c.Interval == calendar.Hourly {
		s.Gap = hourlyGap
	}
	if before := calendar.DayOf(start.Add(-s.Gap-time.Second), c.Zone); c.Exclude.Has(before) {
		s.Gap += start.Sub((c.Exclude.StepBack(before) + 1).Start(c.Zone))
	}
	return s
}

// segmentsAgain judges again the segments that were wrong. One that was short and has lost its last rows has
// not been repaired, so it fails as 0 even where the check leaves out empty segments.
func (c Case) segmentsAgain(found *Distribution, facts Facts) (again []Segment) {
	if len(facts.Answers) < 2 {
		return nil
	}
	still := map[string]Segment{}
	for _, s := range c.failingSegments(facts.Answers[1]) {
		still[s.Start] = s
	}
	for _, was := range c.wrongSegments() {
		now, fails := still[was.Start]
		if !fails {
			now = Segment{Start: was.Start}
		}
		i, isKnown := slices.BinarySearchFunc(found.Segments, was.At, func(s Segment, at time.Time) int { return s.At.Compare(at) })
		if again = append(again, now); fails && !isKnown && now.Count == 0 && found.Judged.Contains(now.At) {
			found.Segments, found.SegmentsTotal = slices.Insert(found.Segments, i, now), found.SegmentsTotal+1
		}
	}
	return again
}

func judgeDistribution(c Case, facts Facts) Finding {
	if c.Bounds == Inferred {
		return judgeInferredSegments(c, facts)
	}
	query, answer, bounds := segmentsQuery(c), facts.Answers[0], c.Range()
	found := &Distribution{SegmentsTotal: answer.Total, Segments: c.failingSegments(answer), Judged: query.Span}
	again := c.segmentsAgain(found, facts)
	answer.Total = found.SegmentsTotal
	found.keepNewest()

	finding := Finding{Day: c.Day(), Distribution: found, Allowed: RangeOf(bounds), Again: again}
	for i := 0; c.IsDrawn && i < len(answer.Segments); i++ {
		segment := answer.Segments[i]
		s := c.Segment(segment.Start, segment.Rows, finding.Allowed.sideOf(*approximate(answer.Field.Size(c.Interval, segment))))
		s.Allowed = finding.Allowed
		finding.All.Segments = append(finding.All.Segments, s)
	}
	switch {
	case answer.Total == 0 && c.Lookback > 0 && answer.Field.Starts(query) == nil:
		return finding.saying(Skipped, c.fieldOpening("there is no "+c.Interval.Title()+" time segment to judge"), nil)
	case answer.Total == 0:
		isShort := bounds.Below(whole(0))
		return finding.saying(failIf(isShort), c.NoSegmentWording(isShort), nil)
	}
	percent := found.percent()
	if finding.Value = approximate(percent); found.SegmentsFailed > 0 {
		return finding.saying(Fail, c.DistributionWording(), values{Percent: percent.FloatString(3)})
	}
	return finding.saying(Pass, c.fieldOpening(fmt.Sprintf("%d of %[1]d %s time segments have record counts %s",
		answer.Total, c.Interval.Title(), c.rangeText(false, "0", ""))), nil)
}

func (c Case) fieldOpening(parts ...any) Wording {
	return Wording{"For the field '" + c.Field + "', "}.then(parts...)
}

// DistributionWording is the message where segments fail.
func (c Case) DistributionWording() Wording {
	return c.fieldOpening(Percent, "% of the "+c.Interval.Title()+" time segments have record counts "+c.rangeText(true, "0", ""))
}

// NoSegmentWording is the message where there are no rows at all.
func (c Case) NoSegmentWording(isOutside bool) Wording {
	return c.fieldOpening("no " + c.Interval.Title() + " time segment has any rows, " + c.rangeText(isOutside, "0", ""))
}

// byGroup makes a query for segments with fixed bounds one for each group's.
// It reads a little earlier, so that a group which stopped just before is known.
func (c Case) byGroup(query measure.Query, leadsIn bool) measure.Query {
	if c.GroupBy == nil {
		return query
	}
	if query.Watched = c.watched(); len(query.Watched) > ListedGroups {
		query.Watched, query.Outside = nil, nil
	}
	if query.WithEmpty {
		query.Since = query.Span.From
	}
	if day := calendar.DayOf(query.Since.Add(-time.Second), c.Zone); query.WithEmpty && leadsIn {
		if c.Interval == calendar.Hourly {
			day = calendar.DayOf(query.Since, c.Zone) - 1
		}
		query.Span.From = c.Interval.FirstDay(c.Exclude.StepBack(day)).Start(c.Zone)
	}
	return query
}
