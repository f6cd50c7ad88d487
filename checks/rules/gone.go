package rules

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

// This file keeps a group failing after it has been gone for longer than a check reads.

// rollDays is how far before what it judges a rule with fixed bounds looks, to know which groups there are.
const rollDays = 7

// Gone is a group that failed for having no rows.
type Gone struct {
	Group    measure.Group `json:"group"`
	Since    time.Time     `json:"since"` // it has had none from then on
	Day      calendar.Day  `json:"day"`   // on which it first failed
	FoundAt  time.Time     `json:"found_at"`
	Baseline *float64      `json:"baseline,omitempty"`
}

// gone returns the groups that had gone by the day judged.
func (c Case) gone() []Gone {
	return slices.DeleteFunc(slices.Clone(c.kept().Gone), func(g Gone) bool { return g.Day > c.Day() || !c.has(g.Group) })
}

// has reports whether a group is one by the check's columns.
func (c Case) has(group measure.Group) bool {
	return slices.EqualFunc(group.Pairs(), c.GroupBy, func(pair measure.Pair, column string) bool { return pair.Column == measure.Unquoted(column) })
}

// watched returns the groups that must be judged even if they have no rows: those that have gone, and those that were wrong.
func (c Case) watched() (groups []measure.Group) {
	for _, g := range c.gone() {
		groups = append(groups, g.Group)
	}
	for _, s := range c.Past.Wrong {
		if c.Rule.About == Segments && s.Group != "" && s.To.After(c.At.Add(-RepairDays*24*time.Hour)) {
			groups = append(groups, s.Group)
		}
		for i := 0; i < len(s.Groups) && s.Day() == c.Day(); i++ {
			groups = append(groups, s.Groups[i].Group)
		}
	}
	slices.Sort(groups)
	return slices.DeleteFunc(slices.Compact(groups), func(group measure.Group) bool { return !c.has(group) })
}

// hasRowsSince reports whether a group has rows at or after a time.
func (r roll) hasRowsSince(group measure.Group, since time.Time) bool {
	part := r.first.Groups[group]
	return len(part.Segments.Within(calendar.Span{From: since})) > 0 || part.Newest != nil && !part.Newest.Before(since)
}

// followGone fails the groups that have not come back, and leaves out those that were accepted as gone.
// It returns what the next run must know.
func (r roll) followGone(all []member) (members []member, gone []Gone) {
	known := map[measure.Group]Gone{}
	for _, g := range r.gone() {
		known[g.Group] = g
	}
	for _, m := range all {
		g, isKnown := known[m.group]
		_, isRead := r.first.Groups[m.group]
		switch isKnown = isKnown && !r.hasRowsSince(m.group, g.Since); {
		case isKnown && r.Past.hasAccepted(g.FoundAt):
			if isRead || r.Clock.Sub(r.Past.AcceptedAt) < RepairDays*24*time.Hour { // It may yet be undone.
				gone = append(gone, g)
			}
			continue
		case isKnown:
			m.Finding, gone = r.stillGone(m.Finding, g), append(gone, g)
		case m.Status == Fail && r.Rule.countsRows:
			if since := r.silentSince(m); !r.hasRowsSince(m.group, since) {
				gone = append(gone, Gone{m.group, since, r.Day(), r.Clock, m.asGroup().Baseline})
			}
		}
		members = append(members, m)
	}
	return members, gone
}

// silentSince returns the time from which a failing group has had no rows, if having none is what it failed for.
func (r roll) silentSince(m member) time.Time {
	switch {
	case m.Newest != nil:
		return m.Newest.Add(time.Microsecond)
	case m.Distribution != nil && r.Lookback > 0:
		return m.Segments[len(m.Segments)-1].At
	case m.Distribution != nil:
		return time.Time{}
	}
	return r.span(m.Finding).From
}

func (r roll) stillGone(f Finding, g Gone) Finding {
	for i, s := range f.All.Segments {
		if s.Kind == "" && !s.At.Before(g.Since) {
			f.All.Segments[i].Kind, f.All.Segments[i].Allowed = Short, &Range{Min: new(1.0)}
		}
	}
	if f.isCarried = true; f.Status == Fail {
		return f
	}
	f.Day, f.Status, f.Baseline = r.Day(), Fail, g.Baseline
	f.Message = "has had no rows since it failed on " + g.Day.String()
	if r.Rule.About == Days {
		f.Count, f.Allowed = new(int64), &Range{Min: new(1.0)}
	} else if starts := r.first.Field.Starts(segmentsQuery(r.Case)); r.Rule.About == Segments && len(starts) > 0 {
		s := r.Segment(starts[len(starts)-1], 0, Short)
		s.Baseline = g.Baseline
		f.Distribution = &Distribution{SegmentsTotal: 1, SegmentsFailed: 1, Segments: []Segment{s}}
	}
	return f
}
