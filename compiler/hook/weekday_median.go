package hook

import (
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

func (j judge) median() verdict {
	judged, weekStart := j.daysBack("days_back", rules.Case.Day), j.daysBack("week_back", rules.Case.WeekStart)
	days, day := j.daysStep(judged, weekStart), layout.As(daysBefore(today, judged.Ref()), "judged_day")
	// Each week's sum names a period's age, so that is worked out once.
	p, reach := j.periods, j.hoursBack()/24
	age, size := layout.As(j.periodsBefore(day.Value), "days_before"), layout.As(p.Values[j.index], "period_rows")
	isAlike := layout.As(d.IfElse(d.All(d.Equal.Of(d.Weekday.Of(p.Day), d.Weekday.Of(day.Value)), j.notExcluded(p.Day, reach)), d.Int(1), d.Int(0)), "is_alike")
	ages, isRead := j.withKeys(age, size, isAlike), layout.As(d.IfElse(j.isRead(), d.Int(1), d.Int(0)), "is_read")
	if j.keys != nil {
		ages = append(ages, isRead)
	}
	aged, before, rows := j.step("aged", layout.Select(ages, p.Step, days)), age.Ref(), size.Ref()
	count := layout.As(total(d.Equal.Of(before, d.Int(0)), rows), "day_rows")
	recent := layout.As(total(within(before, d.Int(0), d.Subtract.Of(weekStart.Ref(), judged.Ref())), rows), "recent_rows")
	earlier := layout.As(total(within(before, d.Int(rules.BurstDays+1), d.Int(7*j.Weeks)), rows), "earlier_rows")
	isBaseline := d.All(d.LessOrEqual.Of(before, d.Int(7*j.Weeks)), d.Equal.Of(isAlike.Ref(), d.Int(1)))
	first := layout.As(d.Max.Of(d.If(d.All(isBaseline, d.NotEqual.Of(rows, d.Int(0))), before)), "first_with_rows")

	kept := slices.Clip(j.withKeys(count.Carried(), recent.Carried(), earlier.Carried()))
	sums, baseline := columns(count, recent, earlier, first), append(kept, day)
	var values, known []d.Expr
	for week := 1; week <= j.Weeks; week++ {
		sum := layout.As(total(d.Equal.Of(before, d.Int(7*week)), rows), fmt.Sprint("rows_of_week_", week))
		counts := d.All(d.GreaterOrEqual.Of(first.Ref(), d.Int(7*week)), j.notExcluded(d.AddDays.Of(day.Value, d.Int(-7*week)), reach))
		value := layout.As(d.If(counts, sum.Ref()), fmt.Sprint("week_", week))
		sums, baseline, values = append(sums, sum), append(baseline, value), append(values, value.Ref())
		known = append(known, d.IfElse(counts, d.Int(1), d.Int(0)))
	}
	weeks := layout.As(added(known), "weeks_known")
	middle := func(plus int) d.Expr {
		nth := d.Quotient.Of(d.Add.Of(d.Greatest.Of(weeks.Ref(), d.Int(1)), d.Int(plus)), d.Int(2))
		return d.NthSmallest.Of(append([]d.Expr{nth}, values...)...)
	}
	twice := layout.As(d.Add.Of(middle(1), middle(2)), "twice_median") // a whole number
	from := j.step("weekdays", j.perGroup(sums, aged, days).Having(j.onlyGroupsWith(d.Equal.Of(isRead.Ref(), d.Int(1)))))
	from = j.step("baseline", layout.Select(append(baseline, weeks), from, days))
	from = j.step("median", layout.Select(append(kept, day.Carried(), weeks.Carried(), twice), from))

	twiceCount := d.Multiply.Of(count.Ref(), d.Int(2))
	half := d.IfElse(d.Equal.Of(d.Remainder.Of(twice.Ref(), d.Int(2)), d.Int(0)), d.Text(""), d.Text(".5"))
	text := slots{
		rules.Day: d.DateText.Of(day.Ref()), rules.Count: d.IntegerText.Of(count.Ref()), rules.Change: percentChangeText(twice.Ref(), twiceCount),
		rules.Baseline: concat(d.IntegerText.Of(d.Quotient.Of(twice.Ref(), d.Int(2))), half),
	}
	hasMedian := d.GreaterOrEqual.Of(weeks.Ref(), d.Int(rules.MinBaselineDays))
	isOutside := compiler.Outside(d.Multiply.Of(d.Subtract.Of(twiceCount, twice.Ref()), d.Int(100)), d.Absolute.Of(twice.Ref()), j.LimitRange())
	found := verdict{from: []string{from}, failed: d.All(hasMedian, isOutside), text: text.fill(j.MedianWording(true))}
	if j.keys != nil { // A group may be too rare to have a median, and is then not silent either.
		distance := beyond(count.Ref(), j.LimitRange(), func(percent d.Expr) d.Expr {
			return d.Greatest.Of(percentOf(twice.Ref())(d.Divide.Of(d.Add.Of(percent, d.Int(100)), d.Int(2))), d.Int(0))
		})
		found.ofGroup = ofGroup{isJudged: d.All(hasMedian, d.NotEqual.Of(twice.Ref(), d.Int(0))), count: count.Ref(), distance: distance}
		return found
	}
	isSilent, silence := d.Equal.Of(recent.Ref(), d.Int(0)), text.fill(rules.SilenceWording(j.DayOpening(), 6))
	if j.Filter == "" {
		return found.or(isSilent, silence)
	}

	hasRows := func(name string, daysBack int, condition d.Expr) d.Expr {
		last := j.step(name+"_by", layout.Select(columns(layout.As(d.AddDays.Of(day.Value, d.Int(-daysBack)), "last_day")), days))
		field := j.probes[0].Time
		where := d.All(condition, d.LessOrEqual.Of(field.Day(field.Value), d.Word("(SELECT last_day FROM "+last+")")))
		step := j.step(name, layout.Select(columns(layout.As(d.Int(1), j.w.Name("found"))), layout.Table).Where(where).Limit(1))
		return d.Greater.Of(d.Word("(SELECT count(*) FROM "+step+")"), d.Int(0))
	}
	isLost := d.Any(hasRows("kept_row", 0, j.probes[0].Condition), d.Not.Of(hasRows("any_row", 0, d.Expr{})))
	isBurst := d.All(d.Not.Of(hasMedian), d.Greater.Of(count.Ref(), d.Int(rules.FewRows)), d.LessOrEqual.Of(earlier.Ref(), d.Int(rules.FewRows)),
		hasRows("old_row", 7*rules.MinBaselineDays, d.Expr{}))
	return found.or(d.All(isSilent, isLost), silence).or(isBurst, text.fill(rules.BurstWording(j.DayOpening())))
}
