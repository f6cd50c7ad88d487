package backtest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
)

// PartsDrawn is how many groups or columns a drawing keeps.
const PartsDrawn = 6

// Drawing is a check's verdicts over time, of all rows and of each group or column. The zero value is empty.
type Drawing struct {
	Whole      []Point // nil if only its parts are judged, and they do not add up
	Lines      []Line
	PartsTotal int // with those that KeepWorst left out

	places map[Part]int
}

// Part is a group or a column.
type Part struct {
	Group  measure.Group
	Column string
}

func (p Part) String() string { return p.Group.String() + p.Column }

// Line is a part's points, oldest first.
type Line struct {
	Part
	Points []Point
}

// Point is the verdict on a day or a segment.
type Point struct {
	Day    calendar.Day
	At     time.Time // when a segment begins; zero for a day
	Status checks.Status
	// Value is rows, a sum, a percent or an age in seconds. It is nil for the age of no rows.
	Value   *float64
	Allowed *rules.Range    // of Value
	Count   int64           // the rows that make up a percent
	Reason  string          // as in rules.Segment
	Other   *float64        // the other side of a reconcile
	Sums    [2]rules.Number // Value and Other exactly, if it sums
	Failing int             // groups
}

// IsOutside reports whether the point lies beyond its bounds, whatever came of that.
func (p Point) IsOutside() bool {
	return p.Status.Anomalous() || p.Status == checks.Tolerated || p.Status == checks.Muted
}

// IsPercent reports whether a check's points are percents.
func IsPercent(check *checks.Check) bool {
	return check.Rule == rules.Nulls || check.Rule == rules.Share
}

// DayPoint reports false for a finding that has nothing to draw.
func DayPoint(check *checks.Check, f rules.Finding) (Point, bool) {
	p := Point{Day: f.Day, Status: f.Status, Allowed: f.Allowed}
	if f.Grouping != nil {
		p.Failing = f.GroupsFailed
	}
	switch {
	case check.Rule.About == rules.State:
		if p.Value, p.Allowed = f.Value, (&rules.Range{Max: f.MaxAge}); check.MaxAge > 0 {
			p.Allowed.Max = new(check.MaxAge.Seconds())
		}
		return p, f.Value != nil || p.IsOutside()
	case len(f.All.Columns) > 0:
		worst := f.All.Columns[0]
		p.Value, p.Count, p.Allowed = &worst.Value, worst.Count, worst.Allowed
	case f.Count == nil:
		return p, false
	case IsPercent(check):
		p.Value, p.Count, p.Allowed = f.Value, *f.Count, percents(check, f)
	case check.Other != nil:
		p.Value, p.Other = new(float64(*f.Count)), f.Baseline
	default:
		p.Value = new(float64(*f.Count))
	}
	return p, true
}

// percents returns the range of a stored finding, which has it only in rows.
func percents(check *checks.Check, f rules.Finding) *rules.Range {
	if check.Bounds != rules.Inferred || f.Allowed == nil || f.Value == nil || *f.Count == 0 {
		return rules.RangeOf(check.Range())
	}
	return f.Allowed.As(func(rows float64) float64 { return rows * *f.Value / float64(*f.Count) })
}

func statusOf(kind rules.Side, isJudged bool) checks.Status {
	switch {
	case kind != "":
		return checks.Fail
	case isJudged:
		return checks.Pass
	}
	return checks.Skipped
}

func segmentPoint(check *checks.Check, s rules.Segment) Point {
	p := Point{At: s.At, Status: statusOf(s.Kind, s.Allowed != nil || s.Baseline != nil), Value: new(float64(s.Count)), Allowed: s.Allowed, Reason: s.Reason}
	if check.Other != nil {
		p.Other, p.Sums = s.Baseline, [2]rules.Number{s.Sum, s.OtherSum}
	}
	if s.Sum != "" {
		*p.Value, _ = s.Sum.Rat().Float64()
	}
	return p
}

