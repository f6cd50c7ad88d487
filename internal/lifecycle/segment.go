package lifecycle

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
)

const (
	// leeway is how much further out a count may lie than the one that a person saw.
	leeway = 0.1
	// worstSegments is how many segments an alert carries.
	worstSegments = 5
)

// Segment is one of an anomaly's days or segments, as it last failed while the anomaly was open.
type Segment struct {
	Start    string                `json:"start"`
	Count    int64                 `json:"count"`
	Kind     rules.Side            `json:"kind,omitempty"`    // empty for a day that only a hook has seen
	Allowed  *rules.Range          `json:"allowed,omitempty"` // as in rules.Segment, like the next two
	Baseline *float64              `json:"baseline,omitempty"`
	Reason   string                `json:"reason,omitempty"`
	Before   int64                 `json:"before,omitempty"`
	Value    *float64              `json:"value,omitempty"`
	At       time.Time             `json:"at"` // its rows lie from At up to To, kept within the years 0 to 9999
	To       time.Time             `json:"to"`
	Group    measure.Group         `json:"group,omitempty"` // as in rules.Segment, like the next four
	Sum      rules.Number          `json:"sum,omitempty"`
	OtherSum rules.Number          `json:"other_sum,omitempty"`
	Groups   []rules.GroupFinding  `json:"groups,omitempty"`
	Columns  []rules.ColumnFinding `json:"columns,omitempty"`
	Repaired bool                  `json:"repaired,omitempty"` // judged since, and within the bounds
}

func newSegment(s rules.Segment) Segment {
	return Segment{
		Start: s.Start, Count: s.Count, Kind: s.Kind, Allowed: s.Allowed, Baseline: s.Baseline, Reason: s.Reason,
		Before: s.Before, Value: s.Value, At: InJSONRange(s.At), To: InJSONRange(s.To),
		Group: s.Group, Sum: s.Sum, OtherSum: s.OtherSum, Groups: s.Groups, Columns: s.Columns,
	}
}

// Failing returns the segment as a rule has it.
func (s Segment) Failing() rules.Segment {
	return rules.Segment{
		Start: s.Start, Count: s.Count, Kind: s.Kind, Allowed: s.Allowed, Baseline: s.Baseline, Reason: s.Reason,
		Before: s.Before, At: s.At, To: s.To, Group: s.Group, Sum: s.Sum, OtherSum: s.OtherSum, Groups: s.Groups, Columns: s.Columns,
	}
}

func (s Segment) key() rules.SegmentKey { return rules.SegmentKey{Start: s.Start, Group: s.Group} }

// covers reports whether whoever saw this segment has seen the like of another count of it.
func (s Segment) covers(now rules.Segment) bool {
	change, most := float64(now.Count-s.Count), leeway*math.Abs(float64(s.Count-s.Before))
	switch {
	case s.Repaired, s.Kind != "" && (!coversGroups(s.Groups, now.Groups) || !coversColumns(s.Columns, now.Columns)):
		return false
	case s.Kind == "" || now.Kind == "":
		return math.Abs(change) <= most
	case s.Kind == rules.Short:
		change = -change
	}
	return s.Kind == now.Kind && change <= most
}

// coversGroups reports whether each group that fails now was seen to, and is no worse.
func coversGroups(seen, now []rules.GroupFinding) bool {
	return coversAll(seen, now, func(was, is rules.GroupFinding) bool {
		switch {
		case was.Group != is.Group:
			return false
		case was.Count != nil && is.Count != nil:
			return Segment{Count: *was.Count, Kind: was.Kind, Columns: was.Columns}.covers(rules.Segment{Count: *is.Count, Kind: is.Kind, Columns: is.Columns})
		}
		return was.Value != nil && is.Value != nil && *is.Value <= 2**was.Value
	})
}

func coversColumns(seen, now []rules.ColumnFinding) bool {
	return coversAll(seen, now, func(was, is rules.ColumnFinding) bool {
		return was.Column == is.Column && Segment{Count: was.Count, Kind: was.Kind}.covers(rules.Segment{Count: is.Count, Kind: is.Kind})
	})
}

func coversAll[T any](seen, now []T, covers func(was, is T) bool) bool {
	return !slices.ContainsFunc(now, func(is T) bool { return !slices.ContainsFunc(seen, func(was T) bool { return covers(was, is) }) })
}

// Worst returns the newest segment, which is usually the news, and those furthest outside the bounds; oldest first.
func (a *Anomaly) Worst() []rules.Segment {
	ranked := slices.Clone(a.Segments)
	if len(ranked) > worstSegments {
		slices.Reverse(ranked)
		slices.SortStableFunc(ranked[1:], func(x, y Segment) int { return cmp.Compare(a.excess(y), a.excess(x)) })
		ranked = ranked[:worstSegments]
		slices.SortFunc(ranked, func(x, y Segment) int { return x.At.Compare(y.At) })
	}
	var worst []rules.Segment
	for _, s := range ranked {
		worst = append(worst, s.Failing())
	}
	return worst
}

// excess is a segment's distance from the bound that it broke, as a share of that bound.
func (a *Anomaly) excess(s Segment) float64 {
	allowed := cmp.Or(s.Allowed, a.Allowed, &rules.Range{})
	bound := allowed.Max
	if s.Kind == rules.Short {
		bound = allowed.Min
	}
	if bound = cmp.Or(bound, s.Baseline); bound == nil {
		return 0
	}
	return math.Abs(float64(s.Count)-*bound) / max(*bound, 1)
}

// Values returns the figures that were held against the check's bounds and are still wrong.
func (a *Anomaly) Values() (values []float64) {
	for _, s := range a.Segments {
		for _, g := range s.Groups {
			if g.Value != nil && !s.Repaired {
				values = append(values, *g.Value)
			}
		}
		if value := cmp.Or(s.Value, new(float64(s.Count))); !s.Repaired && (s.Value != nil || about(a.Rule) == rules.Segments) {
			values = append(values, *value)
		}
	}
	if about(a.Rule) == rules.State && a.Value != nil {
		return []float64{*a.Value}
	}
	return values
}
