package rules

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// This file gives each group's rows an inferred range, by how the other groups moved.

func (c Case) peerDays() calendar.Day {
	if c.Interval == calendar.Hourly {
		return infer.PeerHourDays
	}
	return infer.PeerDays
}

// peersQuery asks for the groups of what the whole table's query judges, with a shorter history.
func (c Case) peersQuery(whole measure.Query) measure.Query {
	query := whole
	query.By, query.Since = c.GroupBy, whole.Judged[len(whole.Judged)-1].From
	oldest := query.Since
	if c.Rule.About == Days {
		oldest = (c.Windows()[c.Tolerance].Current - calendar.Day(c.Window) + 1).Start(c.Zone)
	} else if wrong := c.wrongBefore(oldest); len(wrong) > 0 {
		query.Judged, oldest = append(spansOf(wrong), query.Judged...), wrong[0].At
	}
	query.Span.From = (calendar.DayOf(oldest, c.Zone) - c.peerDays()).Start(c.Zone)
	return query
}

// expectGroups returns each group's rows in a span of whole days, or in an hour, and what to expect of them.
func (r roll) expectGroups(span calendar.Span) (counts []int64, expected []infer.Expectation) {
	first, last := calendar.DayOf(span.From, r.Zone), calendar.DayOf(span.To.Add(-time.Second), r.Zone)
	var days []calendar.Day
	var starts []time.Time
	judged, tests := 0, len(r.groups)
	for day := first - r.peerDays(); day <= last; day++ {
		if start := day.Start(r.Zone); !r.Exclude.Has(day) {
			if r.Interval == calendar.Hourly { // An hour is held against the same hour of earlier days.
				start, tests = calendar.Hourly.Floor(span.From.In(r.Zone).AddDate(0, 0, int(day-first)), r.Zone), infer.HoursInDay*len(r.groups)
			}
			if days, starts = append(days, day), append(starts, start); day >= first {
				judged++
			}
		}
	}
	if r.Interval == calendar.Hourly && judged > 0 {
		starts[len(starts)-1] = span.From
	}
	counts, series := make([]int64, len(r.groups)), make([][]infer.Point, len(r.groups))
	for g, group := range r.groups {
		segments := r.first.Groups[group].Segments
		series[g] = make([]infer.Point, len(days))
		for i, day := range days {
			if series[g][i] = (infer.Point{Day: day, Count: segments.At(starts[i]).Rows}); day >= first {
				counts[g] += series[g][i].Count
			}
		}
		if len(r.Past.Levels) > 0 {
			r.about(group).relevel(series[g], first, last)
		}
	}
	return counts, infer.Peers(series, judged, tests, r.options())
}

// relevel brings the days before some judged ones to the level that was last accepted.
func (c Case) relevel(series []infer.Point, first, last calendar.Day) {
	if len(c.Past.Levels) == 0 {
		return
	}
	rows := dailyRows{}
	for _, p := range series {
		if p.Count != 0 {
			rows[p.Day] = p.Count
		}
	}
	rows = c.adjustedFor(rows, first, last)
	for i, p := range series {
		if p.Day < first {
			series[i].Count = rows[p.Day]
		}
	}
}

func (r roll) judgePeers() []member {
	members := make([]member, len(r.groups))
	for g, group := range r.groups {
		members[g] = member{group: group, isNew: r.isNew(group)}
	}
	if r.Rule.About == Segments {
		r.judgePeerSegments(members)
		return members
	}
	var byWindow [][]Finding // each is worked out when a group first needs it
	part, windows := r.OfGroup("", len(r.groups)), r.Windows()
	for g := range members {
		k := -1
		next := func() Finding {
			if k++; k == len(byWindow) {
				counts, expected := r.expectGroups(r.span(Finding{Day: windows[k].Current}))
				byWindow = append(byWindow, make([]Finding, len(counts)))
				for i, count := range counts {
					byWindow[k][i] = part.againstPeers(windows[k].Current, count, expected[i])
				}
			}
			return byWindow[k][g]
		}
		members[g].Finding = part.tolerate(next(), next)
	}
	return members
}

// againstPeers leaves min and max to the whole table.
func (c Case) againstPeers(day calendar.Day, count int64, expected infer.Expectation) Finding {
	finding := Finding{Day: day, Count: &count, Status: Skipped}
	if expected.Lacking > 0 {
		return finding
	}
	finding.Value, finding.Baseline, finding.Allowed = new(float64(count)), new(roundTo(expected.Typical, 1)), c.watching(expected)
	if finding.Status = Pass; finding.Allowed.side(count) == "" {
		return finding
	}
	return finding.saying(Fail, c.WindowOpening().then(", outside ", finding.Allowed.text(), peersText), nil)
}

const peersText = " inferred from its history and the other groups"

func (r roll) judgePeerSegments(members []member) {
	query, part := segmentsQuery(r.Case), r.OfGroup("", len(r.groups))
	starts, wrong := r.first.Field.Starts(query), map[SegmentKey]bool{}
	for _, s := range slices.Backward(r.wrongBefore(query.Span.From)) {
		if wrong[s.Key()] = true; s.Group != "" && (len(starts) == 0 || s.At.Before(starts[0])) {
			starts = slices.Insert(starts, 0, s.At)
		}
	}
	for g := range members {
		members[g].Status, members[g].Distribution = Skipped, &Distribution{}
	}
	for _, start := range starts {
		s := r.Segment(start, 0, "")
		counts, expected := r.expectGroups(calendar.Span{From: s.At, To: s.To})
		for g, e := range expected {
			m := &members[g]
			s.Group, s.Count, s.Allowed, s.Baseline = m.group, counts[g], part.watching(e), new(roundTo(e.Typical, 1))
			if s.Kind = s.Allowed.side(s.Count); e.Lacking > 0 {
				s.Kind, s.Allowed, s.Baseline = "", nil, nil
			}
			if r.IsDrawn && (s.Count != 0 || query.WithEmpty) {
				m.All.Segments = append(m.All.Segments, s)
			}
			switch {
			case e.Lacking > 0:
			case start.Before(query.Span.From):
				if wrong[s.Key()] {
					m.Again = append(m.Again, s)
				}
			case s.Count == 0 && !query.WithEmpty:
			case s.Kind != "":
				m.Status, m.Segments, m.SegmentsTotal = Fail, append(m.Segments, s), m.SegmentsTotal+1
				m.Message = Wording{"has ", Count, " rows in " + s.Start + ", outside " + s.Allowed.text() + peersText}.fill(Finding{Count: &s.Count}, nil)
			default:
				if m.SegmentsTotal++; m.Status == Skipped {
					m.Status = Pass
				}
			}
		}
	}
}