// Add takes in a finding that is later than those before it. Of a stored one, it draws only the parts that failed.
func (d *Drawing) Add(check *checks.Check, f rules.Finding) {
	if check.Rule.About == rules.Segments && check.Field != "" {
		d.addSegments(check, f.All)
		return
	}
	groups, columns := f.All.Groups, f.All.Columns
	if groups == nil && columns == nil {
		groups, columns = map[measure.Group]rules.Finding{}, f.Columns
		for _, g := range f.FailingGroups() {
			groups[g.Group] = rules.Finding{Status: f.Status, Count: g.Count, Value: g.Value, Baseline: g.Baseline, Allowed: g.Allowed}
		}
	}
	for group, own := range groups {
		own.Day = f.Day
		if p, isDrawn := DayPoint(check, own); isDrawn {
			d.add(Part{Group: group}, p)
		}
	}
	byColumn := check.Rule == rules.Nulls && check.GroupBy == nil
	for i := 0; byColumn && i < len(columns); i++ {
		c := columns[i]
		d.add(Part{Column: c.Column}, Point{Day: f.Day, Status: statusOf(c.Kind, c.Allowed != nil), Value: &c.Value, Count: c.Count, Allowed: c.Allowed})
	}
	// The worst column, or the oldest group, would only repeat a part.
	isRepeat := byColumn && f.All.Columns != nil || check.Rule.About == rules.State && f.All.Groups != nil
	if p, isDrawn := DayPoint(check, f); isDrawn && !isRepeat {
		d.Whole = append(d.Whole, p)
	}
}

func (d *Drawing) addSegments(check *checks.Check, all rules.Verdicts) {
	failing := map[int64]int{}
	for group, own := range all.Groups {
		for _, s := range own.All.Segments {
			if d.add(Part{Group: group}, segmentPoint(check, s)); s.Kind != "" {
				failing[s.At.Unix()]++
			}
		}
	}
	for _, s := range all.Segments {
		p := segmentPoint(check, s)
		if check.GroupBy != nil && check.Bounds != rules.Inferred { // Fixed bounds are only the groups'.
			p.Status, p.Allowed = checks.Pass, nil
		}
		if p.Failing = failing[s.At.Unix()]; p.Failing > 0 {
			p.Status = checks.Fail
		}
		d.Whole = append(d.Whole, p)
	}
}

// AddSegment takes in a stored segment that is later than those before it.
func (d *Drawing) AddSegment(check *checks.Check, s rules.Segment) {
	if s.Group == "" {
		d.Whole = append(d.Whole, segmentPoint(check, s))
	} else {
		d.add(Part{Group: s.Group}, segmentPoint(check, s))
	}
}

func (d *Drawing) add(part Part, p Point) {
	if d.places == nil {
		d.places = map[Part]int{}
	}
	i, isKnown := d.places[part]
	if !isKnown {
		i, d.places[part], d.Lines = len(d.Lines), len(d.Lines), append(d.Lines, Line{Part: part})
	}
	d.Lines[i].Points = append(d.Lines[i].Points, p)
}

// KeepWorst ends the drawing. It keeps the parts that failed last, and after those the largest.
func (d *Drawing) KeepWorst() {
	type rank struct {
		Line
		failed int64 // in Unix seconds
		size   float64
	}
	ranks := make([]rank, len(d.Lines))
	for i, line := range d.Lines {
		ranks[i].Line = line
		for _, p := range line.Points {
			if ranks[i].size += *cmp.Or(p.Value, new(0.0)); p.IsOutside() {
				ranks[i].failed = cmp.Or(p.At, p.Day.UTC()).Unix()
			}
		}
	}
	slices.SortFunc(ranks, func(a, b rank) int {
		return cmp.Or(cmp.Compare(b.failed, a.failed), cmp.Compare(b.size, a.size), cmp.Compare(a.Group, b.Group), strings.Compare(a.Column, b.Column))
	})
	d.PartsTotal, d.Lines, d.places = len(ranks), nil, nil
	for _, r := range ranks[:min(len(ranks), PartsDrawn)] {
		d.Lines = append(d.Lines, r.Line)
	}
}
