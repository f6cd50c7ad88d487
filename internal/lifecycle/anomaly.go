// Package lifecycle is the life of Shape Anomalies: what results, people and mutes do to them. It is pure, and goes by
// what a rule is about, never by which rule it is.
package lifecycle

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/rules"
)

// Anomaly is a Shape Anomaly: one spell of a check's failures, however often they are seen.
type Anomaly struct {
	checks.AnomalyRef
	Ongoing     bool            `json:"ongoing"` // the check still failed on it when it last ran
	Check       string          `json:"check"`
	Table       string          `json:"table"`
	Relation    string          `json:"relation"`
	Environment string          `json:"environment,omitempty"`
	Rule        string          `json:"rule"`
	Day         calendar.Day    `json:"day"`      // of the result that raised it
	LastDay     calendar.Day    `json:"last_day"` // of the latest that added to it
	Since       time.Time       `json:"since"`    // when its wrong rows begin
	Message     string          `json:"message"`
	Severity    checks.Severity `json:"severity"`
	Tags        []string        `json:"tags,omitempty"`
	Assignee    string          `json:"assignee,omitempty"`

	Value       *float64     `json:"value,omitempty"`
	Count       *int64       `json:"count,omitempty"`
	Before      *int64       `json:"before,omitempty"`
	Baseline    *float64     `json:"baseline,omitempty"`
	Allowed     *rules.Range `json:"allowed,omitempty"`
	Segments    []Segment    `json:"segments,omitempty"` // its days or segments, oldest first
	cause.Found              // when it was raised
	// The rest of the latest failure.
	*rules.Grouping
	Columns       []rules.ColumnFinding `json:"columns,omitempty"`
	ColumnChanges []rules.ColumnChange  `json:"column_changes,omitempty"`

	Seen           int       `json:"seen"` // how many results point to it
	RaisedAt       time.Time `json:"raised_at"`
	LastSeenAt     time.Time `json:"last_seen_at"`
	AssignedAt     time.Time `json:"assigned_at,omitzero"`
	AcknowledgedAt time.Time `json:"acknowledged_at,omitzero"`
	ResolvedAt     time.Time `json:"resolved_at,omitzero"`
	DiscardedAt    time.Time `json:"discarded_at,omitzero"`
	ReopenedAt     time.Time `json:"reopened_at,omitzero"`
	// PassedAt is when the check showed the failure to be over. After that, a failure is a new anomaly.
	PassedAt time.Time `json:"passed_at,omitzero"`
	Changes  []Entry   `json:"changes,omitempty"` // oldest first
	// Advice says which bounds would fit. Only the answer to accepting an anomaly has it.
	Advice string `json:"advice,omitempty"`
}

// Entry is one change to an anomaly.
type Entry struct {
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	Action string    `json:"action"`
	Note   string    `json:"note,omitempty"`
}

// Open reports whether the anomaly is active or acknowledged.
func (a *Anomaly) Open() bool {
	return a.Status == checks.AnomalyActive || a.Status == checks.AnomalyAcknowledged
}

// FailingGroups returns Groups, or nil for a check without group_by.
func (a *Anomaly) FailingGroups() []rules.GroupFinding {
	return rules.Finding{Grouping: a.Grouping}.FailingGroups()
}

// Parts returns a finding with the anomaly's failing groups and columns, unless its segments name those.
func (a *Anomaly) Parts() rules.Finding {
	if about(a.Rule) == rules.Segments {
		return rules.Finding{}
	}
	return rules.Finding{Grouping: a.Grouping, Columns: a.Columns}
}

// ByIncident groups anomalies: the ongoing incidents first, and otherwise in the order given.
func ByIncident(anomalies []Anomaly) (incidents [][]Anomaly) {
	position := map[int64]int{}
	for _, a := range anomalies {
		i, isKnown := position[a.Incident]
		if !isKnown {
			i, position[a.Incident], incidents = len(incidents), len(incidents), append(incidents, nil)
		}
		incidents[i] = append(incidents[i], a)
	}
	ongoing := slices.DeleteFunc(slices.Clone(incidents), func(incident []Anomaly) bool { return !IsOngoing(incident) })
	return append(ongoing, slices.DeleteFunc(incidents, IsOngoing)...)
}

// IsOngoing reports whether any of an incident's anomalies is open and ongoing.
func IsOngoing(incident []Anomaly) bool {
	return slices.ContainsFunc(incident, func(a Anomaly) bool { return a.Open() && a.Ongoing })
}

// Tracked is an anomaly as it is stored.
type Tracked struct {
	Anomaly
	Until      time.Time `json:"until"`          // when its wrong rows end
	Told       []string  `json:"told,omitempty"` // the routes that heard of it, and so must hear of its end
	Definition string    `json:"definition,omitempty"`
	FromDBT    bool      `json:"from_dbt,omitempty"`
	// OtherSource is that of its results, or checks.AllSources once they have had several.
	OtherSource string `json:"other_source,omitempty"`
	// IsLevel is set if it was accepted while it was ongoing. One that was over by then was a one-off.
	IsLevel bool `json:"level,omitempty"`
	// IsUndated is set while only a hook has seen it, and did not say which segments failed.
	IsUndated bool `json:"undated,omitempty"`
}

