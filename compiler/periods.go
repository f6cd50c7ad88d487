package compiler

import (
	"slices"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// Periods is a step with the rows of each local day, or of each hour if any probe wants hours.
type Periods struct {
	Step      string
	Day, Hour d.Expr
	// Values has each probe's figure. HasRows is zero where that is NULL unless the probe's filter kept a row.
	Values, HasRows []d.Expr
	// More has, by probe, the figures of its measure's columns, and Keys what it groups by.
	More, Keys [][]d.Expr

	columns []layout.Column
}

// Calendar is the days and the hours that get a period even if they have no rows.
type Calendar struct {
	FirstDay, FirstHour d.Expr // a date and an instant
	Days, Hours         int
}

// Periods adds the steps that read the rows within inRange. The periods of the calendar have NULL for their figures.
func (s *Scan) Periods(inRange d.Expr, c Calendar) Periods {
	where, unit := d.All(inRange, s.where), "day"
	keys, groups := []layout.Column{layout.As(s.field.Day(s.field.Value), s.Name("local_day"))}, s.keys
	var values []layout.Column
	var counted sq.SelectBuilder
	if s.needsNoBins() {
		values = s.aggregated("_in_day")
		counted = s.selectByTime(slices.Concat(keys, groups, values), where).GroupBy(layout.Names(append(keys, groups...))...)
	} else {
		bin := layout.As(s.bin(), s.Name("bin"))
		inBin := s.aggregated("_in_bin")
		bins := s.Step("bins", s.selectByTime(slices.Concat([]layout.Column{bin}, groups, inBin), where).GroupBy(bin.Name).GroupBy(layout.Names(groups)...))
		groups = layout.Carried(groups)
		if keys[0].Value = s.field.Day(bin.Ref()); s.hasHours() {
			keys, unit = append(keys, layout.As(s.field.Hour(bin.Ref()), s.Name("hour_start"))), "hour"
		}
		// A run's groups have about as many bins as periods, and a later step adds them up anyway.
		isMerged := !s.isPlanned || s.keys == nil
		for i, a := range s.aggregates {
			value := inBin[i].Ref()
			if isMerged {
				value = a.combine.Of(value)
			}
			values = append(values, layout.As(value, s.Name(a.stem+"_in_"+unit)))
		}
		if counted = layout.Select(slices.Concat(keys, groups, values), bins); isMerged {
			counted = counted.GroupBy(layout.Names(append(keys, groups...))...)
		}
	}

	p := Periods{Day: keys[0].Ref(), Hour: keys[len(keys)-1].Ref(), columns: slices.Concat(keys, groups, values)}
	p.Step = s.Step(unit+"s", append([]sq.Sqlizer{counted}, s.emptyPeriods(c, len(p.columns))...)...)
	for i, places := range s.aggregateOf {
		var own []layout.Column
		for _, place := range places {
			own = append(own, values[place])
		}
		s.note(&p, i, own)
	}
	return p
}

// needsNoBins reports whether the rows are best counted by their local days. A hook cannot make a bin of each day,
// as a run does, and narrow ones are multiplied by its groups.
func (s *Scan) needsNoBins() bool {
	if s.field.IsDate || s.hasHours() {
		return s.field.IsDate
	}
	width, _ := s.field.grid(false, s.Span.From)
	return s.Dialect.CheapZones || s.Dialect.CostlyBins && !s.isPlanned && s.keys != nil && width < 24*time.Hour
}

// bin puts whole days in one bin where narrow ones would be many and of no use: with groups, and long before any hour is wanted.
func (s *Scan) bin() d.Expr {
	narrow, now := s.field.bin(s.hasHours(), s.Span.From), s.probes[0].Now
	switch {
	case !s.isPlanned || !s.Dialect.Spells(d.DaysFrom) || !s.hasHours() && s.keys == nil:
		return narrow
	case !s.hasHours():
		return s.field.dayBin(s.Span, now)
	}
	var starts []time.Time
	for _, probe := range s.probes {
		if probe.Grain == calendar.Hourly {
			starts = append(starts, probe.Span.From)
		}
	}
	cut := (calendar.DayOf(calendar.Earliest(starts...), s.field.Zone) - 1).Start(s.field.Zone)
	if s.Span.From.IsZero() || !s.Span.From.Before(cut.Add(-recent)) {
		return narrow
	}
	return d.IfElse(s.field.within(calendar.Span{From: cut}), narrow, s.field.dayBin(calendar.Span{From: s.Span.From, To: cut}, now))
}

// note adds the columns of the ith probe's figures to the periods.
func (s *Scan) note(p *Periods, i int, figures []layout.Column) {
	var hasRows d.Expr
	if s.aggregates[s.aggregateOf[i][0]].mayBeZero {
		hasRows = d.Greater.Of(figures[0].Ref(), d.Int(0))
	}
	var keys []d.Expr
	for _, place := range s.keysOf[i] {
		keys = append(keys, s.keys[place].Ref())
	}
	p.Values, p.HasRows = append(p.Values, figures[0].Ref()), append(p.HasRows, hasRows)
	p.More, p.Keys = append(p.More, layout.Refs(figures[1:])), append(p.Keys, keys)
}

// emptyPeriods returns queries of the given width that list a calendar's periods.
func (s *Scan) emptyPeriods(c Calendar, width int) (queries []sq.Sqlizer) {
	n := d.Word("n")
	list := func(unit string, count int, keys ...d.Expr) {
		columns := slices.Repeat([]layout.Column{{Value: d.Null}}, width)
		for i, key := range keys {
			columns[i].Value = key
		}
		numbers := s.Step(unit+"_numbers", d.Numbers.Of(d.Int(count)))
		queries = append(queries, layout.Select(columns, numbers).Suffix("-- every "+unit+", so that one with no rows is judged too"))
	}
	if c.Days > 0 {
		list("day", c.Days, d.AddDays.Of(c.FirstDay, n))
	}
	if c.Hours > 0 {
		step, _ := s.field.grid(true, s.Span.From) // under an hour where a segment can be
		value := d.AddTime.Of(c.FirstHour, n, d.Word("hour"))
		if step < time.Hour {
			value = d.AddTime.Of(c.FirstHour, d.Multiply.Of(n, d.Int(step/time.Minute)), d.Word("minute"))
		}
		value = s.field.Like(value)
		list("hour", c.Hours*int(time.Hour/step), s.field.Day(value), s.field.Hour(value))
	}
	return queries
}

// Segment returns the key of the segment that a period belongs to.
func (p Periods) Segment(grain calendar.Interval) d.Expr {
	switch grain {
	case calendar.Hourly:
		return p.Hour
	case calendar.Weekly:
		return d.WeekStart.Of(p.Day)
	case calendar.Monthly:
		return d.MonthStart.Of(p.Day)
	case calendar.Yearly:
		return d.YearStart.Of(p.Day)
	default:
		return p.Day
	}
}

// InSegment returns the aggregate that is the i-th probe's rows in a segment, from the periods for which counts holds.
// It is NULL for a segment that the probe does not judge. The condition goes inside it because,
// from a WHERE, planners would push its zone arithmetic down to every row.
func (p Periods) InSegment(i int, probe *Probe, counts d.Expr) d.Expr {
	if probe.WithEmpty && probe.Keys == nil {
		return d.Sum.Of(d.If(counts, d.Coalesce.Of(p.Values[i], d.Int(0))))
	}
	return probe.combine().Of(d.If(d.All(p.HasRows[i], counts), p.Values[i]))
}

// figures returns InSegment and then the same for each of the probe's other figures, in the rows for which isOwn holds.
func (s *Scan) figures(p Periods, i int, isOwn d.Expr) []layout.Column {
	probe := s.probes[i]
	counts := s.counts(probe, p)
	columns := []layout.Column{layout.As(d.If(isOwn, p.InSegment(i, probe, counts)), s.Name(probe.Stem()+"_in_segment"))}
	for k, more := range p.More[i] {
		columns = append(columns, layout.As(d.If(isOwn, d.Sum.Of(d.If(counts, more))), s.Name(s.nameOf(i, k+1, "")+"_all")))
	}
	return columns
}

// NotExcluded is the condition that a date, which lies in span, is none of the excluded days. It is zero if there are none.
func NotExcluded(day d.Expr, exclude calendar.Exclusions, span calendar.Span) (condition d.Expr) {
	if weekdays := []d.Expr{d.Weekday.Of(day)}; len(exclude.Weekdays) > 0 {
		for _, weekday := range exclude.Weekdays {
			weekdays = append(weekdays, d.WeekdayNumber(weekday))
		}
		condition = d.NotIn.Of(weekdays...)
	}
	if dates := exclude.Listed(span); len(dates) > 0 {
		condition = d.All(condition, d.NotIn.OfDates(day, dates))
	}
	if len(exclude.Yearly) > 0 {
		yearly := []d.Expr{d.Add.Of(d.Multiply.Of(d.MonthOf.Of(day), d.Int(100)), d.DayOfMonth.Of(day))}
		for _, date := range exclude.Yearly {
			yearly = append(yearly, d.Int(date))
		}
		condition = d.All(condition, d.NotIn.Of(yearly...))
	}
	if exclude.MonthStart {
		condition = d.All(condition, d.NotEqual.Of(d.DayOfMonth.Of(day), d.Int(1)))
	}
	if exclude.MonthEnd {
		condition = d.All(condition, d.NotEqual.Of(d.DayOfMonth.Of(d.AddDays.Of(day, d.Int(1))), d.Int(1)))
	}
	return condition
}
