package hook

import (
	"slices"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// contents is the figures that nulls and share judge: those of the periods in a window, or without field, of the table.
type contents struct {
	from, days []string // all the steps to read, and of those the one that day needs
	// rows has each probe's figure, and more the other figures of the first.
	rows, more       []d.Expr
	isJudged, having d.Expr
	day              d.Expr
}

func (j judge) contents() (c contents) {
	if j.Field == "" {
		step, byProbe := compiler.NewScan(j.w, j.probes).Totals(j.probes[0].Stem() + "_total")
		for _, own := range byProbe {
			c.rows = append(c.rows, own[0].Ref())
		}
		c.from, c.more = []string{step}, layout.Refs(byProbe[0][1:])
		return c
	}
	end := j.daysBack("days_back", rules.Case.Day)
	c.days, c.day = []string{j.daysStep(end)}, daysBefore(today, end.Ref())
	c.from, c.rows, c.more = slices.Concat([]string{j.periods.Step}, c.days), j.periods.Values[j.index:], j.periods.More[j.index]
	c.isJudged, c.having = within(j.periodsBefore(today), end.Ref(), d.Add.Of(end.Ref(), d.Int(j.Window-1))), j.onlyGroupsWith(j.isRead())
	return c
}

func (c contents) slots(hits, all d.Expr) slots {
	return slots{
		rules.Day: d.DateText.Of(c.day), rules.Percent: percentText(hits, all), rules.Count: d.IntegerText.Of(hits), rules.Baseline: d.IntegerText.Of(all),
	}
}

func (j judge) share() verdict {
	c := j.contents()
	from, all, meeting := c.from, c.rows[0], c.rows[1]
	if j.Field != "" {
		counts := columns(layout.As(total(c.isJudged, all), "all_rows"), layout.As(total(c.isJudged, meeting), "meeting_rows"))
		from, all, meeting = append([]string{j.step("window", j.perGroup(counts, c.from...).Having(c.having))}, c.days...), counts[0].Ref(), counts[1].Ref()
	}
	all, meeting = wide(d.Coalesce.Of(all, d.Int(0))), wide(d.Coalesce.Of(meeting, d.Int(0)))
	return verdict{
		from:    from,
		failed:  d.All(d.Greater.Of(all, d.Int(0)), compiler.Outside(d.Multiply.Of(meeting, d.Int(100)), all, j.Range())),
		text:    c.slots(meeting, all).fill(j.ShareWording(j.PercentRange(true))),
		ofGroup: ofGroup{distance: beyond(meeting, j.Range(), percentOf(all))},
	}
}