// Upgrade fills in what an anomaly of the first store format lacks, and reports whether it was one.
func (a *Tracked) Upgrade() bool {
	if a.Incident != 0 {
		return false
	}
	a.Incident, a.Ongoing, a.FromDBT = a.ID, a.Open(), strings.HasPrefix(a.Relation, "dbt/")
	span := calendar.Days(a.Day, a.LastDay, time.UTC)
	a.Since, a.Until = span.From, span.To
	for i, s := range a.Segments {
		if a.Segments[i].To = InJSONRange(s.At.AddDate(0, 0, 1)); strings.Contains(s.Start, "T") {
			a.Segments[i].To = InJSONRange(s.At.Add(time.Hour))
		}
		a.Since, a.Until = a.Segments[0].At, a.Segments[i].To
	}
	if about(a.Rule) == rules.Days {
		day := rules.Finding{Day: a.Day, Count: a.Count, Value: a.Value, Allowed: a.Allowed, Span: span}.Failing(rules.Days)[0]
		a.Segments = []Segment{newSegment(day)}
		if a.Segments[0].Repaired = !a.PassedAt.IsZero(); a.Count == nil {
			a.Segments[0].Kind = ""
		}
	}
	return true
}

func about(rule string) rules.Subject { return rules.Named(rule).About }

// isLive reports whether results still bear on the anomaly.
func (a *Tracked) isLive() bool { return a.PassedAt.IsZero() && a.Status != checks.AnomalyClosed }

// excuses reports whether a failure that the anomaly covers only warns.
func (a *Tracked) excuses() bool {
	return a.Status == checks.AnomalyDiscarded || a.Status == checks.AnomalyAccepted
}

// MattersUntil is the latest clock, in Unix seconds, at which a run must know of the anomaly.
func (a *Tracked) MattersUntil() int64 {
	days := 2 // Another check may yet fail on the same incident, and a hook's failure may be read again.
	switch {
	case a.Open(), a.Status == checks.AnomalyAccepted, a.isLive() && about(a.Rule) != rules.Days:
		return math.MaxInt64
	case a.isLive():
		days = rules.RepairDays
	case a.Before != nil: // Stored counts keep the trace of a repair.
		days = rules.RepairDays + infer.HistoryDays
	}
	return max(a.LastSeenAt.Unix(), a.PassedAt.Unix()) + int64(days)*24*60*60
}

// see notes a failed result. An anomaly keeps the figures of its latest day.
func (a *Tracked) see(r *checks.Result, now time.Time, fromHook bool) {
	a.Seen++
	a.LastSeenAt = now
	if a.OtherSource = cmp.Or(a.OtherSource, r.OtherSource); r.OtherSource != "" && r.OtherSource != a.OtherSource {
		a.OtherSource = checks.AllSources
	}
	if !a.Open() || fromHook && a.Seen > 1 || r.Day < a.LastDay && about(a.Rule) == rules.Days {
		return
	}
	a.Ongoing, a.Severity, a.Tags, a.Definition, a.FromDBT = true, r.Severity, r.Tags, r.Definition, r.FromDBT
	a.Message, a.Value, a.Count, a.Before, a.Baseline, a.Allowed = r.Message, r.Value, r.Count, r.Before, r.Baseline, r.Allowed
	a.Grouping, a.Columns, a.ColumnChanges = r.Grouping, r.Columns, r.Changes
	if len(a.Segments) == 0 || about(a.Rule) == rules.Days {
		a.stretch(spanOf(r), r.Day)
	}
}

// spanOf returns the time that a result is about. A hook's tells only its day.
func spanOf(r *checks.Result) calendar.Span {
	if r.Span.To.IsZero() {
		return calendar.Days(r.Day, r.Day, time.UTC)
	}
	return r.Span
}

func (a *Tracked) stretch(span calendar.Span, day calendar.Day) {
	if span = (calendar.Span{From: InJSONRange(span.From), To: InJSONRange(span.To)}); !a.Until.IsZero() {
		span = span.Union(calendar.Span{From: a.Since, To: a.Until})
	}
	a.Since, a.Until, a.LastDay = span.From, span.To, max(a.LastDay, day)
}

// touches reports whether any of the anomaly's time lies in a span, or next to it.
func (a *Tracked) touches(span calendar.Span) bool {
	if len(a.Segments) == 0 || about(a.Rule) == rules.Days {
		return !a.Since.After(span.To) && !a.Until.Before(span.From)
	}
	i, _ := slices.BinarySearchFunc(a.Segments, span.From, func(s Segment, from time.Time) int { return s.To.Compare(from) })
	return i < len(a.Segments) && !a.Segments[i].At.After(span.To)
}

func (a *Tracked) log(now time.Time, by, action, note string) {
	a.Changes = append(a.Changes, Entry{now, by, action, note})
}

// InJSONRange returns the nearest time that JSON can hold. A typing error can put a row in the year 20000.
func InJSONRange(t time.Time) time.Time {
	switch t = t.UTC(); {
	case t.Year() < 0:
		return time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
	case t.Year() > 9999:
		return time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC)
	}
	return t
}
