package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// This file makes one finding of the groups' verdicts.

// combine adds the groups' verdicts to the table's, which is zero unless its bounds are inferred.
func (r roll) combine(total Finding, members []member) Finding {
	counts, f := statuses(members), total
	if r.leftOut() > 0 && r.Lookback > 0 && r.first.Field.Starts(segmentsQuery(r.Case)) == nil { // All that is due is excluded.
		counts[Skipped] += r.leftOut()
	} else {
		counts[Pass] += r.leftOut()
	}
	failing := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.Status != Fail })
	if len(failing) == 0 && total.Status != Fail {
		failing = slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.Status != Tolerated })
	}
	slices.SortStableFunc(failing, func(a, b member) int {
		if by := cmp.Compare(b.distance(), a.distance()); by != 0 {
			return by
		}
		return strings.Compare(a.group.Label(), b.group.Label())
	})
	f.Day, f.Grouping = r.Day(), &Grouping{len(members) + r.leftOut(), counts[Fail], []GroupFinding{}, counts[Skipped]}
	for _, m := range failing[:min(counts[Fail], ListedGroups)] {
		f.Groups = append(f.Groups, m.asGroup())
	}
	counts[total.Status]++
	f.Status = Skipped
	for _, status := range []Status{Pass, Tolerated, Fail} {
		if counts[status] > 0 {
			f.Status = status
		}
	}
	if r.Rule.About == Segments {
		r.addSegments(&f, members)
	} else if total.Status == "" && r.Rule.countsRows && r.Rule.About == Days {
		f.Count = new(r.first.Segments.Within(r.span(Finding{Day: f.Day})).Total().Rows)
	} else if total.Status != Fail && len(failing) > 0 && failing[0].Newest != nil {
		f.Newest, f.Value, f.MaxAge = failing[0].Newest, failing[0].Value, failing[0].MaxAge
	}
	f.Message = r.message(total, f, failing, members)
	return f
}

// distance is how far outside its bounds a verdict lies: in rows, or for an age in seconds.
func (m member) distance() (distance float64) {
	switch {
	case m.Distribution != nil:
		for _, s := range m.Segments {
			distance += s.distance(m.Allowed)
		}
	case m.Count != nil:
		distance = Segment{Count: *m.Count, Baseline: m.Baseline}.distance(m.Allowed)
	case m.Value != nil:
		distance = *m.Value
	}
	return math.Round(distance*1e6) / 1e6
}

func (s Segment) distance(allowed *Range) float64 {
	count := float64(s.Count)
	if allowed = cmp.Or(s.Allowed, allowed); allowed == nil {
		return math.Abs(count - *cmp.Or(s.Baseline, &count))
	}
	return max(*cmp.Or(allowed.Min, &count)-count, count-*cmp.Or(allowed.Max, &count))
}

func (m member) asGroup() GroupFinding {
	g := GroupFinding{m.group, m.Count, m.Baseline, m.asSegment().Kind, m.Value, m.Allowed, m.Newest, m.Columns}
	if m.Distribution != nil {
		newestFirst := slices.Clone(m.Segments)
		slices.Reverse(newestFirst)
		s := slices.MaxFunc(newestFirst, func(a, b Segment) int { return cmp.Compare(a.distance(m.Allowed), b.distance(m.Allowed)) })
		g.Count, g.Baseline, g.Kind, g.Value, g.Allowed = &s.Count, s.Baseline, s.Kind, nil, cmp.Or(s.Allowed, m.Allowed)
	}
	return g
}

// addSegments makes each group's segments the finding's.
func (r roll) addSegments(f *Finding, members []member) {
	query := r.queries[0]
	found := &Distribution{Segments: []Segment{}, Judged: segmentsQuery(r.Case).Span}
	if f.Distribution != nil {
		*found = *f.Distribution
	} else if query.Span.From = query.Since; query.WithEmpty {
		found.SegmentsTotal = r.leftOut() * len(r.first.Field.Starts(query))
	} else if found.SegmentsTotal = r.first.Total; r.first.Groups != nil {
		for _, part := range r.first.Groups {
			found.SegmentsTotal -= len(part.Segments)
		}
	}
	stamped := func(segments []Segment, group measure.Group) []Segment {
		for i := range segments {
			segments[i].Group = group
		}
		return segments
	}
	for _, m := range members {
		if f.Again = append(f.Again, stamped(m.Again, m.group)...); m.Distribution != nil {
			found.Segments, found.SegmentsTotal = append(found.Segments, stamped(m.Segments, m.group)...), found.SegmentsTotal+m.SegmentsTotal
			f.Allowed = cmp.Or(f.Allowed, m.Allowed)
		}
	}
	slices.SortStableFunc(found.Segments, func(a, b Segment) int { return a.At.Compare(b.At) })
	found.keepNewest()
	if f.Distribution = found; found.SegmentsTotal > 0 {
		f.Value = approximate(found.percent())
	}
}

func (r roll) message(total, f Finding, failing, members []member) string {
	slots := values{GroupsTotal: f.GroupsTotal, GroupsFailed: len(failing), GroupNames: labels(failing)}
	notes := groupNotes(members)
	switch {
	case len(failing) == 0 && total.Status == Fail && f.GroupsTotal > f.GroupsUnjudged:
		return total.Message + fmt.Sprintf("; its groups by %s moved together%s", r.groupsText(), notes)
	case len(failing) == 0:
		text := fmt.Sprintf("%d of %d groups by %s pass%s", f.GroupsTotal-f.GroupsUnjudged, f.GroupsTotal, r.groupsText(), notes)
		if total.Status != "" {
			return total.Message + "; " + text
		}
		return "In table '" + r.Table + "', " + text
	case r.Rule == TimeDistributionSize && r.Bounds != Inferred:
		slots[Percent] = f.percent().FloatString(3)
	}
	wording := r.FailingGroupsWording()
	if slots[groupNote], slots[WorstGroup] = notes, failing[0].group.Label()+" "+failing[0].Message; total.Status == Fail {
		wording[0] = total.Message + "; besides, "
	}
	return wording.fill(f, slots)
}

func (s *Settings) groupsText() string { return strings.Join(s.GroupBy, ", ") }

// FailingGroupsWording is the message where groups fail.
func (c Case) FailingGroupsWording() Wording {
	names := Wording{GroupsFailed, " of ", GroupsTotal, " groups by " + c.groupsText() + " fail: ", GroupNames, groupNote}
	if c.Rule == TimeDistributionSize && c.Bounds != Inferred {
		return c.DistributionWording().then("; ").then(names...)
	}
	return Wording{"In table '" + c.Table + "', "}.then(names...).then(". ", WorstGroup)
}

func labels(members []member) string {
	var names []string
	for _, m := range members[:min(len(members), NamedGroups)] {
		names = append(names, m.group.Label())
	}
	return listed(names, len(members))
}

// listed joins the first names of some number.
func listed(names []string, all int) string {
	if all > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), all-len(names))
	}
	return strings.Join(names, ", ")
}

// groupNotes says, in brackets, which groups are new, and how many more were not judged.
func groupNotes(members []member) string {
	var notes []string
	isNew := func(m member) bool { return m.isNew }
	if fresh := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.isNew }); len(fresh) > 0 {
		notes = append(notes, "new: "+labels(fresh))
	}
	if n := statuses(slices.DeleteFunc(slices.Clone(members), isNew))[Skipped]; n > 0 {
		notes = append(notes, "too small or too young to judge: "+english.Count(n))
	}
	if notes == nil {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}
