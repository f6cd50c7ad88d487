package compiler

import (
	"math/big"
	"slices"
	"strings"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// This file ends the statement of a scan in which some probe asks for groups.

// KeyColumns returns a column for each of the probe's keys.
func (p *Probe) KeyColumns(w *layout.Writer) (columns []layout.Column) {
	for _, key := range p.Keys {
		columns = append(columns, layout.As(key.Value, w.Name("by_"+layout.Stem(key.Name))))
	}
	return columns
}

// shareKeys gives the scan each column that a probe groups by, once.
func (s *Scan) shareKeys() {
	s.keysOf = make([][]int, len(s.probes))
	for i, probe := range s.probes {
		for _, key := range probe.Keys {
			place := slices.IndexFunc(s.keys, func(c layout.Column) bool { return c.Value.Equal(key.Value) })
			if place < 0 {
				place, s.keys = len(s.keys), append(s.keys, layout.As(key.Value, s.Name("by_"+layout.Stem(key.Name))))
			}
			s.keysOf[i] = append(s.keysOf[i], place)
		}
	}
}

// limitKeys makes each key NULL in the rows whose group no probe needs, so that a long history adds few bins.
func (s *Scan) limitKeys() {
	for place := range s.keys {
		var users []*Probe
		for i, probe := range s.probes {
			if slices.Contains(s.keysOf[i], place) {
				users = append(users, probe)
			}
		}
		if slices.ContainsFunc(users, func(p *Probe) bool { return p.Grain == "" || !p.IsRanged() }) {
			continue
		}
		if needed := s.covering(users); !needed.Equal(s.within()) {
			s.keys[place].Value = d.If(needed, s.keys[place].Value)
		}
	}
}

// groupSets collects the grouping sets of a query over some columns.
type groupSets struct {
	columns []d.Expr
	sets    []string
}

// add returns the condition that a row is of the set of some columns.
func (g *groupSets) add(some ...d.Expr) d.Expr {
	var names []string
	lacking := 0
	for _, column := range g.columns {
		if lacking *= 2; slices.ContainsFunc(some, column.Equal) {
			names = append(names, column.Text)
		} else {
			lacking++
		}
	}
	if set := "(" + strings.Join(names, ", ") + ")"; !slices.Contains(g.sets, set) {
		g.sets = append(g.sets, set)
	}
	return d.Equal.Of(d.Grouping.Of(g.columns...), d.Int(lacking))
}

// grouped adds a step with a row for each segment and group that any probe asks for, one for each group, and one for all.
// It returns the query that keeps what is wanted of those.
func (s *Scan) grouped(statement *Statement) sq.SelectBuilder {
	p := s.groupPeriods()
	from, starts := s.starts(p, true)
	sets, isOf := groupSets{}, map[calendar.Interval]d.Expr{}
	for _, grain := range s.grains {
		sets.columns, isOf[grain] = append(sets.columns, starts[grain]), d.Equal.Of(d.Grouping.Of(starts[grain]), d.Int(0))
	}
	sets.columns, statement.total = append(sets.columns, layout.Refs(s.keys)...), s.Name("is_total")
	carried := slices.Concat([]layout.Column{layout.As(d.IfElse(sets.add(), d.Int(1), d.Int(0)), statement.total)},
		s.segmentKeys(starts, isOf, statement), layout.Carried(s.keys))

	segments, shown := slices.Clone(carried), layout.Carried(carried)
	isTotal := d.Equal.Of(carried[0].Ref(), d.Int(1))
	marks, wanted := []layout.Column{{Value: d.Word("*")}}, isTotal
	mark := func(name string, value d.Expr) d.Expr {
		marks = append(marks, layout.As(value, s.Name(name)))
		return marks[len(marks)-1].Ref()
	}
	show := func(name string, when, value d.Expr) string {
		shown = append(shown, layout.As(d.If(when, value), s.Name(name)))
		return shown[len(shown)-1].Name
	}
	for i, probe := range s.probes {
		out, stem := &statement.outputs[i], probe.Stem()
		figures := s.figures(p, i, sets.add(append(slices.Clone(p.Keys[i]), starts[probe.Grain])...))
		segments = append(segments, figures...)
		isWanted := d.IsNotNull.Of(figures[0].Ref())
		if probe.Keys != nil {
			isGroup := d.All(sets.add(p.Keys[i]...), d.IsNotNull.Of(p.InSegment(i, probe, s.counts(probe, p))))
			group := layout.As(d.If(isGroup, d.Int(1)), s.Name(stem+"_group"))
			count := mark(stem+"_all_groups", d.OverAll.Of(d.CountValues.Of(group.Ref())))
			segments, isWanted = append(segments, group), d.All(isWanted, d.LessOrEqual.Of(count, d.Int(measure.MaxGroups)))
			out.groups = show(stem+"_groups", isTotal, count)
			for _, key := range p.Keys[i] {
				out.keys = append(out.keys, key.Text)
			}
		}
		if probe.Outside != nil {
			isOutside, judged := s.outside(probe, p.Keys[i], figures[0].Ref(), statement, mark)
			isWanted, out.segments = d.All(isWanted, isOutside), show(stem+"_segments", isTotal, mark(stem+"_all_segments", d.OverAll.Of(judged)))
		}
		for k, figure := range figures {
			out.figures = append(out.figures, show(s.nameOf(i, k, probe.outputName()), isWanted, figure.Ref()))
		}
		wanted = d.Any(wanted, isWanted)
	}
	from = s.Step("segments", layout.Select(segments, from).GroupBy(groupingSets(sets.sets...)))
	statement.columns = layout.Names(shown)
	return layout.Select(shown, s.Step("marked", layout.Select(marks, from))).Where(wanted).Limit(measure.MaxGroupSegments + 1)
}

// groupPeriods is Periods, or where no probe wants segments, a step with a row for each group.
func (s *Scan) groupPeriods() (p Periods) {
	if len(s.grains) > 0 {
		s.limitKeys()
		return s.Periods(s.within(), s.calendar())
	}
	step, byProbe := s.Totals("each_group")
	for i, own := range byProbe {
		s.note(&p, i, own)
	}
	p.Step = step
	return p
}

// outside returns the condition that a segment must leave the warehouse, and the aggregate that counts the judged ones.
// mark names a value that needs other rows.
func (s *Scan) outside(probe *Probe, keys []d.Expr, rows d.Expr, statement *Statement, mark func(string, d.Expr) d.Expr) (isOutside, judged d.Expr) {
	start := d.Word(statement.day)
	if probe.Grain == calendar.Hourly {
		start = d.Word(statement.hour)
	}
	isOutside = Outside(rows, s.field.HoursIn(start, probe.Grain), *probe.Outside)
	if probe.Keys == nil {
		return isOutside, d.CountValues.Of(rows)
	}
	isJudged, query := s.field.startsWithin(start, probe.Grain, calendar.Span{From: probe.Since}), probe.Query
	inGroup := func(name string, value d.Expr) d.Expr {
		return mark(probe.Stem()+name, d.Over.Of(append([]d.Expr{d.CountValues.Of(value)}, keys...)...))
	}
	isOutside = d.Greater.Of(inGroup("_outside", d.If(d.All(isJudged, isOutside), rows)), d.Int(0))
	if query.Span.From = probe.Since; probe.WithEmpty {
		filled := inGroup("_filled", d.If(isJudged, rows))
		if isOutside = d.Any(isOutside, d.Equal.Of(filled, inGroup("_read", rows))); probe.Outside.Outside(new(big.Rat)) {
			isOutside = d.Any(isOutside, d.Less.Of(filled, d.Int(len(probe.Time.Starts(query)))))
		}
	}
	for _, group := range probe.Watched {
		var is d.Expr
		for k, pair := range group.Pairs() {
			is = d.All(is, probe.Keys[k].is(keys[k], pair.Value))
		}
		isOutside = d.Any(isOutside, is)
	}
	return isOutside, d.CountValues.Of(d.If(isJudged, rows))
}
