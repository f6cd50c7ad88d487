package hook

import (
	"fmt"
	"math/big"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// windows fails where the judged day and all those that tolerance looks at are outside the bounds.
func (j judge) windows() verdict {
	var (
		ends, sums []layout.Column // current and previous for each day
		failed     d.Expr
	)
	window := func(name string, pick func(rules.Case) calendar.Day) d.Expr {
		end := j.daysBack(name+"_end", pick)
		sum := layout.As(total(within(j.periodsBefore(today), end.Ref(), d.Add.Of(end.Ref(), d.Int(j.Window-1))), j.periods.Values[j.index]), name+"_rows")
		ends, sums = append(ends, end), append(sums, sum)
		return sum.Ref()
	}
	for k := range j.Tolerance + 1 {
		failed = d.All(failed, j.compared(
			window(fmt.Sprint("current_", k), func(c rules.Case) calendar.Day { return c.Windows()[k].Current }),
			window(fmt.Sprint("previous_", k), func(c rules.Case) calendar.Day { return c.Windows()[k].Previous })))
	}
	current, previous := sums[0].Ref(), sums[1].Ref()
	each := ofGroup{count: current, distance: beyond(current, j.Range(), j.countAt(previous))}
	if j.keys != nil {
		first := j.daysBack("first_compared", firstDayCompared)
		earlier := layout.As(d.CountWhere.Of(d.All(j.isRead(), d.Greater.Of(j.periodsBefore(today), first.Ref()))), "earlier_periods")
		ends, sums, each.isJudged = append(ends, first), append(sums, earlier), isNotNew(earlier.Ref())
	}
	days := j.daysStep(ends...)

	change := d.Subtract.Of(current, previous)
	values := slots{
		rules.Day: d.DateText.Of(daysBefore(today, ends[0].Ref())), rules.Count: d.IntegerText.Of(current),
		rules.Baseline: d.IntegerText.Of(previous), rules.Change: concat(signText(change), d.IntegerText.Of(d.Absolute.Of(change))),
	}
	if j.Comparison == rules.PercentageChange {
		values[rules.Change] = percentChangeText(previous, current)
	}
	text := values.fill(j.WindowWording(true))
	if j.Comparison == rules.PercentageChange && j.Min != "" {
		text = d.IfElse(bothZero(current, previous), values.fill(j.StillNoneWording(j.WindowOpening(), true)), text)
	}
	step := j.step("windows", j.perGroup(sums, j.periods.Step, days).Having(j.onlyGroupsWith(j.isRead())))
	return verdict{from: []string{step, days}, failed: failed, text: text, ofGroup: each}
}

// countAt returns the count that a bound stands for, after a window with some rows.
func (j judge) countAt(previous d.Expr) func(bound d.Expr) d.Expr {
	return func(bound d.Expr) d.Expr {
		switch j.Comparison {
		case rules.AbsoluteValue:
			return bound
		case rules.PercentageChange:
			bound = percentOf(d.Absolute.Of(previous))(bound)
		}
		return d.Add.Of(d.ToDouble.Of(previous), bound)
	}
}

func bothZero(a, b d.Expr) d.Expr { return d.All(d.Equal.Of(a, d.Int(0)), d.Equal.Of(b, d.Int(0))) }

// compared is the condition that two counts put the check outside its bounds.
func (j judge) compared(current, previous d.Expr) d.Expr {
	change, bounds := d.Subtract.Of(current, previous), j.Range()
	switch j.Comparison {
	case rules.AbsoluteValue:
		return compiler.Outside(current, d.Expr{}, bounds)
	case rules.AbsoluteChange:
		return compiler.Outside(change, d.Expr{}, bounds)
	}
	truth := map[bool]d.Expr{true: d.True, false: d.False}
	return d.Case.Of(
		d.When.Of(bothZero(current, previous), truth[bounds.Below(big.NewRat(-100, 1))]),
		d.When.Of(d.Equal.Of(previous, d.Int(0)), truth[bounds.Max != nil]),
		d.Else.Of(compiler.Outside(d.Multiply.Of(change, d.Int(100)), d.Absolute.Of(previous), bounds)))
}

// total judges the whole table's rows against fixed bounds.
func (j judge) total() verdict {
	step, counts := compiler.NewScan(j.w, j.probes).Totals(j.probes[0].Stem() + "_total")
	count := wide(d.Coalesce.Of(counts[0][0].Ref(), d.Int(0)))
	return verdict{
		from:   []string{step},
		failed: d.All(j.notExcluded(j.localDate(j.clock), 1), compiler.Outside(count, d.Expr{}, j.Range())),
		text: slots{rules.Day: d.DateText.Of(d.LocalDate.Of(j.clock, d.Zone(time.UTC))), rules.Count: d.IntegerText.Of(count)}.
			fill(append(j.TotalOpening(), j.VolumeRange(true))),
	}
}
