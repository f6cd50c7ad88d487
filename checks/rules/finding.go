package rules

import (
	"cmp"
	"math/big"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// Status is the outcome of one evaluation. The zero value is none of them, and never counts as a pass.
type Status string

// The statuses.
const (
	Pass      Status = "pass"
	Fail      Status = "fail"
	Warn      Status = "warn" // a failure of severity warn, or one whose anomaly was discarded or accepted
	Tolerated Status = "tolerated"
	Muted     Status = "muted" // a failure while a mute held
	Skipped   Status = "skipped"
	Error     Status = "error"
)

// Anomalous reports whether the status raises a Shape Anomaly.
func (s Status) Anomalous() bool { return s == Fail || s == Warn }

func failIf(isOutside bool) Status {
	if isOutside {
		return Fail
	}
	return Pass
}

// Finding is a rule's verdict, and the figures behind it.
type Finding struct {
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Day is the day judged: local with a field, UTC without. For segments and states it is the run's local day.
	Day calendar.Day `json:"day"`

	Value    *float64 `json:"value,omitempty"`
	Count    *int64   `json:"count,omitempty"`
	Baseline *float64 `json:"baseline,omitempty"`
	// Allowed is the range of counts that would have passed, for each segment or for Count.
	Allowed *Range `json:"allowed,omitempty"`
	// Before is how many of Count were there before the days judged, if the table is judged by what it gained.
	Before *int64 `json:"before,omitempty"`
	// Newest is the newest value or modification time.
	Newest *time.Time `json:"newest,omitempty"`
	// MaxAge is the age, in seconds, that inferred bounds allow it.
	MaxAge *float64 `json:"max_age,omitempty"`

	*Distribution                 // if the rule is about Segments
	*Grouping                     // if the check has group_by
	Columns       []ColumnFinding `json:"columns,omitempty"` // the failing ones, worst first
	Changes       []ColumnChange  `json:"changes,omitempty"`

	All Verdicts `json:"-"` // if the case IsDrawn
	// FromStore marks the verdict on a past day's stored count, which later counts may have overtaken.
	FromStore bool `json:"-"`
	// Span is the time whose rows were judged, unless they were judged in segments.
	Span calendar.Span `json:"-"`
	// Again has new verdicts on the case's Past.Wrong. One with no Kind is whole.
	Again []Segment `json:"-"`
	// HasHistory is set if the rule learns from history, and had enough.
	HasHistory bool `json:"-"`
	// Loading takes the place of the case's Past.Loading.
	Loading *infer.Loading `json:"-"`
	// Kept, if set, takes the place of its Past.Kept.
	Kept *Kept `json:"-"`

	lacksHistory bool
	isCarried    bool // it fails only because an earlier failure goes on
}

// Verdicts is the parts of a finding, with those that pass and so have no Kind.
// One that was not judged has neither Allowed nor Baseline.
type Verdicts struct {
	Segments []Segment       // of all rows, oldest first
	Columns  []ColumnFinding // worst first; a share has one, with no name
	Groups   map[measure.Group]Finding
}

// Failing returns the days or segments that a failure is about, oldest first. A state has none.
func (f Finding) Failing(about Subject) []Segment {
	switch {
	case f.Distribution != nil:
		return f.Segments
	case about == Days && !f.isCarried:
		return []Segment{f.asSegment()}
	}
	return nil
}

// asSegment returns a failed day.
func (f Finding) asSegment() Segment {
	zero := new(int64)
	s := Segment{Start: f.Day.String(), Count: *cmp.Or(f.Count, zero), Before: *cmp.Or(f.Before, zero), Kind: Short, Value: f.Value, At: f.Span.From, To: f.Span.To}
	if f.Allowed == nil && s.Count > 0 && !f.lacksHistory || f.Allowed != nil && f.Allowed.Max != nil && float64(s.Count) > *f.Allowed.Max {
		s.Kind = Oversized
	}
	if s.Groups, s.Columns = f.FailingGroups(), f.Columns; len(s.Groups) > 0 && (f.Allowed == nil || f.Allowed.side(s.Count) == "") {
		s.Kind = s.Groups[0].Kind
	}
	return s
}

// Range is an inclusive range of counts. A nil end is open.
type Range struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// RangeOf returns bounds on a count as a Range.
func RangeOf(bounds measure.Bounds) *Range {
	return &Range{approximate(bounds.Min), approximate(bounds.Max)}
}

// As returns a range in another unit, such as the counts that changes or percentages stand for.
func (r *Range) As(count func(bound float64) float64) *Range {
	counts := *r
	for _, end := range []**float64{&counts.Min, &counts.Max} {
		if *end != nil {
			*end = new(count(**end))
		}
	}
	return &counts
}

// MaxSegments is how many failing segments a finding carries; past it, the newest are kept.
const MaxSegments = 10_000

// Distribution is the segments that were judged.
type Distribution struct {
	SegmentsTotal  int       `json:"segments_total"`
	SegmentsFailed int       `json:"segments_failed"`
	Segments       []Segment `json:"segments"` // the failing ones, oldest first

	// Judged is the span in which a segment that is absent from Segments did not fail.
	Judged calendar.Span `json:"-"`
}

// keepNewest counts the failing segments, and drops those past MaxSegments.
func (d *Distribution) keepNewest() {
	if d.SegmentsFailed = len(d.Segments); d.SegmentsFailed > MaxSegments {
		d.Segments = d.Segments[d.SegmentsFailed-MaxSegments:]
		if d.Judged.From = d.Segments[0].At; d.Segments[0].Group != "" {
			d.Judged.From = d.Segments[0].To
		}
	}
}

func (d *Distribution) percent() *big.Rat {
	return big.NewRat(100*int64(d.SegmentsFailed), int64(d.SegmentsTotal))
}

// Segment is a failing time segment, or a failing day.
type Segment struct {
	Start string `json:"start"` // a local date, or for an hour RFC 3339 with the local offset
	Count int64  `json:"count"`
	Kind  Side   `json:"kind"`
	// With inferred bounds, a time segment has its own range, its typical count, and what sets it apart, if anything does.
	Allowed  *Range   `json:"allowed,omitempty"`
	Baseline *float64 `json:"baseline,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	// Group is set if the segment is one group's.
	Group measure.Group `json:"group,omitempty"`
	// Sum and OtherSum are the exact figures of a reconcile that sums. Count is then rounded.
	Sum      Number `json:"sum,omitempty"`
	OtherSum Number `json:"other_sum,omitempty"`

	// Groups and Columns are what failed on a day.
	Groups  []GroupFinding  `json:"-"`
	Columns []ColumnFinding `json:"-"`

	At, To time.Time `json:"-"` // its rows lie from At up to To
	// Gap is how long before At another failure may have ended, for this one to follow on from it.
	Gap    time.Duration `json:"-"`
	Before int64         `json:"-"` // as in Finding
	Value  *float64      `json:"-"`
}

// SegmentKey tells a check's segments apart.
type SegmentKey struct {
	Start string
	Group measure.Group
}

// Key returns what is the same whenever the segment is judged.
func (s Segment) Key() SegmentKey { return SegmentKey{s.Start, s.Group} }

// Day returns the local day on which it begins.
func (s Segment) Day() calendar.Day {
	date, _, _ := strings.Cut(s.Start, "T")
	day, _ := calendar.ParseDay(date)
	return day
}

// LastDay returns the local day on which a time segment ends.
func (s Segment) LastDay() calendar.Day {
	return s.Day() + calendar.Day(max(s.To.Sub(s.At).Round(24*time.Hour)/(24*time.Hour), 1)) - 1
}

// Side says where a count lies beyond its bounds.
type Side string

// The sides.
const (
	Short     Side = "short"
	Oversized Side = "oversized"
)

func whole(n int64) *big.Rat { return new(big.Rat).SetInt64(n) }

// percentFrom returns (value - base) / |base| x 100, or nil if base is 0.
func percentFrom(base, value *big.Rat) *big.Rat {
	if base.Sign() == 0 {
		return nil
	}
	change := new(big.Rat).Sub(value, base)
	return change.Mul(change, whole(100)).Quo(change, new(big.Rat).Abs(base))
}

func approximate(exact *big.Rat) *float64 {
	if exact == nil {
		return nil
	}
	value, _ := exact.Float64()
	return &value
}
