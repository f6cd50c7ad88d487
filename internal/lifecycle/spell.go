package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
)

// This file finds the anomaly and the incident that a failure belongs to.

// assign gives each part of a failure to one anomaly, and points the result to the one that matters most.
func (l *Ledger) assign(known []*Tracked, r *checks.Result, failing []rules.Segment, seen map[*Tracked]bool) {
	var owners []*Tracked
	if len(failing) == 0 {
		owners = []*Tracked{l.repeated(known, r)}
	} else {
		owners = l.share(known, r, failing)
	}
	isExcused := true
	for _, a := range owners {
		if !seen[a] {
			seen[a], l.Changed[a.ID], isExcused = true, a, isExcused && a.excuses()
			a.see(r, l.Now, l.isHook())
		}
		if a.Incident == 0 {
			a.Incident = l.incidentOf(a)
		}
	}
	// The statuses are listed by how much they still ask of a person. Of two alike, the later segment's is the news.
	rank := func(a *Tracked) int { return max(1, slices.Index(checks.AnomalyStatuses, a.Status)) }
	slices.Reverse(owners)
	r.Anomaly = new(slices.MinFunc(owners, func(a, b *Tracked) int { return rank(a) - rank(b) }).AnomalyRef)
	if isExcused {
		r.Status = checks.Warn
	}
}

// repeated returns the anomaly of a failure that names no day or segment.
func (l *Ledger) repeated(known []*Tracked, r *checks.Result) *Tracked {
	for _, isOpen := range []bool{true, false} {
		for _, a := range slices.Backward(known) {
			if a.Open() == isOpen && (isOpen && a.Ongoing || a.coversWhole(r)) {
				return a
			}
		}
	}
	a := l.raise(r)
	a.IsUndated = l.isHook() && about(r.Rule) == rules.Segments && r.Count == nil // With a count, it judged the whole table.
	return a
}

// coversWhole reports whether a failure that names no day or segment is no worse than what the anomaly saw.
func (a *Tracked) coversWhole(r *checks.Result) bool {
	switch {
	case about(a.Rule) != rules.State:
		return len(a.Segments) == 0 && r.Day == a.LastDay
	case a.Open():
		return true
	case r.Changes != nil:
		return coversAll(a.ColumnChanges, r.Changes, func(was, is rules.ColumnChange) bool { return was == is || !is.IsBreaking() })
	case !coversGroups(a.FailingGroups(), r.FailingGroups()):
		return false
	case a.Value == nil || r.Value == nil:
		return r.Day <= a.LastDay+1 && a.Message == r.Message
	}
	return *r.Value <= 2**a.Value
}

// share returns the owner of each failing day or segment. Those that follow on from no spell begin one together.
func (l *Ledger) share(known []*Tracked, r *checks.Result, failing []rules.Segment) (owners []*Tracked) {
	holders := map[rules.SegmentKey]*Tracked{}
	byKey := map[rules.SegmentKey]rules.Segment{}
	for _, s := range failing {
		byKey[s.Key()] = s
	}
	for _, a := range known {
		for _, s := range a.Segments {
			now, fails := byKey[s.key()]
			isRepeat := a.Open() || s.covers(now) || !a.isLive()
			if holder := holders[s.key()]; fails && isRepeat && (holder == nil || a.Open() || !holder.Open()) {
				holders[s.key()] = a
			}
		}
	}
	var fresh *Tracked
	for _, s := range failing {
		owner := holders[s.Key()]
		if owner == nil {
			if owner = follows(known, r, s); owner == nil {
				if fresh == nil {
					fresh = l.raise(r)
				}
				owner = fresh
			}
			owner.add(s, r.Day)
		}
		owners = append(owners, owner)
	}
	return slices.Compact(owners)
}

// follows returns the open anomaly whose spell a new day or segment extends, or nil.
func follows(known []*Tracked, r *checks.Result, s rules.Segment) *Tracked {
	for _, a := range slices.Backward(known) {
		isNext := a.Ongoing && r.Day >= a.LastDay || r.Day == a.Day-1
		if about(a.Rule) == rules.Segments && len(a.Segments) > 0 {
			isNext = a.touches(calendar.Span{From: s.At.Add(-s.Gap), To: s.To})
		}
		if a.Open() && isNext {
			return a
		}
	}
	return nil
}

func (a *Tracked) add(failing rules.Segment, day calendar.Day) {
	if len(a.Segments) == 0 {
		a.Until, a.IsUndated = time.Time{}, false
	}
	s := newSegment(failing)
	i, _ := slices.BinarySearchFunc(a.Segments, s, func(x, y Segment) int {
		return cmp.Or(x.To.Compare(y.To), cmp.Compare(x.Start, y.Start), cmp.Compare(x.Group, y.Group))
	})
	a.Segments = slices.Insert(a.Segments, i, s)
	a.stretch(calendar.Span{From: s.At, To: s.To}, day)
}

func (l *Ledger) raise(r *checks.Result) *Tracked {
	l.raised++
	a := &Tracked{Anomaly: Anomaly{
		AnomalyRef: checks.AnomalyRef{ID: l.LastID + l.raised, Type: "shape", Status: checks.AnomalyActive},
		Check:      r.Check, Table: r.Table, Relation: r.Relation, Environment: r.Environment, Rule: r.Rule, Day: r.Day, LastDay: r.Day,
		Assignee: r.Assignee, RaisedAt: l.Now, Found: r.Found,
	}}
	l.byTable[a.Table] = append(l.byTable[a.Table], a)
	return a
}

// incidentOf returns the incident of a new anomaly: that of the latest whose spell overlaps with its own, or a new one.
// An open anomaly comes first, and need only touch it.
func (l *Ledger) incidentOf(a *Tracked) int64 {
	latest := calendar.Span{From: a.Since, To: a.Until}
	if n := len(a.Segments); n > 0 {
		latest.From = a.Segments[n-1].At
	}
	inner := calendar.Span{From: latest.From.Add(time.Second), To: latest.To.Add(-time.Second)}
	for _, isOpen := range []bool{true, false} {
		for _, other := range slices.Backward(l.byTable[a.Table]) {
			if other.Incident == 0 || other.Relation != a.Relation || other.Open() != isOpen {
				continue
			}
			if isOpen && other.touches(latest) || !isOpen && other.Check != a.Check && !other.excuses() && other.touches(inner) {
				return other.Incident
			}
		}
	}
	return a.ID
}
