package hook

import (
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

func (j judge) distribution() verdict {
	p, probe := j.periods, j.probes[0]
	segment := layout.As(p.Segment(j.Interval), "segment")
	counts, from := d.IsFinite.Of(p.Day), []string{p.Step}
	end := j.segmentAt(j.loaded)
	if j.Lookback > 0 {
		from = append(from, j.step("end", layout.Select(columns(end))))
		counts = j.inLookback(segment.Value, end.Ref())
	} else if counts = d.All(counts, j.notExcluded(p.Day, 0)); j.LateBy > 0 {
		end = j.segmentAt(d.Shifted(j.at, -j.LateBy))
		from, counts = append(from, j.step("end", layout.Select(columns(end)))), d.All(counts, d.Less.Of(segment.Value, end.Ref()))
	}
	records, periods := layout.As(p.InSegment(j.index, probe, counts), "records"), layout.As(d.CountWhere.Of(counts), "periods")
	var segments string
	if j.keys != nil && j.leadsIn() {
		segments = j.withEmptySegments(segment, records, periods, from[1], end.Ref())
	} else {
		segments = j.step("segments", j.perGroup(columns(segment, records, periods), from...).GroupBy(segment.Name))
	}

	isOutside := j.outside(segment.Ref(), records.Ref(), j.Range())
	judged := layout.As(wide(d.CountWhere.Of(d.IsNotNull.Of(records.Ref()))), "judged")
	failing := layout.As(wide(d.CountWhere.Of(d.Coalesce.Of(isOutside, d.False))), "failing")
	found := verdict{failed: d.Greater.Of(failing.Ref(), d.Int(0))}
	if j.keys != nil {
		distance := layout.As(d.Sum.Of(d.If(isOutside, beyond(records.Ref(), j.Range(), itself))), "all_distances")
		tally := j.perGroup(columns(judged, failing, distance), segments)
		if !j.leadsIn() {
			tally = tally.Having(j.onlyGroupsWith(d.IsNotNull.Of(records.Ref())))
		}
		found.from, found.ofGroup = []string{j.step("tally", tally)}, ofGroup{distance: distance.Ref(), failing: failing.Ref(), judged: judged.Ref()}
		return found
	}
	place := layout.As(d.Place.Of(d.If(isOutside, segment.Ref())), "place")
	named := layout.As(d.If(isOutside, segmentText(j.startText(segment.Ref()), d.IntegerText.Of(records.Ref()), j.sideText(segment.Ref(), records.Ref()))), "named")
	segments = j.step("named", layout.Select(columns(segment.Carried(), records.Carried(), periods.Carried(), place, named), segments))

	due := layout.As(d.CountWhere.Of(d.Greater.Of(periods.Ref(), d.Int(0))), "due")
	newest := layout.As(listOf(place.Ref(), named.Ref(), 1, NamedSegments), "newest_failing")
	found.from = []string{j.step("tally", layout.Select(columns(judged, failing, due, newest), segments))}
	found.text = slots{rules.Percent: percentText(failing.Ref(), judged.Ref())}.fill(j.DistributionWording())
	found.more = j.segmentsLine(failing.Ref(), judged.Ref(), newest.Ref())
	if low := j.Min.Rat(); probe.WithEmpty || low == nil || low.Sign() == 0 {
		return found
	}
	hasNone := d.Equal.Of(judged.Ref(), d.Int(0))
	if j.Lookback > 0 {
		hasNone = d.All(hasNone, d.Greater.Of(due.Ref(), d.Int(0)))
	}
	return found.or(hasNone, slots{}.fill(j.NoSegmentWording(true)))
}

// leadsIn reports whether the check judges its groups' empty segments, and so looks for groups in the segment before.
func (j judge) leadsIn() bool { return j.GroupBy != nil && j.probes[0].WithEmpty }

// withEmptySegments adds steps that end in a row for each group and each segment that is due.
// Its records are NULL up to a new group's first segment, which may be part of one.
func (j judge) withEmptySegments(segment, records, periods layout.Column, endStep string, end d.Expr) string {
	p, start := j.periods, j.lookbackStart(end)
	leadIn, leadStep := j.leadIn(start, endStep)
	isEarlier := d.All(j.hasRows(), d.IsFinite.Of(p.Day), j.notExcluded(p.Day, j.hoursBack()/24+1), d.GreaterOrEqual.Of(p.Day, leadIn), d.Less.Of(segment.Value, start))
	filled, earlier := layout.As(records.Value, "filled"), layout.As(d.CountWhere.Of(isEarlier), "earlier_periods")
	found := j.step("filled", j.perGroup(columns(segment, filled, periods, earlier), p.Step, endStep, leadStep).GroupBy(segment.Name))

	isFilled := d.IsNotNull.Of(filled.Ref())
	first, before := layout.As(d.Min.Of(d.If(isFilled, segment.Ref())), "first_filled"), layout.As(d.Sum.Of(earlier.Ref()), "all_earlier")
	isKnown := j.onlyGroupsWith(d.Any(isFilled, d.Greater.Of(earlier.Ref(), d.Int(0))))
	roll := j.step("roll", j.perGroup(columns(first, before), found).Having(isKnown).Limit(measure.MaxGroups+1))
	after := layout.As(d.If(d.Not.Of(isNotNew(before.Ref())), first.Ref()), "judged_after")
	roll = j.step("known", layout.Select(j.withKeys(after), roll))
	due := j.step("due", layout.Select(columns(segment.Carried()), found).GroupBy(segment.Name).Having(d.Greater.Of(d.Sum.Of(periods.Ref()), d.Int(0))))

	zero := layout.As(d.If(d.Any(d.IsNull.Of(after.Ref()), d.Greater.Of(segment.Ref(), after.Ref())), d.Int(0)), "if_judged")
	all := j.w.Step(j.probes[0].Stem()+"_with_empty",
		layout.Select(j.withKeys(segment.Carried(), zero, layout.As(d.Null, filled.Name)), roll, due),
		layout.Select(j.withKeys(segment.Carried(), layout.Column{Value: d.Null}, filled.Carried()), found).Where(isFilled))
	records.Value = d.Add.Of(d.Max.Of(zero.Ref()), d.Coalesce.Of(d.Max.Of(filled.Ref()), d.Int(0)))
	return j.step("segments", j.perGroup(columns(segment.Carried(), records), all).GroupBy(segment.Name))
}

// leadIn adds a step with the first day of the segment that has the last day before start which is not excluded.
func (j judge) leadIn(start d.Expr, endStep string) (first d.Expr, step string) {
	if j.Interval == calendar.Hourly {
		start = j.localDate(start)
	}
	day := d.AddDays.Of(start, d.Subtract.Of(d.Int(-1), d.Word("n")))
	if first = d.Max.Of(d.If(j.notExcluded(day, j.hoursBack()/24+1), day)); j.Interval != calendar.Hourly {
		first = compiler.Periods{Day: first}.Segment(j.Interval)
	}
	numbers := j.step("numbers", d.Numbers.Of(d.Int(j.Exclude.Reach(1))))
	return d.Word("lead_in"), j.step("lead_in", layout.Select(columns(layout.As(first, "lead_in")), endStep, numbers))
}

// inLookback is the condition that a period, which belongs to a segment, counts for those before end.
func (j judge) inLookback(segment, end d.Expr) d.Expr {
	day := j.periods.Day
	return d.All(d.IsFinite.Of(day), j.notExcluded(day, j.hoursBack()/24+1), d.GreaterOrEqual.Of(segment, j.lookbackStart(end)), d.Less.Of(segment, end))
}

// sideText says where a failing segment lies.
func (j judge) sideText(segment, records d.Expr) d.Expr {
	side, bounds := d.Text(string(rules.Oversized)), j.Range()
	if bounds.Max == nil {
		return d.Text(string(rules.Short))
	} else if bounds.Max = nil; bounds.Min != nil {
		return d.IfElse(j.outside(segment, records, bounds), d.Text(string(rules.Short)), side)
	}
	return side
}

// segmentAt is the segment that is under way at an instant, and so the first that is not judged.
func (j judge) segmentAt(instant d.Expr) layout.Column {
	now := compiler.Periods{Day: j.localDate(instant), Hour: d.HourKey.Of(d.BinInstant.Of(instant, d.Int(1)), d.Zone(j.Zone))}
	return layout.As(now.Segment(j.Interval), "range_end")
}

func (j judge) outside(segment, records d.Expr, bounds measure.Bounds) d.Expr {
	return compiler.Outside(records, j.probes[0].Time.HoursIn(segment, j.Interval), bounds)
}

func (j judge) lookbackStart(end d.Expr) d.Expr {
	switch j.Interval {
	case calendar.Hourly:
		return d.AddTime.Of(end, d.Int(-j.Lookback), d.Word("hour"))
	case calendar.Daily:
		return d.AddDays.Of(end, d.Int(-j.Lookback))
	case calendar.Weekly:
		return d.AddDays.Of(end, d.Int(-7*j.Lookback))
	case calendar.Monthly:
		return d.AddMonths.Of(end, d.Int(-j.Lookback))
	default:
		return d.AddMonths.Of(end, d.Int(-12*j.Lookback))
	}
}
