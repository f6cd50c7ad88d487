package lifecycle

import (
	"reflect"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
)

// mutedDaysKept is how many of a check's muted days are remembered.
const mutedDaysKept = 400

// Memory is what is kept of a check on a relation, apart from its anomalies.
type Memory struct {
	Definition  string         `json:"definition,omitempty"`
	JudgedSince calendar.Day   `json:"judged_since,omitzero"` // as in rules.Past, under that definition
	Muted       []calendar.Day `json:"muted,omitempty"`
	Loading     infer.Loading  `json:"loading,omitzero"` // under that definition too
	Kept        rules.Kept     `json:"kept,omitzero"`
}

// IsMemorable reports whether a result may change a Memory.
func IsMemorable(r *checks.Result) bool {
	return r.HasHistory || r.Kept != nil || mutedDays(r) != nil
}

// mutedDays returns the days that a muted failure keeps out of baselines. Of segments, only inferred ones have a baseline.
func mutedDays(r *checks.Result) (days []calendar.Day) {
	switch {
	case r.Status != checks.Muted:
	case about(r.Rule) == rules.Days:
		return []calendar.Day{r.Day}
	case r.Distribution != nil:
		for _, s := range r.Segments {
			for day := s.Day(); s.Allowed != nil && day <= s.LastDay(); day++ {
				days = append(days, day)
			}
		}
	}
	return days
}

// Note takes in a result, and reports whether that changed the memory.
func (m *Memory) Note(r *checks.Result) (changed bool) {
	if r.HasHistory && (m.Definition != r.Definition || r.Day < m.JudgedSince) {
		m.Definition, m.JudgedSince, changed = r.Definition, r.Day, true
	}
	if r.Loading != nil {
		m.Loading, changed = *r.Loading, true
	}
	if r.Kept != nil && r.Kept.Day >= m.Kept.Day && !reflect.DeepEqual(*r.Kept, m.Kept) {
		m.Kept, changed = *r.Kept, true
	}
	for _, day := range mutedDays(r) {
		if i, isKnown := slices.BinarySearch(m.Muted, day); !isKnown {
			m.Muted, changed = slices.Insert(m.Muted, i, day), true
		}
	}
	m.Muted = m.Muted[max(0, len(m.Muted)-mutedDaysKept):]
	return changed
}

// Past returns what a check's anomalies on a relation, and the memory of it, mean for its next verdict.
func (l *Ledger) Past(check *checks.Check, relation string, memory Memory) rules.Past {
	past := rules.Past{Muted: memory.Muted, Kept: memory.Kept}
	if memory.JudgedSince != 0 && memory.Definition == check.Definition() {
		past.JudgedSince, past.Loading = memory.JudgedSince, memory.Loading
	}
	for _, a := range l.ofCheck(check.Table.Key, check.ID, check.Rule.Name, relation) {
		for _, change := range a.Changes {
			if change.Action == string(checks.AnomalyAccepted) && a.Status == checks.AnomalyAccepted && change.At.After(past.AcceptedAt) {
				past.AcceptedAt = change.At
			}
		}
		if len(a.Segments) == 0 {
			continue
		}
		last := a.Segments[len(a.Segments)-1].Failing()
		days := rules.Stretch{First: a.Segments[0].Failing().Day(), Last: a.LastDay}
		if check.Rule.About == rules.Segments {
			days.Last = last.LastDay()
		}
		switch {
		case a.IsLevel:
			past.Levels = append(past.Levels, rules.Level{Stretch: days, IsEmpty: last.Count == 0, Span: calendar.Span{From: a.Segments[0].At, To: last.To}, Groups: a.groups()})
		case a.Status == checks.AnomalyAccepted:
			past.Settled = append(past.Settled, days)
		case a.Before != nil && calendar.DayOf(a.PassedAt, time.UTC) > days.First: // A repair within the day leaves no trace.
			days.Last = max(days.Last, calendar.DayOf(a.PassedAt, time.UTC))
			past.Settled = append(past.Settled, days)
		case a.isLive():
			past.Wrong = append(past.Wrong, a.wrong()...)
			if a.Open() && a.Ongoing && last.Kind == rules.Short && (a.Definition == "" || a.Definition == check.Definition()) {
				past.Stuck = &last
			}
		}
	}
	past.Levels = append(past.Levels, l.sharedLevels(check, relation)...)
	slices.SortStableFunc(past.Levels, func(a, b rules.Level) int { return int(a.First - b.First) })
	if check.Rule.About != rules.Days && check.Bounds != rules.Inferred {
		past.Levels, past.Settled = nil, nil
	}
	slices.SortFunc(past.Wrong, func(a, b rules.Segment) int { return a.To.Compare(b.To) })
	return past
}

// sharedLevels returns the table's accepted levels on which the check had not failed yet, as with a longer window.
func (l *Ledger) sharedLevels(check *checks.Check, relation string) (levels []rules.Level) {
	// A count of the whole table shows a day's rows on the day after.
	lag := func(c *checks.Check) calendar.Day {
		if c.Rule.IsSwept {
			return 1
		}
		return 0
	}
	seen := map[int64]bool{}
	for _, a := range l.ofCheck(check.Table.Key, check.ID, check.Rule.Name, relation) {
		seen[a.Incident] = a.IsLevel
	}
	for _, a := range l.byTable[check.Table.Key] {
		i := slices.IndexFunc(check.Table.Checks, func(c *checks.Check) bool { return c.ID == a.Check })
		if !a.IsLevel || seen[a.Incident] || a.Relation != relation || i < 0 || len(a.Segments) == 0 {
			continue
		}
		other := check.Table.Checks[i]
		if other.Rule.CountsRows() && a.groups() == nil && (other.Rule.About == rules.Days || other.Interval == calendar.Daily) {
			shift := lag(check) - lag(other)
			days := rules.Stretch{First: a.Segments[0].Failing().Day() + shift, Last: a.Segments[len(a.Segments)-1].Failing().Day() + shift}
			seen[a.Incident], levels = true, append(levels, rules.Level{Stretch: days, IsShared: true})
		}
	}
	return levels
}

func (a *Tracked) wrong() (segments []rules.Segment) {
	for _, s := range a.Segments {
		if !s.Repaired {
			segments = append(segments, s.Failing())
		}
	}
	return segments
}

// groups returns those that failed on any of the anomaly's days or segments.
func (a *Tracked) groups() (groups []measure.Group) {
	for _, s := range a.Segments {
		if s.Group != "" {
			groups = append(groups, s.Group)
		}
		for _, g := range s.Groups {
			groups = append(groups, g.Group)
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}
