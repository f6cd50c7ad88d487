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
	table string // in a FROM
	// Span is wide enough for every probe. Whoever reads another range clears it.
	Span   calendar.Span
	probes []*Probe
	field  TimeField           // that segments are made from; zero if no probe wants segments
	grains []calendar.Interval // that the probes want, shortest first

	where       d.Expr
	aggregates  []aggregate
	aggregateOf [][]int         // by probe: that of its rows or its newest value, and then those of its measure's columns
	keys        []layout.Column // that any probe groups by
	keysOf      [][]int         // by probe
	// isPlanned is set for a run's statement, which unlike a hook reads only the spans of its probes.
	isPlanned bool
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
	s := &Scan{Writer: w, table: w.Reading(probes[0].Relation), probes: probes, Span: probes[0].Span}
	conditions := make([]d.Expr, len(probes))
	for i, probe := range probes {
		if conditions[i], s.Span = probe.Condition, s.Span.Union(probe.Span); probe.Grain != "" {
			s.field = probe.Time
		} else if conditions[i] = d.All(probe.Time.within(probe.Span), conditions[i]); probe.Measure != measure.Newest || !probe.IsRanged() {
			s.Span = calendar.Span{}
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
		var own []int
		for _, a := range probe.aggregates(conditions[i]) {
			own = append(own, s.share(a))
		}
		s.aggregateOf = append(s.aggregateOf, own)
	}
	s.shareKeys()
	return s
}

// within keeps the rows of the scan's span, or only those of its parts if the probes need no more.
func (s *Scan) within() d.Expr {
	if s.Span.From.IsZero() || s.Span.To.IsZero() || !slices.ContainsFunc(s.probes, func(p *Probe) bool { return len(p.Only) > 1 }) {
		return s.field.within(s.Span)
	}
	return s.covering(s.probes)
}

// covering keeps the rows that some probes need. Their spans have both ends.
func (s *Scan) covering(probes []*Probe) d.Expr {
	var parts []calendar.Span
	whole := probes[0].Span
	for _, probe := range probes {
		if parts, whole = append(parts, probe.Only...), whole.Union(probe.Span); probe.Only == nil {
			parts = append(parts, probe.Span)
		}
	}
	var ranges []d.Expr
	for _, part := range whole.Cover(parts...) {
		ranges = append(ranges, s.field.within(part))
	}
	return d.Any(ranges...)
}

func (s *Scan) hasHours() bool { return s.grains[0] == calendar.Hourly }

func (s *Scan) namesIndexedColumn(condition d.Expr) bool {
	names := condition.Names(nil)
	return slices.ContainsFunc(s.probes[0].Relation.Columns, func(c d.Column) bool { return c.Indexed && slices.Contains(names, c.Name) })
}

// share returns the place of an aggregate among the scan's.
func (s *Scan) share(a aggregate) int {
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

// Totals adds a step with one row, for probes that want no segments, or with one for each group if they have those.
// It returns each probe's columns of it: its rows or its newest value, and then those of its measure.
func (s *Scan) Totals(name string) (step string, byProbe [][]layout.Column) {
	all := slices.Clone(s.keys)
	for i, probe := range s.probes {
		own := make([]layout.Column, len(s.aggregateOf[i]))
		for k, place := range s.aggregateOf[i] {
			own[k] = layout.As(s.aggregates[place].value, s.Name(s.nameOf(i, k, probe.outputName())))
		}
		byProbe, all = append(byProbe, own), append(all, own...)
	}
	var field TimeField // Another probe would not need it of every row, and one that sorts by time is not converted to find its newest.
	if len(s.probes) == 1 && !s.probes[0].Time.SortsByTime() {
		field = s.probes[0].Time
	}
	return s.Step(name, field.selectRows(s.Writer, all, s.table, s.where).GroupBy(layout.Names(s.keys)...)), byProbe
}

// nameOf names the ith probe's kth figure. Its first has the given name.
func (s *Scan) nameOf(i, k int, first string) string {
	if k == 0 {
		return first
	}
	return s.aggregates[s.aggregateOf[i][k]].stem
}

func (p *Probe) outputName() string {
	if p.Measure == measure.Newest {
		return p.Stem() + "_newest"
	}
	return p.Stem() + "_rows"
}
