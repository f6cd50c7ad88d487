package compiler

import (
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// Scan is one pass over a table on behalf of several probes.
type Scan struct {
	*layout.Writer
	// Span is wide enough for every probe. Whoever reads another range clears it.
	Span   calendar.Span
	probes []*Probe
	field  TimeField           // that segments are made from; zero if no probe wants segments
	grains []calendar.Interval // that the probes want, shortest first

	where       d.Expr
	aggregates  []aggregate
	aggregateOf []int // by probe
}

// aggregate is one figure over the table's rows. Probes that ask the same share it.
type aggregate struct {
	stem    string
	value   d.Expr
	combine d.Op // merges the values of several bins
	// mayBeZero is set for a filtered count, which is 0, and not NULL, in a bin where the filter keeps nothing.
	mayBeZero bool
}

// NewScan works out what one pass must count.
func NewScan(w *layout.Writer, probes []*Probe) *Scan {
	s := &Scan{Writer: w, probes: probes, Span: probes[0].Span}
	conditions := make([]d.Expr, len(probes))
	for i, probe := range probes {
		if conditions[i] = probe.Condition; probe.Grain == "" {
			conditions[i], s.Span = d.All(probe.Time.within(probe.Span), conditions[i]), calendar.Span{}
		} else {
			s.field, s.Span = probe.Time, s.Span.Union(probe.Span)
		}
	}
	s.grains = slices.DeleteFunc(slices.Clone(calendar.Intervals), func(grain calendar.Interval) bool {
		return !slices.ContainsFunc(probes, func(probe *Probe) bool { return probe.Grain == grain })
	})

	if !slices.ContainsFunc(conditions, func(c d.Expr) bool { return !c.Equal(conditions[0]) }) {
		s.where = conditions[0]
		clear(conditions)
	} else if !slices.ContainsFunc(probes, func(p *Probe) bool { return !s.namesIndexedColumn(p.Condition) }) {
		s.where = d.Any(conditions...)
	}
	for i, probe := range probes {
		s.aggregateOf = append(s.aggregateOf, s.aggregate(probe, conditions[i]))
	}
	return s
}

// within keeps the rows of the scan's span, or only those of its parts if the probes need no more.
func (s *Scan) within() d.Expr {
	var parts []calendar.Span
	for _, probe := range s.probes {
		if parts = append(parts, probe.Only...); probe.Only == nil {
			parts = append(parts, probe.Span)
		}
	}
	whole := s.field.within(s.Span)
	if s.Span.From.IsZero() || s.Span.To.IsZero() || !slices.ContainsFunc(s.probes, func(p *Probe) bool { return len(p.Only) > 1 }) {
		return whole
	}
	var ranges []d.Expr
	for _, part := range s.Span.Cover(parts...) {
		ranges = append(ranges, s.field.within(part))
	}
	return d.Any(ranges...)
}

func (s *Scan) hasHours() bool { return s.grains[0] == calendar.Hourly }

func (s *Scan) namesIndexedColumn(condition d.Expr) bool {
	names := condition.Names(nil)
	return slices.ContainsFunc(s.Columns, func(c d.Column) bool { return c.Indexed && slices.Contains(names, c.Name) })
}

func (s *Scan) aggregate(probe *Probe, condition d.Expr) int {
	a := aggregate{stem: probe.Stem(), value: d.CountRows.Of(), combine: d.SumCounts}
	switch {
	case probe.Measure == measure.Newest:
		a.value, a.combine = probe.Time.Newest(condition), d.Max
	case !probe.weight.IsZero():
		a.value, a.combine = d.Sum.Of(d.If(condition, probe.weight)), d.Sum
	case !condition.IsZero():
		a.value, a.mayBeZero = d.CountWhere.Of(condition), true
	}
	if i := slices.IndexFunc(s.aggregates, func(other aggregate) bool { return other.value.Equal(a.value) }); i >= 0 {
		if a.value.Op == d.CountRows {
			s.aggregates[i].stem = "rows"
		}
		return i
	}
	s.aggregates = append(s.aggregates, a)
	return len(s.aggregates) - 1
}

// aggregated returns a column for each aggregate, with a suffix to its name.
func (s *Scan) aggregated(suffix string) []layout.Column {
	columns := make([]layout.Column, len(s.aggregates))
	for i, a := range s.aggregates {
		columns[i] = layout.As(a.value, s.Name(a.stem+suffix))
	}
	return columns
}

// Totals adds a step with one row, for probes that want no segments. It returns each probe's column of it.
func (s *Scan) Totals(name string) (step string, byProbe []layout.Column) {
	for i, probe := range s.probes {
		byProbe = append(byProbe, layout.As(s.aggregates[s.aggregateOf[i]].value, s.Name(probe.outputName())))
	}
	return s.Step(name, layout.Select(byProbe, layout.Table).Where(s.where)), byProbe
}

func (p *Probe) outputName() string {
	if p.Measure == measure.Newest {
		return p.Stem() + "_newest"
	}
	return p.Stem() + "_rows"
}
