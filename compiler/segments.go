package compiler

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// statement answers the scan's probes. It reads each step only once, because ClickHouse would scan the table
// again for each use of one.
func (s *Scan) statement() Statement {
	statement := Statement{Probes: s.probes, outputs: make([]output, len(s.probes))}
	s.isPlanned = true
	var final sq.SelectBuilder
	switch {
	case s.keys != nil:
		final = s.grouped(&statement)
	case len(s.grains) == 0:
		_, byProbe := s.Totals("totals")
		final, statement.columns = s.TakeLast(), layout.Names(slices.Concat(byProbe...))
		for i, own := range byProbe {
			statement.outputs[i].figures = layout.Names(own)
		}
	case slices.ContainsFunc(s.probes, func(p *Probe) bool { return p.Outside != nil || p.Grain == "" }):
		final = s.judged(s.segments(&statement), &statement)
	default:
		s.segments(&statement)
		final = s.TakeLast().OrderBy(statement.keys()...)
	}
	statement.SQL = Heading(s.probes) + s.Finish(final)
	return statement
}

// segments adds the steps that end in a row for each segment, and notes that step's columns in the statement.
func (s *Scan) segments(statement *Statement) (step string) {
	p := s.Periods(s.within(), s.calendar())
	columns, grouped, isOf := s.byGrain(p, statement)
	isPlain := len(s.grains) == 1 && (s.hasHours() || s.grains[0] == calendar.Daily)
	for i, probe := range s.probes {
		own := s.figures(p, i, isOf[probe.Grain])
		isPlain = isPlain && own[0].Value.Args[0].Equal(p.Values[i])
		columns, statement.outputs[i].figures = append(columns, own...), layout.Names(own)
	}
	if !isPlain {
		statement.columns = layout.Names(columns)
		return s.Step("segments", grouped(columns))
	}
	// The periods are the segments already.
	statement.day, statement.hour, statement.columns = p.Day.Text, "", layout.Names(p.columns)
	if s.hasHours() {
		statement.day, statement.hour = "", p.Hour.Text
	}
	for i, value := range p.Values {
		statement.outputs[i].figures = []string{value.Text}
		for _, more := range p.More[i] {
			statement.outputs[i].figures = append(statement.outputs[i].figures, more.Text)
		}
	}
	return p.Step
}

// calendar holds every segment that a probe wants even if it is empty.
func (s *Scan) calendar() (c Calendar) {
	spans := map[bool]calendar.Span{} // by whether they are of hours
	for _, probe := range s.probes {
		if isHourly := probe.Grain == calendar.Hourly; probe.WithEmpty && probe.Keys == nil {
			spans[isHourly] = cmp.Or(spans[isHourly], probe.Span).Union(probe.Span)
		}
	}
	if span, isWanted := spans[false]; isWanted {
		c.FirstDay, c.Days = s.field.dayLiteral(span.From), int(calendar.DayOf(span.To, s.field.Zone)-calendar.DayOf(span.From, s.field.Zone))
	}
	if span, isWanted := spans[true]; isWanted {
		c.FirstHour, c.Hours = d.InstantAt(span.From), int((span.To.Sub(span.From)+time.Hour-1)/time.Hour)
	}
	return c
}

// byGrain returns the keys of the segments, how to group by them, and the condition that a row is a segment of
// each grain. Probes that want no segments go by the longest grain's rows, which the final query adds up.
func (s *Scan) byGrain(p Periods, statement *Statement) (keys []layout.Column, grouped func([]layout.Column) sq.SelectBuilder, isOf map[calendar.Interval]d.Expr) {
	from, starts := s.starts(p, len(s.grains) > 1)
	isOf = map[calendar.Interval]d.Expr{}
	var sets []string
	for _, grain := range s.grains {
		if len(s.grains) > 1 {
			sets, isOf[grain] = append(sets, "("+starts[grain].Text+")"), d.Equal.Of(d.Grouping.Of(starts[grain]), d.Int(0))
			isOf[""] = isOf[grain]
		}
	}
	keys = s.segmentKeys(starts, isOf, statement)
	groupBy := keys[0].Name
	if sets != nil {
		groupBy = groupingSets(sets...)
	}
	return keys, func(columns []layout.Column) sq.SelectBuilder { return layout.Select(columns, from).GroupBy(groupBy) }, isOf
}

// starts returns the start of a period's segment of each grain, and the step to read it from. Grouping sets need them named.
func (s *Scan) starts(p Periods, areNamed bool) (from string, starts map[calendar.Interval]d.Expr) {
	from, starts = p.Step, map[calendar.Interval]d.Expr{}
	columns := []layout.Column{{Value: d.Word("*")}}
	for _, grain := range s.grains {
		if starts[grain] = p.Segment(grain); areNamed && grain != calendar.Hourly && grain != calendar.Daily {
			columns = append(columns, layout.As(starts[grain], s.Name(strings.TrimSuffix(string(grain), "ly")+"_start")))
			starts[grain] = columns[len(columns)-1].Ref()
		}
	}
	if len(columns) > 1 {
		from = s.Step("starts", layout.Select(columns, p.Step))
	}
	return from, starts
}

