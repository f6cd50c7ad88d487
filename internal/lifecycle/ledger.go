package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
)

// Itself stands for rowcall in an anomaly's changes.
const Itself = "rowcall"

// Ledger applies results and changes to anomalies, and remembers how they stood before.
type Ledger struct {
	Now          time.Time
	HookRaisedAt time.Time // zero unless the results are a hook's failures
	LastID       int64     // of the anomalies that exist
	Mutes        []Mute

	ByID    map[int64]*Tracked // the stored ones
	Were    map[int64]Anomaly  // how they stood, apart from their segments
	Changed map[int64]*Tracked
	byTable map[string][]*Tracked
	raised  int64
}

// NewLedger starts from the stored anomalies that still matter.
func NewLedger(now time.Time, lastID int64, stored []*Tracked) *Ledger {
	l := &Ledger{Now: now.UTC(), LastID: lastID, Changed: map[int64]*Tracked{}, ByID: map[int64]*Tracked{}, Were: map[int64]Anomaly{}, byTable: map[string][]*Tracked{}}
	slices.SortFunc(stored, func(a, b *Tracked) int { return cmp.Compare(a.ID, b.ID) })
	for _, a := range slices.CompactFunc(stored, func(a, b *Tracked) bool { return a.ID == b.ID }) {
		if a.Upgrade() {
			l.Changed[a.ID] = a
		}
		l.ByID[a.ID], l.Were[a.ID], l.byTable[a.Table] = a, a.Anomaly, append(l.byTable[a.Table], a)
	}
	return l
}

// Incident returns the known anomalies of the incident that one belongs to, oldest first.
func (l *Ledger) Incident(of *Tracked) []*Tracked {
	return slices.DeleteFunc(slices.Clone(l.byTable[of.Table]), func(a *Tracked) bool { return a.Incident != of.Incident })
}

// ofCheck returns the anomalies of a check on a relation, oldest first.
func (l *Ledger) ofCheck(table, check, rule, relation string) (found []*Tracked) {
	for _, a := range l.byTable[table] {
		if a.Check == check && a.Rule == rule && a.Relation == relation {
			found = append(found, a)
		}
	}
	return found
}

// Apply takes in a result. If it failed, it is muted or pointed to its anomaly.
func (l *Ledger) Apply(r *checks.Result) {
	if r.Muted = r.Muted || l.IsMuted(r); r.Muted && r.Status.Anomalous() {
		r.Status = checks.Muted
	}
	if r.Status == checks.Error || r.Status == "" {
		return
	}
	// A hook's failure may be read again after the pass that ended it.
	known := slices.DeleteFunc(l.ofCheck(r.Table, r.Check, r.Rule, r.Relation), func(a *Tracked) bool {
		return !a.isLive() && (!l.isHook() || !l.HookRaisedAt.Before(a.PassedAt))
	})
	var failing []rules.Segment
	if r.Status.Anomalous() || r.Status == checks.Muted {
		failing = l.failing(r)
	}
	seen := map[*Tracked]bool{}
	if !l.isHook() {
		verdicts := verdictsOf(r, failing)
		for _, a := range known {
			l.review(a, r, verdicts)
		}
	}
	if r.Status.Anomalous() {
		l.assign(known, r, failing, seen)
	}
	for _, a := range known {
		if !seen[a] && !l.isHook() {
			l.conclude(a, r)
		}
	}
}

// IsMuted reports whether a mute holds for a result.
func (l *Ledger) IsMuted(r *checks.Result) bool {
	return slices.ContainsFunc(l.Mutes, func(m Mute) bool { return m.Holds(r, l.Now) })
}

func (l *Ledger) isHook() bool { return !l.HookRaisedAt.IsZero() }

func (l *Ledger) failing(r *checks.Result) []rules.Segment {
	finding := r.Finding
	finding.Span = spanOf(r)
	failing := finding.Failing(about(r.Rule))
	if l.isHook() && about(r.Rule) == rules.Days {
		failing[0].Kind = ""
	}
	return failing
}

// verdictsOf returns, by their key, the days or segments that a result names. One with no Kind is whole.
func verdictsOf(r *checks.Result, failing []rules.Segment) map[rules.SegmentKey]rules.Segment {
	verdicts := map[rules.SegmentKey]rules.Segment{}
	for _, s := range slices.Concat(r.Again, failing) {
		verdicts[s.Key()] = s
	}
	if about(r.Rule) == rules.Days && r.Status == checks.Pass {
		verdicts[rules.SegmentKey{Start: r.Day.String()}] = rules.Segment{}
	}
	return verdicts
}

// review notes which of an anomaly's days or segments a result shows to be repaired, or still wrong.
func (l *Ledger) review(a *Tracked, r *checks.Result, verdicts map[rules.SegmentKey]rules.Segment) {
	sawAll := r.Distribution != nil && r.SegmentsTotal > 0 && r.Status != checks.Skipped
	for i, was := range a.Segments {
		s := &a.Segments[i]
		switch now, isNamed := verdicts[was.key()]; {
		case now.Kind != "" && a.Open():
			*s = newSegment(now)
			s.At, s.To = was.At, was.To
		case now.Kind != "":
		case isNamed && r.FromStore && r.Count != nil && *r.Count != was.Count: // A day's first count says nothing of a later one.
		case isNamed || sawAll && r.Judged.Contains(was.At):
			s.Repaired = true
		}
		if s.Count != was.Count || s.Kind != was.Kind || s.Repaired != was.Repaired || len(s.Groups) != len(was.Groups) {
			l.Changed[a.ID] = a
		}
	}
}

// conclude ends an anomaly that a result did not fail on, if nothing of it is wrong any more.
func (l *Ledger) conclude(a *Tracked, r *checks.Result) {
	isCurrent := r.Day >= a.LastDay && (r.Status == checks.Pass || r.Status.Anomalous())
	if a.Ongoing && isCurrent {
		a.Ongoing, l.Changed[a.ID] = false, a
	}
	isOver := !slices.ContainsFunc(a.Segments, func(s Segment) bool { return !s.Repaired })
	if len(a.Segments) == 0 {
		isOver = r.Status == checks.Pass && (about(a.Rule) == rules.State || isCurrent && (!a.IsUndated || r.Day == a.LastDay))
	}
	if !isOver {
		return
	}
	if a.PassedAt, a.Ongoing, l.Changed[a.ID] = l.Now, false, a; a.Open() {
		a.Status, a.ResolvedAt = checks.AnomalyResolved, l.Now
		a.log(l.Now, Itself, string(a.Status), "the data is whole again")
	}
}

// CloseOrphans closes the open anomalies whose check the config no longer runs.
func (l *Ledger) CloseOrphans(config *checks.Config) {
	byID, hasReadDBT := map[string]*checks.Check{}, false
	for _, table := range config.Tables {
		for _, check := range table.Checks {
			byID[check.ID], hasReadDBT = check, hasReadDBT || check.Origin.IsData()
		}
	}
	for _, anomalies := range l.byTable {
		for _, a := range anomalies {
			reason := "its check was deleted"
			if check := byID[a.Check]; check != nil && check.State == checks.Archived {
				reason = "its check was archived"
			} else if check != nil && check.Table.Key == a.Table && check.Rule.Name == a.Rule || check == nil && a.FromDBT && !hasReadDBT {
				continue
			}
			if a.Open() {
				a.Status, a.Ongoing, l.Changed[a.ID] = checks.AnomalyClosed, false, a
				a.log(l.Now, Itself, string(a.Status), reason)
			}
		}
	}
}