// segmentKeys returns a column for the hour and one for the first day of a row's segment, as far as there are such grains.
func (s *Scan) segmentKeys(starts, isOf map[calendar.Interval]d.Expr, statement *Statement) (keys []layout.Column) {
	var day d.Expr
	for _, grain := range s.grains {
		switch {
		case grain == calendar.Hourly:
			statement.hour = s.Name("segment_hour")
			keys = append(keys, layout.As(d.If(isOf[grain], starts[grain]), statement.hour))
		case isOf[grain].IsZero():
			day = starts[grain]
		default:
			day = d.Case.Of(append(day.Args, d.When.Of(isOf[grain], starts[grain]))...)
		}
	}
	if !day.IsZero() {
		statement.day = s.Name("segment_day")
		keys = append(keys, layout.As(day, statement.day))
	}
	return keys
}

func groupingSets(sets ...string) string {
	if line := strings.Join(sets, ", "); len(line) <= 100 {
		return "GROUPING SETS (" + line + ")"
	}
	return "GROUPING SETS (" + d.Indented(d.LineBreak+strings.Join(sets, ","+d.LineBreak)) + d.LineBreak + ")"
}

// counts is the condition that a period counts for a probe.
func (s *Scan) counts(probe *Probe, p Periods) d.Expr {
	if probe.Grain == "" {
		return d.Expr{}
	}
	start := p.Day
	if probe.Grain == calendar.Hourly {
		start = p.Hour
	}
	inSpan := s.field.startsWithin(start, probe.Grain, probe.Span)
	switch {
	case probe.Keys != nil && len(probe.Only) > 1: // Between the parts, limitKeys would make one more group.
		var parts []d.Expr
		for _, part := range probe.Only {
			parts = append(parts, s.field.startsWithin(start, probe.Grain, part))
		}
		inSpan = d.Any(parts...)
	case !probe.IsRanged():
		inSpan = d.All(d.IsFinite.Of(p.Day), inSpan)
	case probe.Span.Equal(s.Span) && s.field.Wall == nil && (!probe.WithEmpty || !s.hasHours()):
		inSpan = d.Expr{} // There are no other periods.
	}
	return d.All(inSpan, NotExcluded(p.Day, probe.Exclude, probe.Span))
}

// startsWithin is the condition that an hour's key, or for any other grain a date, lies in a span.
func (f TimeField) startsWithin(start d.Expr, grain calendar.Interval, span calendar.Span) d.Expr {
	key := f.dayLiteral
	if grain == calendar.Hourly {
		key = func(t time.Time) d.Expr { return d.InstantAt(calendar.HourKey(t, f.Zone)) }
	}
	return between(start, span, key, key)
}

// judged is the final query. HAVING drops the segments that no probe wants, so a grouping set
// without the segment counts them all.
func (s *Scan) judged(from string, statement *Statement) sq.SelectBuilder {
	keys := statement.keys()
	var columns []layout.Column
	for _, key := range keys {
		columns = append(columns, layout.Column{Value: d.Word(key)})
	}
	grouping := d.Grouping.Of(d.Word(keys[0]))
	isTotal := d.Equal.Of(grouping, d.Int(1))
	statement.total = s.Name("is_total")
	columns = append(columns, layout.As(grouping, statement.total))
	having := isTotal
	for i, probe := range s.probes {
		// A segment has one value for each probe, so max only picks it out.
		out := &statement.outputs[i]
		inSegment, pick := d.Word(out.figures[0]), d.Max
		wanted, shown := d.IsNotNull.Of(pick.Of(inSegment)), d.Equal.Of(grouping, d.Int(0))
		switch {
		case probe.Grain == "":
			pick, wanted, shown = probe.combine(), d.Expr{}, isTotal
		case probe.Outside != nil:
			wanted = Outside(pick.Of(inSegment), s.field.HoursIn(d.Word(statement.hour), probe.Grain), *probe.Outside)
			shown, out.segments = d.All(shown, wanted), s.Name(probe.Stem()+"_segments")
			columns = append(columns, layout.As(d.If(isTotal, d.CountValues.Of(inSegment)), out.segments))
		}
		for k, figure := range out.figures {
			out.figures[k] = s.Name(s.nameOf(i, k, probe.outputName()))
			columns = append(columns, layout.As(d.If(shown, pick.Of(d.Word(figure))), out.figures[k]))
		}
		having = d.Any(having, wanted)
	}
	statement.columns = layout.Names(columns)
	return layout.Select(columns, from).GroupBy(groupingSets("("+strings.Join(keys, ", ")+")", "()")).Having(having).OrderBy(statement.total).OrderBy(keys...)
}

// combine merges a probe's figures of several periods.
func (p *Probe) combine() d.Op {
	if p.Measure == measure.Newest {
		return d.Max
	}
	return d.Sum
}

// Outside is the condition that numerator / denominator is outside exact bounds.
// The denominator is above 0; the zero Expr stands for 1.
func Outside(numerator, denominator d.Expr, bounds measure.Bounds) d.Expr {
	beyond := func(op d.Op, bound *big.Rat) d.Expr {
		if bound == nil {
			return d.Expr{}
		}
		left, right := numerator, d.Word(bound.Num().String())
		if !bound.IsInt() {
			left = d.Multiply.Of(left, d.Word(bound.Denom().String()))
		}
		if !denominator.IsZero() {
			right = d.Multiply.Of(denominator, right)
		}
		return op.Of(left, right)
	}
	return d.Any(beyond(d.Less, bounds.Min), beyond(d.Greater, bounds.Max))
}
